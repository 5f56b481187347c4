import assert from "node:assert/strict";
import { test } from "node:test";
import { Camera } from "#web/shared/camera.js";

/** @import { Point } from "#web/shared/camera.js" */

/** @param {Point} a @param {Point} b */
function assertNear(a, b) {
  assert.ok(Math.hypot(a[0] - b[0], a[1] - b[1]) < 1e-6, `${a} is not ${b}`);
}

for (const isometric of [false, true]) {
  const make = () =>
    Object.assign(new Camera(), { isometric, width: 800, height: 500, center: [3, -7] });
  const view = isometric ? "isometric" : "from above";

  test(`${view}: a pixel leads back to its point, and y is up`, () => {
    const camera = make();
    assertNear(camera.toWorld(camera.toScreen([12, 5])), [12, 5]);
    assert.ok(camera.toScreen([0, 1])[1] < camera.toScreen([0, 0])[1]);
  });

  test(`${view}: zooming keeps the point under the pointer`, () => {
    const camera = make();
    const point = camera.toWorld([100, 50]);
    camera.zoom(3, [100, 50]);
    assertNear(camera.toScreen(point), [100, 50]);
    assert.equal(camera.scale, 120);
  });

  test(`${view}: fitted bounds fill the canvas and stay on it`, () => {
    const camera = make();
    camera.fit([
      [100, 10],
      [400, 20],
    ]);
    const [left, right] = [camera.toScreen([100, 20])[0], camera.toScreen([400, 10])[0]];
    assert.ok(left > 0 && right < 800 && right - left > 700);
  });
}
