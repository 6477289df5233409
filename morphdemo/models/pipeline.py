"""From running text or a file's sentences to tagged sentences, as a stream."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count, tee

from morphdemo.core.languages import UNKNOWN
from morphdemo.core.sentences import Row, Sentence, Tier
from morphdemo.core.tags import BLANK, Tag
from morphdemo.errors import UserError
from morphdemo.formats import conllu_plus
from morphdemo.formats.inputs import Input
from morphdemo.formats.text import Layout, paragraphs
from morphdemo.models.library import Library
from morphdemo.models.tasks import TAGGER
from morphdemo.tagging.analysis import Tagged
from morphdemo.tagging.sentences import analyse, label
from morphdemo.tagging.tagger import BATCH_WORDS, Tagger, batches
from morphdemo.tokenizing.tokenizer import Tokenizer

_PLAIN = Tokenizer()
_LETTERS_A_WORD = 8  # at most, in sizing a batch: some scripts have no spaces to count
_LABELS = frozenset({Tier.LEMMA, Tier.TAG})


def tokenize(lines: Iterable[str], tokenizer: Tokenizer, lang: str | None, layout: Layout) -> Iterator[Sentence]:
    for paragraph in paragraphs(lines, layout):
        for text in tokenizer.sentences(paragraph, lang, layout):
            yield tokenizer.tokenize(text, layout == Layout.TOKENS)


@dataclass
class Pipeline:
    """Identifies, splits and labels. A sentence in no known language has the language `und`, and gets no labels."""

    library: Library
    lang: str | None = None  # None identifies each sentence's language
    layout: Layout = Layout.PROSE
    only_blank: bool = False
    confidences: bool = True
    marked: bool = True  # whether MISC says that the labels are guesses
    nearest: bool = False  # whether a sentence in no known language is taken to be in the nearest one
    batch_words: int = BATCH_WORDS
    _numbers: Iterator[int] = field(default_factory=lambda: count(1), init=False)
    _taggers: dict[str, Tagger] = field(default_factory=dict, init=False)

    def __post_init__(self) -> None:
        if self.lang or len(self.library.languages(TAGGER)) <= 1:
            self.lang = self.library.find(TAGGER, self.lang or None)[1]

    def run(self, given: Input) -> Iterator[Tagged]:
        if given.sentences is not None:
            return self.run_sentences(given.sentences)
        texts, measured = tee(paragraphs(given.lines, self.layout))
        sizes = (max(text.count(" ") + 1, len(text) // _LETTERS_A_WORD) for text in measured)
        groups = batches(texts, sizes, self.batch_words)
        return chain.from_iterable(self._label(self._tokenize(group)) for group in groups)

    def run_sentences(self, sentences: Iterable[Sentence]) -> Iterator[Tagged]:
        sentences, measured = tee(sentences)
        for group in batches(sentences, (len(sentence.rows) for sentence in measured), self.batch_words):
            conllu_plus.make_room(group[0], ["LEMMA", "UPOS", "FEATS", *["MISC"] * self.marked])
            yield from self._label(self._identify(group))

    def _tagger(self, lang: str) -> Tagger:
        if lang not in self._taggers:
            self._taggers[lang] = self.library.find(TAGGER, lang)[0].tagger
        return self._taggers[lang]

    def _identify(self, sentences: Sequence[Sentence]) -> list[Tagged]:
        if self.lang:
            return [Tagged(sentence, self.lang) for sentence in sentences]
        model = max(self.library.models, key=lambda model: len(model.languages(TAGGER)))
        if not model.tagger.identifies:
            raise UserError(f"The model {model.name} cannot identify languages. Say which it is (--lang).")
        identified = []
        for sentence, chances in zip(sentences, model.tagger.identify([s.forms for s in sentences]), strict=True):
            lang = next((lang for lang in chances if lang != UNKNOWN or not self.nearest), UNKNOWN)
            identified.append(Tagged(sentence, lang, chances))
        return identified

    def _tokenizer(self, lang: str | None) -> Tokenizer:
        return _PLAIN if lang is None or lang == UNKNOWN else self._tagger(lang).tokenizers[lang]

    def _sentences(self, paragraph: str, lang: str | None) -> list[str]:
        return self._tokenizer(lang).sentences(paragraph, lang, self.layout)

    def _words(self, text: str, lang: str | None) -> Sentence:
        return self._tokenizer(lang).tokenize(text, self.layout == Layout.TOKENS)

    def _tokenize(self, texts: Sequence[str]) -> list[Tagged]:
        split = [[self._words(text, self.lang) for text in self._sentences(whole, self.lang)] for whole in texts]
        tagged = self._identify(list(chain.from_iterable(split)))
        if not self.lang:
            drafts = iter(tagged)
            tagged = [
                sentence
                for paragraph, sentences in zip(texts, split, strict=True)
                for sentence in self._split_again(paragraph, [next(drafts) for _ in sentences])
            ]
        for item in tagged:
            item.sentence.comments.insert(0, f"# sent_id = {next(self._numbers)}")
        return tagged

    def _split_again(self, paragraph: str, drafts: Sequence[Tagged]) -> list[Tagged]:
        """A paragraph by the rules of the languages that its sentences turned out to be in."""
        texts = [draft.sentence.text for draft in drafts]
        if len({draft.lang for draft in drafts}) == 1:
            texts = self._sentences(paragraph, drafts[0].lang)
            drafts = drafts if len(texts) == len(drafts) else [drafts[0]] * len(texts)
        return [Tagged(self._words(t, d.lang), d.lang, d.languages) for t, d in zip(texts, drafts, strict=True)]

    def _label(self, group: list[Tagged]) -> list[Tagged]:
        by_language = defaultdict(list)
        for item in group:
            by_language[item.lang].append(item)
        by_language.pop(UNKNOWN, None)
        for lang, items in by_language.items():
            self._label_language(lang, items)
        return group

    def _label_language(self, lang: str, items: Sequence[Tagged]) -> None:
        sentences = [item.sentence for item in items]
        words = [word for sentence in sentences for word in sentence.words]
        given = None
        if self.only_blank:
            _clear_guesses(words)
            given = [word.tag for word in words]
        if self.confidences:
            for item, analyses in zip(items, analyse(self._tagger(lang), sentences, lang, given), strict=True):
                item.analyses = analyses
            labels = [(analysis.tag, analysis.lemma) for item in items for analysis in item.analyses]
        else:
            labels = label(self._tagger(lang), sentences, lang, given)
        if self.only_blank:
            self._fill_blanks(items, iter(labels))
            return
        for word, ((upos, feats), lemma) in zip(words, labels, strict=True):
            word.upos = upos
            word.feats = feats
            word.lemma = lemma
        if self.marked:
            _mark_all(words)

    def _fill_blanks(self, items: Sequence[Tagged], labels: Iterator[tuple[Tag, str]]) -> None:
        for item in items:
            open_features = item.sentence.lacks_features
            for i, (word, (tag, lemma)) in enumerate(zip(item.sentence.words, labels, strict=False)):
                before = Tag(word.upos, word.feats)
                fill = word.feats == BLANK and (word.upos == BLANK or open_features and word.upos == tag.upos)
                kept = Tag(tag.upos if word.upos == BLANK else word.upos, tag.feats if fill else word.feats)
                if item.analyses:
                    item.analyses[i].overrule(None if fill else kept, None if word.lemma == BLANK else word.lemma)
                guessed = [Tier.TAG] * (kept != before) + [Tier.LEMMA] * (word.lemma == BLANK)
                if self.marked and guessed:
                    word.set_guessed(word.guessed.union(guessed))
                word.upos, word.feats = kept
                word.lemma = lemma if word.lemma == BLANK else word.lemma


def _clear_guesses(words: Iterable[Row]) -> None:
    """Labels that were only guessed are blanks to fill."""
    for word in words:
        if word.guessed & _LABELS:
            checked = word.without_guesses()
            word.lemma = checked.lemma
            word.upos = checked.upos
            word.feats = checked.feats
            word.set_guessed(word.guessed - _LABELS)


def _mark_all(words: Iterable[Row]) -> None:
    marked: dict[str, str] = {}  # most words share their MISC
    for word in words:
        misc = word.misc
        if misc in marked:
            word.misc = marked[misc]
        else:
            word.set_guessed(word.guessed | _LABELS)
            marked[misc] = word.misc
