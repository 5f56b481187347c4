// The map: its walls, and its terrain in a tint for each symbol.

import { unsqueeze } from "#web/report/frames.js";
import { figure } from "#web/report/words.js";
import { onGround } from "#web/shared/shapes.js";
import { color } from "#web/shared/theme.js";

/** @import { Data } from "#web/report/data.d.ts" */
/** @import { Color } from "#web/shared/theme.js" */
/** @import { View } from "#web/shared/viewport.js" */

/** @type {Color[]} */
const TINTS = ["orange", "sky", "green", "pink", "yellow"];
export const TINT_OPACITY = 0.25;

export class Ground {
  /** @type {Uint8Array | undefined} */
  #cells;
  /** @type {{ image: OffscreenCanvas, wall: string } | undefined} */
  #drawn;

  /** As the camera last saw it, since scaling the map takes longer than all else. */
  #seen = { canvas: new OffscreenCanvas(1, 1), key: "" };

  /** @param {Data["ground"]} map */
  constructor(map) {
    this.map = map;
    const special = Object.entries(map?.speeds ?? {}).filter(
      ([it, speed]) => it !== "." || speed !== 1,
    );
    this.terrains = special.map(([symbol, speed], nth) => ({
      symbol,
      hue: TINTS[nth % TINTS.length],
      text: `terrain “${symbol}”${speed === 1 ? "" : `, speed ×${figure(speed)}`}`,
    }));
  }

  async load() {
    if (this.map) this.#cells = await unsqueeze(this.map.cells);
  }

  /** @param {View} view */
  draw({ pen, camera }) {
    const [cells, map] = [this.#cells, this.map];
    if (!cells || !map) return;
    if (this.#drawn?.wall !== color("wall")) {
      this.#drawn = { image: this.#image(cells, map.width, map.height), wall: color("wall") };
    }
    const [width, height] = [map.width * map.cell_size, map.height * map.cell_size];
    const [{ canvas }, { a, b, c, d, e, f }] = [this.#seen, camera.matrix()];
    const key = String([a, b, c, d, e, f, pen.canvas.width, pen.canvas.height, this.#drawn.wall]);
    const own = key !== this.#seen.key && canvas.getContext("2d");
    if (own) {
      [this.#seen.key, canvas.width, canvas.height] = [key, pen.canvas.width, pen.canvas.height];
      own.setTransform(pen.getTransform());
      own.transform(a, b, c, d, e, f);
      own.imageSmoothingEnabled = camera.scale * map.cell_size < 1;
      own.drawImage(this.#drawn.image, ...map.origin, width, height);
    }
    pen.save();
    pen.resetTransform();
    pen.drawImage(canvas, 0, 0);
    pen.restore();
    onGround({ pen, camera }, "wall", { width: 2 }, () => pen.rect(...map.origin, width, height));
  }

  /** A pixel for each cell. @param {Uint8Array} cells @param {number} width @param {number} height */
  #image(cells, width, height) {
    const palette = new Uint8Array(4 * 256);
    const tint = (/** @type {number} */ byte, /** @type {Color} */ hue, opacity = 1) => {
      const parts = [1, 3, 5].map((at) =>
        Number.parseInt(
          color(hue)
            .trim()
            .slice(at, at + 2),
          16,
        ),
      );
      palette.set([...parts, 255 * opacity], 4 * byte);
    };
    tint(0, "wall");
    for (const { symbol, hue } of this.terrains) tint(symbol.charCodeAt(0), hue, TINT_OPACITY);
    const [inks, canvas] = [new Uint32Array(palette.buffer), new OffscreenCanvas(width, height)];
    const image = new ImageData(width, height);
    const pixels = new Uint32Array(image.data.buffer);
    for (let cell = 0; cell < cells.length; cell++) pixels[cell] = inks[cells[cell]];
    canvas.getContext("2d")?.putImageData(image, 0, 0);
    return canvas;
  }
}
