"""Fit UNKNOWN_VOTE in tagging/identification.py, on dev files: the highest that seldom refuses a known language."""

from statistics import fmean

import numpy as np

from benchmarks.common import show, start
from benchmarks.pretrained import passages, strangers
from morphdemo.models.library import GENERAL, load_model
from morphdemo.tagging.identification import Ballot, SpellingBallot, with_neighbours

_VOTES = np.arange(5.4, 7.5, 0.2)
_MOST_REFUSED = 0.003  # of the passages in pretrained languages


def _called_unknown(ballot: Ballot, vote: float, passage_length: int) -> float:
    assert isinstance(ballot, SpellingBallot)
    ballot.unknown_vote = vote
    verdicts = []
    for evidence in ballot.evidence().split(passage_length):
        unknown = with_neighbours(evidence).argmax(1) == evidence.shape[1] - 1
        verdicts.append(2 * int(unknown.sum()) > passage_length)
    return fmean(verdicts)


def main() -> None:
    run = start(__doc__, "unknown", ["vote"], split="dev")
    tagger = load_model(GENERAL).tagger
    shares = {}
    for lang in [*tagger.schemes, *strangers(run)]:
        its_passages = passages(run, lang)
        ballot = tagger.ballot([sentence for passage in its_passages for sentence in passage])
        shares[lang] = [_called_unknown(ballot, vote, len(its_passages[0])) for vote in _VOTES]
    refused = np.mean([shares[lang] for lang in tagger.schemes], 0)
    caught = np.mean([shares[lang] for lang in strangers(run)], 0)
    rows = [[f"{vote:.1f}", f"{a:.1%}", f"{b:.1%}"] for vote, a, b in zip(_VOTES, refused, caught, strict=True)]
    show("Passages called unknown", ["vote", "in a pretrained language", "in one with no near relative"], rows)
    print(f"\nUNKNOWN_VOTE = {_VOTES[refused <= _MOST_REFUSED].max():.1f}")


if __name__ == "__main__":
    main()
