// Paints one tick of a preview.

import { crowdOf, drawCrowd, spriteOf } from "#web/shared/crowd.js";
import { drawGrid, drawLabel, drawOutline, extent } from "#web/shared/shapes.js";
import { factionColors } from "#web/shared/theme.js";

/** @import { Picture, Played } from "#web/editor/api.d.ts" */
/** @import { Bounds } from "#web/shared/camera.js" */
/** @import { View } from "#web/shared/viewport.js" */

/** For so many ticks, a blow's amount shows over its target. */
const LINGER = 20;
/** With a smaller radius in pixels, a unit has no room for words. */
const LABEL_RADIUS = 6;

/** @param {View} view @param {Played | undefined} played @param {number} tick */
export function paint(view, played, tick) {
  const picture = played?.pictures[tick];
  drawGrid(view, 1);
  if (!picture) return;
  const crowd = crowdOf(picture.bodies.map((it) => ({ ...it, health: it.health / it.max_health })));
  const looks = factionColors(played.scenery.factions).map((hue) => ({ hue, variant: 0 }));
  drawCrowd(view, crowd, looks);
  const boxes = picture.attacks.flatMap(({ boxes, sweep }) =>
    boxes.map((box) => ({ ...box, sweep })),
  );
  for (const box of boxes)
    drawOutline(view, box, "orange", { fill: 0.35 / Math.sqrt(boxes.length), width: 2 });
  for (const { body } of picture.impacts) {
    const { position: center, radius } = picture.bodies[body];
    drawOutline(view, { shape: "circle", center, radius, facing: 0 }, "ink", { width: 3 });
  }
  const blows = played.events.filter(
    (it) => it.event === "damage" && it.tick <= tick && tick < it.tick + LINGER,
  );
  for (const [row, { id, condition }] of picture.bodies.entries()) {
    const { x, y, across } = spriteOf(view.camera, crowd, row);
    if (across < LABEL_RADIUS) continue;
    const taken = blows.reduce((sum, it) => sum + (it.target === id ? it.amount : 0), 0);
    if (taken > 0)
      drawLabel(view.pen, `-${Number(taken.toFixed(1))}`, x, y - across - 14, "center");
    const buffs = picture.buffs[condition].map(([name, stacks]) =>
      stacks > 1 ? `${name} ×${stacks}` : name,
    );
    drawLabel(view.pen, buffs.join(", "), x, y + across + 9, "center");
  }
}

/** Around every body, and every box that stands still or has hit. @param {Picture[]} pictures @returns {Bounds} */
export function boundsOf(pictures) {
  let [left, right, reach] = [-1.5, 1.5, 1.5];
  const cover = (/** @type {number[]} */ [x, y], /** @type {number} */ radius) => {
    [left, right] = [Math.min(left, x - radius), Math.max(right, x + radius)];
    reach = Math.max(reach, Math.abs(y) + radius);
  };
  for (const { bodies, attacks, impacts } of pictures) {
    for (const body of bodies) cover(body.position, body.radius + 0.5);
    const shown = attacks.filter((it) => !it.sweep || impacts.length > 0);
    for (const box of shown.flatMap((it) => it.boxes)) cover(box.center, extent(box));
  }
  return [
    [left, -reach],
    [right, reach],
  ];
}
