"""The likely parses of a word, and what the lexicon has to say for each."""

import math
from collections.abc import Iterable, Sequence
from functools import cache
from math import log, log1p
from operator import itemgetter
from typing import NamedTuple

from morphdemo.core.morphemes import Morpheme
from morphdemo.glossing.alignment import surface_morphs
from morphdemo.glossing.lexicon import (
    ANY_STEM,
    EDGE,
    LONGEST_STEM,
    Affixes,
    Attachment,
    Chain,
    Lexicon,
    Morph,
    Parse,
    Stem,
    around_stem,
    is_lexical,
    loose_spellings,
)
from morphdemo.glossing.spelling import change, folded, skeleton

CHAINS_KEPT = 6  # for each string of affixes
PARSES_KEPT = 8  # with a known stem
OTHER_PARSES_KEPT = 3  # beside those that a word has had
GAPS_KEPT = 4  # with an unknown stem
MARGIN = 7.0  # nats below the best, past which a chain or a parse is dropped
WELL_KNOWN = 4  # occurrences after which a word is taken to have shown all its parses
LONGEST_WORD = 60  # letters; a longer one is not cut
_LONGEST_AFFIX = 12
_SHORTEST_COMPOUNDED = 3
_UNSEEN_GLOSS = 0.001
_UNSEEN_ALLOMORPH = 0.05
_UNSEEN_LETTER = 0.04
_SILENT_IN_A_ROW = 2
# About the least that a stem costs, in nats. Letters that could not make the beam even so are not looked up.
_STEM_COST = 3.0
_CHANGED_STEM_COST = 8.0
_LETTER_COST = 2.0  # for each letter of an unknown stem

_score = itemgetter(0)
Scored = tuple[float, Chain]


class ChainEvidence(NamedTuple):
    """What speaks for a chain on any stem."""

    chance: float  # the log-probability of its affixes after the first
    words: float
    length: int
    silent: int
    unattested_morphs: int
    unattested_pairs: int


class LinkEvidence(NamedTuple):
    """What speaks for an affix, or for none, next to a certain stem."""

    chance: float
    by_class: float  # how much likelier it is on stems that take the same affixes as this one
    by_letter: float  # how much likelier this allomorph is next to the stem's letter
    gloss_count: float
    morph_count: float


class StemEvidence(NamedTuple):
    """What speaks for a stem in a certain spelling."""

    chance: float
    gap: bool = False
    words: float = 0.0
    occurrences: float = 0.0
    spelling_chance: float = 0.0
    new_spelling: bool = False
    changed: bool = False
    same_skeleton: bool = False
    change_count: float = 0.0
    lexical: bool = False


class Side:
    """The chains of prefixes or of suffixes that spell a string. Words share their ends, so answers are kept."""

    def __init__(self, lexicon: Lexicon, affixes: Affixes) -> None:
        self._lexicon = lexicon
        self._affixes = affixes
        self.transition = cache(self._transition)
        self.entry = cache(self._entry)
        self.tails = cache(self._tails)
        self.chains = cache(self._chains)
        self.evidence = cache(self._evidence)
        self.link = cache(self._link)
        self._by_letter = cache(self._link_by_letter)
        self._by_stem = cache(self._link_by_stem)
        self._lift = cache(self._lift_by)
        self._attachments = cache(lambda stem: list(lexicon.attachments(stem)))
        self._companion_total = sum(lexicon.companions.totals.values())

    def _gloss_chance(self, previous: str, gloss: str) -> float:
        anywhere = self._affixes.glosses.chance(None, gloss, 0.5 if gloss == EDGE.gloss else _UNSEEN_GLOSS)
        return self._affixes.next_gloss.chance(previous, gloss, max(anywhere, _UNSEEN_GLOSS / 10))

    def _allomorph_chance(self, morph: Morph) -> float:
        if morph is EDGE or morph.gloss not in self._affixes.allomorphs.rows:
            return 1.0
        return self._affixes.allomorphs.chance(morph.gloss, morph, _UNSEEN_ALLOMORPH)

    def _transition(self, previous: Morph, morph: Morph) -> float:
        by_gloss = self._gloss_chance(previous.gloss, morph.gloss) * self._allomorph_chance(morph)
        return log(self._affixes.next_morph.chance(previous, morph, by_gloss))

    def _entry(self, morph: Morph) -> float:
        return log(self._gloss_chance(ANY_STEM, morph.gloss) * self._allomorph_chance(morph))

    def _innermost(self, surface: str) -> Iterable[Morph]:
        """The affixes with this spelling, or else the stems that it would be in a compound."""
        morphs = self._affixes.spelt.rows.get(surface)
        if morphs or len(surface) < _SHORTEST_COMPOUNDED or self._affixes.before_stem:
            return morphs or ()
        return [Morph(surface, stem.form, stem.gloss, "-") for stem in self._lexicon.spelt.rows.get(surface, ())]

    def _tails(self, letters: str) -> list[Scored]:
        """The best chains, scored without the step onto their first affix."""
        transition = self.transition
        before_stem = self._affixes.before_stem
        scored: list[Scored] = [] if letters else [(0.0, ())]
        for size in range(1, min(len(letters), _LONGEST_AFFIX) + 1):
            if tails := self.tails(letters[:-size] if before_stem else letters[size:]):
                for morph in self._innermost(letters[-size:] if before_stem else letters[:size]):
                    for score, tail in tails:
                        scored.append((score + transition(morph, tail[0] if tail else EDGE), (morph, *tail)))
        if not scored:
            return scored
        newest = scored = self._best(scored)
        for _ in range(_SILENT_IN_A_ROW):
            # A morpheme with no letters could stand anywhere, so it is tried only where it has been seen.
            newest = [
                (score + transition(morph, tail[0] if tail else EDGE), (morph, *tail))
                for morph in self._affixes.spelt.row("")
                for score, tail in newest
                if self._affixes.next_morph.count(morph, tail[0] if tail else EDGE)
            ]
            scored = scored + newest
        return self._best(scored)

    def _best(self, scored: list[Scored]) -> list[Scored]:
        if len(scored) <= CHAINS_KEPT:
            return scored
        entry = self.entry
        scored.sort(key=lambda pair: -pair[0] - entry(pair[1][0] if pair[1] else EDGE))
        return scored[:CHAINS_KEPT]

    def _chains(self, letters: str) -> list[Scored]:
        """The best chains on a stem of which nothing is known, best first."""
        tails = self.tails(letters)
        return tails and self._entered(tails)

    def _entered(self, tails: list[Scored]) -> list[Scored]:
        scored = [(score + self.entry(chain[0] if chain else EDGE), chain) for score, chain in tails]
        scored.sort(key=_score, reverse=True)
        return scored

    def _evidence(self, chain: Chain) -> ChainEvidence:
        affixes = self._affixes
        pairs = list(zip(chain, (*chain[1:], EDGE), strict=False))
        return ChainEvidence(
            chance=sum(self.transition(*pair) for pair in pairs),
            words=log1p(affixes.chains.count(None, chain)),
            length=len(chain),
            silent=sum(not morph.surface for morph in chain),
            unattested_morphs=sum(not affixes.allomorphs.count(morph.gloss, morph) for morph in chain),
            unattested_pairs=sum(not affixes.next_gloss.count(inner.gloss, outer.gloss) for inner, outer in pairs),
        )

    def _class_fit(self, stem: Stem, gloss: str) -> float:
        """How much likelier than usual an affix is on the stems that share an affix with this one."""
        lifts = [self._lift(other, gloss) for other in self._attachments(stem) if other != (self._affixes.side, gloss)]
        return sum(lifts) / len(lifts) if lifts else 0.0

    def _lift_by(self, other: Attachment, gloss: str) -> float:
        companions = self._lexicon.companions
        attachment = (self._affixes.side, gloss)
        usual = (companions.totals.get(attachment, 0) + 0.5) / (self._companion_total + 1)
        return log(companions.chance(other, attachment, usual) / usual)

    def _link_by_letter(self, letter: str, first: Morph) -> tuple[float, float, LinkEvidence]:
        """The chances of the affix's gloss and of its allomorph, and all that speaks for it on a stem in no text."""
        gloss = self._gloss_chance(ANY_STEM, first.gloss)
        anywhere = self._allomorph_chance(first)
        allomorph = self._affixes.after_letter.chance((first.gloss, letter), first, anywhere)
        return gloss, allomorph, LinkEvidence(log(gloss * allomorph), 0.0, log(allomorph / anywhere), 0.0, 0.0)

    def _link(self, stem: Morph, first: Morph) -> tuple[float, ...]:
        """The fields of LinkEvidence."""
        affixes = self._affixes
        gloss, allomorph, on_any_stem = self._by_letter(affixes.touching_letter(stem.surface), first)
        if not stem.gloss:
            return on_any_stem
        chance, by_class, count = self._by_stem(stem.form, stem.gloss, first.gloss, gloss)
        seen = affixes.morph_by_stem
        return (
            log(seen.chance(stem, first, chance * allomorph)),
            by_class,
            on_any_stem.by_letter,
            count,
            log1p(seen.count(stem, first)) if count else 0.0,
        )

    def _link_by_stem(self, form: str, meaning: str, gloss: str, usual: float) -> tuple[float, float, float]:
        stem = Stem(form, meaning)
        seen = self._affixes.gloss_by_stem
        return seen.chance(stem, gloss, usual), self._class_fit(stem, gloss), log1p(seen.count(stem, gloss))

    def given(self, morphs: Sequence[Morph]) -> list[Scored]:
        """The best chains with these forms, from the stem outwards, and with those of their glosses that are given."""
        scored: list[Scored] = [(0.0, ())]
        for morph in reversed(morphs):
            form = folded(morph.form)
            spelt: Iterable[Morph | Stem] = self._affixes.spelt.row(form) or self._lexicon.spelt.row(form)
            spelt = () if morph.gloss else spelt
            glosses = [known.gloss for known in spelt if folded(known.form) == form] or [morph.gloss]
            options = [morph._replace(gloss=gloss) for gloss in dict.fromkeys(glosses)]
            scored = self._best(
                [
                    (score + self.transition(option, tail[0] if tail else EDGE), (option, *tail))
                    for option in options
                    for score, tail in scored
                ]
            )
        return self._entered(scored)


class Search:
    """Finds parses in a lexicon as it stands. It keeps its answers, so it must not outlive a change to the lexicon."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self.prefixes = Side(lexicon, lexicon.prefixes)
        self.suffixes = Side(lexicon, lexicon.suffixes)
        self.frame_fit = cache(self._frame_fit)
        self.stems = cache(self._stems)
        self.stem_evidence = cache(self._stem_evidence)
        self._letter_chance = cache(lambda pair: log(lexicon.letters.chance(pair[0], pair[1], _UNSEEN_LETTER)))

    def _frame_fit(self, prefix: str, suffix: str) -> float:
        """How much likelier a suffix is in words with this prefix. The two tell of one class, even with no stem."""
        usual = self.lexicon.suffixes.next_gloss.chance(ANY_STEM, suffix, _UNSEEN_GLOSS)
        return log(self.lexicon.frames.chance(prefix, suffix, usual) / usual)

    def _stem_evidence(self, morph: Morph) -> StemEvidence:
        lexicon = self.lexicon
        stem = Stem(morph.form, morph.gloss)
        surface = morph.surface
        # A stem that only the dictionary has counts as seen once, so weights learnt without one serve for it.
        in_texts = lexicon.allomorphs.totals.get(stem, 0)
        words = in_texts or int(stem in lexicon.listed.rows)
        if not words:
            padded = f" {surface} "
            letters = sum([self._letter_chance(padded[place : place + 2]) for place in range(len(surface) + 1)])
            return StemEvidence(letters, gap=True)
        underlying = folded(stem.form)
        changed = not lexicon.spelt.count(surface, stem)
        seen = lexicon.allomorphs.count(stem, surface) if in_texts else not changed
        change_count = lexicon.changes.count(None, change(underlying, surface)) if underlying != surface else 0
        same_skeleton = changed and any(
            skeleton(surface) == skeleton(known) for known in (underlying, *lexicon.allomorphs.row(stem))
        )
        by_change = (change_count + 0.1) / (len(lexicon.allomorphs.rows) + 10) + 0.02 * same_skeleton
        expected = by_change if changed else 0.5
        spelling_chance = log((seen + expected) / (words + 1))
        return StemEvidence(
            chance=log(words / (lexicon.size + 100)) + spelling_chance,
            words=log1p(words),
            occurrences=log1p(lexicon.occurrences.count(stem.gloss, stem) or 1),
            spelling_chance=spelling_chance,
            new_spelling=not seen,
            changed=changed,
            same_skeleton=same_skeleton,
            change_count=log1p(change_count),
            lexical=is_lexical(stem.gloss),
        )

    def _stems(self, surface: str, loosely: bool) -> list[tuple[float, Morph]]:
        """The known stems that these letters may spell, best first."""
        lexicon = self.lexicon
        stems = dict(lexicon.spelt.row(surface))
        if loosely and 1 < len(surface) <= LONGEST_STEM:
            for loose in sorted(loose_spellings(surface) & lexicon.loosely_spelt.rows.keys()):
                for spelling in lexicon.loosely_spelt.rows[loose]:
                    if spelling != surface and self._may_become(spelling, surface):
                        stems.update(lexicon.spelt.rows[spelling])
        morphs = [Morph(surface, stem.form, stem.gloss) for stem in stems]
        return sorted([(self.stem_evidence(morph).chance, morph) for morph in morphs], key=_score, reverse=True)

    def _may_become(self, spelling: str, surface: str) -> bool:
        if min(len(spelling), len(surface)) > 4 or skeleton(spelling) == skeleton(surface):
            return True
        difference = change(spelling, surface)
        return (difference.at_end and len(surface) > 3) or self.lexicon.changes.count(None, difference) > 0

    def parses(self, word: str) -> list[Parse]:
        """The parses that the word has had, then the best new ones, then some with a gap for the stem."""
        remembered = self.lexicon.words.row(word)
        occurrences = self.lexicon.words.totals.get(word, 0)
        if occurrences >= WELL_KNOWN:
            return list(remembered)
        whole = Parse((), Morph(word, word, ""), ())
        if len(word) > LONGEST_WORD:
            return list(remembered) or [whole]
        size = len(word)
        starts = [(start, chains) for start in range(size) if (chains := self.prefixes.chains(word[:start]))]
        ends = [(end, chains) for end in range(1, size + 1) if (chains := self.suffixes.chains(word[end:]))]
        spans = [
            (prefixes[0][0] + suffixes[0][0], word[start:end], prefixes, suffixes)
            for start, prefixes in starts
            for end, suffixes in ends
            if start < end
        ]
        spans.sort(key=_score, reverse=True)
        known = _Beam(OTHER_PARSES_KEPT + len(remembered) if remembered else PARSES_KEPT)
        gaps = _Beam(GAPS_KEPT)
        for affix_score, surface, prefixes, suffixes in spans:
            if affix_score - _STEM_COST > known.floor:
                loosely = not remembered and affix_score - _CHANGED_STEM_COST > known.floor
                for score, stem in self.stems(surface, loosely):
                    known.offer(score, prefixes, stem, suffixes)
            gaps.floor = max(gaps.floor, known.floor)
            if not remembered and affix_score - _LETTER_COST * len(surface) > gaps.floor:
                gap = Morph(surface, surface, "")
                gaps.offer(self.stem_evidence(gap).chance, prefixes, gap, suffixes)
        return list(dict.fromkeys([*remembered, *known.best(), *gaps.best(), *([] if remembered else [whole])]))

    def completions(self, word: str, given: Sequence[Morpheme]) -> list[Parse]:
        """The parses that keep a word's morphemes, and as many of their glosses as are given."""
        if all(morpheme.gloss for morpheme in given) or len(given) > LONGEST_WORD:
            return [self.lexicon.parse(word, given)]
        remembered = [
            parse
            for parse in self.lexicon.words.row(word)
            if len(parse.morphs) == len(given)
            and all(
                folded(old.form) == folded(new.form) and new.gloss in ("", old.gloss)
                for old, new in zip(parse.morphs, given, strict=True)
            )
        ]
        surfaces = surface_morphs(word, tuple(morpheme.form for morpheme in given))
        known = _Beam(PARSES_KEPT)
        gaps = _Beam(GAPS_KEPT)
        for root in range(len(given)):
            outline = around_stem(surfaces, given, root)
            prefixes = self.prefixes.given(outline.prefixes)
            suffixes = self.suffixes.given(outline.suffixes)
            stem = outline.stem
            spelt = () if stem.gloss else self.lexicon.spelt.row(folded(stem.form))
            for other in spelt:
                morph = Morph(stem.surface, other.form, other.gloss)
                known.offer(self.stem_evidence(morph).chance, prefixes, morph, suffixes)
            gaps.offer(self.stem_evidence(stem).chance, prefixes, stem, suffixes)
        parses = dict.fromkeys([*remembered, *known.best(), *gaps.best()])
        fewest = min(_unglossed_affixes(parse) for parse in parses)
        return [parse for parse in parses if _unglossed_affixes(parse) == fewest]


def _unglossed_affixes(parse: Parse) -> int:
    return sum(not morph.gloss for morph in (*parse.prefixes, *parse.suffixes))


class _Beam:
    """The best few parses of a word so far."""

    def __init__(self, width: int) -> None:
        self._width = width
        self._scored: list[tuple[float, Chain, Morph, Chain]] = []
        self.floor = -math.inf

    def offer(self, stem_score: float, prefixes: list[Scored], stem: Morph, suffixes: list[Scored]) -> None:
        best = stem_score + prefixes[0][0] + suffixes[0][0]
        if best < self.floor:
            return
        self.floor = floor = max(self.floor, best - MARGIN)
        for prefix_score, prefix_chain in prefixes:
            for suffix_score, suffix_chain in suffixes:
                score = stem_score + prefix_score + suffix_score
                if score < floor:
                    break
                self._scored.append((score, prefix_chain, stem, suffix_chain))

    def best(self) -> list[Parse]:
        kept = sorted(self._scored, key=_score, reverse=True)[: self._width]
        return [Parse(prefixes, stem, suffixes) for score, prefixes, stem, suffixes in kept if score >= self.floor]
