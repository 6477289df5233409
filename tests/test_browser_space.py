"""A Space as the Hub shows it: in a frame on another site, with a disk that does not last."""

import os
import shutil
import threading
from hashlib import sha256
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit
from zipfile import ZipFile

import pytest
import tiny
from conftest import App, wait_until
from playwright.sync_api import expect
from projects import draft

from annotate.project import Workspace

SANDBOX = "allow-forms allow-modals allow-popups allow-popups-to-escape-sandbox allow-same-origin allow-scripts"
DENY_STORAGE = """
for (const name of ["localStorage", "sessionStorage", "indexedDB"]) {
  Object.defineProperty(window, name, {get() { throw new DOMException("Access is denied.", "SecurityError"); }});
}"""
SEND = "async edit => (await import('/morphdemo/static/outbox.js')).send(edit)"
KEEP = "async () => (await import('/morphdemo/static/keeper.js')).keep()"


@pytest.fixture(scope="module")
def space(tmp_path_factory):
    folder = tmp_path_factory.mktemp("space")
    environment = {"SYSTEM": "spaces", "SPACE_ID": "owner/demo", "GRADIO_SERVER_NAME": "127.0.0.1"}
    app = App(folder, "--models", str(tiny.BASE), **environment)
    yield app
    app.kill()
    # Gradio's reloader wants a package that only a real Space has. No other traceback is expected.
    log = app.log.read_text()
    assert log.count("Traceback") == log.count("`spaces` package is required"), log


@pytest.fixture(scope="module")
def hub_page(space):
    """The address of a page that frames the Space. `localhost` and `127.0.0.1` are different sites."""
    frame = f'<iframe src="{space.url}" sandbox="{SANDBOX} allow-downloads" style="width:100%;height:780px"></iframe>'

    class Page(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.send_header("Cross-Origin-Opener-Policy", "same-origin")
            self.end_headers()
            self.wfile.write(frame.encode())

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Page) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://localhost:{server.server_port}"
        server.shutdown()


class Visitor:
    """One browser profile."""

    def __init__(self, context, space, hub_page):
        self.context = context
        self.space = space
        self.hub_page = hub_page
        self.page = None

    def open(self, tab=None):
        """The Space's frame, in a new page."""
        self.close()
        self.page = self.context.new_page()
        self.page.goto(self.hub_page)
        frame = self.page.locator("iframe").element_handle().content_frame()
        expect(frame.locator("#masthead h1")).to_be_visible(timeout=60_000)
        if tab:
            frame.get_by_role("tab", name=tab).click()
        return frame

    def close(self):
        if self.page:
            self.page.close()

    def start_project(self):
        self.open()
        (cookie,) = (cookie for cookie in self.context.cookies() if cookie["name"] == "morphdemo-visitor")
        folder = self.space.folder / "visitors" / sha256(cookie["value"].encode()).hexdigest()[:32]
        return tiny.toy_project(Workspace(folder), language="aa")


@pytest.fixture(scope="module")
def partitioning_browser(browser):
    """People's browsers give a frame storage of its own. Playwright's list of disabled features takes that away."""
    disabled = "--disable-features=DialMediaRouteProvider,HttpsUpgrades,MediaRouter,OptimizationHints,Translate"
    path = os.environ.get("CHROMIUM") or shutil.which("chromium")
    launched = browser.browser_type.launch(executable_path=path, args=["--disable-background-networking", disabled])
    yield launched
    launched.close()


@pytest.fixture
def visitor(partitioning_browser, space, hub_page):
    context = partitioning_browser.new_context(viewport={"width": 1280, "height": 800})
    # Gradio's own page asks the Hub for a few things in a Space.
    context.route(lambda url: urlsplit(url).hostname not in ("localhost", "127.0.0.1"), lambda route: route.abort())
    yield Visitor(context, space, hub_page)
    context.close()


def translate(frame, project, number, text):
    key, _ = draft(project, number, "owner")
    frame.evaluate(SEND, {"project": project.id, "type": "translation", "sentence": key, "value": text, "before": ""})


def translations(project):
    return [draft(project, number, "owner")[1].translation for number in (1, 2, 3)]


def test_work_gets_out_of_the_frame_as_a_file_or_in_a_tab_of_its_own(visitor):
    project = visitor.start_project()
    tiny.add_version(project)
    frame = visitor.open("Fine-tune")
    expect(frame.locator("#training")).to_contain_text("disk is temporary")
    with visitor.page.expect_download() as download:
        frame.get_by_role("button", name="Download version 1").click()
    with ZipFile(download.value.path()) as model:
        assert "tagger.safetensors" in model.namelist()

    link = frame.get_by_role("link", name="Open it in a tab of its own")
    sent = visitor.space.url + link.get_attribute("href")
    elsewhere = visitor.context.new_page()
    assert elsewhere.goto(sent).status == 403  # not clicked in the Space
    expect(link).not_to_have_attribute("href", sent.removeprefix(visitor.space.url))
    with visitor.context.expect_page() as opened:
        link.click()
    expect(opened.value.locator("#project")).to_have_value(project.id, timeout=60_000)


def test_a_wiped_disk_is_restored_and_what_is_lost_is_named_and_trained_again(visitor, space):
    project = visitor.start_project()
    tiny.add_version(project)
    tiny.add_version(project)
    frame = visitor.open("Fine-tune")
    translate(frame, project, 1, "kept")
    frame.get_by_label("Train the inflector").uncheck()
    frame.get_by_role("button", name="Fine-tune", exact=True).click()
    expect(frame.locator("#training-status progress")).to_be_visible()
    frame.evaluate(KEEP)
    visitor.close()
    space.kill()
    shutil.rmtree(space.folder)
    space.start()

    frame = visitor.open("Fine-tune")
    expect(frame.locator("#space")).to_contain_text("Version 1 is lost. So is what the last fine-tuning made")
    assert translations(project)[0] == "kept"
    expect(frame.locator('[data-task="inflector"]')).to_contain_text("In use: version 2")
    wait_until(lambda: (project.folder / "models/3").exists())
    frame.get_by_role("button", name="Dismiss").click()
    expect(frame.locator("#space")).not_to_contain_text("lost")


def test_what_a_bucket_had_not_stored_is_put_back(visitor, space, tmp_path):
    project = visitor.start_project()
    tiny.add_version(project, use=False)
    frame = visitor.open()
    translate(frame, project, 1, "stored")
    shutil.copytree(project.folder, tmp_path / "bucket")
    translate(frame, project, 2, "only queued")
    space.kill()
    shutil.rmtree(project.folder)
    shutil.copytree(tmp_path / "bucket", project.folder)
    key, _ = draft(project, 3, "owner")
    edit = {"project": project.id, "type": "translation", "sentence": key, "value": "while it was down", "before": ""}
    frame.evaluate(f"edit => {{ window.sent = ({SEND})(edit); }}", edit)
    space.start()
    frame.evaluate("window.sent")
    assert translations(project) == ["stored", "only queued", "while it was down"]
    assert (project.folder / "models/1").exists()
    assert len(list(project.folder.parent.iterdir())) == 1


def test_the_grid_opens_where_storage_is_denied_and_says_what_that_risks(visitor):
    visitor.context.add_init_script(DENY_STORAGE)
    project = visitor.start_project()
    frame = visitor.open("Annotate")
    expect(frame.locator("#annotate .word").first).to_be_visible()
    expect(frame.locator("#space")).to_contain_text("will not store a copy")
    translate(frame, project, 1, "on the server")
    assert translations(project)[0] == "on the server"
