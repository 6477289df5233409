// Menus and dialogs. Both are placed inside the view that opens them, whose styles they need.

import { button, h } from "./page.js";

/** @typedef {{title: import("./page.js").Content, act: () => unknown, key?: string, hint?: string}} MenuItem */

const MARGIN = 6;

/**
 * Move the focus among a group's buttons with the arrow keys.
 * @param {KeyboardEvent} event
 * @param {HTMLElement} group
 */
export function rove(event, group) {
  const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const buttons = [...group.querySelectorAll("button")];
  const place = buttons.findIndex((other) => other.matches(":focus"));
  buttons.at((place + step) % buttons.length)?.focus();
}

/**
 * Put a menu under its button, or over it where there is no room.
 * @param {HTMLElement} menu
 * @param {DOMRect} anchor
 */
function place(menu, anchor) {
  const { width, height } = menu.getBoundingClientRect();
  const fits = anchor.bottom + height + MARGIN < innerHeight;
  menu.style.top = `${Math.max(MARGIN, fits ? anchor.bottom + 2 : anchor.top - height - 2)}px`;
  menu.style.left = `${Math.max(MARGIN, Math.min(anchor.left, innerWidth - width - MARGIN))}px`;
}

/**
 * A button that opens a menu.
 * @param {import("./page.js").Content} title
 * @param {() => MenuItem[]} getItems
 * @param {import("./page.js").Attributes} [attributes]
 */
export function menuButton(title, getItems, attributes = {}) {
  /** @param {MouseEvent} event */
  function open(event) {
    const items = getItems().map(({ title, act, key, hint }) => {
      const onclick = () => {
        menu.hidePopover();
        act();
      };
      return h("button", { role: "menuitem", title: hint, onclick }, title, key && h("kbd", {}, key));
    });
    const menu = h("div.menu", { role: "menu", popover: "auto" }, items);
    menu.addEventListener("keydown", (event) => {
      event.stopPropagation();
      if (event.key === "Tab") menu.hidePopover();
      rove(event, menu);
    });
    menu.addEventListener("toggle", () => menu.matches(":popover-open") || menu.remove());
    // The click may have saved a field, and so redrawn the button.
    const view = event.composedPath().find((node) => node instanceof Element && node.matches(".morph"));
    /** @type {Element} */ (view).append(menu);
    menu.showPopover();
    place(menu, opener.isConnected ? opener.getBoundingClientRect() : new DOMRect(event.clientX, event.clientY));
    items[0]?.focus();
  }
  const opener = h("button", { type: "button", "aria-haspopup": "menu", onclick: open, ...attributes }, title);
  return opener;
}

/**
 * @param {Element} near any element of the view
 * @param {string} title
 * @param {import("./page.js").Content[]} content
 */
export function openDialog(near, title, ...content) {
  const close = button("Close", () => dialog.close());
  const heading = h("div.bar", {}, h("h2", {}, title), h("span.gap"), close);
  const dialog = h("dialog", { "aria-label": title, closedby: "any" }, h("div.stack", {}, heading, content));
  dialog.addEventListener("close", () => dialog.remove());
  near.closest(".morph")?.append(dialog);
  dialog.showModal();
  return dialog;
}
