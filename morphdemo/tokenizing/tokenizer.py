"""Splitting text into sentences, tokens and words, the way a treebank or a project does."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise

import regex

from morphdemo import limits
from morphdemo.core.sentences import Row, Sentence
from morphdemo.core.spelling import fold, letters_of
from morphdemo.core.tags import BLANK
from morphdemo.formats.text import Layout
from morphdemo.tokenizing import multiword
from morphdemo.tokenizing.clitics import Attachment, Clitics
from morphdemo.tokenizing.gaps import Span, atoms_of, gaps, shape
from morphdemo.tokenizing.multiword import Rule, Splitter
from morphdemo.tokenizing.orthography import Orthography, is_shouted
from morphdemo.tokenizing.perceptron import NOTHING, Option, Weights, choose
from morphdemo.tokenizing.sentence_ends import SentenceEnds

_RUN = regex.compile(r"\S+(?:(?<=\d)\s+(?=\d)\S+)*")  # `10 000` may be one token
_SPACED_DIGITS = regex.compile(r"\d\s+\d")
# An apostrophe at a word's edge is a letter unless it pairs up as a quotation mark.
_QUOTATION = regex.compile(r"‘|(?<!\w)'\w.{0,300}\S'(?!\w)")
_NO_SPACE = "SpaceAfter=No"
_REMEMBERED = 50_000
END = "$"  # the shape of what follows a sentence's last word


def runs_of(text: str) -> list[str]:
    """The stretches of a sentence between the spaces that always part tokens."""
    return _RUN.findall(text) if _SPACED_DIGITS.search(text) else text.split()


def has_quotation(text: str) -> bool:
    return ("'" in text or "‘" in text) and bool(_QUOTATION.search(text))


def opens_clause(before: str) -> bool:
    """Whether the token before is none, punctuation or as short as `y`: where an imperative usually stands."""
    return len(before) <= 1 and before != "a"


class Tokenizer:
    """One language's way of dividing and spelling text. With nothing learnt, it splits sensibly in any language."""

    def __init__(
        self,
        weights: Weights | None = None,
        rules: Iterable[Rule] = (),
        orthography: Orthography | None = None,
        clitics: Clitics | None = None,
    ) -> None:
        self.weights = weights or {}
        self.splitter = Splitter(rules)
        self.orthography = orthography or Orthography()
        self.clitics = clitics or Clitics()
        self._ends = SentenceEnds(self.weights)
        self._cut = lru_cache(maxsize=_REMEMBERED)(self._cut_run)
        self.may_split = lru_cache(maxsize=_REMEMBERED)(self._has_readings)
        self._words = lru_cache(maxsize=_REMEMBERED)(self._split_token)

    def sentences(self, paragraph: str, lang: str | None, layout: Layout) -> list[str]:
        return [paragraph] if layout in (Layout.LINES, Layout.TOKENS) else self._ends.split(paragraph, lang)

    def _attached(self, attachment: Attachment) -> bool:
        return bool(choose(self.weights, [NOTHING, self.clitics.marked_option(attachment)]))

    def _cut_run(self, run: str, following: str, quoted: bool, shouted: bool) -> tuple[tuple[str, str], ...]:
        """The tokens in a run, each with its MISC."""
        usual = self.orthography.usual_letters(self.orthography.lower(run) if shouted else run)
        atoms = atoms_of(usual)
        options = gaps(usual, atoms, following, quoted)
        cuts = {
            start
            for (start, _), join in zip(atoms[1:], options, strict=True)
            if not choose(self.weights, [NOTHING, join])
        }
        for start, attachment in self.clitics.find_marked(fold(usual)):
            *edges, end = accumulate(map(len, attachment.pieces), initial=start + len(attachment.host))
            if usual[edges[0] : end].islower() and self._attached(attachment):
                cuts = {cut for cut in cuts if not start < cut < end} | set(edges if self.clitics.own_tokens else ())
        pieces = [run[start:end] for start, end in pairwise([0, *sorted(cuts), len(run)])]
        tokens = [(piece.rstrip(), BLANK if piece[-1].isspace() else _NO_SPACE) for piece in pieces[:-1]]
        return (*tokens, (pieces[-1], BLANK))

    def _tokens(self, text: str) -> list[tuple[str, str]]:
        runs = runs_of(text)
        limits.check(len(runs), limits.SENTENCE_WORDS, f"The sentence “{text[:30]}…”", "words")
        quoted = has_quotation(text)
        shouted = is_shouted(text)
        tokens: list[tuple[str, str]] = []
        for i, run in enumerate(runs, 1):
            if run.isalpha() and "ʼ" not in run:
                tokens.append((run, BLANK))
            else:
                following = shape(runs[i][0])[0] if i < len(runs) else END
                tokens += self._cut(run, "a" if shouted and following == "A" else following, quoted, shouted)
        return tokens

    def _has_readings(self, token: str) -> bool:
        key = fold(self.orthography.plain(token))
        marked = not self.clitics.own_tokens and not key.isalpha() and any(self.clitics.find_marked(key))
        return bool(marked or self.splitter.matching(key) or self.clitics.find_solid(key))

    def rule_options(self, token: str, rules: Sequence[Rule], before: str, after: str) -> list[Option]:
        return [NOTHING, *(multiword.option(rule, token, before, after) for rule in rules)]

    def _split_plain(self, token: str, before: str, after: str, shouted: bool) -> list[str]:
        key = fold(token)
        if rules := self.splitter.matching(key):
            options = self.rule_options(key if shouted and before else token, rules, before, after)
            if chosen := choose(self.weights, options):
                return rules[chosen - 1].apply(token)
        if solid := self.clitics.find_solid(key):
            options = [NOTHING, *(self.clitics.solid_option(reading, opens_clause(before)) for reading in solid)]
            is_name = token.istitle() and not opens_clause(before)
            if not is_name and (chosen := choose(self.weights, options)):
                return self.clitics.words(token, solid[chosen - 1])
        for _, attachment in () if self.clitics.own_tokens else self.clitics.find_marked(key):
            whole = attachment.host + "".join(attachment.pieces) == key
            if whole and (token.isupper() or token[len(attachment.host) :].islower()) and self._attached(attachment):
                return self.clitics.words(token, attachment)
        return [token]

    def _split_token(self, token: str, before: str, after: str, shouted: bool) -> Sequence[str]:
        plain = self.orthography.plain(token)
        words = self._split_plain(plain, fold(before), fold(after), shouted)
        if len(words) == 1 or any(regex.match(r"\p{M}", word) for word in words):
            return [token]
        return self._as_typed(token, words) if plain != token and fold("".join(words)) == fold(plain) else words

    def _as_typed(self, token: str, words: Sequence[str]) -> Sequence[str]:
        """The token cut where its plain spelling was, so that the words keep its marks and its own letters."""
        letters = letters_of(token)
        beginnings = ["".join(letters[:count]) for count in range(len(letters) + 1)]
        typed_length = {len(self.orthography.plain(beginning)): len(beginning) for beginning in beginnings}
        cuts = [typed_length.get(length) for length in accumulate(map(len, words), initial=0)]
        return words if None in cuts else [token[start:end] for start, end in pairwise(cuts)]

    def tokenize(self, text: str, presplit: bool = False) -> Sentence:
        """One sentence's words. `presplit` text has a space between every two words, and is split no further."""
        if len(text) > limits.WORD_LETTERS:
            longest = max(text.split(), key=len, default="")
            limits.check(len(longest), limits.WORD_LETTERS, f"The word {longest[:20]}…", "letters")
        tokens = [(token, BLANK) for token in text.split()] if presplit else self._tokens(text)
        splits = not presplit and bool(self.splitter.rules or self.clitics.marked or self.clitics.solid)
        rows: list[Row] = []
        count = 0
        for i, (token, misc) in enumerate(tokens):
            if splits and self.may_split(token):
                before = tokens[i - 1][0] if i else ""
                after = tokens[i + 1][0] if i + 1 < len(tokens) else ""
                words = self._words(token, before, after, token.isupper() and is_shouted(text))
                if len(words) > 1:
                    rows.append(Row(f"{count + 1}-{count + len(words)}", token, misc=misc))
                    rows += [Row(str(number), word) for number, word in enumerate(words, count + 1)]
                    count += len(words)
                    continue
            count += 1
            rows.append(Row(str(count), token, misc=misc))
        limits.check(count, limits.SENTENCE_WORDS, f"The sentence “{text[:30]}…”", "words")
        return Sentence(rows, [f"# text = {text}"])


def locate(text: str, tokens: Iterable[str]) -> list[Span | None]:
    """Where each token stands in the text; None for one that is not there."""
    spans: list[Span | None] = []
    at = 0
    for token in tokens:
        start = text.find(token, at)
        spans.append((start, at := start + len(token)) if start >= 0 else None)
    return spans
