"""A whole project as one zip file: everyone's records, their history, and its models."""

import json
import re
import sqlite3
import zlib
from collections.abc import Iterable
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from annotate import versions
from annotate.project import Project, Workspace, checked_name
from annotate.store import CELLS, FORM, FORMAT, KINDS
from morphdemo import limits
from morphdemo.errors import UserError
from morphdemo.models.checkpoint import MODEL_FILES, Model

_INDEX = "project.json"
_DAMAGED = (
    BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    ValueError,
    TypeError,
    AttributeError,
    sqlite3.IntegrityError,
    sqlite3.ProgrammingError,
)


def write_model(archive: ZipFile, model: Model, prefix: str = "") -> None:
    for name in MODEL_FILES:
        if (model.folder / name).exists():
            archive.write(model.folder / name, prefix + name)


def export(project: Project, path: Path, models: Iterable[int] | None = None) -> None:
    """`models` are the versions to include; all of them by default."""
    with project.reading() as db:
        data = {table: db.query(f"SELECT * FROM {table} ORDER BY rowid") for table in ("records", "edits", "changes")}
        index = {"format": FORMAT, "settings": db.settings().model_dump(), **data}
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(_INDEX, json.dumps(index, ensure_ascii=False))
        for number in versions.numbers(project) if models is None else models:
            write_model(archive, versions.version(project, number), f"models/{number}/")


def _open(path: Path) -> ZipFile:
    archive = ZipFile(path)
    limits.check(
        sum(item.file_size for item in archive.infolist()) // 2**20, limits.PROJECT_MB, "The project, unpacked,", "MB"
    )
    return archive


def _read_models(archive: ZipFile, project: Project) -> None:
    for name in archive.namelist():
        if (match := re.fullmatch(r"models/([1-9]\d{0,5})/(.+)", name)) and match[2] in MODEL_FILES:
            folder = versions.models_folder(project) / match[1]
            folder.mkdir(parents=True, exist_ok=True)
            (folder / match[2]).write_bytes(archive.read(name))


def _read_records(archive: ZipFile, project: Project, rename: Workspace | None) -> None:
    index = json.loads(archive.read(_INDEX))
    if index["format"] > FORMAT:
        raise UserError("This project was saved by a newer morphdemo. Upgrade to open it.")
    settings = index["settings"] | {key: checked_name(index["settings"][key]) for key in ("name", "lang", "language")}
    with project.writing() as db:
        db.configure(
            **settings
            | {
                "name": rename.unused_name(settings.get("name")) if rename else settings.get("name"),
                "relative": settings.get("relative"),
            }
        )
        for kind, key, author, raw in index["records"]:
            value = json.loads(raw)
            strings = isinstance(value, list) and all(isinstance(item, str) for item in value)
            if kind not in KINDS or kind in (FORM, CELLS) and not strings or kind == FORM and key.count("\t") != 1:
                raise ValueError(kind)
            db.put(kind, key, author, value)
        db.db.executemany("INSERT INTO edits VALUES (?, ?, ?, ?, ?)", index["edits"])
        db.db.executemany("INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?)", index["changes"])


def restore(workspace: Workspace, path: Path, id_: str | None = None, models_from: Path | None = None) -> Project:
    """Import a project beside the others, never over one. With `id_`, it keeps its id and name."""
    try:
        with _open(path) as archive, workspace.building(id_) as project:
            _read_records(archive, project, None if id_ else workspace)
            with _open(models_from or path) as models:
                _read_models(models, project)
    except UserError:
        raise
    except _DAMAGED:
        raise UserError(f"{path.name} is not a morphdemo project file, or is damaged.") from None
    return workspace.get(project.id)
