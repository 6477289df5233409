"""Timing the real app in Chromium."""

import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from playwright.sync_api import Page

from annotate import texts
from annotate.project import Project, Workspace
from benchmarks.browser import PATIENCE_MS, choose, open_app, open_tab, wait_for_grid
from benchmarks.common import Run, peak_megabytes
from morphdemo.core.texts import Text
from morphdemo.formats import conllu

# From the next click or key to the first frame after the watched part of the page has changed.
_STOPWATCH = """selector => { window.elapsed = new Promise((resolve, reject) => {
    setTimeout(() => reject(new Error("nothing changed")), 20000);
    let began;
    for (const kind of ["click", "keydown"]) addEventListener(kind, () => began ??= performance.now(), true);
    const read = () => document.querySelector(selector)?.textContent, before = read();
    const watcher = new MutationObserver(() => {
        if (!began || !read() || read() === before) return;
        watcher.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - began)));
    });
    watcher.observe(document.body, {childList: true, subtree: true, characterData: true});
}); }"""
_COPIES = 330  # of the dev file, in the large upload
_REVIEWED = 100
_USUAL_SENTENCES = 500
_MANY_SENTENCES = 10_000
_VERBS = ("puhua", "sanoa", "ostaa", "istua", "laulaa", "kysyä", "maksaa")


def _milliseconds(page: Page, selector: str, act: Callable[[], object]) -> float:
    page.wait_for_timeout(400)
    page.evaluate(_STOPWATCH, selector)
    act()
    return float(page.evaluate("window.elapsed"))


def _grid(page: Page, project: Project, when: str) -> list[list[object]]:
    open_tab(page, "Annotate")
    page.locator("#project").select_option(project.id)
    wait_for_grid(page)
    page.locator("#grid .word").first.click()
    keys = []
    sentences = []
    for _ in range(5):
        keys.append(_milliseconds(page, "#grid .interlinear", lambda: page.keyboard.press("Enter")))
        sentences.append(_milliseconds(page, "#grid .heading", lambda: page.keyboard.press("s")))
    return [
        [f"a key in the grid{when}", f"{median(keys):.0f} ms"],
        [f"the next sentence{when}", f"{median(sentences):.0f} ms"],
    ]


def _tag(page: Page, run: Run, folder: Path) -> list[list[object]]:
    sentences = run.sources.sentences("es", "dev")
    choose(page, "tag-language", "Spanish")
    times = []
    for sentence in sentences[:9]:
        page.locator("#tag-text textarea").fill(sentence.text)
        times.append(_milliseconds(page, "#tagged .interlinear", page.locator("#tag-button").click))
    (folder / "page.conllu").write_text(conllu.format_all(sentences) * _COPIES, encoding="utf-8")
    began = time.perf_counter()
    page.locator("#tagged input[type=file]").set_input_files(folder / "page.conllu")
    page.get_by_text("These are the first").wait_for()
    with page.expect_download(timeout=PATIENCE_MS):
        page.get_by_role("button", name="Download CoNLL-U").click()
    words = _COPIES * sum(len(sentence.words) for sentence in sentences)
    return [
        ["tag one sentence", f"{median(times):.0f} ms"],
        [f"upload, tag and download {words:,} words", f"{time.perf_counter() - began:.0f} s"],
    ]


def _paradigm(page: Page) -> list[object]:
    open_tab(page, "Paradigms")
    choose(page, "paradigm-language", "Finnish")
    times = []
    for lemma in _VERBS:
        page.locator("#lemma input").fill(lemma)
        times.append(_milliseconds(page, "#table h2", lambda: page.keyboard.press("Enter")))
    return [f"a Finnish verb, {page.locator('#table [data-cell]').count()} cells", f"{median(times):.0f} ms"]


def _project(run: Run, folder: Path, size: int) -> Project:
    """Its first sentences are reviewed. The treebank is repeated to make up the size."""
    sentences = list(islice(cycle(run.sources.sentences("gl", "train")), size))
    project = Workspace(folder).create("gl", relative="pt", sentences=sentences[:_REVIEWED])
    with project.writing() as db:
        texts.add(db, Text("", sentences[_REVIEWED:]), keep_labels=False)
    project.configure(learnt={"tagger": _REVIEWED})  # so that nothing trains until it is asked to
    return project


def page_rows(run: Run, folder: Path) -> list[list[object]]:
    small = _project(run, folder, _USUAL_SENTENCES)
    large = _project(run, folder, _MANY_SENTENCES)
    with open_app(folder) as app:
        page = app.page
        rows: list[list[object]] = [["launch to a usable page", f"{app.launch_seconds:.1f} s"]]
        rows += [*_tag(page, run, folder), _paradigm(page)]
        rows += _grid(page, small, f", in {_USUAL_SENTENCES:,} sentences")
        rows += _grid(page, large, f", in {_MANY_SENTENCES:,} sentences")
        open_tab(page, "Fine-tune")
        page.locator("#train").click()
        page.locator("#loss-chart .main-svg").first.wait_for()
        rows += _grid(page, large, f", in {_MANY_SENTENCES:,} sentences, while training")
        return [*rows, ["the server's peak memory", f"{peak_megabytes(app.pid):,.0f} MB"]]
