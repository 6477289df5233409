"""The real Hub client against a mock on loopback."""

import base64
import json
import re
import threading
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx2
import pytest
from conftest import ROOT, command

COMMIT = "a" * 40


class Hub(BaseHTTPRequestHandler):
    def log_message(self, *arguments):
        pass

    def answer(self, body, status=200, **headers):
        data = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        for name, value in {"Content-Length": len(data), **headers}.items():
            self.send_header(name.replace("_", "-"), str(value))
        self.end_headers()
        if self.command != "HEAD":
            self.wfile.write(data)

    def do_GET(self):
        hub, path = self.server, self.path.partition("?")[0]
        if hub.stalled:
            return hub.closing.wait(60)
        if "me/toy" not in path or hub.created is None:
            return self.answer({}, 404, X_Error_Code="RepoNotFound")
        if "/resolve/" in path:
            data = hub.files[path.rpartition("/")[2]]
            return self.answer(data, ETag=f'"{sha1(data).hexdigest()}"', X_Repo_Commit=COMMIT)
        if "/tree/" in path:
            sizes = {name: len(data) * hub.inflation for name, data in hub.files.items()}
            return self.answer(
                [{"type": "file", "path": name, "size": size, "oid": COMMIT} for name, size in sizes.items()]
            )
        if re.search("/revision/(?!main|v1|a{40})", path):
            return self.answer({}, 404, X_Error_Code="RevisionNotFound")
        return self.answer({"id": "me/toy", "sha": COMMIT, "private": hub.private})

    do_HEAD = do_GET

    def do_POST(self):
        hub, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        url = f"{hub.url}/me/toy"
        if "/create" in self.path:
            hub.created = json.loads(body)
            hub.private = hub.created.get("private") or hub.created.get("visibility") == "private"
        elif "/preupload/" in self.path:
            return self.answer(
                {
                    "files": [
                        {"path": f["path"], "uploadMode": "regular", "shouldIgnore": False}
                        for f in json.loads(body)["files"]
                    ]
                }
            )
        elif "/commit/" in self.path:
            files = (line["value"] for line in map(json.loads, body.splitlines()) if line["key"] == "file")
            hub.files |= {file["path"]: base64.b64decode(file["content"]) for file in files}
        return self.answer({"url": url, "commitUrl": f"{url}/commit/{COMMIT}", "commitOid": COMMIT})


@pytest.fixture
def hub(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        vars(server).update(files={}, created=None, private=None, stalled=False, inflation=1, closing=threading.Event())
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.environment = {"HF_ENDPOINT": server.url, "HF_HOME": str(tmp_path / "hf"), "HF_TOKEN": "hf_mock"}
        server.environment |= {"HF_HUB_OFFLINE": "0", "HF_HUB_DISABLE_XET": "1"}
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.closing.set()
        server.shutdown()


def test_publish_download_and_work_offline(hub, toy_model, start_app):
    result = command("publish", toy_model.folder, "me/toy", **hub.environment)
    assert result.returncode == 0, result.stderr
    assert hub.private
    assert (toy_model.folder / "known-forms.json").exists()
    assert sorted(hub.files) == [
        "README.md",
        "config.json",
        "inflector.json",
        "inflector.safetensors",
        "tagger.json",
        "tagger.safetensors",
    ]
    assert not any("ბალ".encode() in data for data in hub.files.values())

    def inflect(model):
        return command("inflect", "გოლა", "--model", model, **hub.environment)

    assert "გოლები" in inflect("me/toy@v1").stdout
    assert "no revision v9" in inflect("me/toy@v9").stderr
    assert "not a folder, a bundled model or a Hub repository" in inflect("me/other").stderr
    hub.inflation = 1000
    assert "limit is 200" in inflect("me/toy").stderr
    hub.stalled = True
    assert "Hub does not answer" in inflect("me/other").stderr
    app = start_app("--models", "me/toy@v1", **hub.environment)
    assert "Toyish" in httpx2.get(f"{app.url}/config").text


def test_a_public_repository_is_not_written_to_unasked(hub, toy_model):
    hub.created, hub.private = {}, False
    assert "is public" in command("publish", toy_model.folder, "me/toy", **hub.environment).stderr
    assert not hub.files


def test_a_space_gets_the_app_and_nothing_else(hub):
    result = command("publish", ROOT, "me/toy", "--space", **hub.environment)
    assert result.returncode == 0, result.stderr
    assert (hub.created["type"], hub.created["sdk"]) == ("space", "gradio")
    assert {
        "app.py",
        "morphdemo/ui/static/grid.js",
        "checkpoints/general/tagger.safetensors",
        "annotate/store.py",
    } <= hub.files.keys()
    assert not [name for name in hub.files if name.startswith((".", "tests")) or "pycache" in name]
    assert b"sdk: gradio" in hub.files["README.md"]
    assert b"whl/cpu" in hub.files["requirements.txt"]
