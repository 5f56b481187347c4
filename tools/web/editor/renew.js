// Redraws parts of the page without taking the focus, or what is being typed, from the user.

/** Each part as it was made. The user's typing and opening do not change these. @type {WeakMap<Element, Node>} */
const made = new WeakMap();

/** A part is rebuilt only where it differs. @param {Element} parent @param {Element[]} children */
export function renew(parent, children) {
  for (const [nth, child] of children.entries()) {
    const old = parent.children[nth];
    if (old && made.get(old)?.isEqualNode(child) && !isOverwritten(old)) continue;
    made.set(child, child.cloneNode(true));
    if (!old) parent.append(child);
    else {
      for (const name of opened(old)) find(name, child)?.parentElement?.setAttribute("open", "");
      replace(old, child);
    }
  }
  while (parent.children.length > children.length) replace(parent.lastElementChild);
}

/** Whether it shows a value that was sent and did not come to be. @param {Element} part */
function isOverwritten(part) {
  const values = (/** @type {any} */ it) =>
    String([...it.querySelectorAll("input[type=text]")].map((input) => input.defaultValue));
  const boxes = /** @type {HTMLInputElement[]} */ ([...part.querySelectorAll("[type=checkbox]")]);
  const chosen = /** @type {HTMLOptionElement[]} */ ([
    ...part.querySelectorAll("option[selected]"),
  ]);
  return (
    values(part) !== values(made.get(part)) ||
    boxes.some((box) => box.checked !== box.defaultChecked) ||
    chosen.some((option) => !option.selected)
  );
}

/** A field that loses the focus by being removed would send its half-typed text. @param {Element | null} old @param {Element} [child] */
function replace(old, child) {
  old?.addEventListener("change", (event) => event.stopPropagation(), true);
  old?.replaceWith(...(child ? [child] : []));
}

/** @param {Element} part */
function opened(part) {
  return [...part.querySelectorAll("details[open] > summary")].map((it) =>
    it.getAttribute("data-key"),
  );
}

/** @param {string | null | undefined} key @param {ParentNode} [within] */
function find(key, within = document) {
  const all = /** @type {HTMLElement[]} */ ([...within.querySelectorAll("[data-key]")]);
  return all.find((element) => element.dataset.key === key);
}

/** @param {unknown} element @returns {element is HTMLInputElement} */
export function isHalfTyped(element) {
  const isText = element instanceof HTMLInputElement && element.type === "text";
  return isText && element.value !== element.defaultValue;
}

/** Gives the focus, and any half-typed text, to the element that has taken this one's place. @param {HTMLElement} old */
export function refocus(old) {
  const heir = find(old.dataset.then ?? old.dataset.key);
  heir?.focus({ preventScroll: true });
  if (!(heir instanceof HTMLInputElement && old instanceof HTMLInputElement)) return;
  if (heir.type !== "text") return;
  if (isHalfTyped(old)) {
    // The browser sends no change for a value that a script put in.
    heir.value = old.value;
    const send = () => heir.dispatchEvent(new Event("change"));
    heir.addEventListener("blur", send);
    heir.addEventListener("keydown", (event) => event.key === "Enter" && send());
  }
  heir.setSelectionRange(old.selectionStart, old.selectionEnd);
}

/** Brings the element of a key into view, or else the nearest part that holds its path. @param {string} key */
export function lead(key) {
  const rows = /** @type {HTMLElement[]} */ ([...document.querySelectorAll("[data-row]")]);
  const holder = rows.findLast(({ dataset }) =>
    `${key.slice(0, -1)},`.startsWith(`${dataset.row?.slice(0, -1)},`),
  );
  const [found, controls] = [find(key) ?? holder, "input, select, summary, button, [tabindex]"];
  const target = found?.matches(controls) ? found : found?.querySelector(controls);
  if (!(target instanceof HTMLElement)) return;
  target.focus({ preventScroll: true });
  target.scrollIntoView({ block: "nearest" });
  if (target instanceof HTMLInputElement) target.select();
}
