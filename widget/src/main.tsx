// The <flashstock-sale> element.

import { render } from "preact";
import { Card } from "./Card";
import { type Stage, stageOf } from "./stage";
import css from "./style.css";
import { Words } from "./texts";
import { Visit } from "./visit";

const SCRIPT_URL = (document.currentScript as HTMLScriptElement | null)?.src;

// A page's content security policy lets a sheet made in this way through.
const sheet = new CSSStyleSheet();
sheet.replaceSync(css);

class SaleElement extends HTMLElement {
  static observedAttributes = ["sale", "pass", "service-url", "names", "texts", "lang"];

  readonly #root = this.attachShadow({ mode: "open" });
  #visit: Visit | undefined;
  #visitName: string | undefined;
  #words: Words | undefined;
  #stage: Stage | undefined;
  #tick: number | undefined;
  #isUpdateDue = false;

  constructor() {
    super();
    this.#root.adoptedStyleSheets = [sheet];
    // When the control in focus goes, the keyboard would be sent back to the top of the page.
    let focused: Element | null = null;
    this.#root.addEventListener("focusin", () => (focused = this.#root.activeElement));
    new MutationObserver(() => {
      if (!focused || focused.isConnected) return;
      focused = null;
      if (document.activeElement === document.body) this.#root.querySelector("h2")?.focus({ preventScroll: true });
    }).observe(this.#root, { childList: true, subtree: true });
  }

  connectedCallback(): void {
    this.#updateSoon();
  }

  disconnectedCallback(): void {
    this.#updateSoon();
  }

  attributeChangedCallback(): void {
    this.#updateSoon();
  }

  /** Once for all the attributes that a page sets together. */
  #updateSoon(): void {
    if (this.#isUpdateDue) return;
    this.#isUpdateDue = true;
    queueMicrotask(() => {
      this.#isUpdateDue = false;
      this.#update();
    });
  }

  #update(): void {
    this.#words = new Words(this.#table("texts"), this.#table("names"), this.#locale());
    const url = (this.getAttribute("service-url") ?? SCRIPT_URL?.replace(/\/[^/]*$/, ""))?.replace(/\/$/, "");
    const sale = this.getAttribute("sale");
    const pass = this.getAttribute("pass")?.trim() ?? "";
    const name = this.isConnected ? JSON.stringify([url, sale, pass]) : undefined;
    if (name !== this.#visitName) {
      this.#visitName = name;
      this.#visit?.stop();
      this.#visit = undefined;
      if (name && url !== undefined && sale) {
        this.#visit = new Visit(url, sale, pass, { changed: this.#draw, emit: this.#emit, checkOut: this.#checkOut });
      } else if (name) {
        console.error(`flashstock-sale needs its \`${sale ? "service-url" : "sale"}\` attribute`);
      }
    }
    this.#draw();
  }

  #table(attribute: string): Map<string, string> {
    try {
      const entries = Object.entries(JSON.parse(this.getAttribute(attribute) ?? "{}") as object);
      return new Map(entries.map(([name, text]) => [name, String(text)]));
    } catch (error) {
      console.error(`flashstock-sale: \`${attribute}\` must be a JSON object`, error);
      return new Map();
    }
  }

  #locale(): string | undefined {
    try {
      return Intl.getCanonicalLocales(this.closest("[lang]")?.getAttribute("lang") ?? [])[0];
    } catch {
      // Pages have such values as `en_US`, and the browser's own language will do for them.
      return undefined;
    }
  }

  readonly #draw = (): void => {
    clearTimeout(this.#tick);
    const visit = this.#visit;
    if (!visit || !this.#words) {
      render(null, this.#root);
      return;
    }
    const now = visit.now();
    const stage = stageOf(visit.facts, now);
    // The new stage says what an old refusal did.
    if (stage !== this.#stage) visit.failure = undefined;
    const signInUrl = this.getAttribute("sign-in-url");
    render(
      <Card visit={visit} stage={stage} now={now} words={this.#words} signInUrl={signInUrl} checkOut={this.#checkOut} />,
      this.#root,
    );
    // On the service's whole seconds, which is when sales open.
    if (!document.hidden) this.#tick = setTimeout(this.#draw, 1000 - (now % 1000 || 0));
    if (stage !== this.#stage) {
      this.#stage = stage;
      this.setAttribute("stage", stage);
      this.#emit("stage", { stage });
    }
  };

  readonly #emit = (name: string, detail: object): boolean =>
    this.dispatchEvent(new CustomEvent(`flashstock-${name}`, { detail, bubbles: true, composed: true, cancelable: true }));

  readonly #checkOut = (orderId: string): void => {
    if (!this.#emit("checkout", { orderId })) return;
    const address = this.getAttribute("checkout-url");
    if (!address) {
      console.error("flashstock-sale needs its `checkout-url` attribute");
      return;
    }
    const url = new URL(address, document.baseURI);
    url.searchParams.set("order", orderId);
    location.assign(url);
  };
}

if (!customElements.get("flashstock-sale")) customElements.define("flashstock-sale", SaleElement);
