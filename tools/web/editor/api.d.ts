// What `src/commands/edit` tells the page.

import type { Point } from "#web/shared/camera.js";
import type { Outline } from "#web/shared/shapes.js";

export type Path = (string | number)[];
/** A null value removes. */
export type Edit = { path: Path; value: unknown };
export type Section = "actions" | "attacks" | "buffs" | "triggers" | "units";
// biome-ignore lint/suspicious/noExplicitAny: a draft holds whatever its author wrote
export type Table = Record<string, any>;

/** What a key takes. With `words`, any of those will do too. */
export type Shape = { words?: string[]; formula?: true; hint?: string } & (
  | { is: "flag" | "text" | "number" | "word" }
  | { is: "pair"; labels: string[]; item: Shape }
  | { is: "list" | "map"; item: Shape }
  | { is: "table"; table: string }
);

export interface Row {
  key: string;
  takes: Shape;
  help: string;
  /** What its absence means, in words. */
  absent: string;
  default: unknown;
  /** Where the key says what kind of entry this is: a new one of that kind. */
  sample: Table | null;
  required: boolean;
  /** The kinds of entry that take it; none where all do. */
  beside: string[];
  /** The sorts of name in its value, and in its keys. */
  names: string | null;
  key_names: string | null;
}

export interface Definition {
  name: string;
  file: string;
  value: Table;
  inherited: string[];
  is_imported: boolean;
}

export type Problem = { file?: string; line?: number | null; message: string; path?: Path | null };
export type Clash = { file: string; path: Path; mine: string | null; theirs: string | null };

export interface State extends Record<Section, Definition[]> {
  root: string;
  revision: number;
  tick_rate: number;
  names: Record<string, string[]>;
  unsaved: string[];
  unkept: string | null;
  unreadable: string[];
  clashes: Clash[];
  can_undo: boolean;
  can_redo: boolean;
  can_restore: boolean;
  errors: Problem[];
  warnings: Problem[];
  refusal: string | null;
}

type Measure = "radius" | "facing" | "health" | "max_health" | "frame";
type Place = "id" | "faction" | "action" | "condition";
type Body = Record<Measure | Place, number> & { position: Point };

export interface Picture {
  bodies: Body[];
  attacks: { boxes: Outline[]; sweep: Point | null }[];
  impacts: { body: number }[];
  /** By a body's `condition`. */
  buffs: [string, number][][];
}

export interface Played {
  scenery: { factions: string[]; actions: string[] };
  ticks: number;
  pictures: Picture[];
  /** As in `fracas run --events`. */
  events: Table[];
  work: { kind: string; name: string; counts: string; effort: number }[];
  unfinished: string | null;
}
