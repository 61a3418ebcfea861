// What this browser keeps for one user. Another user who logs in here is shown none of it.

let prefix;

export function keepFor(user) {
  prefix = `mullion/${user}/`;
}

export function kept(key, otherwise, storage = localStorage) {
  return JSON.parse(storage.getItem(prefix + key)) ?? otherwise;
}

/** False if the browser has no room for it. */
export function keep(key, value, storage = localStorage) {
  try {
    storage.setItem(prefix + key, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
