// @ts-nocheck
// Building elements and asking the server. Users' text only ever becomes text nodes.

export function h(selector, attributes, ...children) {
  const [name, ...classes] = selector.split(".");
  const element = document.createElement(name || "div");
  element.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value === true) element.setAttribute(key, "");
    else if (value || value === 0) element.setAttribute(key, value);
  }
  return fill(element, ...children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

export const button = (title, onclick, hint) => h("button", { type: "button", onclick, title: hint }, title);
export const percent = (share) => `${Math.min(Math.round(100 * share), share < 1 ? 99 : 100)}%`;
export const DOUBTFUL = 0.8;

export function table([heading, ...rows]) {
  const line = (cell, row) => h("tr", {}, row.map((value) => h(cell, { dir: "auto" }, value)));
  return h("table.plain", {}, line("th", heading), rows.map((row) => line("td", row)));
}

export function direction(forms) {
  const letters = forms.join("").match(/\p{L}/gu) ?? [];
  const reversed = letters.filter((letter) => /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufeff\u{10800}-\u{10fff}\u{1e800}-\u{1efff}]/u.test(letter));
  return 2 * reversed.length > letters.length ? "rtl" : "ltr";
}

export async function post(action, data) {
  let response;
  try {
    response = await fetch(`/morphdemo/${action}`, {
      method: "POST",
      headers: { "X-Morphdemo": "1" },
      body: data instanceof FormData ? data : JSON.stringify(data),
      signal: action === "save" ? AbortSignal.timeout(20000) : null,
    });
  } catch {
    throw new Error("The server does not answer.");
  }
  const answer = await response.json().catch(() => ({ error: `The server failed (${response.status}).` }));
  if (answer.error) throw Object.assign(new Error(answer.error), { status: response.status });
  return answer;
}

export function download(address) {
  h("a", { href: address, download: true }).click();
}

export function copyButton(title, getText, report) {
  return button(title, async () => {
    try {
      const text = await getText();
      // Frames and plain HTTP have no clipboard, so the text is shown as well.
      const copied = await navigator.clipboard?.writeText(text).then(() => true, () => false);
      report([copied ? "Copied." : "Select and copy:", h("pre", { dir: "ltr" }, text)]);
    } catch (error) {
      report(error.message);
    }
  });
}

export function noModel(what, language, trigger) {
  return h(
    "p.notice", {},
    `There is no ${what} for ${language} yet. You can make one from about 100 examples. `,
    button(`Start a project for ${language}`, () => trigger("project", { language })),
  );
}

// Keys that belong to a dead-key or input-method sequence are never shortcuts.
export const composing = (event) => event.isComposing || event.keyCode === 229 || ["Dead", "Process"].includes(event.key);
