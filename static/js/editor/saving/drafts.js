// Edits that the server has not acknowledged, kept in the browser. Each opening of a sheet writes under a name of
// its own, so that two tabs never overwrite or clear each other's.

const PREFIX = "visionq.draft.";

/**
 * @param {string} name @param {Draft} draft
 * @returns {boolean} False if the browser's storage is full or switched off.
 */
export function keepDraft(name, draft) {
  try {
    localStorage.setItem(PREFIX + name, JSON.stringify(draft));
    return true;
  } catch {
    return false;
  }
}

/** @param {string} name */
export function dropDraft(name) {
  storage()?.removeItem(PREFIX + name);
}

/**
 * Newest first.
 * @param {string} owner @returns {(Draft & {name: string})[]}
 */
export function draftsOf(owner) {
  return Object.entries(storage() ?? {})
    .filter(([key]) => key.startsWith(PREFIX))
    .map(([key, value]) => ({ ...JSON.parse(value), name: key.slice(PREFIX.length) }))
    .filter((draft) => draft.owner === owner)
    .sort((a, b) => b.time - a.time);
}

/** Merely naming `localStorage` throws where it is switched off. */
export function storage() {
  try {
    return localStorage;
  } catch {
    return null;
  }
}
