// The top of the Fine-tune tab: how good each model is, the button that trains them, and the run under way.

import { keep } from "../keeper.js";
import { flush } from "../outbox.js";
import { button, fill, h, linkButton, primaryButton } from "../page.js";
import { chosenProject, onRequest, onShown, startProject } from "../session.js";
import {
  act,
  capitalised,
  isStale,
  onChange,
  pollWhileVisible,
  refill,
  refresh,
  shownVersion,
  state,
} from "./models.js";

/** @typedef {import("./models.js").TaskState} TaskState */

/** The tasks that the user has unticked. @type {Set<string>} */
const leftOut = new Set();
const refusal = h("p.problem", { role: "alert" });

/** @param {TaskState} task */
const isTicked = (task) => Boolean(task.supply) && !leftOut.has(task.name);

async function train() {
  await flush(); // the last correction is learnt too
  await refresh();
  const tasks = state.models?.overview.tasks ?? [];
  const wanted = tasks.some((task) => task.supply) ? tasks.filter(isTicked) : tasks; // then the server says why not
  state.inspected = null;
  await act(refusal, "train", { tasks: wanted.map((task) => task.name) });
  await keep().catch(() => {}); // so that a Space's browser knows of the run, even if the tab is closed at once
}

/** @param {TaskState} task */
function card(task) {
  const tick = h("input", {
    type: "checkbox",
    checked: isTicked(task),
    disabled: !task.supply,
    "data-key": task.name,
    "aria-label": `Train the ${task.name}`,
  });
  tick.addEventListener("change", () => (tick.checked ? leftOut.delete(task.name) : leftOut.add(task.name)));
  const goBack = () => act(refusal, "use-version", { version: null, tasks: [task.name] });
  return h(
    "section.card.task",
    { "data-task": task.name },
    h("h3", {}, capitalised(task.name), " ", h("span.hint", {}, task.purpose)),
    task.problem && h("p.problem", {}, task.problem),
    h("p.serving", {}, task.serving ? ["In use: ", h("b", {}, task.serving), "."] : "There is none yet."),
    task.verdict && h("p.verdict", {}, task.verdict),
    task.fallback && h("p.hint", {}, linkButton(`Go back to ${task.fallback}`, goBack)),
    h("label.supply", {}, tick, task.supply ? `Learn from ${task.supply}` : task.advice),
  );
}

function introduction() {
  return h(
    "section.card",
    {},
    h("h2", {}, "Teach it your language"),
    h("p", {}, "Here the words that you review and the forms that you collect become a model of your own."),
    primaryButton("Start a project", () => startProject()),
  );
}

/**
 * @param {HTMLElement} root
 * @param {(event: string, data: object) => void} trigger
 */
export function mount(root, trigger) {
  const heading = h("h2");
  const cards = h("div.tasks");
  const warning = h("p.notice");
  const start = Object.assign(primaryButton("Fine-tune", train), { id: "train" });
  const cancel = button("Cancel", () => act(refusal, "cancel-training"));
  const progress = h("progress", { "aria-label": "Progress of this stage" });
  const stage = h("span.hint");
  const news = h("div", { role: "status" });
  const status = h("div", { id: "training-status" }, h("div.bar", {}, start, cancel, progress, stage), refusal, news);
  const withProject = h("div.stack", {}, heading, cards, warning, status);
  const withNone = introduction();
  fill(root, withNone, withProject);

  function drawRun() {
    const run = state.models?.overview.run;
    const active = Boolean(run?.active);
    start.disabled = active || !run;
    cancel.hidden = !active;
    progress.hidden = !active;
    if (typeof run?.progress === "number") progress.value = run.progress;
    else progress.removeAttribute("value");
    fill(
      stage,
      active ? `${run?.stage}… You may leave this page; training goes on.` : "100 sentences take about a minute.",
    );
    const problem = state.failure || run?.problem;
    if (isStale(news, [run?.news, problem])) {
      const lines = run?.news.map((line) => h("p.strong", {}, line));
      fill(news, lines, problem && h("p.problem", {}, problem));
    }
  }

  function drawCharts() {
    const overview = state.models?.overview;
    const version = shownVersion();
    // The loss belongs to the last run, so it is not shown beside another version's curves.
    const losses =
      overview?.run.active || (version && version === overview?.run.version) ? overview?.run.steps_heard : 0;
    const shown = { project: overview && state.project, version, losses, curves: overview?.curves };
    if (isStale(root, shown)) trigger("plot", shown);
  }

  onChange(() => {
    withNone.hidden = Boolean(state.project);
    withProject.hidden = !state.project;
    fill(heading, "Models of ", h("bdi", {}, chosenProject()?.name));
    fill(warning, state.models?.warning);
    if (isStale(refusal, null)) fill(refusal);
    const tasks = state.models?.overview.tasks ?? [];
    if (isStale(cards, tasks)) refill(cards, tasks.map(card));
    drawRun();
    drawCharts();
  });
  pollWhileVisible(root);
  onShown(root, () => flush().then(refresh));
  onRequest("finetune", (request) => request.train && train());
  return () => {};
}
