// What a person types for a run stays in their browser until it is recorded or discarded.

const NOTHING = { note: "", editing: null, edits: {}, rejected: {}, comments: {}, dismissed: [], commenting: false };

export const placeOf = (run, owner) => `reflection-typed:${run}:${owner}`;

export function loadTyped(key) {
  let kept = null;
  try {
    kept = sessionStorage.getItem(key) ?? localStorage.getItem(key); // this tab's own comes first
  } catch {} // storeTyped() says so, once there is something to lose
  return { ...structuredClone(NOTHING), ...JSON.parse(kept), key, kept };
}

/** False if something was typed that can't be kept. */
export function storeTyped(typed) {
  const { key, kept, seen, ...own } = typed;
  const isEmpty = Object.entries(NOTHING).every(([name, empty]) => JSON.stringify(own[name]) === JSON.stringify(empty));
  typed.kept = isEmpty ? null : JSON.stringify({ ...own, seen });
  try {
    for (const storage of [sessionStorage, localStorage]) {
      if (typed.kept) storage.setItem(key, typed.kept);
      else if (storage.getItem(key) === kept) storage.removeItem(key); // else it is another tab's
    }
  } catch {
    return isEmpty;
  }
  return true;
}
