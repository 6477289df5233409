"""The real Hub client against a stand-in on loopback."""

import json
import shutil
import time

import httpx2
import pytest
import tiny
from conftest import ROOT, command
from hub import Hub
from huggingface_hub import constants

import morphdemo
from morphdemo import UserError
from morphdemo.core.dictionary import Lexeme
from morphdemo.models import hub as client
from morphdemo.models.saving import save, write_config


@pytest.fixture
def hub(tmp_path, monkeypatch):
    """The client in this process is pointed at it; another process is, by `hub.environment`."""
    server = Hub()
    cache = str(tmp_path / "hf/hub")
    server.environment = {
        "HF_ENDPOINT": server.url,
        "HF_HOME": str(tmp_path / "hf"),
        "HF_HUB_CACHE": cache,
        "HF_TOKEN": "hf_mock",
        "HF_HUB_OFFLINE": "0",
        "HF_HUB_DISABLE_XET": "1",
    }
    for name, value in server.environment.items():
        monkeypatch.setenv(name, value)
    for name, value in {
        "ENDPOINT": server.url,
        "HF_HOME": str(tmp_path / "hf"),
        "HUGGINGFACE_CO_URL_TEMPLATE": server.url + "/{repo_id}/resolve/{revision}/{filename}",
        "HF_HUB_CACHE": cache,
        "HF_HUB_OFFLINE": False,
        "HF_HUB_DISABLE_XET": True,
    }.items():
        monkeypatch.setattr(constants, name, value)
    send = httpx2.HTTPTransport.handle_request

    def send_on_loopback(transport, request):
        assert request.url.host == "127.0.0.1", request.url
        return send(transport, request)

    monkeypatch.setattr(httpx2.HTTPTransport, "handle_request", send_on_loopback)
    yield server
    server.close()


@pytest.fixture
def model(tmp_path):
    folder = shutil.copytree(tiny.TOYISH, tmp_path / "model")
    return save(folder, dictionary=[Lexeme("secretum", gloss="hidden")])


def tagger_only(model):
    write_config(model.folder, {"tagger": model.config["tagger"].model_copy(update={"size": 41})})
    for path in model.folder.glob("inflector.*"):
        path.unlink()
    return morphdemo.load_model(model.folder)


def test_publish_download_and_work_offline(hub, model, start_app):
    result = command("publish", model.folder, "me/toy", **hub.environment)
    assert "(private)" in result.stdout, result.stderr
    assert hub.private
    public_files = ["README.md", "config.json", "inflector.json", "inflector.safetensors", "tagger.json"]
    assert sorted(hub.files) == [*public_files, "tagger.safetensors"]
    known_lemma = model.inflector.known[0].lemma
    assert not any(word.encode() in data for data in hub.files.values() for word in (known_lemma, "secretum"))

    assert morphdemo.inflect("kibusa", model="me/toy@v1").cells["N;NOM;PL"].form.endswith("ebi")
    for name, message in [("me/toy@v9", "no revision v9"), ("me/other", "not a folder, a bundled model or a Hub")]:
        with pytest.raises(UserError, match=message):
            morphdemo.load_model(name)
    hub.inflation = 1000
    with pytest.raises(UserError, match="limit is 200"):
        morphdemo.load_model("me/toy")
    hub.faults = {".": "stall"}
    with pytest.raises(UserError, match="Hub does not answer"):
        morphdemo.load_model("me/other")
    app = start_app("--models", "me/toy@v1", **hub.environment)
    assert httpx2.get(app.url).is_success
    assert "Using the copy of me/toy@v1" in app.log.read_text()


@pytest.mark.parametrize("fault", [403, "stall"])
def test_the_cached_model_serves_when_an_update_fails_halfway(hub, model, fault):
    client.publish(model, "me/toy")
    first = morphdemo.load_model("me/toy").folder
    hub.files["config.json"] += b" "
    hub.files["tagger.json"] += b" "
    hub.faults = {"GET .*/tagger.json": fault}
    began = time.monotonic()
    assert morphdemo.load_model("me/toy").folder == first
    assert time.monotonic() - began < 60  # the stand-in stalls for twice that
    hub.faults = {".": 503}
    morphdemo.load_model("me/toy").check()
    if fault != "stall":
        hub.faults = {}
        assert morphdemo.load_model("me/toy").folder != first


def test_a_tagger_published_over_a_whole_model_leaves_its_inflector(hub, model):
    client.publish(model, "me/toy")
    assert "keeps the inflector" in str(client.publish(tagger_only(model), "me/toy"))
    published = morphdemo.load_model("me/toy")
    published.check()
    assert (list(published.config), published.config["tagger"].size) == (["tagger", "inflector"], 41)
    assert b"## Inflector" in hub.files["README.md"]


def test_what_a_repository_was_is_not_changed_unasked(hub, model):
    client.publish(model, "me/toy")
    assert "private, and still is" in str(client.publish(model, "me/toy", public=True))
    hub.private = False
    with pytest.raises(UserError, match="is public"):
        client.publish(model, "me/toy")
    assert str(client.publish(model, "me/toy", public=True)).endswith("(public).")
    hub.files = {"config.json": json.dumps({"model_type": "bert"}).encode()}
    with pytest.raises(UserError, match="would overwrite"):
        client.publish(model, "me/toy", public=True)
    assert list(hub.files) == ["config.json"]


@pytest.mark.parametrize(
    ("faults", "message"),
    [
        ({"POST": 401}, "does not accept the token"),
        ({"create": 402}, "need a paid plan"),
        ({"create": 403}, "denies this token"),
        ({".": 503}, "out of service .503"),
        ({"validate-yaml": 400}, "rejects the card.*license is not known"),
    ],
)
def test_a_refusal_is_given_its_cause(hub, model, faults, message):
    hub.faults = faults
    with pytest.raises(UserError, match=message):
        client.publish(model, "me/toy")
    assert not hub.files


def test_a_mistyped_token_or_name_is_named(hub, model, monkeypatch):
    with pytest.raises(UserError, match="token holds a character"):
        client.publish(model, "me/toy", token="hf_señal")
    with pytest.raises(UserError, match="OWNER/NAME"):
        client.publish(model, "toy")
    monkeypatch.setenv("HF_TOKEN", "hf_señal")
    with pytest.raises(UserError, match="token holds a character"):
        morphdemo.load_model("me/toy")


def test_a_space_gets_the_app_and_nothing_else(hub):
    hub.faults = {"create": 402}
    with pytest.raises(UserError, match="Gradio Space"):
        client.deploy(ROOT, "me/toy")
    hub.faults = {}
    client.deploy(ROOT, "me/toy")
    assert (hub.created["type"], hub.created["sdk"]) == ("space", "gradio")
    sources = (path for package in ("morphdemo", "annotate") for path in (ROOT / package).rglob("*.*"))
    needed = {path.relative_to(ROOT).as_posix() for path in sources if path.suffix in (".py", ".js", ".css", ".json")}
    assert {"app.py", "checkpoints/general/tagger.safetensors", *needed} <= hub.files.keys()
    assert not [name for name in hub.files if name.startswith((".", "tests")) or "pycache" in name]
    assert b"sdk: gradio" in hub.files["README.md"]
    assert b"whl/cpu" in hub.files["requirements.txt"]
