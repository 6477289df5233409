"""Splitting a sentence into tokens and words, the way a treebank or a project does."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import regex

from morphdemo import limits
from morphdemo.core.sentences import Row, Sentence
from morphdemo.core.spelling import compose, fold
from morphdemo.tokenizing import multiword
from morphdemo.tokenizing.multiword import Rule, Splitter
from morphdemo.tokenizing.perceptron import NOTHING, Decision, Option, Weights, choose, hashed, learn

# The smallest pieces: an address, a run of letters with their marks, a number, or one other sign.
_ATOM = regex.compile(
    r"(?:https?://|www\.)\S*[^\s.,;:!?)\]»”\"']|\b\w[\w.+-]{0,63}@\w[\w.-]*\w"
    r"|[\p{L}--ʼ][[\p{L}--ʼ]\p{M}\u200c\u200d\u00ad]*|\d+|(?=\S)\X",
    regex.VERSION1,
)
Span = tuple[int, int]


@lru_cache(maxsize=100_000)
def _shape(atom: str) -> str:
    if atom.isdigit():
        return "9" * min(len(atom), 4)
    if not atom[:1].isalpha() or atom == "ʼ":
        return fold(atom)
    return ("A" if atom[0].isupper() else "a") + "." * (len(atom) > 1) + "." * (len(atom) > 3)


def _joined_by_default(far_left: str, left: str, right: str, far_right: str, quoted: bool) -> bool:
    """Shapes around a gap with no space. Apostrophes, hyphens and colons are letters in many languages."""

    def letter(shape: str) -> bool:
        return shape[:1] in ("a", "A")

    def word(shape: str) -> bool:
        return letter(shape) or shape[:1] == "9"

    def inner(a: str, sign: str, b: str) -> bool:
        return word(a) and word(b) and (sign in "'-‐‑:·_" or sign in ".,/" and a[0] == b[0] == "9")

    if word(left) and word(right) or left == right and left in ".-":
        return True
    if not quoted and (letter(left) and right == "'" or left == "'" and letter(right)):
        return True
    return inner(far_left, left, right) or inner(left, right, far_right)


def _gaps(text: str, atoms: Sequence[Span]) -> Iterator[tuple[int, Option]]:
    """Each gap that might lie inside a token: the atom before it, and the option of joining."""
    pieces = [text[start:end] for start, end in atoms]
    tight = [a[1] == b[0] for a, b in pairwise(atoms)] + [False]
    quotes = None
    for i, touching in enumerate(tight[:-1]):
        if not touching and not (pieces[i].isdigit() and pieces[i + 1].isdigit()):
            continue
        if quotes is None:  # an apostrophe at a word's edge is a letter unless it pairs up as a quotation mark
            quotes = bool(regex.search(r"‘|(?<!\w)'\w.{0,300}\S'(?!\w)", text))
        before = pieces[i - 1] if i and tight[i - 1] else " "
        after = pieces[i + 2] if tight[i + 1] else " "
        next_word = "$" if i + 2 == len(pieces) else _shape(pieces[i + 2])[0]
        ll, left, right, rr = map(_shape, (before, pieces[i], pieces[i + 1], after))
        a, b = fold(pieces[i]), fold(pieces[i + 1])
        pair = f"{left[0]} {right[0]}"
        features = (
            *(
                f"0 {pair}",
                f"1 {left} {right}",
                f"2 {ll[0]} {pair}",
                f"3 {pair} {rr[0]}",
                f"4 {ll} {left} {right} {rr}",
            ),
            *(f"5 {a} {right[0]} {rr[0]}", f"6 {ll[0]} {left[0]} {b}", f"7 {left} {right} {rr[0]} {next_word}"),
            *(f"8 {fold(before)} {a} {right[0]}", f"9 {left[0]} {b} {fold(after)}", f"10 {a} {b}"),
        )
        default = touching and _joined_by_default(ll, left, right, rr, quotes)
        yield i, Option(2.0 if default else -2.0, hashed(f"{touching}{feature}" for feature in features))


class Tokenizer:
    """With no weights and no rules, it splits sensibly in any language."""

    def __init__(self, weights: Weights | None = None, rules: Iterable[Rule] = ()) -> None:
        self.weights, self.splitter = weights or {}, Splitter(rules)
        self._matching = lru_cache(maxsize=50_000)(lambda token: self.splitter.matching(fold(token)))

    def spans(self, text: str) -> list[Span]:
        atoms = [match.span() for match in _ATOM.finditer(text)]
        joined = {i + 1 for i, join in _gaps(text, atoms) if choose(self.weights, [NOTHING, join])}
        spans: list[Span] = []
        for i, (start, end) in enumerate(atoms):
            spans.append((spans.pop()[0] if i in joined else start, end))
        return spans

    def _options(self, tokens: Sequence[str], i: int, rules: Sequence[Rule]) -> list[Option]:
        before, after = fold(tokens[i - 1]) if i else "", fold("".join(tokens[i + 1 : i + 2]))
        return [NOTHING, *(multiword.option(rule, tokens[i], before, after) for rule in rules)]

    def tokenize(self, text: str, presplit: bool = False) -> Sentence:
        """One sentence's words. `presplit` text has a space between every two words, and is split no further."""
        spans = [match.span() for match in regex.finditer(r"\S+", text)] if presplit else self.spans(text)
        tokens = [text[start:end] for start, end in spans]
        rows, count = [], 0
        for i, token in enumerate(tokens):
            limits.check(len(token), limits.WORD_LETTERS, f"The word {token[:20]}…", "letters")
            misc = "SpaceAfter=No" if i + 1 < len(spans) and spans[i][1] == spans[i + 1][0] else "_"
            rules = [] if presplit else self._matching(token)
            if rules and (chosen := choose(self.weights, self._options(tokens, i, rules))):
                words = rules[chosen - 1].apply(token)
                rows.append(Row(f"{count + 1}-{count + len(words)}", token, misc=misc))
                rows += [Row(str(number), word) for number, word in enumerate(words, count + 1)]
                count += len(words)
            else:
                count += 1
                rows.append(Row(str(count), token, misc=misc))
        limits.check(count, limits.SENTENCE_WORDS, f"The sentence “{text[:30]}…”", "words")
        return Sentence(rows, [f"# text = {text}"])

    def _decisions(self, sentences: Iterable[Sentence]) -> list[Decision]:
        decisions: list[Decision] = []
        for sentence in sentences:
            text, pairs = compose(sentence.text), list(sentence.tokens())
            tokens = [compose(token.form) for token, _ in pairs]
            spans = locate(text, tokens)
            if None not in spans:
                atoms, ends = [match.span() for match in _ATOM.finditer(text)], {span[1] for span in spans if span}
                decisions += [([NOTHING, join], int(atoms[i][1] not in ends)) for i, join in _gaps(text, atoms)]
            for i, (_, words) in enumerate(pairs):
                if rules := self._matching(tokens[i]):
                    gold = [fold(compose(word.form)) for word in words]
                    outcomes = [[fold(tokens[i])], *(rule.apply(fold(tokens[i])) for rule in rules)]
                    if gold in outcomes:
                        decisions.append((self._options(tokens, i, rules), outcomes.index(gold)))
        return decisions

    def mistakes(self, sentences: Iterable[Sentence]) -> int:
        """How many of the sentences' words it would not find."""
        return sum(
            len({fold(compose(form)) for form in s.forms} - set(map(fold, self.tokenize(compose(s.text)).forms)))
            for s in sentences
        )

    def taught(self, sentences: Sequence[Sentence], others: Sequence[Sentence] = ()) -> "Tokenizer":
        """A tokenizer that also follows these sentences. `others` help, but give way where conventions differ."""
        splits = [
            (compose(token.form), [compose(word.form) for word in words])
            for sentence in (*sentences, *others)
            for token, words in sentence.tokens()
            if len(words) > 1
        ]
        rules = [*self.splitter.rules, *multiword.find_rules(splits)]
        learner = Tokenizer(self.weights, rules)
        own, pooled = learner._decisions(sentences), learner._decisions(others)
        weights = learn(self.weights, [pooled + own] * 3) if pooled else self.weights
        return Tokenizer(learn(weights, [own] * 6), rules)


def locate(text: str, tokens: Iterable[str]) -> list[Span | None]:
    """Where each token stands in the text; None for one that is not there."""
    spans: list[Span | None] = []
    at = 0
    for token in tokens:
        start = text.find(token, at)
        spans.append((start, at := start + len(token)) if start >= 0 else None)
    return spans
