// The line to the server, which holds the draft.

/** It outlasts a reload of the page, and so does this tab's undo. */
const tab = sessionStorage.getItem("tab") ?? String(crypto.getRandomValues(new Uint32Array(2)));
sessionStorage.setItem("tab", tab);

/** JSON would turn such a number into null, which removes. @param {string} _ @param {unknown} value */
function finite(_, value) {
  if (typeof value !== "number" || Number.isFinite(value)) return value;
  throw new Error(`${value} is not a number that a scenario can hold`);
}

/** @param {object} call @returns {Promise<any>} */
export async function ask(call) {
  const body = JSON.stringify({ tab, ...call }, finite);
  const response = await fetch(`/api${location.search}`, { method: "POST", body }).catch(() => {
    throw new Error("the editor does not answer; is `fracas edit` still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}
