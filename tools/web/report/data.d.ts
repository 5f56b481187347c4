// What `src/pages/run` puts into the page of a run.

import type { Bounds, Point } from "#web/shared/camera.js";
import type { Outline } from "#web/shared/shapes.js";

export type Summary = { mean: number; p50: number; p99: number; max: number };
export type Counts = Record<string, number>;

export interface Data {
  run: {
    scenario: string;
    threads: number;
    index: string;
    hash: string;
    units: { spawned: number; alive: number; mean_alive: number };
    tick_ns: Summary;
    stages: Record<string, { mean_ns: number; p99_ns: number }>;
  };
  /** In full, which a JavaScript number may not hold. */
  seed: string;
  description: string;
  first_tick: number;
  ticks: number;
  tick_rate: number;
  budget_ns: number;
  ticks_over_budget: number;
  hollow: string | null;
  stopped: string | null;
  /** The command, but for its tick and its target. */
  explain: string | null;
  ticks_a_bar: number;
  bars: Bar[];
  /** The names of a bar's `work` and of its `marks`. */
  work: string[];
  marks: string[];
  totals: Counts;
  content: Content[];
  content_left_out: number;
  profile: [StageProfile[], Memory] | null;
  scenery: Record<"units" | "factions" | "actions" | "attacks", string[]> & {
    bounds: Bounds | null;
  };
  ground: {
    origin: Point;
    cell_size: number;
    width: number;
    height: number;
    cells: string;
    speeds: Record<string, number>;
  } | null;
  names: Record<number, string>;
  outcomes: string[];
  frames: PackedFrame[];
}

interface Content {
  kind: string;
  name: string;
  file: string | null;
  line: number | null;
  tick_share: number;
  estimated_ns: number;
  counts: Counts;
}

export interface Bar {
  tick: number;
  ns: number;
  stage_ns: number[];
  cost_ns: number;
  why: "work" | "start_up" | "stall";
  alive: number;
  hits: number;
  work: number[];
  marks: number[];
}

type StageProfile = { parallelism: { efficiency: number; serial_share: number } };
type Memory = { allocations_per_tick: Summary; peak_bytes: number | null };

export interface PackedFrame {
  tick: number;
  one_in: number;
  explains_all: boolean;
  cells: { corner: Point; size: Point } | null;
  columns: string;
  details: string;
}

type Table<Name extends string> = Record<Name, Float64Array>;
type Place = "x" | "y" | "facing";
type Doing = "action" | "frame" | "condition";

export interface Frame extends PackedFrame {
  bodies: Table<"id" | "unit" | "faction" | "radius" | "health" | Place | Doing>;
  attacks: Table<"attack" | "source" | "tested" | "sweepX" | "sweepY">;
  boxes: Table<"instance" | "shape" | "first" | "second" | Place>;
  impacts: Table<"body" | "instance" | "outcome" | "crit" | "damage">;
}

export interface Details {
  causes: { text: string; effort: number | null }[];
  cut: Record<number, number>;
  conditions: { statuses: string[]; buffs: [string, number][]; attributes: Attribute[] }[] | null;
  explanations: Explanation[];
}

export interface Explanation {
  target: number;
  state: {
    health: number;
    hurtboxes: (Outline & { layers: string[] })[];
    buffs: {
      buff: string;
      stacks: number;
      source: number;
      until: number | null;
      waiting: boolean;
    }[];
  };
  requests: { action: string; result: string; reason: string }[];
  contacts: Contact[];
  effects: (Effect & { from: string; name: string | null; source: number; blows: Blow[] })[];
  committed: { text: string }[];
  alive: boolean;
  health: number;
}

export interface Contact {
  attack: string;
  source: number;
  instance: { born: number; number: number };
  outcome: string;
  reason: string;
  boxes: Outline[];
  sweep: Point | null;
  effects: Effect[];
  blows: Blow[];
}

export type Effect = { effect: string; dropped: string | null };
export type Attribute = { name: string; base: number; value: number; modifiers: Modifier[] };
export type Blow = { type: string; amount: number; steps: Step[] };
type Step = { step: string; value: number; detail: string; modifiers: Modifier[] };

export interface Modifier {
  source: string;
  attribute: string;
  operation: string;
  value: number;
  stacks: number;
}
