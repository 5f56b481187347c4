// An attack's boxes around their owner, to be moved and sized by dragging.

import { isTable } from "#web/editor/keys.js";
import { svg } from "#web/shared/dom.js";
import { RADIANS } from "#web/shared/shapes.js";

/** @import { Path, Table } from "#web/editor/api.d.ts" */
/** @import { Store } from "#web/editor/store.js" */
/** @import { Point } from "#web/shared/camera.js" */
/**
 * Where it is, from the box's center, and what dragging it to another such point changes.
 * @typedef {{ name: string, at: Point, to: (point: Point) => Table }} Handle
 */

const STEP = 0.05;
const FARTHEST = 1e7;

/** What the loader will refuse is drawn as 0. @param {unknown} value */
const numberOf = (value) => (typeof value === "number" && Math.abs(value) <= FARTHEST ? value : 0);

/** @param {number} length */
const snap = (length) => Number((Math.round(length / STEP) * STEP).toFixed(2));
/** @param {number} length */
const size = (length) => Math.max(STEP, snap(length));
/** @param {unknown} pair @returns {Point} */
const pointOf = (pair) => (Array.isArray(pair) ? [numberOf(pair[0]), numberOf(pair[1])] : [0, 0]);
/** @param {Table} box */
const radiusOf = (box) => Math.abs(numberOf(box.circle ?? box.sector));

/** @param {Table} box @returns {Handle[]} */
function handles(box) {
  if (box.rect) {
    const [length, width] = pointOf(box.rect);
    const to = (/** @type {Point} */ point) => ({
      rect: point.map((it) => size(2 * Math.abs(it))),
    });
    return [{ name: "size", at: [length / 2, width / 2], to }];
  }
  const [key, radius] = ["sector" in box ? "sector" : "circle", radiusOf(box)];
  const half = (numberOf(box.angle) / 2) * RADIANS;
  /** @type {Handle[]} */
  const all = [
    { name: "size", at: [radius, 0], to: ([x, y]) => ({ [key]: size(Math.hypot(x, y)) }) },
    {
      name: "angle",
      at: [radius * Math.cos(half), radius * Math.sin(half)],
      to: ([x, y]) => ({
        angle: 5 * Math.max(1, Math.round(Math.abs(Math.atan2(y, x)) / RADIANS / 2.5)),
      }),
    },
  ];
  return key === "sector" ? all : all.slice(0, 1);
}

/** As an SVG path. @param {Table} box */
function outline(box) {
  const [[length, width], r] = [pointOf(box.rect), radiusOf(box)];
  if (box.rect) return `M${-length / 2} ${-width / 2}h${length}v${width}h${-length}Z`;
  const angle = "sector" in box ? Math.min(360, numberOf(box.angle)) : 360;
  const [x, y] = [Math.cos, Math.sin].map((part) => r * part((angle / 2) * RADIANS));
  const arcs = `${x} ${-y}A${r} ${r} 0 0 1 ${r} 0A${r} ${r} 0 0 1 ${x} ${y}Z`;
  return (angle < 360 ? "M0 0L" : "M") + arcs;
}

/** @param {Store} store @param {Path} path @param {unknown} value */
export function boxEditor(store, path, value) {
  const boxes = Array.isArray(value) ? value : [];
  const reach = (/** @type {Table} */ box) =>
    Math.hypot(...pointOf(box.offset)) + radiusOf(box) + Math.hypot(...pointOf(box.rect)) / 2;
  const half = 1.25 * Math.max(1, ...boxes.filter(isTable).map(reach));
  const step = 10 ** Math.floor(Math.log10(half));
  const count = Math.ceil((4 * half) / step);
  const rules = Array.from({ length: 2 * count + 1 }, (_, nth) => (nth - count) * step);
  const far = count * step;
  const grid = rules.map((at) => `M${at} ${-far}V${far}M${-far} ${at}H${far}`).join("");
  const world = svg(
    "g",
    { transform: "scale(1 -1)" },
    svg("path", { class: "grid", d: grid }),
    svg("circle", { class: "owner", r: 0.5 }),
    svg("path", { class: "nose", d: "M0 0H0.5" }),
  );
  boxes.forEach((box, nth) => {
    if (isTable(box)) world.append(draggable(store, [...path, nth], box, world, half / 15));
  });
  const viewBox = `${-half} ${-half} ${2 * half} ${2 * half}`;
  const attributes = { class: "boxes", viewBox, role: "img", "aria-label": `Boxes of ${path[1]}` };
  return svg("svg", attributes, svg("title", {}, "Drag a box, or a handle to size it"), world);
}

/** @param {Store} store @param {Path} path @param {Table} box @param {SVGGElement} world @param {number} r That of a handle. */
function draggable(store, path, box, world, r) {
  const shape = svg("path", { class: "shape" });
  const knobs = handles(box).map(({ name }) => svg("circle", { class: `handle ${name}`, r }));
  const group = svg("g", {}, shape, knobs);
  const place = (/** @type {Table} */ box) => {
    group.setAttribute("transform", `translate(${pointOf(box.offset)})`);
    shape.setAttribute("d", outline(box));
    for (const [nth, { at }] of handles(box).entries()) {
      knobs[nth].setAttribute("transform", `translate(${at})`);
    }
  };
  place(box);
  /** @returns {Point} */
  const under = (/** @type {PointerEvent} */ { clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(
      world.getScreenCTM()?.inverse(),
    );
    return [x, y];
  };
  /** @type {{ from: Point, handle?: Handle, changes: Table } | undefined} */
  let drag;
  group.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    const handle = handles(box)[knobs.indexOf(/** @type {any} */ (event.target))];
    drag = { from: under(event), handle, changes: {} };
    group.setPointerCapture(event.pointerId);
  });
  group.addEventListener("pointermove", (event) => {
    if (!drag) return;
    const [[x, y], [left, top], { from }] = [under(event), pointOf(box.offset), drag];
    const offset = [snap(left + x - from[0]), snap(top + y - from[1])];
    drag.changes = drag.handle?.to([x - left, y - top]) ?? { offset };
    place({ ...box, ...drag.changes });
  });
  group.addEventListener("pointerup", () => {
    const changes = Object.entries(drag?.changes ?? {});
    if (changes.length > 0)
      store.edit(changes.map(([key, value]) => ({ path: [...path, key], value })));
    drag = undefined;
  });
  group.addEventListener("pointercancel", () => {
    drag = undefined;
    place(box);
  });
  return group;
}
