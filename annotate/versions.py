"""A project's fine-tuned models: numbered versions, of which one tagger and one inflector are in use."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from annotate.project import Project
from annotate.settings import Settings
from morphdemo.errors import UserError
from morphdemo.models.checkpoint import CONFIG, Model
from morphdemo.models.config import About
from morphdemo.models.library import open_folder

DRAFT = "draft"  # the folder name of the quickly refreshed tagger, which is no version


def models_folder(project: Project) -> Path:
    return project.folder / "models"


def numbers(project: Project) -> list[int]:
    return sorted(
        int(path.parent.name) for path in models_folder(project).glob(f"*/{CONFIG}") if path.parent.name.isdigit()
    )


def version(project: Project, number: object) -> Model:
    if number not in numbers(project):
        raise UserError("Choose one of the project's model versions.")
    return open_folder(models_folder(project) / str(number), f"version {number}")


def in_use(project: Project, settings: Settings, task: str) -> Model | None:
    number = settings.in_use.get(task)
    return version(project, number) if number in numbers(project) else None


def draft(project: Project, settings: Settings) -> Model | None:
    folder = models_folder(project) / f"{DRAFT}-{settings.drafts.get('tagger', 0)}"
    return open_folder(folder, "the project's latest corrections") if (folder / CONFIG).exists() else None


def use(project: Project, number: int, tasks: Sequence[str]) -> None:
    """Put a version to work. The draft gives way to it until the next refresh."""
    present = [task for task in tasks if task in version(project, number).config]
    with project.writing() as db:
        settings = db.settings()
        db.configure(
            in_use=settings.in_use | dict.fromkeys(present, number),
            drafts={task: draft for task, draft in settings.drafts.items() if task not in present},
        )


def add(project: Project, trained: Path) -> int:
    number = max(numbers(project), default=0) + 1
    trained.rename(models_folder(project) / str(number))
    return number


def set_draft(project: Project, trained: Path) -> None:
    old = sorted(models_folder(project).glob(f"{DRAFT}-*"), key=lambda path: int(path.name.partition("-")[2]))
    number = int(old[-1].name.partition("-")[2]) + 1 if old else 1
    trained.rename(models_folder(project) / f"{DRAFT}-{number}")
    project.configure(drafts={"tagger": number})
    for folder in old[:-1]:  # a request may still be reading the last one
        shutil.rmtree(folder, ignore_errors=True)


def worse_than(new: About, old: About | None) -> str | None:
    """Why a new model should not replace the one in use, judged on items that neither estimate had trained on."""
    estimate = new.estimate
    if not estimate:
        return "there was too little data to check it" if old is None or old.estimate else None
    theirs = old.estimate.items if old and old.estimate else {}
    if shared := estimate.items.keys() & theirs.keys():
        now, before = (
            sum(items[key][0] for key in shared) / max(sum(items[key][1] for key in shared), 1)
            for items in (estimate.items, theirs)
        )
    elif old and old.estimate:
        now, before = estimate.accuracy, old.estimate.accuracy
    else:
        now, before = estimate.accuracy, estimate.accuracy_before
    return f"it scored {now:.1%} where the model in use scored {before:.1%}" if now < before else None
