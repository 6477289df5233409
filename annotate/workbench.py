"""The folder in which a job trains. Its lock tells a living job, perhaps another server's, from one that was killed."""

import shutil
import threading
from pathlib import Path

from filelock import FileLock, Timeout

from annotate.project import Project, new_key
from annotate.versions import models_folder

_ASKED_FOR = ".training-"
_REFRESH = ".refreshing-"
_probing = threading.Lock()  # or one request would take another's trying a lock for a living job


def _lock(folder: Path) -> FileLock:
    return FileLock(folder.with_suffix(".lock"), timeout=0, thread_local=False)


def _remove(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.with_suffix(".lock").unlink(missing_ok=True)


def _abandoned(project: Project, prefix: str) -> list[Path]:
    folders = []
    for folder in models_folder(project).glob(f"{prefix}*/"):
        try:
            with _probing, _lock(folder):
                folders += [folder] if folder.is_dir() else []  # else its job has just ended
        except Timeout:
            continue
    return folders


def interrupted(project: Project) -> bool:
    """Whether the last run that somebody asked for ended with its server, before it had made a version."""
    return bool(_abandoned(project, _ASKED_FOR))


class Workbench:
    """An empty folder, held from when a job is queued until it ends. Making one clears those of killed jobs."""

    def __init__(self, project: Project, refresh: bool) -> None:
        prefix = _REFRESH if refresh else _ASKED_FOR
        for folder in _abandoned(project, prefix):
            _remove(folder)
        self.folder = models_folder(project) / f"{prefix}{new_key()}"
        self.folder.parent.mkdir(exist_ok=True)
        self._lock = _lock(self.folder)
        self._lock.acquire()
        self.folder.mkdir()

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        self._lock.release()
        _remove(self.folder)
