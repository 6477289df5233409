"""Bounding the memory that loaded parts take. A server may be asked for every bundled model and many projects'."""

import threading
from collections import OrderedDict
from typing import Any
from weakref import WeakKeyDictionary

from morphdemo import limits


class Slot:
    """The place of one part of one model, which is empty until the part is loaded and after it is let go."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self.weights: Any = None
        self.with_dictionaries: WeakKeyDictionary[Any, Any] = (
            WeakKeyDictionary()
        )  # by the model that has the dictionary
        self.stored_bytes = 0  # above 0 once it is known to load

    def empty(self) -> None:
        """Whoever is using the part keeps it until they are done."""
        self.weights = None
        self.with_dictionaries = WeakKeyDictionary()


_in_order_of_use: OrderedDict[Slot, None] = OrderedDict()
_ordering = threading.Lock()


def note_use(slot: Slot) -> None:
    """Let go of the parts unused for longest, until the rest fit."""
    with _ordering:
        _in_order_of_use[slot] = None
        _in_order_of_use.move_to_end(slot)
        stored = sum(other.stored_bytes for other in _in_order_of_use)
        while stored > limits.LOADED_MB * 2**20 and len(_in_order_of_use) > 1:
            oldest, _ = _in_order_of_use.popitem(last=False)
            stored -= oldest.stored_bytes
            oldest.empty()
