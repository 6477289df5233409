// The Tag tab: a text, its language, and the result.

import { combobox } from "./combobox.js";
import { LAYOUTS } from "./layouts.js";
import * as page from "./page.js";
import { openProjects, startProject } from "./session.js";
import { drawResult } from "./tag/result.js";

const { button, composing, download, fill, h, labelled, linkButton, messageOf, percent, post, select, upload } = page;

const DETECT = "Detect the language";
const EXAMPLES = [
  ["Spanish", "Mis hermanas cantaban en un coro."],
  ["French", "Nous achetons du pain et vous préparez la soupe."],
  ["Russian", "Я читаю твоё письмо, а ты ждёшь ответа."],
  ["Swedish", "Jag bor i ett litet hus vid sjön och trivs mycket bra."],
  ["Finnish", "Asutko sinä vielä Helsingissä? Minä muutin Turkuun."],
  ["Turkish", "Çocuklar dün akşam bahçede oyun oynadılar."],
];
const DOWNLOADS = [
  ["xlsx", "xlsx"],
  ["csv", "CSV"],
  ["conllu", "CoNLL-U"],
];

/** @param {HTMLElement} root */
export function mount(root) {
  /** @type {import("./tag/types.js").Language[]} */
  let languages = [];
  /** @type {{path: string, file: File} | null} */
  let attached = null;
  let latest = 0;

  const projectChoices = () => openProjects().map(({ id, name }) => ({ title: `Project: ${name}`, project: id }));
  const language = combobox({
    label: "Language",
    attributes: { placeholder: DETECT },
    choices: () => [
      { title: DETECT },
      ...projectChoices(),
      ...languages.map(({ code, name, accuracy }) => ({
        title: name,
        keywords: code,
        note: accuracy === null ? "" : `${percent(accuracy)} right`,
      })),
    ],
    onChoose(choice) {
      if (choice?.title === DETECT) language.input.value = "";
      tagAgain();
    },
  });
  language.element.id = "tag-language";
  const text = h("textarea.language", {
    rows: 3,
    dir: "auto",
    "aria-label": "Text",
    placeholder: "Type or paste text. Shift+Enter tags it.",
    oninput: () => attach(null), // what was given last is what gets tagged
    onkeydown(/** @type {KeyboardEvent} */ event) {
      if (event.key !== "Enter" || !(event.shiftKey || event.ctrlKey || event.metaKey) || composing(event)) return;
      event.preventDefault();
      tag();
    },
  });
  const layout = select(LAYOUTS, "prose", { "aria-label": "How the text is laid out", onchange: tagAgain });
  const encoding = h("input", { type: "text", size: 13, placeholder: "UTF-8", onchange: tagAgain });
  const picker = h("input", { type: "file", hidden: true, onchange: openFile });
  const fileBar = h("div.bar", { id: "tag-file" });
  const status = h("div", { role: "status" });
  const output = h("div.tag-output");

  /** @param {typeof attached} file */
  function attach(file) {
    attached = file;
    const detach = () => {
      attach(null);
      fill(output);
    };
    fill(
      fileBar,
      picker,
      button("Open a file…", () => picker.click(), "Plain text, CoNLL-U, FLEx, ELAN, Toolbox or a spreadsheet"),
      file && [h("bdi.strong", {}, file.file.name), linkButton("Remove", detach), labelled("Encoding", encoding)],
    );
    if (!file) encoding.value = "";
  }

  /** What a new project is to begin with. */
  const given = () => ({ text: text.value, files: attached ? [attached.file] : [] });

  function request() {
    const typed = language.input.value;
    return {
      text: text.value.toWellFormed(),
      file: attached?.path,
      language: typed,
      project: projectChoices().find((choice) => choice.title === typed)?.project,
      layout: layout.value,
      encoding: encoding.value,
    };
  }

  /**
   * Do something that may take a while. Only the latest such task may show its outcome.
   * @param {string} doing
   * @param {(isLatest: () => boolean) => Promise<unknown>} task
   */
  async function attempt(doing, task) {
    const mine = ++latest;
    const isLatest = () => mine === latest;
    fill(status, h("p.hint.working", {}, doing));
    root.setAttribute("aria-busy", "true");
    const problem = await task(isLatest).then(() => "", messageOf);
    if (!isLatest()) return;
    fill(status, problem && h("p.problem", {}, problem));
    root.removeAttribute("aria-busy");
  }

  /** @param {ReturnType<typeof request>} asked */
  function downloads(asked) {
    const save = (/** @type {string} */ kind) =>
      attempt("Preparing the file…", async () => download(await post("tag-download", { ...asked, kind })));
    const buttons = DOWNLOADS.map(([kind, name]) =>
      h("button", { type: "button", "aria-label": `Download ${name}`, onclick: () => save(kind) }, name),
    );
    return h("div.bar", {}, h("span.hint", {}, "Download"), buttons);
  }

  /**
   * @param {import("./tag/types.js").Result} result
   * @param {ReturnType<typeof request>} asked
   */
  function show(result, asked) {
    const { summary, body } = drawResult(result, {
      tagAs(name) {
        language.input.value = name;
        tag();
      },
      startProject: () => startProject(given()),
    });
    fill(output, h("div.bar.tag-summary", {}, summary, downloads(asked)), body);
  }

  /** @param {string} name */
  function noTagger(name) {
    const start = button(`Start a project for ${name}`, () => startProject({ language: name, ...given() }));
    return h("p.notice", {}, `There is no tagger for ${name} yet. You can make one from about 100 sentences. `, start);
  }

  function tag() {
    const asked = request();
    return attempt("Tagging…", async (isLatest) => {
      try {
        const answer = await post("tag", asked);
        if (!isLatest()) return;
        if (answer.missing) fill(output, noTagger(answer.missing));
        else show(answer, asked);
      } catch (error) {
        if (isLatest()) fill(output); // an earlier result would pass for this one
        throw error;
      }
    });
  }

  function tagAgain() {
    if (attached || text.value.trim()) tag();
  }

  function openFile() {
    const [file] = picker.files ?? [];
    if (!file) return;
    attempt(`Reading ${file.name}…`, async () => {
      const [path] = await upload([file]);
      picker.value = "";
      text.value = "";
      attach(null);
      attach({ path, file });
      tag();
    });
  }

  /** @param {string} sentence */
  function showExample(sentence) {
    text.value = sentence;
    language.input.value = "";
    layout.value = "prose";
    attach(null);
    tag();
  }

  const tagButton = h("button.primary", { type: "button", id: "tag-button", onclick: tag }, "Tag");
  const examples = EXAMPLES.map(([name, sentence]) => linkButton(name, () => showExample(sentence), sentence));
  fill(
    root,
    h(
      "div.tag-form",
      {},
      h("div", { id: "tag-text" }, text),
      h("div.tag-controls", {}, language.element, tagButton, layout),
    ),
    h(
      "div.bar.tag-options",
      {},
      h("div.bar", { id: "tag-examples" }, h("span.hint", {}, "Examples:"), examples),
      h("span.gap"),
      fileBar,
    ),
    status,
    output,
  );
  showExample(EXAMPLES[0][1]);
  post("tag-languages").then(
    (listed) => {
      languages = listed;
    },
    () => {}, // tagging reports the same fault, and a name can still be typed
  );
  return () => {};
}
