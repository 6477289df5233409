// A strip above a Space's page: what was lost or cannot be kept, and the way out of the Hub's frame.

import { keeper, setNotices } from "./keeper.js";
import { button, fill, h } from "./page.js";

const NO_COOKIE = "Your browser blocks this page’s cookie here, so it cannot keep your work. ";
const ownTab = h("a", { href: "/", target: "_blank" }, "Open it in a tab of its own");
const framed = h("p.hint", { hidden: window.top === window }, "Short of room? ", ownTab, ", with your projects.");
const messages = h("div", { role: "status" });

/** @param {boolean} temporary */
function noCopy(temporary) {
  const risk = temporary ? "your projects are lost when the Space restarts" : "a restart may lose your last edits";
  const advice = window.top === window ? "Export" : "Work in a tab of its own, or export";
  return `Your browser will not store a copy here, so ${risk}. ${advice} what you want to keep.`;
}

let drawn = "";

function draw() {
  const { stamps, unknown, denied, notices } = keeper;
  ownTab.href = stamps?.own_tab ?? "/";
  const shown = JSON.stringify([unknown, denied, notices]);
  if (shown === drawn) return;
  drawn = shown;
  if (unknown) fill(framed, h("span.problem", {}, NO_COOKIE, ownTab));
  const dismiss = button("Dismiss", () => setNotices([]));
  fill(
    messages,
    denied && h("p.problem", {}, noCopy(Boolean(stamps?.temporary_disk))),
    notices.length > 0 && h("p.notice", {}, notices.join(" "), " ", dismiss),
  );
}

document.body.prepend(h("aside.morph", { id: "space", "aria-label": "This Space" }, framed, messages));
keeper.onChange = draw;
draw();
