"""A project's own models: numbered versions, of which one is in use for each task, and drafts.

A draft is trained in the background, for suggestions. It is no version, and the next one replaces it.
"""

import re
import shutil
import tempfile
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from annotate.project import Project
from annotate.settings import Settings
from annotate.store import Store
from morphdemo import limits
from morphdemo.errors import UserError
from morphdemo.models.checkpoint import MODEL_FILES, Model, saved_stamp
from morphdemo.models.config import About, Estimate

DID_WORSE = "it did worse than the model in use, on examples that neither had seen"
_UNPROVEN = "there are too few sentences yet, besides those accepted from the model in use, to show it better"
_DRAFT = "draft-"
_DRAFT_NAME = "the project's latest corrections"
_NUMBER = "[1-9][0-9]{0,8}"
_IN_ARCHIVE = re.compile(f"models/((?:{_DRAFT})?{_NUMBER})/(.+)")


def models_folder(project: Project) -> Path:
    return project.folder / "models"


def _numbered(project: Project, prefix: str) -> list[int]:
    names = (path.name.removeprefix(prefix) for path in models_folder(project).glob(f"{prefix}*"))
    return sorted(int(name) for name in names if re.fullmatch(_NUMBER, name))


def numbers(project: Project) -> list[int]:
    """Those of damaged versions too."""
    return _numbered(project, "")


@lru_cache(maxsize=256)
def _open_as_saved(name: str, folder: Path, saved: tuple[int, int] | None) -> Model:
    return Model(name, folder, reloadable=True)


def _open(name: str, folder: Path) -> Model:
    """The same object each time. Nothing is read yet, so damage shows only when it is."""
    return _open_as_saved(name, folder, saved_stamp(folder))


def version(project: Project, number: int) -> Model:
    folder = models_folder(project) / str(number)
    if not folder.is_dir():
        raise UserError(f"The project has no version {number}.")
    return _open(f"version {number}", folder)


def in_use(project: Project, settings: Settings, task: str) -> Model | None:
    """The version that serves a task. Raises UserError if it is gone."""
    return version(project, settings.in_use[task]) if task in settings.in_use else None


def draft(project: Project, settings: Settings, task: str) -> Model | None:
    if task not in settings.drafts:
        return None
    return _open(_DRAFT_NAME, models_folder(project) / f"{_DRAFT}{settings.drafts[task]}")


def drop_drafts(db: Store, tasks: Iterable[str]) -> None:
    drafts = dict(db.settings().drafts)
    for task in tasks:
        drafts.pop(task, None)
    db.configure(drafts=drafts)


def use(project: Project, number: int, tasks: Collection[str] | None = None) -> list[str]:
    """Put a version to work, for some tasks or all that it has. Their drafts give way to it until the next refresh."""
    model = version(project, number)
    chosen = [task for task in model.config if tasks is None or task in tasks]
    for task in chosen:
        model.check(task)  # a damaged one is refused here, not by the next sentence
    with project.writing() as db:
        db.configure(in_use=db.settings().in_use | dict.fromkeys(chosen, number))
        drop_drafts(db, chosen)
    return chosen


def stop_using(project: Project, tasks: Collection[str]) -> None:
    """Go back to the pretrained models."""
    with project.writing() as db:
        db.configure(in_use={task: number for task, number in db.settings().in_use.items() if task not in tasks})
        drop_drafts(db, tasks)


def add(project: Project, trained: Path) -> int:
    """Move a folder in as the next version. No number is given twice, even after a version is deleted."""
    with project.writing() as db:  # which also keeps two servers from taking the same number
        settings = db.settings()
        number = max([settings.last_version, *settings.in_use.values(), *numbers(project)]) + 1
        trained.rename(models_folder(project) / str(number))
        db.configure(last_version=number)
    return number


def delete(project: Project, number: int) -> None:
    """Its tasks go back to the pretrained models if it was in use."""
    folder = version(project, number).folder
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".deleted-") as bin_, project.writing() as db:
        settings = db.settings()
        db.configure(
            in_use={task: other for task, other in settings.in_use.items() if other != number},
            curves={key: curve for key, curve in settings.curves.items() if not key.startswith(f"{number} ")},
            last_version=max(settings.last_version, number),
        )
        folder.rename(Path(bin_, folder.name))


def set_draft(project: Project, task: str, trained: Path) -> None:
    with project.writing() as db:
        drafts = db.settings().drafts
        old = _numbered(project, _DRAFT)
        number = max([0, *drafts.values(), *old]) + 1
        trained.rename(models_folder(project) / f"{_DRAFT}{number}")
        db.configure(drafts=drafts | {task: number})
    for unused in set(old) - set(drafts.values()):  # the one just replaced stays, for a request may be reading it
        shutil.rmtree(models_folder(project) / f"{_DRAFT}{unused}", ignore_errors=True)


def curve_key(number: int, task: str) -> str:
    return f"{number} {task}"


def write_model(archive: ZipFile, folder: Path, prefix: str = "", replaced: Mapping[str, bytes] | None = None) -> None:
    """Its files as they are, damaged or not, but for those that are `replaced`."""
    for name in MODEL_FILES:
        if replaced and name in replaced:
            archive.writestr(prefix + name, replaced[name], ZIP_DEFLATED)
        elif (folder / name).is_file():
            compression = ZIP_STORED if name.endswith(".safetensors") else ZIP_DEFLATED  # weights barely shrink
            archive.write(folder / name, prefix + name, compression)


def write_models(archive: ZipFile, project: Project, only: Iterable[int] | None = None) -> None:
    """Put some versions in a project's archive; by default all of them, and the drafts that serve it."""
    names = [str(number) for number in (numbers(project) if only is None else only)]
    if only is None:
        names += [f"{_DRAFT}{number}" for number in project.settings().drafts.values()]
    for name in names:
        write_model(archive, models_folder(project) / name, f"models/{name}/")


def read_models(archive: ZipFile, project: Project) -> None:
    matches = filter(None, map(_IN_ARCHIVE.fullmatch, archive.namelist()))
    files = [match for match in matches if match[2] in MODEL_FILES]
    size = sum(archive.getinfo(match[0]).file_size for match in files)
    limits.check(size // 2**20, limits.PROJECT_MB, "The project, in its models,", "MB")
    for match in files:
        folder = models_folder(project) / match[1]
        folder.mkdir(parents=True, exist_ok=True)
        with archive.open(match[0]) as packed, (folder / match[2]).open("wb") as file:
            shutil.copyfileobj(packed, file)


def _accuracy_on(estimate: Estimate, keys: Iterable[str]) -> float:
    tallies = [estimate.items[key] for key in keys]
    return sum(tally.right for tally in tallies) / max(sum(tally.total for tally in tallies), 1)


def worse_than(new: About, old: About | None) -> str | None:
    """Why a new part should not replace the one in use, which is a pretrained one where `old` is None.

    Two versions are compared on the items that both held out.
    """
    estimate = new.estimate
    if not estimate:
        return "there were too few examples to check it" if old is None or old.estimate else None
    now = estimate.accuracy
    before = estimate.accuracy_before
    if old and old.estimate:
        before = old.estimate.accuracy
        if shared := estimate.items.keys() & old.estimate.items.keys():
            now = _accuracy_on(estimate, shared)
            before = _accuracy_on(old.estimate, shared)
    if now >= before:
        return None
    return _UNPROVEN if estimate.prompted and not old else DID_WORSE
