"""Words and labels as arrays."""

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor

from morphdemo.core.spelling import compose
from morphdemo.core.tags import Tag
from morphdemo.tagging.lemma_edits import CASINGS
from morphdemo.tagging.vocabulary import Scheme, Vocabulary, parts_of

LONGEST_WORD = 40  # longer ones are read by their two ends, and are their own lemma


def readable(form: str) -> str:
    form = compose(form)
    return form if len(form) <= LONGEST_WORD else form[: LONGEST_WORD // 2] + form[-LONGEST_WORD // 2 :]


def _prior(counts: Sequence[float]) -> Tensor:
    # Half the log frequency: the network learns the rest, and so can carry it to another language.
    return 0.5 * torch.tensor(counts).log()


class Candidates:
    """The tags and lemma edits that a scheme chooses among."""

    def __init__(self, scheme: Scheme, vocabulary: Vocabulary) -> None:
        self.tags = list(scheme.tags)
        self.tag_ids = {tag: i for i, tag in enumerate(self.tags)}
        known = vocabulary.part_ids
        parts = [[known[part] for part in parts_of(tag) if part in known] for tag in self.tags]
        self.parts = np.array([part for of_tag in parts for part in of_tag], np.int64)
        self.part_counts = np.array(list(map(len, parts)), np.int64)
        self.tag_prior = _prior(list(scheme.tags.values()))
        self.edits = list(scheme.edits)
        self.edit_ids = {edit: i for i, edit in enumerate(self.edits)}
        self.edit_rows = np.array([vocabulary.edit_ids[edit] for edit in self.edits], np.int64)
        # Row 0 is for letters, row 1 for the closing boundary, which alone takes a casing.
        casing = torch.tensor([edit in CASINGS for edit in self.edits], dtype=torch.bool)
        self.edit_prior = _prior(list(scheme.edits.values())) - 1e4 * torch.stack([casing, ~casing])
        self._consistent: dict[Tag, Tensor] = {}

    def consistent_with(self, partial: Tag) -> Tensor:
        """Which tags have all the values of a partly given one."""
        if partial not in self._consistent:
            wanted = set(parts_of(partial))
            self._consistent[partial] = torch.tensor([wanted.issubset(parts_of(tag)) for tag in self.tags])
        return self._consistent[partial]
