"""Finding a language's attached pronouns in its sentences, and making examples of them from its verbs."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from morphdemo.core.cells import Entry
from morphdemo.core.sentences import Row, Sentence
from morphdemo.core.spelling import compose, decompose, is_vowel, without_marks, word_key
from morphdemo.tokenizing.clitics import STRESS, Attachment, Clitics, host_feature
from morphdemo.tokenizing.perceptron import NOTHING, Decision, Weights

_VERBS = ("VERB", "AUX")
_PIECE = regex.compile(r"[-']\p{L}+")
_SYLLABLE = regex.compile(r"[iu]?([aeo])[iu]?|[iu]?([iu])")
_HOST_FEATURES = ("VerbForm=Inf", "VerbForm=Ger", "Mood=Imp")
_ENOUGH = 20  # verbs seen with a pronoun, to take it for the language's way
_LONGEST_PRONOUN = 5
_ENDING = 3  # letters of an infinitive that tell its conjugation
_EXAMPLES_OF_A_HOST = 2
_HEAD_START = 20.0


class _Seen(NamedTuple):
    token: str
    verb: Row
    pronouns: tuple[str, ...]

    @property
    def host(self) -> str:
        return self.token.removesuffix("".join(self.pronouns))


def _in_multiword_tokens(sentences: Sequence[Sentence]) -> Iterator[_Seen]:
    for sentence in sentences:
        for token, (verb, *others) in sentence.tokens() if len(sentence.rows) > len(sentence.words) else ():
            if others and verb.upos in _VERBS and all(word.upos == "PRON" for word in others):
                yield _Seen(word_key(token.form), verb, tuple(word_key(word.form) for word in others))


def _as_tokens(sentences: Sequence[Sentence]) -> Iterator[str]:
    for sentence in sentences:
        for verb, word in pairwise(sentence.rows):
            if word.form[0] == "-" and word.upos == "PRON" and verb.upos in _VERBS and not verb.space_after:
                yield word_key(word.form)


def _personal_pronouns(sentences: Sequence[Sentence]) -> set[str]:
    forms = {w.form for s in sentences for w in s.rows if w.upos == "PRON" and "PronType=Prs" in w.feats}
    return {form for form in map(word_key, forms) if len(form) <= _LONGEST_PRONOUN + 1}


def _with_other_persons(clitics: set[str], pronouns: set[str]) -> set[str]:
    """News has `se` and `nos`; pronouns in m, t and v then suggest `me`, `te` and `vos`."""
    onsets = {pronoun[0] for pronoun in pronouns if pronoun[0].isalpha() and not is_vowel(pronoun[0])}
    models = [clitic for clitic in clitics if clitic[0] in onsets and len(clitic) in (2, 3) and is_vowel(clitic[1])]
    return clitics | {onset + clitic[1:] for onset in onsets for clitic in models}


def _marked(seen: Sequence[_Seen], tokens: Sequence[str], pronouns: set[str]) -> dict[str, str]:
    pairs = Counter(
        pair
        for attached in seen
        if len(pieces := _PIECE.findall(attached.token)) == len(attached.pronouns)
        for pair in zip(pieces, attached.pronouns, strict=True)
    )
    if max(pairs.total(), len(tokens)) < _ENOUGH:
        return {}
    plain = {pronoun for pronoun in pronouns if pronoun.isalpha() and len(pronoun) <= _LONGEST_PRONOUN}
    if len(tokens) > pairs.total():
        return {piece: piece for piece in sorted({*tokens, *(f"-{pronoun}" for pronoun in plain)})}
    attested = {piece[1:] for piece, _ in pairs if piece[0] == "-"}
    words = {f"-{pronoun}": pronoun for pronoun in plain | _with_other_persons(attested, pronouns)}
    if any(piece[0] == "'" for piece, _ in pairs):  # a pronoun loses its vowel beside another: 'l, -m'ho
        elided = {pronoun[0] for pronoun in pronouns if pronoun[1:] == "'"}
        words |= {f"'{letter}": f"'{letter}" for letter in elided} | {f"-{letter}": letter for letter in elided}
        words |= {pronoun: pronoun for pronoun in pronouns if pronoun[0] == "'"}
        words |= {f"'{clitic}": clitic for clitic in attested if clitic[0] == "h" or is_vowel(clitic[0])}
    return dict(sorted((words | dict(reversed([pair for pair, _ in pairs.most_common()]))).items()))


def _solid(seen: Sequence[_Seen], pronouns: set[str], stressed: bool) -> dict[str, list[str]]:
    singles = {attached.pronouns[0] for attached in seen if len(attached.pronouns) == 1}
    pairs = [attached.pronouns for attached in seen if len(attached.pronouns) == 2]
    seconds = {single for single in singles if any(single[0] == second[0] for _, second in pairs)}
    firsts = {first for first, _ in pairs}
    firsts |= (singles if stressed else _with_other_persons(firsts, pronouns) & pronouns) - seconds
    endings = [[single] for single in singles] + [[first, second] for first in firsts for second in seconds]
    return {"".join(ending): ending for ending in sorted(endings)}


def _solid_examples(sentences: Sequence[Sentence]) -> list[_Seen]:
    """None unless the language keeps solid pronouns for infinitives, gerunds and imperatives."""
    seen = [s for s in _in_multiword_tokens(sentences) if s.token.isalpha() and s.host != s.token]
    usual = [attached for attached in seen if any(feature in attached.verb.feats for feature in _HOST_FEATURES)]
    return usual if len(usual) >= max(_ENOUGH, 0.9 * len(seen)) else []


def find_clitics(sentences: Sequence[Sentence]) -> Clitics:
    pronouns = _personal_pronouns(sentences)
    solid = _solid_examples(sentences)
    seen = list(_in_multiword_tokens(sentences))
    tokens = list(_as_tokens(sentences))
    stressed = any(s.host != word_key(s.verb.form) == without_marks(s.host, STRESS) for s in solid)
    marked = _marked(seen, tokens, pronouns)
    own_tokens = bool(marked) and all(piece == word for piece, word in marked.items())
    return Clitics(marked, _solid(solid, pronouns, stressed), own_tokens, stressed)


def with_stress(verb: str, ending: str) -> str:
    """A verb with the accent that an ending makes it take, when its stress is then three syllables from the end.

    >>> with_stress("cierra", "la"), with_stress("decir", "lo"), with_stress("decir", "selo"), with_stress("da", "me")
    ('ciérra', 'decir', 'decír', 'da')
    """
    syllables = list(_SYLLABLE.finditer(verb))
    if not syllables or without_marks(verb, STRESS) != verb:
        return verb
    from_end = 2 if len(syllables) > 1 and verb[-1] in "aeiouns" else 1
    if from_end + len(_SYLLABLE.findall(ending)) < 3:
        return verb
    syllable = syllables[-from_end]
    at = syllable.end(1 if syllable[1] else 2)
    return compose(verb[:at] + STRESS + verb[at:])


def _imperatives_by_analogy(sentences: Sequence[Sentence], entries: Sequence[Entry]) -> Iterator[Entry]:
    """For the sentences' verbs that have no table, the imperatives that verbs with their ending usually have."""
    endings = defaultdict[tuple[str, str], Counter[str]](Counter)
    for lemma, form, cell in entries:
        if "IMP" in cell and "2" in cell and form.startswith(lemma[:-_ENDING]):
            endings[lemma[-_ENDING:], cell][form[len(lemma) - _ENDING :]] += 1
    verbs = {w.lemma for s in sentences for w in s.rows if w.upos == "VERB"} - {entry.lemma for entry in entries}
    for (ending, cell), counts in endings.items():
        usual = counts.most_common(1)[0][0]
        yield from (Entry(v, v[:-_ENDING] + usual, cell) for v in verbs if v.endswith(ending) and len(v) > 5)


def _hosts(sentences: Sequence[Sentence], entries: Sequence[Entry], seen: Sequence[_Seen]) -> dict[str, bool]:
    """The verb forms that can take a solid pronoun, and for each whether it is an imperative."""
    infinitives = [s for s in seen if "VerbForm=Inf" in s.verb.feats]
    clipped = 2 * sum(s.host == s.verb.lemma[:-1] for s in infinitives) > len(infinitives)  # dire, but dirlo
    forms = {
        (w.form, "Mood=Imp" in w.feats, "VerbForm=Inf" in w.feats) for s in sentences for w in s.rows if _hosts_one(w)
    }
    for _, form, cell in [*entries, *_imperatives_by_analogy(sentences, entries)]:
        tags = set(cell.split(";"))
        if tags & {"IMP", "NFIN", "V.CVB"} and "NEG" not in tags:
            forms.add((form, "IMP" in tags, "NFIN" in tags))
    return {
        word_key(form[:-1] if clipped and infinitive and is_vowel(form[-1]) else form).rstrip("'"): imperative
        for form, imperative, infinitive in sorted(forms)
        if len(form) > 1 and " " not in form
    }


def _hosts_one(word: Row) -> bool:
    return word.upos in _VERBS and any(feature in word.feats for feature in _HOST_FEATURES)


def teach_hosts(
    clitics: Clitics, sentences: Sequence[Sentence], entries: Sequence[Entry]
) -> tuple[Weights, list[Decision]]:
    """Weights to start from, which favour the language's imperatives, and examples to learn from.

    The examples are each verb form that can take solid pronouns, with a few, and the words that only seem to have one.
    """
    if not clitics.solid or not (seen := _solid_examples(sentences)):
        return {}, []
    rng = random.Random(0)
    real = {word_key(form) for form in {entry.form for entry in entries} | {w.form for s in sentences for w in s.words}}
    real -= {attached.token for attached in seen}
    decisions: list[Decision] = []

    def add(word: str, right: Attachment | None, opens_clause: bool) -> None:
        readings = clitics.find_solid(word)
        if readings and right in (None, *readings):
            options = [NOTHING, *(clitics.solid_option(reading, opens_clause) for reading in readings)]
            decisions.append((options, readings.index(right) + 1 if right else 0))

    for word in sorted(real):
        add(word, None, opens_clause=False)
        add(word, None, opens_clause=True)
    endings = list(clitics.solid)
    weights = [1 if len(clitics.solid[ending]) > 1 else 6 for ending in endings]  # pairs are rarer
    hosts = _hosts(sentences, entries, seen)
    # An imperative ends as any noun may, so only made-up words teach that its ending is not enough.
    others = [word for word in sorted(real - hosts.keys()) if word.isalpha() and is_vowel(word[-1])]
    for word in rng.sample(others, min(len(others), len(hosts))):
        ending = rng.choices(endings, weights)[0]
        add((with_stress(word, ending) if clitics.stressed else word) + ending, None, rng.random() < 0.5)
    doubles = any(len(s.host) == 3 and s.host[-1] == s.pronouns[0][0] for s in seen)  # di, but dimmi
    imperatives = set()
    for verb, imperative in hosts.items():
        short = imperative and len(_SYLLABLE.findall(verb)) <= 1
        for ending in endings if short else rng.choices(endings, weights, k=_EXAMPLES_OF_A_HOST):
            host = with_stress(verb, ending) if clitics.stressed else verb
            if short and doubles:
                host = decompose(verb)[:2] + ending[0]
            if imperative:
                imperatives.add(clitics.verb(host))
            if host + ending not in real:
                opens = rng.random() < (0.85 if imperative else 0.1)
                add(host + ending, Attachment(host, tuple(clitics.solid[ending])), opens)
    return dict.fromkeys(map(host_feature, sorted(imperatives)), _HEAD_START), decisions
