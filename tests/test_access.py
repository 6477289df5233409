"""Who may reach what, over plain HTTP."""

import io
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
import tiny
from conftest import wait_until
from gradio_client import Client
from projects import exported

from annotate.project import Workspace
from morphdemo.core.sentences import from_forms


def client(app, name=None):
    http = httpx2.Client(base_url=app.url, headers={"X-Morphdemo": "1"}, timeout=120)
    if name:
        assert http.post("/login", data={"username": name, "password": app.password}).status_code == 200
    elif "SPACE_ID" in app.environment:
        http.headers["Cookie"] = http.get("/").headers["set-cookie"].partition(";")[0]
    return http


def test_the_local_app_refuses_other_sites_and_serves_its_endpoints(start_app):
    app = start_app(GRADIO_SERVER_NAME="0.0.0.0")
    assert f"{app.url}" in app.log.read_text()
    http = client(app)
    assert http.get("/config", headers={"Host": "elsewhere.example"}).status_code == 403
    assert http.post("/morphdemo/stamps", json={}, headers={"Origin": "https://elsewhere.example"}).status_code == 403
    assert http.get(f"/gradio_api/file={app.log}").status_code == 403
    assert http.post("/morphdemo/sentence", json={"project": "../.."}).status_code == 404

    remote = Client(app.url, verbose=False)
    assert remote.predict(text="Tú cantas.", lang="es", api_name="/tag")[0]["words"][1]["lemma"] == "cantar"
    assert [row["form"] for row in remote.predict("gato", "es", api_name="/inflect")] == ["gato", "gatos"]
    with pytest.raises(Exception, match="no tagger"):
        remote.predict("a", str(app.folder), api_name="/tag")


def test_a_shared_link_needs_the_password_everywhere(start_app):
    app = start_app("--share")
    http = client(app)
    assert app.log.read_text().count(app.password) == 1
    assert http.post("/login", data={"username": "ana", "password": "guess"}).status_code == 400
    for path in ("/morphdemo/stamps", "/morphdemo/save", "/gradio_api/queue/join", "/gradio_api/upload"):
        assert http.post(path, json={"data": []}).status_code == 401
    assert client(app, "ana").post("/morphdemo/stamps", json={}).is_success


def test_twenty_people_annotate_at_once(start_app):
    app = start_app("--share")
    project = Workspace(app.folder).create("gl", sentences=[from_forms(["w"] * 10)])

    def annotate(name):
        http = client(app, name)
        sentence = http.post("/morphdemo/sentence", json={"project": project.id, "number": 1}).json()["sentence"]
        for word in sentence["words"]:
            change = {"word": word["id"], "values": {"lemma": name}, "before": {"lemma": "_"}}
            edit = {"id": f"{name}{word['id']}", "type": "annotate", "sentence": sentence["key"], "words": [change]}
            assert http.post("/morphdemo/save", json={"project": project.id, "edits": [edit]}).json()["results"] == [{}]

    with ThreadPoolExecutor(20) as pool:
        list(pool.map(annotate, (f"person{i}" for i in range(20))))
    for name in (f"person{i}" for i in range(20)):
        assert [word.lemma for word in exported(project, name)[0].words] == [name] * 10


def test_visitors_of_a_space_cannot_reach_each_others_things(start_app):
    app = start_app(SPACE_ID="owner/demo", GRADIO_SERVER_NAME="127.0.0.1")
    ana, bea = client(app), client(app)
    (path,) = ana.post("/gradio_api/upload", files={"files": ("a.txt", io.BytesIO(b"Un segredo."))}).json()
    start = {"language": "gl", "material": {"files": [{"path": path}]}}
    assert "Upload it again" in bea.post("/morphdemo/start-project", json=start).text
    assert ana.post("/morphdemo/start-project", json=start).is_success
    (project,) = ana.post("/morphdemo/stamps", json={}).json()["projects"]
    address = ana.post("/morphdemo/backup", json={"project": project, "models": False}).json()
    assert (ana.get(address).status_code, bea.get(address).status_code) == (200, 404)
    assert bea.get(f"/gradio_api/file={path}").status_code == 403
    assert bea.post("/morphdemo/sentence", json={"project": project, "number": 1}).status_code == 404
    assert bea.post("/morphdemo/export", json={"project": project}).status_code == 404
    publication = {"project": project, "version": 1, "repository": "a/b", "token": "", "public": False}
    assert "token of your own" in ana.post("/morphdemo/publish-version", json=publication).text


def test_a_server_killed_while_it_saves_a_model_leaves_no_half_of_one(start_app):
    app = start_app("--models", str(tiny.BASE))
    project = tiny.toy_project(Workspace(app.folder), language="aa")
    revision = project.settings().revision
    client(app).post("/morphdemo/train", json={"project": project.id, "tasks": ["tagger"]}).raise_for_status()
    wait_until(lambda: project.settings().revision != revision)  # a run writes once before it trains
    with project.writing():  # so that the saved model waits at the door of the project
        wait_until(lambda: list(project.folder.glob("models/.training-*/tagger.safetensors")))
        app.kill()
    app.start()
    overview = client(app).post("/morphdemo/models", json={"project": project.id}).json()["overview"]
    assert overview["versions"] == []
    assert "interrupted" in overview["run"]["problem"]
    client(app).post("/morphdemo/train", json={"project": project.id, "tasks": ["tagger"]}).raise_for_status()
    wait_until(lambda: [path.name for path in project.folder.glob("models/*")] == ["1"])
