"""From the chances of a word's parses to one answer, with a confidence for each morpheme."""

from collections.abc import Sequence
from operator import itemgetter
from typing import NamedTuple

from morphdemo.glossing.confidence import log_odds
from morphdemo.glossing.lexicon import Morph, Parse

NEGLIGIBLE = 0.01
GUESS_WORTH_MAKING = 0.2  # the chance of an unknown stem from which its gloss is guessed
GUESS_WORTH_SHOWING = 0.1  # the chance below which the stem stays a gap
BLIND_GUESS_WORTH_SHOWING = 0.7
CORRECTION_SHARE = 0.6  # of the chance, which goes to a correction that the weights have not learnt
GAP_WORTH = 0.1  # of a right gloss: what a gap between the right affixes is worth

Ranked = list[tuple[float, Parse]]  # best first
Guessed = list[tuple[float, str]]  # glosses for an unknown stem, best first


def ranked(parses: Sequence[Parse], chances: Sequence[float]) -> Ranked:
    """The parses worth a thought. Those that differ only in their forms count as the likeliest of them."""
    if len(parses) == 1:
        return [(chances[0], parses[0])]
    likely = sorted(zip(chances, parses, strict=False), key=itemgetter(0), reverse=True)
    merged: dict[tuple[str, ...], tuple[float, Parse]] = {}
    for chance, parse in likely:
        if merged and chance < NEGLIGIBLE:
            break
        total, first = merged.get(parse.glosses, (0.0, parse))
        merged[parse.glosses] = (total + chance, first)
    return sorted(merged.values(), key=itemgetter(0), reverse=True)


def corrected(parses: Ranked, correction: Parse) -> Ranked:
    """The same with a person's latest correction first."""
    others = [((1 - CORRECTION_SHARE) * chance, parse) for chance, parse in parses]
    agreeing = sum(chance for chance, parse in others if parse.glosses == correction.glosses)
    rivals = [(chance, parse) for chance, parse in others if parse.glosses != correction.glosses]
    return [(CORRECTION_SHARE + agreeing, correction), *(rivals if correction.stem.gloss else [])]


def likeliest_gap(parses: Ranked) -> Parse | None:
    gaps = [(chance, parse) for chance, parse in parses if not parse.stem.gloss]
    worthwhile = gaps and (gaps[0] == parses[0] or sum(chance for chance, _ in gaps) > GUESS_WORTH_MAKING)
    return gaps[0][1] if worthwhile else None


class Verdict(NamedTuple):
    """A word's parse before calibration."""

    parse: Parse
    chance: float
    unknown: bool  # whether its stem is
    rivals: list[list[tuple[float, Morph]]]  # for each morph: itself, then the others in its place, best first
    runners_up: Ranked
    found: float  # the chance that the right parse was among the candidates
    new: bool  # whether the lexicon lacks the word

    def signs(self, chance: float, affix: bool = False) -> tuple[float, ...]:
        """The fields of `confidence.Signs`, for the word or one of its morphs."""
        return log_odds(chance / self.found), 1 - self.found, self.new, self.unknown, affix, 1.0


def _filled(parse: Parse, gloss: str) -> Parse:
    prefixes, (surface, form, _, _), suffixes = parse
    return Parse(prefixes, Morph(surface, form, gloss), suffixes)


def _rivals(chosen: Parse, parses: Ranked) -> list[list[tuple[float, Morph]]]:
    """Each morph's share of the chance, and that of other glosses for the same letters."""
    rivals = []
    start = 0
    for morph in chosen.morphs:
        middle = start + len(morph.surface) / 2
        start += len(morph.surface)
        own = 0.0
        others: dict[str, tuple[float, Morph]] = {}
        for chance, parse in parses:
            if morph.gloss in parse.glosses:
                own += chance
            elif (other := _morph_at(parse, middle)).gloss:
                total, first = others.get(other.gloss, (0.0, other))
                others[other.gloss] = (total + chance, first)
        rivals.append(
            [(own, morph), *sorted(others.values(), key=itemgetter(0), reverse=True)] if others else [(own, morph)]
        )
    return rivals


def _morph_at(parse: Parse, place: float) -> Morph:
    end = 0
    for morph in parse.morphs:
        end += len(morph.surface)
        if end > place:
            break
    return morph


def decide(parses: Ranked, guessed: Guessed, new: bool, worth_showing: float = GUESS_WORTH_SHOWING) -> Verdict:
    found = max(sum([chance for chance, _ in parses]), NEGLIGIBLE)
    if len(parses) == 1 and parses[0][1].stem.gloss:
        chance, parse = parses[0]
        return Verdict(parse, chance, False, [[(chance, morph)] for morph in parse.morphs], [], found, new)
    sureness, guess = guessed[0] if guessed else (0.0, "")

    def worth(scored: tuple[float, Parse]) -> float:
        return scored[0] * (1 if scored[1].stem.gloss else max(sureness, GAP_WORTH))

    chance, chosen = max(parses, key=worth)
    unknown = not chosen.stem.gloss
    gap = chosen if unknown else next((parse for _, parse in parses if not parse.stem.gloss), None)
    spread = parses
    if gap and guessed:
        # The likeliest gap's chance is shared out among the guesses, and what is left of it stays with the gap.
        left = max(1 - sum([share for share, _ in guessed]), 0.0)
        own = next(total for total, parse in parses if parse is gap)
        spread = [(total * left if parse is gap else total, parse) for total, parse in parses]
        spread += [(own * share, _filled(gap, gloss)) for share, gloss in guessed]
        spread.sort(key=itemgetter(0), reverse=True)
    if unknown:
        shown = sureness >= worth_showing
        chosen = _filled(chosen, guess if shown else "")
        chance *= sureness if shown else 0.0
    runners_up = [(total, parse) for total, parse in spread if parse.glosses != chosen.glosses and parse.stem.gloss]
    return Verdict(chosen, chance, unknown, _rivals(chosen, spread), runners_up, found, new)
