"""A trained tagger: language identification, tags and lemmas."""

import copy
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, count, islice
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor

from morphdemo.core.dictionary import Lexeme
from morphdemo.core.tags import Tag
from morphdemo.learning.layers import Integers, fast_dtype, spread, starts_of
from morphdemo.learning.spellings import spell
from morphdemo.tagging.affix_model import AffixModel, features
from morphdemo.tagging.analysis import Analysis
from morphdemo.tagging.capitals import in_ordinary_case
from morphdemo.tagging.chances import Chances
from morphdemo.tagging.dictionary import Changes, Dictionary, tag_bonuses
from morphdemo.tagging.encoding import readable
from morphdemo.tagging.exceptions import Exceptions
from morphdemo.tagging.identification import Ballot, NetworkBallot, Spelling, SpellingBallot, fair_bias, likeliest
from morphdemo.tagging.lemmas import LemmaChooser, WordMemory
from morphdemo.tagging.markers import Markers
from morphdemo.tagging.network import TaggerNetwork, Words
from morphdemo.tagging.stems import Stems, stem_keys
from morphdemo.tagging.tag_choice import Block, Choice, Head
from morphdemo.tagging.vocabulary import Scheme
from morphdemo.tokenizing.orthography import Orthography
from morphdemo.tokenizing.tokenizer import Tokenizer

T = TypeVar("T")
Forms = Sequence[Sequence[str]]  # sentences of words
Given = Sequence[Tag | None] | None  # for each running word, values that its tag must have
# Many words at once share more word types; few at once stay in the processor's cache.
BATCH_WORDS = 160_000 // fast_dtype().itemsize  # the same memory in either precision
_BLOCK_WORDS = 4_000
_BLOCK_TYPES = 512


def batches(items: Iterable[T], sizes: Iterable[int], limit: int) -> Iterator[list[T]]:
    batch, total = [], 0
    for item, size in zip(items, sizes, strict=True):
        batch.append(item)
        if (total := total + size) >= limit:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch


def regroup(flat: Iterable[T], sentences: Forms) -> list[list[T]]:
    items = iter(flat)
    return [list(islice(items, len(sentence))) for sentence in sentences]


def _word_types(sentences: Forms) -> tuple[list[str], Integers, Integers]:
    """The distinct words, which of them each running word is, and the sentences' lengths."""
    forms = list(chain.from_iterable(sentences))
    # In order of length, blocks of them make few shapes of tensor.
    written = sorted(dict.fromkeys(forms), key=len)
    ids = dict(zip(written, count()))
    return written, np.fromiter(map(ids.__getitem__, forms), np.int64, len(forms)), np.array(list(map(len, sentences)))


@dataclass
class Reading:
    """Sentences with each word type encoded once."""

    spellings: list[str]
    words: Words
    types: Integers  # for each running word
    lengths: Integers


@dataclass
class Tagger:
    """A network, with what it must know of each language. A fine-tuned one has more beside it."""

    network: TaggerNetwork
    schemes: dict[str, Scheme]
    tokenizers: dict[str, Tokenizer] = field(default_factory=dict)
    memory: WordMemory = field(default_factory=WordMemory)
    markers: Markers | None = None
    affix_model: AffixModel | None = None  # in their place, in models of format 1 and 2
    learnt_lemmas: Sequence[tuple[str, str]] = ()  # of a project's sentences, with their parts of speech
    changes: Changes = field(default_factory=dict)  # from form to lemma, by which a dictionary is searched
    spelling: Spelling | None = None  # identifies languages in place of the network
    lexemes: Sequence[Lexeme] = ()
    exceptions: Exceptions = field(default_factory=Exceptions)
    stems: dict[str, Stems] = field(default_factory=dict)
    _heads: dict[str, Head] = field(default_factory=dict, init=False)

    @cached_property
    def _fast(self) -> TaggerNetwork:
        return copy.deepcopy(self.network).to(fast_dtype()).eval().requires_grad_(False)

    @cached_property
    def dictionary(self) -> Dictionary | None:
        return (
            Dictionary(self.lexemes, self.changes, self.learnt_lemmas) if self.lexemes or self.learnt_lemmas else None
        )

    def head(self, lang: str) -> Head:
        if lang not in self._heads:
            self._heads[lang] = Head(self.schemes[lang], self._fast, self.markers)
        return self._heads[lang]

    def consulting(self, lexemes: Sequence[Lexeme]) -> "Tagger":
        """The same tagger with a dictionary."""
        tagger = replace(self, lexemes=lexemes)
        tagger._fast = self._fast
        return tagger

    @property
    def identifies(self) -> bool:
        return self.network.sizes.architecture == "joint" or len(self.schemes) == 1

    @cached_property
    def as_relative(self) -> "Tagger":
        """The same tagger for words of another language, which drops no marks and replaces no letters."""
        _ = self._fast  # to be shared
        relative = copy.copy(self)
        relative.tokenizers = {}
        return relative

    def orthography(self, lang: str | None) -> Orthography:
        return self.tokenizers[lang].orthography if lang in self.tokenizers else Orthography()

    @torch.inference_mode()
    def read(self, sentences: Forms, lang: str | None = None) -> Reading:
        if lang and self.orthography(lang).capitalised:
            tags = self.head(lang).candidates.tags
            sentences = in_ordinary_case(
                sentences, self.orthography(lang), tags, lambda forms: self.scores(self._read(forms, lang), lang)
            )
        return self._read(sentences, lang)

    def _read(self, sentences: Forms, lang: str | None) -> Reading:
        vocabulary = self.network.vocabulary
        written, types, lengths = _word_types(sentences)
        written = list(map(self.orthography(lang).plain, written))
        spellings = spell(list(map(readable, written)), vocabulary.letter_ids)
        treebank = vocabulary.treebanks.index(lang) if lang else 0
        return Reading(written, self._fast.read_words(spellings, np.full(len(written), treebank)), types, lengths)

    def ballot(self, sentences: Forms) -> Ballot:
        """The words' votes for each of `network.vocabulary.languages`."""
        alphabet = self.network.vocabulary.letter_ids
        if self.spelling:
            written, types, lengths = _word_types(sentences)
            words = list(map(Orthography().plain, written))
            return SpellingBallot(self.spelling, words, alphabet, types, lengths)
        reading = self.read(sentences)
        scores = self._fast.language_scores(reading.words.vectors.clone()).float()
        return NetworkBallot(scores, reading.spellings, alphabet, reading.types, reading.lengths)

    def balance_languages(self, held_out: Mapping[str, Forms]) -> None:
        """Even out identification on sentences of each language that the tagger has not seen."""
        languages = self.network.vocabulary.languages
        if self.spelling:
            ballots = {languages.index(lang): self.ballot(sentences) for lang, sentences in held_out.items()}
            votes = torch.tensor([ballot.mean_vote(language) for language, ballot in ballots.items()])
            self.spelling.usual_votes[list(ballots)] = votes - votes.mean()
            return
        gold = torch.tensor([languages.index(lang) for lang, sentences in held_out.items() for _ in sentences])
        ballot = self.ballot([sentence for sentences in held_out.values() for sentence in sentences])
        self.network.identifier.bias.data += fair_bias(ballot, gold)
        del self._fast  # a copy of the old weights

    def identify(self, sentences: Forms) -> list[dict[str, float]]:
        """Each sentence's likeliest languages, with `und` among them for none that it knows."""
        if not sentences or len(self.schemes) == 1:
            return [dict.fromkeys(self.schemes, 1.0) for _ in sentences]
        return likeliest(self.ballot(sentences).evidence(), self.network.vocabulary.languages)

    @torch.inference_mode()
    def states(self, reading: Reading, lang: str) -> Tensor:
        """Each running word's vector in its context."""
        treebank, lengths = self.network.vocabulary.treebanks.index(lang), reading.lengths
        order, starts = np.argsort(lengths, kind="stable"), starts_of(lengths)
        states = reading.words.vectors.new_empty(len(reading.types), self.network.sizes.tag)
        for block in batches(order, lengths[order], _BLOCK_WORDS):
            places = spread(starts[block], lengths[block])
            vectors = reading.words.vectors.index_select(0, torch.from_numpy(reading.types[places]))
            read = self._fast.read_sentences(vectors, lengths[block], np.array([treebank]))
            states.index_copy_(0, torch.from_numpy(places), read)
        if self.affix_model:
            states += self.affix_model(features(reading.spellings, reading.types, lengths)).to(states.dtype)
        return states

    @torch.inference_mode()
    def _scored_blocks(self, reading: Reading, lang: str, given: Given) -> Iterator[tuple[Block, Tensor]]:
        head = self.head(lang)
        spellings = list(map(readable, reading.spellings)) if self.dictionary or self.markers else []
        matches = list(map(self.dictionary.likeliest, spellings)) if self.dictionary else []
        listed = tag_bonuses(matches, head.parts_of_speech) if matches else {}
        letters = self.markers.evidence(spellings, reading.types, reading.lengths, matches) if self.markers else None
        for number, states in enumerate(self.states(reading, lang).split(_BLOCK_TYPES)):
            words = slice(number * _BLOCK_TYPES, (number + 1) * _BLOCK_TYPES)
            types = reading.types[words]
            its_listed = {upos: bonuses[types] for upos, bonuses in listed.items()}
            block = Block(states, its_listed, letters and letters.part(words), (given or ())[words])
            scores = head.scores(block)
            if self.exceptions.readings:
                self.exceptions.favour((reading.spellings[i] for i in types.tolist()), scores)
            yield block, scores

    def scores(self, reading: Reading, lang: str, given: Given = None) -> Iterator[Tensor]:
        """Blocks of running words' scores for each of the scheme's tags, before calibration."""
        return (scores for _, scores in self._scored_blocks(reading, lang, given))

    @torch.inference_mode()
    def _choices(self, reading: Reading, lang: str, given: Given) -> Iterator[Choice]:
        for block, scores in self._scored_blocks(reading, lang, given):
            yield self.head(lang).choice(block, scores)

    @torch.inference_mode()
    def edit_scores(self, reading: Reading, types: Integers, tags: Integers, lang: str) -> Tensor:
        """The network's [letters, edits], for some word types that are each read as having a tag."""
        head = self.head(lang)
        treebank = np.array([self.network.vocabulary.treebanks.index(lang)])
        letters = self._fast.read_lemmas(reading.words, types, head.vectors[tags], treebank)
        return self._fast.edit_scores(letters, reading.words.lengths[types], head.candidates)

    @torch.inference_mode()
    def lemmas(self, reading: Reading, tags: Integers, lang: str, temperature: float | None) -> list[tuple[str, float]]:
        """A lemma for each running word, given its tag; with a temperature, its probability too."""
        head = self.head(lang)
        kinds = len(self.schemes[lang].tags)
        chooser = LemmaChooser(lang, head.candidates.edits, self.memory, self.dictionary, temperature)
        pairs, where = np.unique(reading.types * kinds + tags, return_inverse=True)
        found: list[tuple[str, float]] = []
        for start in range(0, len(pairs), _BLOCK_TYPES):
            types, tags = np.divmod(pairs[start : start + _BLOCK_TYPES], kinds)
            scores = self.edit_scores(reading, types, tags, lang)
            forms = [reading.spellings[i] for i in types.tolist()]
            parts_of_speech = [head.candidates.tags[i].upos for i in tags.tolist()]
            if lang in self.stems:
                self.stems[lang].favour(stem_keys(list(map(readable, forms)), parts_of_speech), scores)
            found += chooser.choose(forms, parts_of_speech, scores)
        for place, pair in enumerate(pairs.tolist() if self.exceptions.readings else ()):
            if lemma := self.exceptions.lemma(reading.spellings[pair // kinds], pair % kinds):
                found[place] = lemma, 1.0
        if (orthography := self.orthography(lang)).dotless:
            forms = [reading.spellings[i] for i in (pairs // kinds).tolist()]
            found = [(orthography.lemma_for(form, lemma), p) for form, (lemma, p) in zip(forms, found, strict=True)]
        return [found[i] for i in where.tolist()]

    def label(self, sentences: Forms, lang: str, given: Given = None) -> list[tuple[Tag, str]]:
        """Each running word's tag and lemma: the same as `analyse` gives, without the cost of confidences."""
        reading = self.read(sentences, lang)
        tags: list[Tag] = []
        nearest = []
        for choice in self._choices(reading, lang, given):
            tags += map(choice.tags.__getitem__, choice.best.tolist())
            nearest.append(choice.nearest)
        lemmas = self.lemmas(reading, np.concatenate(nearest), lang, None)
        return [(tag, lemma) for tag, (lemma, _) in zip(tags, lemmas, strict=True)]

    @torch.inference_mode()
    def analyse(self, sentences: Forms, lang: str, given: Given = None) -> list[list[Analysis]]:
        scheme = self.schemes[lang]
        flat: list[Analysis] = []
        for batch in batches(sentences, map(len, sentences), BATCH_WORDS):
            reading = self.read(batch, lang)
            blocks = []
            nearest = []
            for choice in self._choices(reading, lang, given and given[len(flat) :][: len(reading.types)]):
                blocks.append(Chances(choice.marginals, choice.scores, choice.best, scheme.temperature))
                nearest.append(choice.nearest)
            lemmas = iter(self.lemmas(reading, np.concatenate(nearest), lang, scheme.lemma_temperature))
            for block in blocks:
                tags = block.marginals.tags
                words = zip(block.best.tolist(), block.confidences, lemmas, count(), strict=False)
                flat += [Analysis(tags[i], p, *lemma, block, place) for i, p, lemma, place in words]
        return regroup(flat, sentences)

    def tag_confidences(self, sentences: Forms, lang: str) -> list[float]:
        """Each running word's confidence in its tag."""
        temperature, blocks = self.schemes[lang].temperature, self.scores(self.read(sentences, lang), lang)
        return [chance for scores in blocks for chance in (scores / temperature).softmax(1).amax(1).tolist()]
