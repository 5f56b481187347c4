// Unpacks the frames that `src/pages/run/columns.rs` packed.

/** @import { Details, Frame, PackedFrame } from "#web/report/data.d.ts" */
/** @import { Bounds } from "#web/shared/camera.js" */
/** @import { Outline } from "#web/shared/shapes.js" */
/** @typedef {{ table: string, name: string, rows: number, least: number, step: number, width: number, running: boolean }} Column */

/** @param {string} base64 @returns {Uint8Array<ArrayBuffer>} */
function decode(base64) {
  // Much faster, in the browsers that have it.
  const { fromBase64 } = /** @type {any} */ (Uint8Array);
  if (fromBase64) return fromBase64(base64);
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/** @param {string} packed */
export async function unsqueeze(packed) {
  const { readable, writable } = new DecompressionStream("deflate");
  const [writer, reader] = [writable.getWriter(), readable.getReader()];
  // A fault shows on the reading side.
  writer
    .write(decode(packed))
    .then(() => writer.close())
    .catch(() => {});
  const chunks = [];
  for (let next = await reader.read(); !next.done; next = await reader.read())
    chunks.push(next.value);
  const bytes = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}

/** @param {Uint8Array} bytes */
function parse(bytes) {
  return JSON.parse(new TextDecoder().decode(bytes));
}

/** @param {PackedFrame} packed @returns {Promise<Frame>} */
export async function unpackFrame(packed) {
  const bytes = await unsqueeze(packed.columns);
  let at = bytes.indexOf(10) + 1;
  /** @type {any} */
  const frame = { ...packed };
  for (const column of /** @type {Column[]} */ (parse(bytes.subarray(0, at)))) {
    frame[column.table] ??= {};
    const own = bytes.subarray(at);
    /** @type {Float64Array | undefined} */
    let values;
    // On first use, since a crowd seen from afar needs few of them.
    const get = () => (values ??= unpackColumn(column, own));
    Object.defineProperty(frame[column.table], column.name, { get });
    at += column.rows * column.width;
  }
  return frame;
}

/** @param {Column} column @param {Uint8Array} bytes */
function unpackColumn({ rows, least, step, width, running }, bytes) {
  const values = new Float64Array(rows).fill(least);
  for (let byte = 0; byte < width; byte++) {
    const weight = step * 256 ** byte;
    for (let row = 0; row < rows; row++) values[row] += weight * bytes[byte * rows + row];
  }
  if (running) for (let row = 1; row < rows; row++) values[row] += values[row - 1];
  return values;
}

/** @param {PackedFrame} packed @returns {Promise<Details | null>} Null where they did not fit. */
export async function unpackDetails(packed) {
  return parse(await unsqueeze(packed.details));
}

/** The first place in an ascending list that holds `value` or more. @param {ArrayLike<number>} sorted @param {number} value */
export function lowerBound(sorted, value) {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The values at some rows. @param {Float64Array} values @param {Float64Array} rows */
export function gather(values, rows) {
  const found = new Float64Array(rows.length);
  for (let nth = 0; nth < rows.length; nth++) found[nth] = values[rows[nth]];
  return found;
}

/** @param {Frame} frame @param {number | undefined} id */
export function rowOf({ bodies }, id) {
  const row = lowerBound(bodies.id, id ?? -1);
  return id !== undefined && bodies.id[row] === id ? row : undefined;
}

/** @param {Frame} frame @param {number} row Of its boxes. @returns {Outline} */
export function outlineOf({ boxes, attacks }, row) {
  const [first, second, instance] = [boxes.first[row], boxes.second[row], boxes.instance[row]];
  const [dx, dy] = [attacks.sweepX[instance], attacks.sweepY[instance]];
  const figure = /** @type {const} */ ([
    { shape: "circle", radius: first },
    { shape: "rect", length: first, width: second },
    { shape: "sector", radius: first, angle: second },
  ])[boxes.shape[row]];
  const center = /** @type {[number, number]} */ ([boxes.x[row], boxes.y[row]]);
  return { ...figure, center, facing: boxes.facing[row], sweep: dx || dy ? [dx, dy] : null };
}

/**
 * The rows that may reach into the bounds.
 * @param {Bounds} bounds @param {Record<"x" | "y", Float64Array>} places
 * @param {(row: number) => number} reach
 */
export function within([low, high], { x, y }, reach) {
  const rows = new Uint32Array(x.length);
  let found = 0;
  for (let row = 0; row < x.length; row++) {
    const outside = Math.max(low[0] - x[row], x[row] - high[0], low[1] - y[row], y[row] - high[1]);
    if (outside <= 0 || outside <= reach(row)) rows[found++] = row;
  }
  return rows.subarray(0, found);
}
