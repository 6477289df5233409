"""A stand-in for the Hugging Face Hub on loopback, with one repository: me/toy."""

import base64
import json
import re
import threading
from hashlib import sha1
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Hub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}
        self.created = None  # the request that made the repository
        self.private = None
        self.inflation = 1  # how much larger it says that its files are
        self.faults = {}  # by a pattern of the path: a status, or "stall"
        self.closing = threading.Event()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    @property
    def commit(self):
        return sha1(b"".join(self.files.values())).hexdigest()

    def close(self):
        self.closing.set()
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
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

    def fails(self):
        for pattern, fault in self.server.faults.items():
            if re.search(pattern, f"{self.command} {self.path}"):
                if fault == "stall":
                    self.server.closing.wait(120)
                else:
                    self.answer({"error": "No.", "errors": [{"message": "license is not known"}]}, fault)
                return True
        return False

    def do_GET(self):
        hub = self.server
        path = self.path.partition("?")[0]
        if self.fails():
            return None
        if "me/toy" not in path or hub.created is None:
            return self.answer({}, 404, X_Error_Code="RepoNotFound")
        if "/resolve/" in path:
            data = hub.files[path.rpartition("/")[2]]
            return self.answer(data, ETag=f'"{sha1(data).hexdigest()}"', X_Repo_Commit=hub.commit)
        if re.search("/revision/(?!main|v1)", path):
            return self.answer({}, 404, X_Error_Code="RevisionNotFound")
        siblings = [{"rfilename": name, "size": len(data) * hub.inflation} for name, data in hub.files.items()]
        return self.answer({"id": "me/toy", "sha": hub.commit, "private": hub.private, "siblings": siblings})

    do_HEAD = do_GET

    def do_POST(self):
        hub = self.server
        body = self.rfile.read(int(self.headers["Content-Length"]))
        url = f"{hub.url}/me/toy"
        if self.fails():
            return None
        if "/create" in self.path:
            if hub.created is not None:
                return self.answer({"url": url}, 409)
            hub.created = json.loads(body)
            hub.private = bool(hub.created.get("private") or hub.created.get("visibility") == "private")
        elif "/preupload/" in self.path:
            paths = (file["path"] for file in json.loads(body)["files"])
            files = [{"path": path, "uploadMode": "regular", "shouldIgnore": False} for path in paths]
            return self.answer({"files": files})
        elif "/commit/" in self.path:
            files = (line["value"] for line in map(json.loads, body.splitlines()) if line["key"] == "file")
            hub.files |= {file["path"]: base64.b64decode(file["content"]) for file in files}
        return self.answer({"url": url, "commitUrl": f"{url}/commit/{hub.commit}", "commitOid": hub.commit})
