"""A project's SQLite file: typed records, the history of their changes, and an index. All SQL is in this package."""

from annotate.store.connection import create, transaction
from annotate.store.errors import Conflict, Damaged, NotSaved
from annotate.store.kinds import CELLS, EVERYONE, FORM, FORMAT, LEXEME, SENTENCE, SETTLEMENT, TEXT
from annotate.store.records import Store

__all__ = [
    "CELLS",
    "EVERYONE",
    "FORM",
    "FORMAT",
    "LEXEME",
    "SENTENCE",
    "SETTLEMENT",
    "TEXT",
    "Conflict",
    "Damaged",
    "NotSaved",
    "Store",
    "create",
    "transaction",
]
