"""From each word's language scores to a sentence's, with the chance that it is in none of the languages.

Every word votes. In a known language most votes agree; in an unknown one they scatter, so that no language
stands out.
"""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Sequence

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from morphdemo.core.languages import UNKNOWN
from morphdemo.core.spelling import fold
from morphdemo.learning.layers import Integers, starts_of
from morphdemo.learning.spellings import spell
from morphdemo.tagging.encoding import readable

# By how many nats a language's words must suit it better than they suit most. recipes/unknown_language.py fits it.
UNKNOWN_VOTE = 6.4
_NETWORKS_UNKNOWN_VOTE = -3.4  # the log-probability under which the network's choice counts as none
_FAINTEST_VOTE = -8.0  # so that one foreign name does not decide
_WORD_WEIGHT = 0.7  # neighbouring words are not independent witnesses
_NAME_WEIGHT = 0.5  # for a capitalised word
_CHANGE = 0.02  # the chance that a sentence is in another language than the one before it
_UNKNOWN_PRIOR = 0.0005  # so low that a few words get a doubtful language, not none
_ROWS = 32_749
_FAINTEST_SHARE = 1e-4  # of running words
_CLUE_WEIGHTS = (1.5, 0.15, 0.3, 0.45, 0.45, 0.45, 0.45, 0.6, 0.15, 0.15, 0.45)  # for each of a word's hashes
_EXPECTED_SHARE = 0.5  # of a language's usual votes, by which the bar for it is raised or lowered
_LISTED = 5
_NEGLIGIBLE = 0.001


class Ballot(ABC):
    """Some sentences' words, and how well each word type suits each language."""

    def __init__(
        self, scores: Tensor, words: Sequence[str], alphabet: Collection[str], types: Integers, lengths: Integers
    ) -> None:
        """`scores` is [word types, languages]. `types` has each running word's, and `lengths` are the sentences'."""
        self.scores = scores
        self.words = words
        self.types = torch.from_numpy(types)
        self.starts = torch.from_numpy(starts_of(lengths))
        letters = [[letter in alphabet for letter in fold(word) if letter.isalpha()] for word in words]
        self.has_letters = torch.tensor(list(map(bool, letters)))
        self.foreign = torch.tensor([2 * sum(known) < len(known) for known in letters])

    @abstractmethod
    def votes(self, scores: Tensor) -> Tensor:
        """For each word type and language, by how many nats that is likelier than an unknown language."""

    def weights(self) -> Tensor:
        return torch.ones(len(self.words))

    def by_sentence(self, values: Tensor) -> Tensor:
        """Weighted sums of rows that stand for word types."""
        return _WORD_WEIGHT * F.embedding_bag(self.types, values * self.weights()[:, None], self.starts, mode="sum")

    def voters(self) -> Tensor:
        """For each sentence, the weight of its words."""
        return self.by_sentence(torch.ones(len(self.words), 1))[:, 0]

    def mean_vote(self, language: int) -> float:
        return float(self.evidence()[:, language].sum() / self.voters().sum())

    def evidence(self, bias: Tensor | float = 0.0) -> Tensor:
        """[sentences, languages + 1]: log-likelihoods, the last for an unknown language."""
        votes = self.votes(self.scores + bias).masked_fill(self.foreign[:, None], _FAINTEST_VOTE)
        return self.by_sentence(F.pad(votes, (0, 1)))


class NetworkBallot(Ballot):
    """The network was trained and balanced with every word counting alike, punctuation too."""

    def votes(self, scores: Tensor) -> Tensor:
        return scores.log_softmax(1).clamp(min=_FAINTEST_VOTE) - _NETWORKS_UNKNOWN_VOTE


class SpellingBallot(Ballot):
    """A word that many languages share speaks for each of them, and against none."""

    unknown_vote = UNKNOWN_VOTE

    def __init__(
        self, spelling: "Spelling", words: Sequence[str], alphabet: Collection[str], types: Integers, lengths: Integers
    ) -> None:
        super().__init__(spelling(words), words, alphabet, types, lengths)
        self.usual_votes = spelling.usual_votes

    def votes(self, scores: Tensor) -> Tensor:
        return scores - scores.mean(1, keepdim=True) - self.unknown_vote

    def weights(self) -> Tensor:
        return torch.tensor([_NAME_WEIGHT if word.istitle() else 1.0 for word in self.words]) * self.has_letters

    def evidence(self, bias: Tensor | float = 0.0) -> Tensor:
        """More is asked of a language whose short words recur, as they do in many strangers, than of Finnish."""
        evidence = super().evidence(bias)
        evidence[:, -1] = _EXPECTED_SHARE * self.voters() * self.usual_votes[evidence[:, :-1].argmax(1)]
        return evidence


class Spelling(nn.Module):
    """Naive Bayes over hashes of a word and its affixes. Among many languages it beats the network."""

    def __init__(self, languages: int) -> None:
        super().__init__()
        self.rows = nn.Parameter(torch.zeros(_ROWS, languages), requires_grad=False)
        # By how much more than the average language's each one's own unseen words vote for it.
        self.usual_votes = nn.Parameter(torch.zeros(languages), requires_grad=False)

    def forward(self, words: Sequence[str]) -> Tensor:
        """[words, languages]"""
        rows = torch.from_numpy(spell(list(map(readable, words)), {}).affixes % _ROWS)
        weights = torch.tensor(_CLUE_WEIGHTS).expand(rows.shape)
        return F.embedding_bag(rows, self.rows, mode="sum", per_sample_weights=weights)

    def learn(self, language: int, words: Counter[str]) -> None:
        """A language's shares of each hash are drawn towards chance, so that a small treebank is not at a loss."""
        rows = spell(list(map(readable, words)), {}).affixes % _ROWS
        counts = np.bincount(rows.ravel(), np.repeat(list(words.values()), rows.shape[1]), _ROWS)
        self.rows[:, language] = torch.from_numpy(np.log(1 + counts / words.total() / _FAINTEST_SHARE))


def with_neighbours(evidence: Tensor) -> Tensor:
    """Probabilities in which the text around counts too: a hidden Markov model whose language seldom changes."""
    likelihoods = evidence.double().softmax(1).numpy()
    prior = np.append(np.full(evidence.shape[1] - 1, (1 - _UNKNOWN_PRIOR) / (evidence.shape[1] - 1)), _UNKNOWN_PRIOR)

    def expectations(in_order: np.ndarray) -> np.ndarray:
        """For each sentence, its language's chances from the sentences before it."""
        expected = np.empty_like(in_order)
        chances = prior
        for number, likelihood in enumerate(in_order):
            expected[number] = (1 - _CHANGE) * chances + _CHANGE * prior
            chances = expected[number] * likelihood
            chances /= chances.sum()
        return expected

    joint = expectations(likelihoods) * likelihoods * expectations(likelihoods[::-1])[::-1] / prior
    return torch.from_numpy(joint / joint.sum(1, keepdims=True))


def likeliest(evidence: Tensor, languages: Sequence[str]) -> list[dict[str, float]]:
    """Each sentence's likeliest languages. After UNKNOWN come the nearest ones, however unlikely."""
    codes = [*languages, UNKNOWN]
    top = with_neighbours(evidence).topk(min(_LISTED, len(codes)))
    nearest = evidence[:, :-1].topk(min(_LISTED - 1, len(languages))).indices.tolist()
    listed = []
    for ids, chances, near in zip(top.indices.tolist(), top.values.tolist(), nearest, strict=True):
        by_code = {codes[i]: round(chance, 4) for i, chance in zip(ids, chances, strict=True) if chance > _NEGLIGIBLE}
        if codes[ids[0]] == UNKNOWN:
            by_code |= {codes[i]: 0.0 for i in near if codes[i] not in by_code}
        listed.append(by_code)
    return listed


def fair_bias(ballot: Ballot, gold: Tensor) -> Tensor:
    """What to add to each language's score. A word leans to the larger treebank, and a sentence sums that lean."""
    bias = torch.zeros(ballot.scores.shape[1], requires_grad=True)
    optimiser = torch.optim.Adam([bias], 0.08)
    weights = 1 / gold.bincount(minlength=len(bias) + 1).clamp(min=1)
    for _ in range(40):
        optimiser.zero_grad()
        loss = F.cross_entropy(ballot.evidence(bias), gold, weights)
        (loss + 1e-4 * bias.square().sum()).backward()
        optimiser.step()
    return bias.detach()
