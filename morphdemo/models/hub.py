"""Models and Spaces on the Hugging Face Hub."""

import logging
import shutil
import tempfile
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import httpx2
from huggingface_hub import HfApi, constants, errors, get_token, hf_hub_download, snapshot_download
from huggingface_hub.file_download import repo_folder_name
from huggingface_hub.hf_api import RepoSibling

from morphdemo import limits
from morphdemo.errors import UserError
from morphdemo.glossing.storage import WORDS_FILE
from morphdemo.models.checkpoint import CONFIG, PUBLIC_FILES, Model
from morphdemo.models.config import About
from morphdemo.models.saving import write_config
from morphdemo.models.tasks import GLOSSER

_PROBE_SECONDS = 4
_UPDATE_BYTES_A_SECOND = 2e6  # a slower update gives way to the cached model
_APP_FILES = [
    *("app.py", "README.md", "LICENSE", "annotate/**/*", "morphdemo/**/*", "docs/*.md", "docs/images/*"),
    *(f"checkpoints/*/{name}" for name in PUBLIC_FILES),
]
_SHARED_FILES = [*PUBLIC_FILES, WORDS_FILE]  # the second only if its owner chose to publish it
_CPU_TORCH = "--extra-index-url https://download.pytorch.org/whl/cpu\n"
_SILENCE = (httpx2.TransportError, errors.OfflineModeIsEnabled)
_FAILURES = (*_SILENCE, errors.HfHubHTTPError, OSError)
_TOKENS = "huggingface.co/settings/tokens"
_log = logging.getLogger(__name__)


def _api(token: str | None) -> HfApi:
    """`token` stands in for the saved login."""
    used = token or get_token() or ""
    if not (used.isascii() and used.isprintable()) or " " in used:
        raise UserError(f"The Hub token holds a character that no token has. Copy it again from {_TOKENS}.")
    return HfApi(token=token)


def _cause(error: BaseException, repository: str) -> str:
    """What went wrong, as a sentence."""
    if isinstance(error, errors.LocalEntryNotFoundError) and error.__cause__:
        return _cause(error.__cause__, repository)
    if isinstance(error, _SILENCE):
        return "The Hub does not answer. Check the connection and try again."
    if not isinstance(error, errors.HfHubHTTPError):
        return f"The transfer failed: {' '.join(str(error).split())}"
    status = error.response.status_code
    match status:
        case 401:
            return f"The Hub does not accept the token (401). Make a new one at {_TOKENS}, or run: hf auth login"
        case 402:
            return "The Hub asks for payment (402). A Gradio Space, and private storage past a quota, need a paid plan."
        case 403:
            return f"The Hub denies this token {repository} (403). Check the owner's name and the token's rights."
        case 429:
            return "The Hub has had too many requests (429). Try again in a few minutes."
    if status >= 500:
        return f"The Hub is out of service ({status}). Try again later."
    return f"The Hub refused the request ({status}): {error.server_message or 'it gave no reason'}"


def _cached(repository: str, revision: str) -> Path | None:
    with suppress(errors.LocalEntryNotFoundError, errors.IncompleteSnapshotError):
        folder = snapshot_download(repository, revision=revision, allow_patterns=_SHARED_FILES, local_files_only=True)
        return Path(folder)
    return None


def _fetch(repository: str, revision: str, commit: str, files: Sequence[RepoSibling]) -> Path:
    """The revision comes to mean this commit only when all of it is here. `snapshot_download` would do that first."""
    paths = [Path(hf_hub_download(repository, file.rfilename, revision=commit)) for file in files]
    if revision != commit:
        pointer = Path(
            constants.HF_HUB_CACHE, repo_folder_name(repo_id=repository, repo_type="model"), "refs", revision
        )
        pointer.parent.mkdir(parents=True, exist_ok=True)
        draft = pointer.with_name(f"{pointer.name}.{commit}")
        draft.write_text(commit, encoding="ascii")
        draft.replace(pointer)
    return paths[0].parent


def _fetch_in_time(repository: str, revision: str, commit: str, files: Sequence[RepoSibling]) -> Path:
    """Raises TimeoutError if it stalls. The Hub's client cannot be interrupted, so it is left to a thread."""
    outcome: Future[Path] = Future()

    def fetch() -> None:
        try:
            outcome.set_result(_fetch(repository, revision, commit, files))
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=fetch, daemon=True).start()
    try:
        return outcome.result(_PROBE_SECONDS + sum(file.size or 0 for file in files) / _UPDATE_BYTES_A_SECOND)
    except TimeoutError:
        raise TimeoutError(f"it was too slow. To wait for it, run: hf download {repository}") from None


def download(name: str) -> Path:
    """The cached folder of `OWNER/NAME` or `OWNER/NAME@REVISION`, brought up to date if the Hub allows."""
    repository, _, revision = name.partition("@")
    revision = revision or "main"
    cached = None
    try:
        cached = _cached(repository, revision)
        info = _api(None).model_info(repository, revision=revision, files_metadata=True, timeout=_PROBE_SECONDS)
        files = [file for file in info.siblings or [] if file.rfilename in _SHARED_FILES]
        if not info.sha or not any(file.rfilename == CONFIG for file in files):
            raise UserError(f"{name} is not a morphdemo model: it has no {CONFIG}.")
        limits.check(sum(file.size or 0 for file in files) // 2**20, limits.CHECKPOINT_MB, f"The model {name}", "MB")
        return (_fetch_in_time if cached else _fetch)(repository, revision, info.sha, files)
    except errors.RevisionNotFoundError:
        raise UserError(f"The Hub repository {repository} has no revision {revision}.") from None
    except (errors.RepositoryNotFoundError, errors.HFValidationError):
        raise UserError(f"{name} is not a folder, a bundled model or a Hub repository that you can read.") from None
    except _FAILURES as error:
        cause = _cause(error, repository)
        if not cached:
            raise UserError(f"{name} is not a folder here, and could not be downloaded. {cause}") from None
        if not isinstance(error, errors.OfflineModeIsEnabled):
            _log.warning("Using the copy of %s that was downloaded before. %s", name, cause)
        return cached


@dataclass(frozen=True)
class Published:
    """What an upload came to."""

    address: str
    public: bool
    public_asked: bool
    kept: Sequence[str] = ()  # the tasks whose parts were there already, and stay
    without_words: bool = False  # whether it has a glosser whose word list stayed at home

    def __str__(self) -> str:
        words = f"Published at {self.address} ({'public' if self.public else 'private'})."
        if self.public_asked and not self.public:
            words += " The repository was private, and still is: open it, with its history, in its settings on the Hub."
        if self.kept:
            words += f" It keeps the {' and the '.join(self.kept)} that it had."
        if self.without_words:
            words += (
                " The glosser went with its common affixes but without your words and stems;"
                " to send those too, tick that choice in the page, or add --with-words."
            )
        return words


@dataclass(frozen=True)
class _Destination:
    """A repository that exists, and may be written to."""

    id: str
    address: str
    public: bool
    files: list[str]


@contextmanager
def _uploading(repository: str) -> Iterator[None]:
    try:
        yield
    except errors.HFValidationError:
        raise UserError(f"A repository is named OWNER/NAME, not {repository!r}.") from None
    except _FAILURES as error:
        raise UserError(f"Not published. {_cause(error, repository)}") from None
    except ValueError as error:  # how the client reports a card that the Hub rejects
        if "Invalid metadata" not in str(error):
            raise
        raise UserError(f"Not published. The Hub rejects the card: {' '.join(str(error).split())}") from None


def _destination(api: HfApi, repository: str, kind: str, public: bool) -> _Destination:
    if "/" not in repository:  # the client would put it under the token's account, unchecked
        raise errors.HFValidationError(repository)
    try:
        describe = api.space_info if kind == "space" else api.model_info
        existing = describe(repository, timeout=_PROBE_SECONDS)
    except errors.RepositoryNotFoundError:
        existing = None
    if existing and not existing.private and not public:
        raise UserError(f"{repository} exists and is public. Ask for a public upload, or choose another name.")
    sdk = "gradio" if kind == "space" else None
    created = api.create_repo(repository, repo_type=kind, private=not public, exist_ok=True, space_sdk=sdk)
    if not existing:
        return _Destination(created.repo_id, str(created), public, files=[])
    files = [file.rfilename for file in existing.siblings or []]
    return _Destination(created.repo_id, str(created), not existing.private, files)


def _published_parts(api: HfApi, destination: _Destination) -> dict[str, About]:
    if CONFIG not in destination.files:
        return {}
    with tempfile.TemporaryDirectory() as folder:
        api.hf_hub_download(destination.id, CONFIG, local_dir=folder)
        try:
            return Model(destination.id, Path(folder)).config
        except UserError as error:
            raise UserError(f"Not published, for it would overwrite what is there. {error}") from None


def publish(
    model: Model, repository: str, public: bool = False, token: str | None = None, with_words: bool = False
) -> Published:
    """Upload a model's weights and card, and a glosser's word list only `with_words`.

    The repository keeps its other tasks' parts.
    """
    model.check()
    api = _api(token)
    with _uploading(repository), tempfile.TemporaryDirectory() as name:
        destination = _destination(api, repository, "model", public)
        kept = {task: about for task, about in _published_parts(api, destination).items() if task not in model.config}
        folder = Path(name)
        for file in _SHARED_FILES if with_words else PUBLIC_FILES:
            if (model.folder / file).exists():
                shutil.copyfile(model.folder / file, folder / file)
        if kept:
            write_config(folder, kept | model.config)
        without_words = GLOSSER in model.config and not (folder / WORDS_FILE).exists()
        if without_words and WORDS_FILE in destination.files:  # an earlier glosser's would not fit these weights
            (folder / WORDS_FILE).write_text("null\n", encoding="utf-8")
        api.upload_folder(repo_id=destination.id, folder_path=folder)
    return Published(destination.address, destination.public, public, list(kept), without_words)


def deploy(checkout: Path, repository: str, public: bool = False) -> Published:
    """Upload the app as a Space. The Hub's client stores the checkpoints as large files, which `git push` would not."""
    if not (checkout / "app.py").exists():
        raise UserError(f"{checkout} is not a checkout of morphdemo: it has no app.py.")
    api = _api(None)
    with _uploading(repository), tempfile.TemporaryDirectory() as folder:
        for path in (path.relative_to(checkout) for pattern in _APP_FILES for path in checkout.glob(pattern)):
            if (checkout / path).is_file() and not any(part.startswith((".", "__pycache__")) for part in path.parts):
                Path(folder, path).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(checkout / path, Path(folder, path))
        requirements = (checkout / "requirements.txt").read_text(encoding="utf-8")
        Path(folder, "requirements.txt").write_text(_CPU_TORCH + requirements, encoding="utf-8")
        destination = _destination(api, repository, "space", public)
        api.upload_folder(repo_id=destination.id, repo_type="space", folder_path=folder)
    return Published(destination.address, destination.public, public)
