// The pages, the search box, the service's health and the key.

import type { VNode } from "preact";
import type { Schemas } from "../api/types";
import { go, href, param, route } from "../route";
import { openDialog } from "../ui/Dialog";
import { HealthPill, type Vitals } from "./Health";
import { KeyForm } from "./KeyForm";

const PAGES = { "": "Overview", skus: "SKUs", orders: "Orders", system: "System", stampede: "Stampede" };

export function Header({ health, webhooks, who }: Vitals & { who?: Schemas["KeyHolder"] }): VNode {
  const [page] = route.value.path;
  const shown = Object.entries(PAGES).filter(([id]) => who && (id !== "stampede" || health.data.value?.lab));
  return (
    <header class="top">
      <a class="brand" href={href()}>
        <img src="console/icon.svg" alt="" width="26" height="26" />
        flashstock
      </a>
      <nav aria-label="Pages">
        {shown.map(([id, title]) => (
          <a key={id} href={href(id)} aria-current={id === page ? "page" : undefined}>
            {title}
          </a>
        ))}
        <a href="docs">API</a>
      </nav>
      {who && <SearchBox />}
      <div class="standing">
        <HealthPill health={health} webhooks={webhooks} />
        {who?.open && (
          <span class="muted" title="The service has no keys set, so anybody who reaches it may do anything.">
            No keys set
          </span>
        )}
        {who && !who.open && (
          <button
            onClick={() => {
              openDialog(<KeyForm current={who} />, "");
            }}
          >
            Key: {who.role}
          </button>
        )}
      </div>
    </header>
  );
}

function SearchBox(): VNode {
  const searched = param("q") ?? "";
  return (
    <form
      role="search"
      onSubmit={(event) => {
        event.preventDefault();
        const text = event.currentTarget.querySelector("input")?.value.trim();
        if (text) go(`${href("search")}?q=${encodeURIComponent(text)}`);
      }}
    >
      <input
        key={searched}
        type="search"
        aria-label="Search"
        placeholder="Sale, SKU, order, buyer or reference"
        defaultValue={searched}
        maxLength={128}
        autocapitalize="off"
        spellcheck={false}
        enterKeyHint="search"
      />
    </form>
  );
}
