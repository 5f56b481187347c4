// The page's copy of the draft, what is open, and the calls that change the draft, one at a time.

import { isSection, SECTIONS } from "#web/editor/keys.js";
import { ask } from "#web/editor/line.js";

/** @import { Definition, Edit, Path, Section, State } from "#web/editor/api.d.ts" */

export class Store {
  /** @type {Section} */
  section = "actions";
  name = "";
  /** The place of the selected window among the open action's. */
  selected = 0;
  /** The revision that the page shows, which the paths of its fields belong to. */
  shown = 0;
  /** The absent keys that have been asked for, by `keyOf`. @type {Set<string>} */
  revealed = new Set();
  /** The element to focus once it is drawn. */
  wanted = "";
  /** Why the last call changed nothing. */
  refusal = "";
  /** Why the last look at the server failed. */
  silence = "";
  #queue = Promise.resolve();
  #unanswered = 0;

  /** @param {State} state @param {() => void} changed */
  constructor(state, changed) {
    this.state = state;
    this.changed = changed;
    this.#keepOneOpen();
  }

  /** @param {Section} section @param {string} name */
  find(section, name) {
    return this.state[section].find((it) => it.name === name);
  }

  /** @returns {Definition | undefined} */
  get open() {
    return this.find(this.section, this.name);
  }

  get isIdle() {
    return this.#unanswered === 0;
  }

  /** @returns {any[]} */
  get windows() {
    const windows = this.section === "actions" && this.open?.value.windows;
    return Array.isArray(windows) ? windows : [];
  }

  /** @param {Path} steps @returns {Path} */
  pathTo(...steps) {
    return [this.section, this.name, ...steps];
  }

  /** An action opens on a window that does something. @param {Section} section @param {string} name @param {number} [window] */
  select(section, name, window) {
    [this.section, this.name] = [section, name];
    this.selected = window ?? Math.max(0, this.windows.findIndex(strikes));
    queueMicrotask(this.changed);
  }

  #keepOneOpen() {
    if (this.open) return;
    const action = this.state.actions.find(({ value }) => [value.windows].flat().some(strikes));
    const sections = [this.section, ...Object.keys(SECTIONS)].filter(isSection);
    const section = sections.find((it) => this.state[it].length > 0);
    if (section === "actions" && action) this.select(section, action.name);
    else if (section) this.select(section, this.state[section][0].name);
  }

  /** @param {string} call @param {object} [more] @param {() => void} [done] Unless it is refused. */
  call(call, more = {}, done = undefined) {
    const revision = this.shown;
    this.#send(() => ask({ call, revision, ...more }), done);
  }

  /** The server carries them over whatever has changed since they were shown. @param {Edit[]} edits @param {() => void} [done] */
  edit(edits, done) {
    this.call("edit", { edits }, done);
  }

  /**
   * For edits that build on the newest values, such as a step to the right. They are worked out once
   * all earlier calls are answered, and again if another tab was quicker.
   * @param {() => Edit[]} edits
   */
  change(edits) {
    const attempt = () => ask({ call: "edit", revision: this.state.revision, edits: edits() });
    this.#send(async () => {
      const [before, windows] = [this.state.revision, this.windows.length];
      const state = await attempt();
      if (!state.refusal || state.revision === before) return state;
      this.state = state;
      return this.windows.length === windows ? attempt() : state;
    });
  }

  /** Takes up what other tabs and the disk have changed. */
  look() {
    this.#queue = this.#queue.then(async () => {
      const before = [this.state, this.silence];
      try {
        this.state = (await ask({ call: "state", revision: this.state.revision })) ?? this.state;
        this.silence = "";
      } catch (error) {
        this.silence = messageOf(error);
      }
      if (before[0] !== this.state || before[1] !== this.silence) this.#show();
    });
    return this.#queue;
  }

  /** @param {string} why */
  refuse(why) {
    this.refusal = why;
    this.changed();
  }

  /** @param {() => Promise<State>} call @param {() => void} [done] */
  #send(call, done) {
    this.#unanswered++;
    this.#queue = this.#queue.then(async () => {
      try {
        this.state = await call();
        this.refusal = this.state.refusal ?? "";
        if (!this.refusal) done?.();
      } catch (error) {
        this.refusal = messageOf(error);
      }
      this.#unanswered--;
      this.#show();
    });
  }

  #show() {
    this.#keepOneOpen();
    // Not from here, so that a fault in drawing cannot stop the calls that follow.
    queueMicrotask(this.changed);
  }
}

/** @param {any} window */
function strikes(window) {
  return window?.attack || window?.do;
}

/** @param {unknown} error */
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
