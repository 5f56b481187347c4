// Keeps the tick and the unit in the page's address, so that a link or a reload leads back to them.

/** @typedef {{ tick?: number, unit?: number }} Place */

/** Browsers refuse an address that changes with every frame. In ms. */
const REST = 150;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let waiting;

/** @returns {Place} */
export function readAddress() {
  clearTimeout(waiting);
  const given = new URLSearchParams(location.hash.slice(1));
  const [tick, unit] = ["tick", "unit"].map((key) => {
    const text = given.get(key) ?? "";
    return /^\d{1,10}$/.test(text) ? Number(text) : undefined;
  });
  return { tick, unit };
}

/** @param {Place} place */
export function writeAddress({ tick, unit }) {
  clearTimeout(waiting);
  const hash = `#tick=${tick}${unit === undefined ? "" : `&unit=${unit}`}`;
  waiting = setTimeout(() => history.replaceState(null, "", hash), REST);
}
