// The bottom of the Fine-tune tab: every version with what can be done to it, and one version's details.

import { button, download, fill, h, labelled, messageOf, post, table } from "../page.js";
import { act, announce, capitalised, isStale, onChange, refill, shownVersion, state } from "./models.js";

/** @typedef {import("./models.js").VersionLine} VersionLine */
/** @typedef {{task: string, verdict: string, method: string, tables: string[][][]}} PartDetails */

const refusal = h("p.problem", { role: "alert" });
const outcome = h("p.notice", { role: "status" });
/** Holds the form that publishes a version, or the question before one is deleted. */
const panel = h("div");

/** @param {import("../page.js").Content[]} content */
function ask(...content) {
  fill(refusal);
  fill(outcome);
  fill(panel, ...content);
  /** @type {HTMLElement | null} */ (panel.querySelector("input, button"))?.focus();
}

/** @param {string} message */
function conclude(message) {
  fill(panel);
  fill(outcome, message);
}

/** @param {VersionLine} line */
function publishing({ number: version, parts }) {
  const withWords = h("input", { type: "checkbox" });
  const hasGlosser = parts.some((part) => part.task === "glosser");
  const savedLogin = state.models?.saved_login;
  const repository = h("input", { type: "text", placeholder: "OWNER/NAME", required: true });
  const token = h("input", { type: "password", autocomplete: "off", required: !savedLogin });
  const isPublic = h("input", { type: "checkbox" });
  const submit = h("button.primary", { type: "submit" }, `Publish version ${version}`);
  const onsubmit = async (/** @type {Event} */ event) => {
    event.preventDefault();
    submit.disabled = true;
    const publication = { version, repository: repository.value, token: token.value, public: isPublic.checked };
    await act(refusal, "publish-version", { ...publication, with_words: withWords.checked }, conclude);
    submit.disabled = false;
  };
  const cancel = button("Close", () => ask());
  return h(
    "form.card.stack",
    { onsubmit },
    h("h3", {}, `Publish version ${version} on the Hugging Face Hub`),
    h(
      "p",
      {},
      "The models and their card are uploaded; your texts, collected forms and dictionary are not. ",
      "A model still reflects the words that it learnt from.",
    ),
    h(
      "div.side-by-side",
      {},
      labelled("Repository", repository),
      labelled("Token with write access", token, savedLogin && "Empty for this computer’s saved login."),
    ),
    hasGlosser &&
      h("label", {}, withWords, "Include the glosser’s words and stems; without them it knows only affixes"),
    h("div.bar", {}, h("label", {}, isPublic, "Public"), submit, cancel),
  );
}

/** @param {VersionLine} line */
function deleting({ number, parts }) {
  const remove = () =>
    act(refusal, "delete-version", { version: number }, () => conclude(`Deleted version ${number}.`));
  const keep = button("Keep it", () => ask());
  const inUse = parts.some((part) => part.in_use) && "It is in use. ";
  const question = [`Delete version ${number} for good? `, inUse, "Your annotations stay."];
  return h("div.notice.bar", {}, question, keep, button(`Delete version ${number}`, remove));
}

/**
 * A button that keeps the focus when the table is drawn again.
 * @param {string} title
 * @param {string} label
 * @param {() => unknown} onclick
 */
const rowButton = (title, label, onclick) =>
  h("button", { type: "button", onclick, "aria-label": label, "data-key": label }, title);

/** @param {VersionLine} line */
function tools(line) {
  const version = line.number;
  const inspect = () => {
    state.inspected = version;
    announce();
  };
  return h(
    "div.bar",
    {},
    !line.damage && [
      rowButton("Details", `Details of version ${version}`, inspect),
      rowButton("Download", `Download version ${version}`, () =>
        act(refusal, "download-version", { version }, download),
      ),
      rowButton("Publish…", `Publish version ${version}…`, () => ask(publishing(line))),
    ],
    rowButton("Delete…", `Delete version ${version}…`, () => ask(deleting(line))),
  );
}

/**
 * @param {number} version
 * @param {import("./models.js").PartLine} part
 */
function partCells(version, part) {
  const use = () =>
    act(refusal, "use-version", { version, tasks: [part.task] }, () => {
      state.inspected = version;
      conclude(`The ${part.task} of version ${version} is now in use.`);
    });
  const label = `Use the ${part.task} of version ${version}`;
  const choice = part.in_use
    ? h("b.in-use", { tabindex: -1, "data-key": label }, "✓ in use")
    : rowButton("Use", label, use);
  const accuracy = part.accuracy || h("span.hint", {}, "too few to tell");
  return [part.task, part.learnt_from, accuracy, choice].map((content) => h("td", {}, content));
}

/** @param {VersionLine} line */
function versionRows(line) {
  const damage = [h("td", { colspan: 4 }, h("p.problem", {}, line.damage))];
  const rows = line.parts.length ? line.parts.map((part) => partCells(line.number, part)) : [damage];
  const rowspan = rows.length;
  rows[0].unshift(h("th", { scope: "rowgroup", rowspan }, line.number));
  rows[0].push(h("td", { rowspan }, tools(line)));
  return h(
    "tbody",
    { "data-version": line.number },
    rows.map((cells) => h("tr", {}, cells)),
  );
}

/** @param {VersionLine[]} versions */
function versionTable(versions) {
  const titles = ["version", "model", "learnt from", "right", "", ""].map((title) => h(title ? "th" : "td", {}, title));
  return h("table.plain", {}, h("thead", {}, h("tr", {}, titles)), versions.map(versionRows));
}

/**
 * @param {number} version
 * @param {PartDetails} part
 */
function partDetails(version, part) {
  return h(
    "section",
    {},
    h("h3", {}, `${capitalised(part.task)} of version ${version}`),
    h("p", {}, part.verdict),
    h("p.hint", {}, part.method),
    h("div.side-by-side", {}, part.tables.map(table)),
  );
}

/** @param {HTMLElement} root */
export function mount(root) {
  const list = h("div.version-list");
  const details = h("div.stack", { id: "training-results" });
  const all = h("div.stack", {}, h("section", {}, h("h3", {}, "Versions"), list, panel, refusal, outcome), details);
  fill(root, all);

  async function drawDetails() {
    const { project } = state;
    const version = shownVersion();
    if (!isStale(details, [version, state.models?.overview.curves])) return;
    const content = await (version ? post("version-details", { project, version }) : Promise.resolve([])).then(
      (/** @type {PartDetails[]} */ parts) => parts.map((part) => partDetails(Number(version), part)),
      (error) => h("p.problem", {}, messageOf(error)),
    );
    if (project === state.project && version === shownVersion()) fill(details, content);
  }

  onChange(() => {
    const versions = state.models?.overview.versions ?? [];
    if (isStale(panel, null)) ask();
    all.hidden = !versions.length;
    if (isStale(list, versions)) refill(list, versionTable(versions));
    drawDetails();
  });
  return () => {};
}
