// Building elements and asking the server. Users' text only ever becomes text nodes.

/**
 * What an element may hold: nodes, text, lists of those, and empty values, which are left out.
 * @typedef {Node | string | number | boolean | null | undefined | readonly unknown[]} Content
 */
/** @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes */
/**
 * @template {string} Selector
 * @typedef {Selector extends `${infer Tag}.${string}` ? ElementOf<Tag> :
 *   Selector extends keyof HTMLElementTagNameMap ? HTMLElementTagNameMap[Selector] : HTMLElement} ElementOf
 */

/** A value under this confidence is marked as doubtful. */
export const DOUBTFUL = 0.8;
const SAVE_TIMEOUT_MS = 20_000;
const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u;

/**
 * An element from `tag.class.class`. Attributes named `on…` are listeners.
 * @template {string} Selector
 * @param {Selector} selector
 * @param {Attributes} [attributes]
 * @param {Content[]} children
 * @returns {ElementOf<Selector>}
 */
export function h(selector, attributes = {}, ...children) {
  const [name, ...classes] = selector.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(key.slice(2), value);
    else if (value === true) element.setAttribute(key, "");
    else if (value || value === 0) element.setAttribute(key, String(value));
  }
  return /** @type {ElementOf<Selector>} */ (fill(element, ...children));
}

/**
 * @param {unknown} content
 * @returns {(Node | string)[]}
 */
function nodes(content) {
  if (Array.isArray(content)) return content.flatMap(nodes);
  if (content instanceof Node) return [content];
  return content || content === 0 ? [String(content)] : [];
}

/**
 * Replace what an element holds.
 * @template {Element} Filled
 * @param {Filled} element
 * @param {Content[]} children
 */
export function fill(element, ...children) {
  element.replaceChildren(...nodes(children));
  return element;
}

/**
 * @param {Content} title
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {string} [hint]
 */
export const button = (title, onclick, hint) => h("button", { type: "button", onclick, title: hint }, title);

/** The one button on a screen that most people want next. @type {typeof button} */
export const primaryButton = (title, onclick, hint) =>
  h("button.primary", { type: "button", onclick, title: hint }, title);

/** A button that reads as a link. @type {typeof button} */
export const linkButton = (title, onclick, hint) => h("button.link", { type: "button", onclick, title: hint }, title);

/**
 * A control under its name.
 * @param {Content} name
 * @param {HTMLElement} control
 * @param {Content} [hint]
 */
export const labelled = (name, control, hint) =>
  h("label.labelled", {}, h("span", {}, name), control, hint && h("span.hint", {}, hint));

/**
 * A list to choose from.
 * @param {Iterable<readonly string[]>} options pairs of a value and its title
 * @param {string} [value]
 * @param {Attributes} [attributes]
 */
export function select(options, value, attributes = {}) {
  const items = [...options].map(([key, title]) => new Option(title, key, key === value, key === value));
  return h("select", attributes, items);
}

/** Only certainty is 100%. @param {number} share */
export const percent = (share) => `${Math.min(Math.round(100 * share), share < 1 ? 99 : 100)}%`;

/**
 * `1 word`, `6,929 words`.
 * @param {number} number
 * @param {string} singular
 */
export const count = (number, singular, plural = `${singular}s`) =>
  `${number.toLocaleString("en")} ${number === 1 ? singular : plural}`;

/** @param {Content[][]} rows the first is the heading */
export function table([heading, ...rows]) {
  const headings = heading.map((title) => h(title ? "th" : "td", {}, title));
  const cells = (/** @type {Content[]} */ row) => row.map((value) => h("td", {}, value));
  const body = rows.map((row) => h("tr", {}, cells(row)));
  return h("table.plain", {}, h("thead", {}, h("tr", {}, headings)), h("tbody", {}, body));
}

/** The direction in which most of the letters are written. @param {string[]} forms */
export function direction(forms) {
  const letters = forms.join("").match(/\p{L}/gu) ?? [];
  const reversed = letters.filter((letter) => RIGHT_TO_LEFT.test(letter));
  return 2 * reversed.length > letters.length ? "rtl" : "ltr";
}

/** A request that failed. Its status is 0 where the server did not answer. */
export class RequestError extends Error {
  /**
   * @param {string} message
   * @param {number} status
   */
  constructor(message, status) {
    super(message);
    this.status = status;
  }
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/**
 * @param {string} address
 * @param {RequestInit} [options]
 */
async function request(address, options = {}) {
  const response = await fetch(address, { headers: { "X-Morphdemo": "1" }, ...options }).catch(() => {
    throw new RequestError("The server does not answer.", 0);
  });
  if (response.ok) return response;
  const answer = await response.json().catch(() => ({}));
  throw new RequestError(answer.error ?? `The server failed (${response.status}).`, response.status);
}

/**
 * Call an action of ui/actions.py. Rejects with a RequestError whose message is for the user.
 * @param {string} action
 * @param {object} [data]
 * @returns {Promise<any>}
 */
export async function post(action, data = {}) {
  const body = data instanceof FormData ? data : JSON.stringify(data);
  const signal = action === "save" ? AbortSignal.timeout(SAVE_TIMEOUT_MS) : null;
  return (await request(`/morphdemo/${action}`, { method: "POST", body, signal })).json();
}

/**
 * Send files to the server. An action reads each returned path through `Access.own_upload`.
 * @param {Iterable<File>} files
 * @returns {Promise<string[]>}
 */
export async function upload(files) {
  const body = new FormData();
  for (const file of files) body.append("files", file);
  return body.has("files") ? (await request("/gradio_api/upload", { method: "POST", body })).json() : [];
}

/**
 * Save the file at an address from `Site.offer`. A plain link would not send a framed Space's cookie.
 * @param {string} address
 */
export async function download(address) {
  const response = await request(address);
  const [, name] = response.headers.get("content-disposition")?.match(/filename\*?=(?:utf-8''|")([^"]+)/) ?? [];
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: decodeURIComponent(name ?? "download") }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {string} title
 * @param {() => string | Promise<string>} getText
 * @param {(message: Content) => unknown} report
 */
export function copyButton(title, getText, report) {
  return button(title, async () => {
    try {
      const text = await getText();
      report([(await copy(text)) ? "Copied." : "Select and copy:", h("pre", { dir: "ltr", tabindex: 0 }, text)]);
    } catch (error) {
      report(messageOf(error));
    }
  });
}

/** False where there is no clipboard: in frames, and over plain HTTP. @param {string} text */
export async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

/** Keys that belong to a dead-key or input-method sequence are never shortcuts. @param {KeyboardEvent} event */
export const composing = (event) =>
  event.isComposing || event.keyCode === 229 || ["Dead", "Process"].includes(event.key);
