"""What training and beam search need from an inflector's network."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from torch import Tensor, nn

from morphdemo.inflection.encoding import Batch, Derivations, Request, Vocabulary, encode, encode_derivations
from morphdemo.learning.layers import Integers, carry_over


@dataclass(frozen=True)
class Sizes:
    architecture: str = "transducer"
    letter: int = 96
    hidden: int = 256
    affix_rows: int = 16_384
    dropout: float = 0.1


@dataclass
class Hypotheses:
    """Forms that are partly written."""

    owners: Integers  # the request that each answers
    pointers: Integers
    runs: Integers
    previous: Integers  # the last action; END before the first


@dataclass
class Answered:
    """Requests with a form for each."""

    batch: Batch
    gold: Derivations
    proposals: Integers  # [actions, HINTS]: what each known form did at the same place


State = tuple[Tensor, ...]  # each tensor has a row for each hypothesis


class InflectorNetwork(nn.Module, ABC):
    def __init__(self, sizes: Sizes, vocabulary: Vocabulary) -> None:
        super().__init__()
        self.sizes, self.vocabulary, self.dropout = sizes, vocabulary, sizes.dropout

    @abstractmethod
    def actions_for(self, lemma: str, form: str) -> str:
        """The actions by which this network makes a form."""

    def answered(self, requests: Sequence[Request], forms: Sequence[str]) -> Answered:
        """The arrays that `score` reads. Making them needs no weights."""
        derivations = [self.actions_for(request.lemma, form) for request, form in zip(requests, forms, strict=True)]
        batch = encode(requests, self.vocabulary)
        gold = encode_derivations(derivations, self.vocabulary.action_ids)
        return Answered(batch, gold, batch.proposals(gold.owners, gold.pointers, gold.runs))

    @abstractmethod
    def score(self, answered: Answered) -> Tensor:
        """The log-probability of each form."""

    def log_likelihoods(self, requests: Sequence[Request], forms: Sequence[str]) -> Tensor:
        return self.score(self.answered(requests, forms))

    @abstractmethod
    def start(self, batch: Batch) -> tuple[tuple[Tensor, ...], State]:
        """What was read off the requests, and the state before the first action."""

    @abstractmethod
    def step(self, batch: Batch, read: tuple[Tensor, ...], live: Hypotheses, state: State) -> tuple[Tensor, State]:
        """Scores for the next action, and the state after `live.previous`."""

    def with_vocabulary(self, new: Vocabulary, stand_ins: dict[str, str] | None = None) -> Self:
        """A copy with other inventories. `stand_ins` names the language that a new one starts from."""
        old, network = self.vocabulary, type(self)(self.sizes, new)
        parted = (symbol.partition(" ") for symbol in new.symbols)
        symbols = [
            ((stand_ins or {}).get(lang, lang) if space else lang) + space + rest for lang, space, rest in parted
        ]
        inventories = {"letters": (old.letters, new.letters), "symbols": (old.symbols, symbols)}
        carry_over(self, network, inventories | dict.fromkeys(("actions", "outputs"), (old.actions, new.actions)))
        return network
