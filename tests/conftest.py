import os
import re
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from hypothesis import settings
from playwright.sync_api import expect, sync_playwright
from samples import STEMS, toy_forms, toy_sentences

import morphdemo
from annotate.project import Workspace

ROOT = Path(__file__).parents[1]
os.environ.update(HF_HUB_OFFLINE="1")
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
expect.set_options(timeout=20_000)

# The app as `--share` starts it, with the tunnel itself left unopened.
WITHOUT_TUNNEL = """
import sys, gradio
launch = gradio.Blocks.launch
gradio.Blocks.launch = lambda self, **options: launch(self, **options | {"share": False})
from morphdemo.cli import main
main(["serve", *sys.argv[1:]])
"""


def command(*arguments, stdin=None, **environment):
    return subprocess.run(
        [sys.executable, "-m", "morphdemo", *map(str, arguments)],
        input=stdin, capture_output=True, encoding="utf-8", cwd=ROOT, env=os.environ | environment,
    )  # fmt: skip


class App:
    """The real app in a process of its own, on loopback."""

    def __init__(self, folder, *flags, **environment):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            self.port = probe.getsockname()[1]
        self.folder, self.flags, self.environment = folder / "data", flags, environment
        self.log, self.url = folder / "app.log", f"http://127.0.0.1:{self.port}"
        self.start()

    def start(self):
        script = ["-c", WITHOUT_TUNNEL] if "--share" in self.flags else ["app.py"]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                [sys.executable, "-u", *script, "--port", str(self.port), "--data-dir", str(self.folder), *self.flags],
                cwd=ROOT, env=os.environ | self.environment, stdout=log, stderr=log,
            )  # fmt: skip
        wait_until(lambda: "Projects are kept" in self.log.read_text() or self.process.poll() is not None)
        assert self.process.poll() is None, self.log.read_text()

    def kill(self):
        self.process.kill()
        self.process.wait()

    @property
    def password(self):
        return re.search(r"Password: (\S+)", self.log.read_text())[1]


def wait_until(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)


@pytest.fixture
def start_app(tmp_path):
    started = []

    def start(*flags, **environment):
        started.append(App(tmp_path, *flags, **environment))
        return started[-1]

    yield start
    for app in started:
        app.kill()
        assert "Traceback" not in app.log.read_text(), app.log.read_text()


@pytest.fixture(scope="session")
def shared_app(tmp_path_factory):
    """One server for the tests that each start a project of their own, and neither kill it nor need it empty."""
    app = App(tmp_path_factory.mktemp("shared"))
    yield app
    app.kill()
    assert "Traceback" not in app.log.read_text(), app.log.read_text()


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        path = os.environ.get("CHROMIUM") or shutil.which("chromium")
        yield playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])


@pytest.fixture
def visit(browser):
    """Opens the app in a fresh browser profile, and fails on script errors or requests to anywhere else."""
    contexts, faults = [], []

    def open_page(app, context=None):
        if not context:
            context = browser.new_context(viewport={"width": 1280, "height": 800})
            context.on("request", lambda r: r.url.startswith((app.url, "data:", "blob:")) or faults.append(r.url))
            context.on(
                "weberror", lambda error: "/morphdemo/" in error.error.stack and faults.append(error.error.stack)
            )
            contexts.append(context)
        page = context.new_page()
        page.goto(app.url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert not faults


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "data")


@pytest.fixture(scope="session")
def toy_model(tmp_path_factory):
    folder = tmp_path_factory.mktemp("toy")
    return morphdemo.finetune("Toyish", folder, toy_sentences(STEMS[:10], 30), toy_forms(STEMS[:8]))
