"""Timing the real app in Chromium."""

import shutil
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from annotate import texts
from annotate.project import Workspace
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
        if (!began || read() === before) return;
        watcher.disconnect();
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - began)));
    });
    watcher.observe(document.body, {childList: true, subtree: true, characterData: true});
}); }"""
_VERBS = ("puhua", "sanoa", "ostaa", "istua", "laulaa", "kysyä", "maksaa")


def _milliseconds(page: Page, selector: str, act: Callable[[], object]) -> float:
    page.wait_for_timeout(400)
    page.evaluate(_STOPWATCH, selector)
    act()
    return float(page.evaluate("window.elapsed"))


def _choose(page: Page, dropdown: str, option: str) -> None:
    page.locator(f"#{dropdown} input").click()
    page.get_by_role("option", name=option, exact=True).click()


def _grid(page: Page, when: str) -> list[list[object]]:
    page.get_by_role("tab", name="Annotate").click()
    page.locator("#grid .word").first.click()
    keys, sentences = [], []
    for _ in range(5):
        keys.append(_milliseconds(page, "#grid .words", lambda: page.keyboard.press("Enter")))
        sentences.append(_milliseconds(page, "#grid .text", lambda: page.keyboard.press("s")))
    return [
        [f"a key in the grid{when}", f"{median(keys):.0f} ms"],
        [f"the next sentence{when}", f"{median(sentences):.0f} ms"],
    ]


def _tabs(page: Page, run: Run, folder: Path) -> list[list[object]]:
    sentences, tags, tables = run.sources.sentences("es", "dev"), [], []
    _choose(page, "tag-language", "Spanish")
    for sentence in sentences[:9]:
        page.locator("#tag-text textarea").fill(sentence.text)
        tags.append(_milliseconds(page, "#tagged", page.locator("#tag-button").click))
    page.get_by_role("button", name="Files and layout").click()
    (folder / "page.conllu").write_text(conllu.format_all(sentences) * 330, encoding="utf-8")
    began = time.perf_counter()
    page.locator("#tag-file input[type=file]").set_input_files(folder / "page.conllu")
    page.get_by_text("These are the first").wait_for()
    with page.expect_download(timeout=120_000):
        page.get_by_role("button", name="Download CoNLL-U").click()
    large: list[object] = [
        f"upload, tag and download {330 * sum(len(s.words) for s in sentences):,} words",
        f"{time.perf_counter() - began:.0f} s",
    ]
    page.get_by_role("tab", name="Paradigms").click()
    _choose(page, "paradigm-language", "Finnish")
    for lemma in _VERBS:
        page.locator("#lemma input").fill(lemma)
        tables.append(_milliseconds(page, "#table h2", lambda: page.keyboard.press("Enter")))
    paradigm = f"a Finnish verb, {page.locator('#table .cell').count()} cells"
    return [["tag one sentence", f"{median(tags):.0f} ms"], large, [paradigm, f"{median(tables):.0f} ms"]]


def page_rows(run: Run, folder: Path) -> list[list[object]]:
    sentences = run.sources.sentences("gl", "train")
    project = Workspace(folder).create("gl", relative="pt", sentences=sentences[:100])
    with project.writing() as db:
        texts.add(db, Text("", sentences[100:]), keep_labels=False)
    project.configure(learnt={"tagger": 100})  # so that nothing trains until it is asked to
    command = [sys.executable, "-u", "-m", "morphdemo", "serve", "--data-dir", str(folder)]
    with sync_playwright() as playwright:
        page, began = (
            playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(),
            time.perf_counter(),
        )
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as app:
            try:
                page.goto(next(line.split()[-1] for line in app.stdout or () if "http://" in line))
                page.locator("#tag-button").wait_for()
                rows: list[list[object]] = [["launch to a usable page", f"{time.perf_counter() - began:.1f} s"]]
                rows += _tabs(page, run, folder) + _grid(page, "")
                page.get_by_role("tab", name="Fine-tune").click()
                page.locator("#train").click()
                page.locator("#loss-chart .main-svg").first.wait_for()
                rows += _grid(page, ", while training")
                return [*rows, ["the server's peak memory", f"{peak_megabytes(app.pid):,.0f} MB"]]
            finally:
                app.kill()
