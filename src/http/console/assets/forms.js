// Forms and dialogs: one submission at a time, with the service's refusal shown in place.

import { el } from "./dom.js";

function valueOf(field) {
  if (field.type === "checkbox") return field.checked;
  if (field.type === "number") return field.valueAsNumber;
  if (field.type === "datetime-local") return new Date(field.value).toISOString();
  return field.value.trim();
}

/** Calls `submit` with the fields that are filled in, typed as the API wants them. */
export function onSubmit(form, submit) {
  const button = form.querySelector("button:not([type=button])");
  const error = form.querySelector(".error");
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const filled = [...form.elements].filter((field) => field.name && field.value.trim());
    button.disabled = true;
    error.textContent = "";
    try {
      await submit(Object.fromEntries(filled.map((field) => [field.name, valueOf(field)])));
    } catch (failure) {
      error.textContent = failure.message;
    } finally {
      button.disabled = false;
    }
  });
}

/** Completes a dialog's form. Returns a function that opens it, with any values to start from. */
export function dialogForm(dialog, verb, submit) {
  const form = dialog.querySelector("form");
  const error = el("p", { className: "error", role: "alert" });
  const cancel = el("button", { type: "button", onclick: () => dialog.close() }, "Cancel");
  form.append(error, el("footer", {}, cancel, el("button", { className: "primary" }, verb)));
  onSubmit(form, async (values) => {
    await submit(values);
    dialog.close();
  });
  return (values = {}) => {
    form.reset();
    error.textContent = "";
    for (const [field, value] of Object.entries(values)) form.elements[field].value = value;
    dialog.showModal();
  };
}
