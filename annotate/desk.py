"""One person at work on a project."""

from dataclasses import dataclass
from functools import cached_property

from annotate import engines, ordering
from annotate.project import Project
from annotate.settings import Settings
from annotate.store.sentence_index import Queue
from annotate.tiers import LABEL, Tier
from morphdemo.models.checkpoint import TAGGER
from morphdemo.models.library import Library


@dataclass
class Desk:
    """A person, a project and the models that serve it, for the length of one request."""

    project: Project
    author: str
    library: Library

    @cached_property
    def settings(self) -> Settings:
        return self.project.settings()

    @cached_property
    def engine(self) -> engines.Engine | None:
        """The tagger that makes the suggestions."""
        return engines.engine(self.project, self.settings, self.library, TAGGER, drafts=True)

    @property
    def labelling(self) -> bool:
        """Whether the project annotates lemmas or tags."""
        return any(tier in self.settings.tiers for tier in LABEL)

    @property
    def glossing(self) -> bool:
        return Tier.MORPHEMES in self.settings.tiers

    def numbered(self, number: int) -> str | None:
        with self.project.reading() as db:
            return next(iter(db.sentences.keys(start=max(number, 1) - 1, most=1)), None)

    def following(self, key: str | None, order: str) -> str | None:
        """The next sentence to work on: the most `useful`, or the next in one of the queues."""
        tiers = self.settings.tiers
        if order == ordering.USEFUL:
            engine = self.engine if self.labelling else None
            return ordering.most_useful(self.project, self.author, tiers, engine, key, self.library)
        with self.project.reading() as db:
            keys = db.sentences.waiting(self.author, Queue(order), tiers, db.sentences.position(key) or "", 2)
        return next((other for other in keys if other != key or order != Queue.UNFINISHED), None)
