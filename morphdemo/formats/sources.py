"""A folder of training data: `tagging/FAMILY/LANG/train.conllu` and `inflection/FAMILY/LANG/train.tsv`."""

import csv
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from morphdemo.core.cells import Entry
from morphdemo.core.sentences import Sentence
from morphdemo.formats import conllu, paradigms
from morphdemo.formats.files import read_lines

TAGGING, INFLECTION = "tagging", "inflection"


@dataclass(frozen=True)
class Sources:
    """The languages of a data folder, and their files. A file that is missing reads as empty."""

    folder: Path

    def table(self, task: str, name: str) -> list[dict[str, str]]:
        path = self.folder / task / name
        return list(csv.DictReader(read_lines(path), delimiter="\t", quoting=csv.QUOTE_NONE)) if path.exists() else []

    def families(self, task: str, role: str = "source") -> dict[str, str]:
        """Each language's family. Without a `languages.tsv`, every folder is a source."""
        if listed := self.table(task, "languages.tsv"):
            return {row["lang"]: row["family"] for row in listed if row["role"] == role}
        folders = sorted(self.folder.glob(f"{task}/*/*/")) if role == "source" else []
        return {folder.name: folder.parent.name for folder in folders}

    def choose(self, task: str, wanted: Sequence[str]) -> list[str]:
        """The source languages among some families and codes; all of them for none."""
        return [lang for lang, family in self.families(task).items() if not wanted or {lang, family} & set(wanted)]

    def file(self, task: str, lang: str, split: str) -> Path | None:
        return next(iter(sorted(self.folder.glob(f"{task}/*/{lang}/{split}.*"))), None)

    def sentences(self, lang: str, split: str) -> list[Sentence]:
        path = self.file(TAGGING, lang, split)
        return conllu.read(path) if path else []

    def entries(self, lang: str, split: str) -> list[Entry]:
        path = self.file(INFLECTION, lang, split)
        return paradigms.read(path) if path else []
