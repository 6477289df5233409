"""A whole project as one zip file: everyone's records, their history, the user's own files, and its models."""

import json
import sqlite3
import zlib
from collections.abc import Iterable
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from annotate import versions
from annotate.project import Project, Workspace
from annotate.settings import Settings
from annotate.store import FORM, FORMAT, Damaged, Store, migration
from annotate.store.errors import TooNew
from annotate.store.records import HISTORY_TABLES, SourceFile
from annotate.typed import checked_name
from morphdemo import limits
from morphdemo.errors import UserError
from morphdemo.formats.files import Json

_INDEX = "project.json"
# What reading a file that is not one of ours can raise.
_DAMAGE = (
    BadZipFile,
    Damaged,
    zlib.error,
    EOFError,
    LookupError,
    ValueError,
    TypeError,
    AttributeError,
    sqlite3.IntegrityError,
    sqlite3.ProgrammingError,
)


def export(project: Project, path: Path, models: Iterable[int] | None = None) -> None:
    """`models` are the versions to include; all of them by default."""
    with project.reading() as db:
        settings = db.settings()
        tables = db.table_rows()
        sources = {key: db.source(key) for key in db.source_names()}
    described = {key: (source.name, source.format, source.options) for key, source in sources.items()}
    with ZipFile(path, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr(
            _INDEX, json.dumps({"format": FORMAT, "settings": settings.model_dump(), "sources": described})
        )
        for table, rows in tables.items():
            with archive.open(f"{table}.jsonl", "w", force_zip64=True) as file:
                file.writelines(json.dumps(row, ensure_ascii=False).encode() + b"\n" for row in rows)
        for key, source in sources.items():
            archive.writestr(f"sources/{key}", source.data)
        versions.write_models(archive, project, models)


def _open(path: Path) -> ZipFile:
    archive = ZipFile(path)
    size = sum(item.file_size for item in archive.infolist() if not item.filename.startswith("models/"))
    limits.check(size // 2**20, limits.PROJECT_MB, "The project, unpacked and without its models,", "MB")
    return archive


def _read_tables(archive: ZipFile, index: Json, db: Store) -> None:
    db.configure(**{name: value for name, value in index["settings"].items() if name in Settings.model_fields})
    for table in HISTORY_TABLES:
        with archive.open(f"{table}.jsonl") as file:
            db.restore_rows(table, map(json.loads, file))
    for key, (name, format_name, options) in index["sources"].items():
        db.put_source(int(key), SourceFile(name, format_name, options, archive.read(f"sources/{key}")))


def _read_records(archive: ZipFile, project: Project, rename: Workspace | None) -> None:
    index = json.loads(archive.read(_INDEX))
    if index["format"] > FORMAT:
        raise TooNew
    with project.writing() as db:
        if index["format"] == 1:
            migration.migrate(
                migration.OldProject(*(index[part] for part in ("settings", "records", "edits", "changes"))), db
            )
        else:
            _read_tables(archive, index, db)
        if any(key.count("\t") != 1 for key in db.all(FORM)):
            raise Damaged
        settings = db.settings()
        name = checked_name(settings.name)
        db.configure(
            name=rename.unused_name(name) if rename else name,
            lang=checked_name(settings.lang),
            language=checked_name(settings.language),
        )


def restore(workspace: Workspace, path: Path, id_: str | None = None, models_from: Path | None = None) -> Project:
    """Import a project beside the others, never over one. With `id_`, it keeps its id and name."""
    try:
        with _open(path) as archive, workspace.building(id_) as project:
            _read_records(archive, project, None if id_ else workspace)
            with _open(models_from or path) as models:
                versions.read_models(models, project)
    except FileNotFoundError:
        raise UserError(f"There is no file {path}.") from None
    except _DAMAGE as error:
        if isinstance(error, UserError) and not isinstance(error, Damaged):
            raise
        raise UserError(f"{path.name} is not a morphdemo project file, or is damaged.") from error
    return workspace.get(project.id)
