// The browser's storage, which a frame may be denied and which may be full. Memory stands in for it then.

class Remembered {
  /** @type {Map<string, unknown>} */
  #fallback = new Map();
  #open;

  /** @param {() => Storage} open */
  constructor(open) {
    this.#open = open;
  }

  /**
   * @param {string} key
   * @returns {any} undefined where nothing is kept
   */
  get(key) {
    if (this.#fallback.has(key)) return this.#fallback.get(key);
    try {
      return JSON.parse(this.#open().getItem(key) ?? "");
    } catch {
      return undefined;
    }
  }

  /**
   * @param {string} key
   * @param {unknown} value
   * @returns {boolean} whether it will outlast the page
   */
  set(key, value) {
    try {
      this.#open().setItem(key, JSON.stringify(value));
      this.#fallback.delete(key);
      return true;
    } catch {
      this.#fallback.set(key, value);
      return false;
    }
  }

  /** @param {string} key */
  delete(key) {
    this.#fallback.delete(key);
    this.#storage()?.removeItem(key);
  }

  keys() {
    return [...new Set([...Object.keys(this.#storage() ?? {}), ...this.#fallback.keys()])];
  }

  #storage() {
    try {
      return this.#open();
    } catch {
      return null;
    }
  }
}

export const inBrowser = new Remembered(() => localStorage);
export const inTab = new Remembered(() => sessionStorage);

/** Where this browser tab was, or else where any was last. @param {string} key */
export const recall = (key) => inTab.get(`morphdemo-${key}`) ?? inBrowser.get(`morphdemo-${key}`);

/**
 * @param {string} key
 * @param {unknown} value
 */
export function remember(key, value) {
  inTab.set(`morphdemo-${key}`, value);
  inBrowser.set(`morphdemo-${key}`, value);
}
