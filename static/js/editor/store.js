// The editor's state. Values are replaced and never mutated, so that identity tells what changed.

/** What starts afresh with each sheet. */
export const FRESH = /** @satisfies {Partial<State>} */ ({
  selection: [],
  examples: [],
  points: [],
  tool: "select",
  view: null,
  drag: null,
  grid: null,
  pixels: null,
  tiles: [],
  naming: null,
  loupe: null,
  dialog: null,
  conflict: null,
  search: null,
  expanded: null,
  questions: [],
});

export const state = /** @type {State} */ (/** @type {Partial<State>} */ ({ ...FRESH, stage: [800, 400] }));

/** @type {{run: (state: State) => void, reads: Set<PropertyKey>}[]} */
const watchers = [];
/** @type {Set<PropertyKey>} */
let changed = new Set();

/** @param {Partial<State>} changes */
export function set(changes) {
  for (const [name, value] of Object.entries(changes)) {
    if (Reflect.get(state, name) === value) continue;
    Reflect.set(state, name, value);
    if (!changed.size) queueMicrotask(notify);
    changed.add(name);
  }
}

/**
 * Run now, and again whenever a field that it read is set. A drag thus redraws one layer.
 * @param {(state: State) => void} run
 */
export function watch(run) {
  const watcher = { run, reads: new Set() };
  watchers.push(watcher);
  track(watcher);
}

/** @param {(typeof watchers)[number]} watcher */
function track({ run, reads }) {
  reads.clear();
  const get = (/** @type {State} */ target, /** @type {PropertyKey} */ name) => {
    reads.add(name);
    return Reflect.get(target, name);
  };
  run(new Proxy(state, { get }));
}

function notify() {
  const names = [...changed];
  changed = new Set();
  for (const watcher of watchers) if (names.some((name) => watcher.reads.has(name))) track(watcher);
}

/** @param {DialogName} dialog */
export function openDialog(dialog) {
  set({ dialog, query: "", cursor: 0 });
}

let toastTimer = 0;

/**
 * Say something briefly.
 * @param {string} toast
 */
export function tell(toast) {
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => set({ toast: "" }), 4000);
  set({ toast });
}
