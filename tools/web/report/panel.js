// The side panel, which is about the tick, a unit or an attack.

import { link } from "#web/report/parts.js";
import { attackPanel } from "#web/report/steps.js";
import { tickPanel } from "#web/report/tick.js";
import { explanationOf, unitPanel } from "#web/report/unit.js";
import { el, fill } from "#web/shared/dom.js";

/** @import { Contact } from "#web/report/data.d.ts" */
/** @import { Focus } from "#web/report/field.js" */
/** @import { Scene } from "#web/report/unit.js" */

export class Panel {
  element = el("aside", { tabindex: 0, "aria-label": "Details" });
  /** @type {number | undefined} */
  selected;
  /** @type {{ contact: Contact, step: number } | undefined} */
  followed;
  /** While it is pressed it stays as it is, so that the click lands. */
  isPressed = false;
  #isOverdue = false;

  /** @param {() => void} touched Told that the user has turned to it. @param {() => void} refresh */
  constructor(touched, refresh) {
    this.element.addEventListener("pointerdown", ({ button }) => {
      this.isPressed = button === 0;
      touched();
    });
    this.element.addEventListener("keyup", ({ key }) => key === "Tab" && touched());
    const release = () => {
      this.isPressed = false;
      if (this.#isOverdue) setTimeout(() => this.#isOverdue && refresh());
    };
    for (const ending of ["pointerup", "pointercancel"]) addEventListener(ending, release);
  }

  /** @param {Scene} scene @param {() => void} back @returns {Focus} */
  show(scene, back) {
    const { content, focus } = this.#subject(scene);
    this.#isOverdue = this.isPressed;
    if (this.isPressed) return focus;
    const hadFocus = this.element.contains(document.activeElement);
    const isTick = this.selected === undefined && !this.followed;
    fill(this.element, !isTick && link("Back to the tick", back), content);
    const pressed = /** @type {HTMLElement | null} */ (
      this.element.querySelector("[aria-pressed=true]")
    );
    if (hadFocus) (pressed ?? this.element).focus({ preventScroll: true });
    return focus;
  }

  /** @param {Scene} scene */
  #subject(scene) {
    const id = this.selected;
    if (this.followed) return attackPanel(scene, this.followed.contact, this.followed.step);
    if (id === undefined) return { content: tickPanel(scene), focus: { units: [], outlines: [] } };
    const outlines = explanationOf(scene, id)?.state.hurtboxes.filter((it) => it.layers.length > 0);
    return { content: unitPanel(scene, id), focus: { units: [id], outlines: outlines ?? [] } };
  }
}
