"""Retakes the manual's pictures of the page, from an empty data folder and the sample project."""

import argparse
import tempfile
from pathlib import Path

from playwright.sync_api import Page, expect

from benchmarks.browser import choose, open_app, open_tab, wait_for_grid


def _take(page: Page, path: Path) -> None:
    page.mouse.move(0, 0)
    page.wait_for_timeout(1_000)  # for charts to be drawn
    page.screenshot(path=path)
    print(path, flush=True)


def take_all(page: Page, folder: Path) -> None:
    page.locator("#tagged .word").nth(2).click()
    _take(page, folder / "tag.png")

    open_tab(page, "Paradigms")
    choose(page, "paradigm-language", "Spanish")
    page.locator("#lemma input").fill("cantar")
    page.keyboard.press("Enter")
    expect(page.locator("#table h2")).to_have_text("cantar")
    _take(page, folder / "paradigms.png")

    open_tab(page, "Tag")
    page.get_by_role("button", name="Open the sample project").click()
    wait_for_grid(page)
    page.get_by_label("Sentence number").fill("31")
    page.keyboard.press("Enter")
    expect(page.locator("#grid .heading")).to_contain_text("sentence 31")
    wait_for_grid(page)
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    _take(page, folder / "annotate.png")

    page.get_by_role("button", name="Overview", exact=True).click()
    page.locator("#overview").wait_for()
    _take(page, folder / "overview.png")

    page.get_by_role("button", name="Train a model").click()
    expect(page.locator("#versions")).to_contain_text("in use")
    _take(page, folder / "finetune.png")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=Path(__file__).parents[1] / "docs" / "images")
    out = parser.parse_args().out
    with tempfile.TemporaryDirectory() as data, open_app(Path(data)) as app:
        take_all(app.page, out)


if __name__ == "__main__":
    main()
