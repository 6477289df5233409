"""From lines of text or CoNLL-U to tagged sentences, as a stream."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, count, tee

from morphdemo.core.sentences import Sentence
from morphdemo.core.tags import BLANK, Tag
from morphdemo.errors import UserError
from morphdemo.formats import conllu
from morphdemo.formats.text import Layout, paragraphs
from morphdemo.models.checkpoint import TAGGER
from morphdemo.models.library import Library
from morphdemo.tagging.analysis import Tagged
from morphdemo.tagging.tagger import BATCH_WORDS, Tagger, batches
from morphdemo.tokenizing.tokenizer import Tokenizer

_PLAIN = Tokenizer()


def sniff(lines: Iterable[str], source: str) -> tuple[bool, Iterator[str]]:
    """Whether a stream is CoNLL-U, and the stream from its start."""
    rest, seen = iter(lines), []
    for line in rest:
        seen.append(line)
        if line.strip() and not line.startswith("#"):
            break
    return source.lower().removesuffix(".xz").endswith(".conllu") or conllu.looks_like_conllu(seen), chain(seen, rest)


def tokenize(lines: Iterable[str], tokenizer: Tokenizer, lang: str | None, layout: Layout) -> Iterator[Sentence]:
    for paragraph in paragraphs(lines, layout):
        for text in tokenizer.sentences(paragraph, lang, layout):
            yield tokenizer.tokenize(text, layout == Layout.TOKENS)


@dataclass
class Pipeline:
    library: Library
    lang: str | None = None  # None identifies each sentence's language
    layout: Layout = Layout.PROSE
    only_blank: bool = False
    confidences: bool = True
    batch_words: int = BATCH_WORDS
    _numbers: Iterator[int] = field(default_factory=lambda: count(1), init=False)

    def __post_init__(self) -> None:
        if self.lang or len(self.library.languages(TAGGER)) <= 1:
            self.lang = self.library.find(TAGGER, self.lang or None)[1]

    def _tagger(self, lang: str) -> Tagger:
        return self.library.find(TAGGER, lang)[0].tagger

    def run(self, lines: Iterable[str], source: str = "The text") -> Iterator[Tagged]:
        is_conllu, lines = sniff(lines, source)
        if is_conllu:
            return self.run_sentences(conllu.parse_lines(lines, source))
        some, sizes = tee(paragraphs(lines, self.layout))
        groups = batches(some, (paragraph.count(" ") + 1 for paragraph in sizes), self.batch_words)
        return chain.from_iterable(self._label(self._tokenize(group)) for group in groups)

    def run_sentences(self, sentences: Iterable[Sentence]) -> Iterator[Tagged]:
        some, sizes = tee(sentences)
        for group in batches(some, (len(sentence.rows) for sentence in sizes), self.batch_words):
            yield from self._label(self._identify(group))

    def _identify(self, sentences: Sequence[Sentence]) -> list[Tagged]:
        if self.lang:
            return [Tagged(sentence, self.lang) for sentence in sentences]
        model = max(self.library.models, key=lambda model: len(model.languages(TAGGER)))
        if not model.tagger.identifies:
            raise UserError(f"The model {model.name} cannot identify languages. Say which it is (--lang).")
        chances = model.tagger.identify([sentence.forms for sentence in sentences])
        return [Tagged(sentence, next(iter(some)), some) for sentence, some in zip(sentences, chances, strict=True)]

    def _split(self, paragraph: str, lang: str | None) -> list[Sentence]:
        return [self._words(text, lang) for text in self._tokenizer(lang).sentences(paragraph, lang, self.layout)]

    def _tokenizer(self, lang: str | None) -> Tokenizer:
        return self._tagger(lang).tokenizers[lang] if lang else _PLAIN

    def _words(self, text: str, lang: str | None) -> Sentence:
        return self._tokenizer(lang).tokenize(text, self.layout == Layout.TOKENS)

    def _tokenize(self, texts: Sequence[str]) -> list[Tagged]:
        split = [self._split(paragraph, self.lang) for paragraph in texts]
        found = self._identify([sentence for some in split for sentence in some])
        if not self.lang:  # split again, now by each language's own rules
            drafts, found = iter(found), []
            for paragraph, some in zip(texts, split, strict=True):
                own = [next(drafts) for _ in some]
                again = (
                    self._tokenizer(own[0].lang).sentences(paragraph, own[0].lang, self.layout)
                    if len({d.lang for d in own}) == 1
                    else own
                )
                if len(again) != len(own):
                    own = [Tagged(Sentence([], [f"# text = {text}"]), own[0].lang, own[0].languages) for text in again]
                found += [Tagged(self._words(d.sentence.text, d.lang), d.lang, d.languages) for d in own]
        for one in found:
            one.sentence.comments.insert(0, f"# sent_id = {next(self._numbers)}")
        return found

    def _label(self, group: list[Tagged]) -> list[Tagged]:
        by_language = defaultdict(list)
        for one in group:
            by_language[one.lang].append(one)
        for lang, some in by_language.items():
            words = [one.sentence.words for one in some]
            forms, flat = [[word.form for word in sentence] for sentence in words], list(chain.from_iterable(words))
            given = [word.tag for word in flat] if self.only_blank else None
            if self.confidences:
                for one, analyses in zip(some, self._tagger(lang).analyse(forms, lang, given), strict=True):
                    one.analyses = analyses
                labels = [(analysis.tag, analysis.lemma) for one in some for analysis in one.analyses]
            else:
                labels = self._tagger(lang).label(forms, lang, given)
            if self.only_blank:
                labels = _keep_given(some, labels)
            for word, (tag, lemma) in zip(flat, labels, strict=True):
                word.upos, word.feats = tag
                word.lemma = lemma
        return group


def _keep_given(group: Sequence[Tagged], predicted: Sequence[tuple[Tag, str]]) -> list[tuple[Tag, str]]:
    labels: list[tuple[Tag, str]] = []
    for one in group:
        open_features = one.sentence.lacks_features
        for i, word in enumerate(one.sentence.words):
            tag, lemma = predicted[len(labels)]
            fill = word.feats == BLANK and (word.upos == BLANK or open_features and word.upos == tag.upos)
            kept = Tag(tag.upos if word.upos == BLANK else word.upos, tag.feats if fill else word.feats)
            labels.append((kept, lemma if word.lemma == BLANK else word.lemma))
            if one.analyses:
                one.analyses[i].overrule(kept if not fill else None, None if word.lemma == BLANK else word.lemma)
    return labels
