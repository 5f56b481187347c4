// The switches above the field, and the box that finds a unit.

import { toggle } from "#web/report/parts.js";
import { el } from "#web/shared/dom.js";

/** @import { Field } from "#web/report/field.js" */
/** @import { Viewport } from "#web/shared/viewport.js" */

/** @param {Field} field @param {Viewport} viewport */
export function switches({ layers }, viewport) {
  const layer = (/** @type {string} */ label, /** @type {keyof typeof layers} */ name) => {
    const changed = (/** @type {boolean} */ on) => {
      layers[name] = on;
      viewport.redraw();
    };
    return toggle(label, changed, layers[name]);
  };
  const isometric = toggle("Isometric", (on) => {
    viewport.camera.isometric = on;
    viewport.redraw();
  });
  const rest = [layer("Grid cells", "cells"), layer("Query load", "load")];
  return [isometric, layer("Attack boxes", "boxes"), layer("Hits", "hits"), ...rest];
}

/** By name or id. @param {Field} field @param {(id: number) => void} found */
export function finder({ data }, found) {
  const find = () => {
    const named = Object.entries(data.names).find(([, name]) => name === input.value);
    const text = named?.[0] ?? input.value.trim();
    if (/^\d+$/.test(text) && Number(text) < data.run.units.spawned) return found(Number(text));
    input.setCustomValidity("No unit has this name or id.");
    input.reportValidity();
  };
  /** @type {HTMLInputElement} */
  const input = el("input", {
    type: "text",
    placeholder: "Find a unit: name or id",
    "aria-label": "Find a unit",
    input: () => input.setCustomValidity(""),
    keydown: (event) => event.key === "Enter" && find(),
  });
  return input;
}
