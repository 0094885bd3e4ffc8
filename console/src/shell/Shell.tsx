// The frame around every page.

import type { VNode } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { apiKey, GET, ok } from "../api/client";
import { anyUnauthorized, useLive } from "../api/live";
import { WebhookList } from "../api/reads";
import { me, ROLE_LIMITS, whoHasTheKey } from "../api/session";
import { forgetAudit } from "../panels/Audit";
import { route } from "../route";
import { Card, StrayNotices } from "../ui/Card";
import { closeDialog, Dialog } from "../ui/Dialog";
import { Loaded } from "../ui/Loaded";
import { Header } from "./Header";
import { Banners } from "./Health";
import { KeyForm } from "./KeyForm";
import { Page } from "./Page";

export function Shell(): VNode {
  const key = apiKey.value;
  const health = useLive([], ({ signal }) => ok(GET("/readyz", { signal })), { everyMs: 2000 });
  const caller = useLive([key], ({ signal }) => whoHasTheKey({ signal }), { everyMs: Infinity });
  const who = caller.data.value;
  const webhooks = useLive([who], async ({ signal }) => (who ? (await ok(GET("/webhooks", { signal }))).webhooks : []));
  const isRefused = anyUnauthorized.value;
  const needsKey = caller.failure.value?.problem?.status === 401;

  useLayoutEffect(() => {
    me.value = who;
    if (who) return;
    closeDialog();
    forgetAudit();
  }, [who]);
  // A key that has been withdrawn takes what it has read off the screen.
  useEffect(() => {
    if (isRefused && caller.data.peek()) void caller.ask();
  }, [isRefused, caller]);

  const main = useRef<HTMLElement>(null);
  const page = route.value.path.slice(0, 2).join("/");
  const firstPage = useRef<string | undefined>(page);
  useEffect(() => {
    if (page === firstPage.current) return;
    firstPage.current = undefined;
    main.current?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [page]);

  const limits = who && ROLE_LIMITS[who.role];
  return (
    <>
      <button class="skip" onClick={() => main.current?.focus()}>
        Skip to the page
      </button>
      <Header health={health} webhooks={webhooks} who={who} />
      <main ref={main} tabIndex={-1}>
        <Banners health={health} webhooks={webhooks} />
        {limits && (
          <p id="role-limits" class="role-limits">
            {limits}
          </p>
        )}
        <StrayNotices />
        <WebhookList.Provider value={webhooks}>
          {who && <Page key={page} health={health} webhooks={webhooks} />}
        </WebhookList.Provider>
        {needsKey && (
          <div class="narrow">
            <Card kind="" title="Enter your key">
              {key && <p class="notice warn">The service no longer knows the key that was in use.</p>}
              <KeyForm />
            </Card>
          </div>
        )}
        {!who && !needsKey && (
          <Card kind="" title="Connecting">
            <Loaded live={caller}>{() => null}</Loaded>
          </Card>
        )}
      </main>
      <Dialog />
    </>
  );
}
