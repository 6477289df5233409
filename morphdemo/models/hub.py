"""Models on the Hugging Face Hub."""

import shutil
import tempfile
from pathlib import Path

import httpx2
from huggingface_hub import HfApi, RepoFile, errors, snapshot_download

from morphdemo import limits
from morphdemo.errors import UserError
from morphdemo.models.checkpoint import PUBLIC_FILES, Model

_PROBE_SECONDS = 4
_APP_FILES = [
    *("app.py", "README.md", "LICENSE", "annotate/*.py", "morphdemo/**/*.py", "morphdemo/ui/static/*"),
    *("docs/*.md", "docs/images/*", *(f"checkpoints/*/{name}" for name in PUBLIC_FILES)),
]
_CPU_TORCH = "--extra-index-url https://download.pytorch.org/whl/cpu\n"
_UNREACHABLE = (httpx2.TransportError, errors.OfflineModeIsEnabled, errors.HfHubHTTPError)


def download(name: str) -> Path:
    """The cached folder of `OWNER/NAME` or `OWNER/NAME@REVISION`, brought up to date if the Hub answers."""
    repository, _, at = name.partition("@")
    revision, api, online = at or "main", HfApi(), True
    try:
        # Downloads wait without end on a stalled server, so it is asked first.
        commit = api.repo_info(repository, revision=revision, timeout=_PROBE_SECONDS).sha
        files = api.list_repo_tree(repository, revision=commit)
        size = sum(file.size for file in files if isinstance(file, RepoFile) and file.path in PUBLIC_FILES)
        limits.check(size // 2**20, limits.CHECKPOINT_MB, f"The model {name}", "MB")
    except errors.RevisionNotFoundError:
        raise UserError(f"The Hub repository {repository} has no revision {revision}.") from None
    except (errors.RepositoryNotFoundError, errors.HFValidationError):
        raise UserError(f"{name} is not a folder, a bundled model or a Hub repository that you can read.") from None
    except _UNREACHABLE:
        online = False
    try:
        return Path(
            snapshot_download(repository, revision=revision, allow_patterns=PUBLIC_FILES, local_files_only=not online)
        )
    except (errors.LocalEntryNotFoundError, *_UNREACHABLE):
        raise UserError(
            f"{name} is not a folder here, has not been downloaded before, and the Hub does not answer."
        ) from None


def publish(model: Model, repository: str, public: bool = False, token: str | None = None) -> str:
    """Upload a model's weights and card, never its annotations. Returns the repository's address."""
    model.check()
    return _upload(HfApi(token=token), model.folder, PUBLIC_FILES, repository, public, "model")


def deploy(checkout: Path, repository: str, public: bool = False) -> str:
    """Upload the app as a Space. The Hub's client stores the checkpoints as large files, which `git push` would not."""
    if not (checkout / "app.py").exists():
        raise UserError(f"{checkout} is not a checkout of morphdemo: it has no app.py.")
    with tempfile.TemporaryDirectory() as folder:
        for path in (path for pattern in _APP_FILES for path in checkout.glob(pattern)):
            copy = Path(folder, path.relative_to(checkout))
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(path, copy)
        requirements = (checkout / "requirements.txt").read_text(encoding="utf-8")
        Path(folder, "requirements.txt").write_text(_CPU_TORCH + requirements, encoding="utf-8")
        return _upload(HfApi(), Path(folder), ["*"], repository, public, "space")


def _upload(api: HfApi, folder: Path, files: list[str], repository: str, public: bool, kind: str) -> str:
    try:
        try:
            exists_openly = api.repo_info(repository, repo_type=kind, timeout=_PROBE_SECONDS).private is False
        except errors.RepositoryNotFoundError:
            exists_openly = False
        if exists_openly and not public:
            raise UserError(f"{repository} exists and is public. Ask for a public upload, or choose another name.")
        sdk = "gradio" if kind == "space" else None
        created = api.create_repo(repository, repo_type=kind, private=not public, exist_ok=True, space_sdk=sdk)
        api.upload_folder(repo_id=created.repo_id, repo_type=kind, folder_path=folder, allow_patterns=files)
    except errors.HFValidationError:
        raise UserError(f"A repository is named OWNER/NAME, not {repository!r}.") from None
    except errors.HfHubHTTPError as error:
        status = error.response.status_code
        raise UserError(f"The Hub refused the upload ({status}). Use a token that may write to {repository}.") from None
    except _UNREACHABLE:
        raise UserError("The Hub does not answer. Check the connection and try again.") from None
    return str(created)
