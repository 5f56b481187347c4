// The page's copy of the draft, and its line to the server, which holds the draft and its history.

/** @typedef {(string | number)[]} Path */
/** @typedef {{ path: Path, value: unknown }} Edit A null value removes. */
/** @typedef {{ name: string, file: string, value: any, inherited: string[] }} Definition */
/** @typedef {{ file: string, line: number | null, message: string }} Problem */
/**
 * @typedef {object} State
 * @property {string} root
 * @property {number} revision
 * @property {number} tick_rate
 * @property {string[]} unsaved
 * @property {boolean} can_undo
 * @property {boolean} can_redo
 * @property {Problem[]} errors
 * @property {Problem[]} warnings
 * @property {Definition[]} actions
 * @property {Definition[]} attacks
 * @property {Definition[]} units
 * @property {string | null} refusal
 */

/** @param {object} call @returns {Promise<any>} */
export async function ask(call) {
  const body = JSON.stringify(call);
  const response = await fetch(`/api${location.search}`, { method: "POST", body }).catch(() => {
    throw new Error("the editor does not answer; is `fracas edit` still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

export class Store {
  /** The name of the action on show. */
  chosen = "";
  /** The place of the selected window among that action's. */
  selected = 0;
  #queue = Promise.resolve();
  #changed;

  /** @param {State} state @param {() => void} changed */
  constructor(state, changed) {
    this.state = state;
    this.#changed = changed;
    this.selected = this.#firstAttack();
  }

  /** @returns {Definition | undefined} */
  get action() {
    const { actions } = this.state;
    const strikes = (/** @type {Definition} */ it) =>
      it.value.windows?.some((/** @type {any} */ window) => window.attack);
    return actions.find((it) => it.name === this.chosen) ?? actions.find(strikes) ?? actions[0];
  }

  /** @returns {any[]} */
  get windows() {
    return this.action?.value.windows ?? [];
  }

  /** @param {Path} steps @returns {Path} */
  pathTo(...steps) {
    return ["actions", this.action?.name ?? "", ...steps];
  }

  /** An action opens on it, so that its boxes and damage are in view. */
  #firstAttack() {
    return Math.max(
      0,
      this.windows.findIndex((window) => window.attack),
    );
  }

  /** @param {string} action @param {number} [window] */
  select(action, window) {
    this.chosen = action;
    this.selected = window ?? this.#firstAttack();
    this.#changed();
  }

  /** @param {"undo" | "redo" | "save" | "reload"} call */
  call(call) {
    this.#send(() => ({ call }));
  }

  /** @param {() => Edit[]} edits Worked out once all earlier calls are answered. */
  edit(edits) {
    this.#send(() => ({ call: "edit", revision: this.state.revision, edits: edits() }));
  }

  /** @param {() => object} call */
  #send(call) {
    this.#queue = this.#queue.then(async () => {
      this.chosen = this.action?.name ?? "";
      try {
        this.state = await ask(call());
      } catch (error) {
        this.state.refusal = error instanceof Error ? error.message : String(error);
      }
      // Not from here, so that a fault in drawing cannot stop the calls that follow.
      queueMicrotask(this.#changed);
    });
  }
}
