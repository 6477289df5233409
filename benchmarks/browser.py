"""The real app in Chromium, for the scripts that time it, count its keys and take its pictures."""

import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Page, expect, sync_playwright

PATIENCE_MS = 300_000


@dataclass(frozen=True)
class OpenApp:
    page: Page
    pid: int
    launch_seconds: float  # from starting the server to a page that can be used


@contextmanager
def open_app(data_folder: Path) -> Iterator[OpenApp]:
    command = [sys.executable, "-u", "-m", "morphdemo", "serve", "--data-dir", str(data_folder)]
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=os.environ.get("CHROMIUM") or shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.set_default_timeout(PATIENCE_MS)
        began = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                page.goto(next(line.split()[-1] for line in server.stdout or () if "http://" in line))
                page.locator("#tag-button").wait_for()
                yield OpenApp(page, server.pid, time.perf_counter() - began)
            finally:
                server.kill()


def open_tab(page: Page, name: str) -> None:
    page.get_by_role("tab", name=name).click()


def choose(page: Page, list_id: str, option: str) -> None:
    page.locator(f"#{list_id} input").click()
    page.get_by_role("option", name=option, exact=True).click()


def wait_for_grid(page: Page) -> None:
    page.locator("#grid:not([aria-busy]) .word.current").wait_for()
