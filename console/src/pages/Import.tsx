// Loading a stock list, one step at a time: the file, its preview, the result.

import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { pending } from "../api/actions";
import { dismiss } from "../api/notices";
import { may } from "../api/session";
import { quoted } from "../format";
import { Choose } from "../import/Choose";
import { Details, Sums } from "../import/Findings";
import { Load, LOAD_ID } from "../import/Load";
import type { Report, Upload } from "../import/upload";
import { Card } from "../ui/Card";

type Step =
  { is: "choosing" } | { is: "previewing"; upload: Upload; report: Report; renewals: number } | { is: "done"; report: Report };

export function ImportPage({ sale }: { sale?: string }): VNode {
  const [step, setStep] = useState<Step>({ is: "choosing" });
  const form = useRef<HTMLDivElement>(null);
  const shown = useRef(step);
  useLayoutEffect(() => {
    if (shown.current === step) return;
    shown.current = step;
    form.current?.closest("section")?.focus({ preventScroll: true });
    scrollTo(0, 0);
  }, [step]);

  function startAgain(): void {
    if (pending.peek().has(LOAD_ID)) return;
    dismiss(LOAD_ID);
    // A browser reports no choice of the same file twice, though it may have been mended.
    const input = form.current?.querySelector<HTMLInputElement>("[type=file]");
    if (input && step.is === "done") input.value = "";
    setStep({ is: "choosing" });
  }

  const back = step.is !== "choosing" && (
    <button aria-disabled={pending.value.has(LOAD_ID)} onClick={startAgain}>
      {step.is === "done" ? "Load another file" : "Back to the file"}
    </button>
  );
  return (
    <Card kind="" title="Load a stock list" actions={back}>
      {!may("admin") && <p class="empty">This needs a key with the admin role.</p>}
      <div ref={form} hidden={step.is !== "choosing" || !may("admin")}>
        <Choose
          sale={sale}
          onPreview={(upload, report) => {
            dismiss(LOAD_ID);
            setStep({ is: "previewing", upload, report, renewals: 0 });
          }}
        />
      </div>
      {step.is === "previewing" && (
        <>
          <p class={step.renewals > 0 ? "notice warn" : "notice plain"} role="status">
            {step.renewals > 0
              ? "The stock has changed since the preview, so this try loaded nothing. Here is a new preview."
              : `This is a preview of ${quoted(step.upload.file.name)}. It changes nothing until you load it.`}
          </p>
          <Sums report={step.report} isDone={false} />
          <Load
            key={step.renewals}
            upload={step.upload}
            previewed={step.report}
            onOutdated={(report) => {
              setStep({ ...step, report, renewals: step.renewals + 1 });
            }}
            onLoaded={(report) => {
              setStep({ is: "done", report });
            }}
          />
          <Details key={`details ${step.renewals}`} report={step.report} isDone={false} />
        </>
      )}
      {step.is === "done" && (
        <>
          <Sums report={step.report} isDone />
          <Details report={step.report} isDone />
        </>
      )}
    </Card>
  );
}
