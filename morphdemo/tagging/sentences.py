"""Tagging whole sentences. Their multiword tokens show what the words alone do not: `Ayuda` is a verb in `Ayúdame`."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from morphdemo.core.sentences import Sentence
from morphdemo.core.tags import Tag
from morphdemo.tagging.analysis import Analysis
from morphdemo.tagging.tagger import Given, Tagger

_VERB = Tag("VERB")
_NOMINAL = ("NOUN", "PROPN", "ADJ")


def _hosts_as_verbs(
    tagger: Tagger, sentences: Sequence[Sentence], lang: str, tags: Sequence[Tag], given: Given
) -> Iterator[tuple[int, slice, Given]]:
    """For each sentence with a pronoun on a supposed noun: its number, its running words, and what they must be."""
    tokenizer = tagger.tokenizers.get(lang)
    if not tokenizer or not tokenizer.clitics.solid:
        return
    end = 0
    for number, sentence in enumerate(sentences):
        words = sentence.words
        places = slice(end, end + len(words))
        end = places.stop
        if len(words) == len(sentence.rows):
            continue
        hosts = {
            host.id
            for token, host in pairwise(sentence.rows)
            if "-" in token.id and tokenizer.clitics.find_solid(token.form.lower())
        }
        known = list(given[places]) if given else [None] * len(words)
        required = [
            its or (_VERB if word.id in hosts and tag.upos in _NOMINAL else None)
            for word, tag, its in zip(words, tags[places], known, strict=True)
        ]
        if required != known:
            yield number, places, required


def label(tagger: Tagger, sentences: Sequence[Sentence], lang: str, given: Given = None) -> list[tuple[Tag, str]]:
    """Each running word's tag and lemma."""
    forms = [sentence.forms for sentence in sentences]
    labels = tagger.label(forms, lang, given)
    for number, places, required in _hosts_as_verbs(tagger, sentences, lang, [tag for tag, _ in labels], given):
        labels[places] = tagger.label([forms[number]], lang, required)
    return labels


def analyse(tagger: Tagger, sentences: Sequence[Sentence], lang: str, given: Given = None) -> list[list[Analysis]]:
    """The same as `label`, by sentence and with confidences."""
    forms = [sentence.forms for sentence in sentences]
    analysed = tagger.analyse(forms, lang, given)
    tags = [analysis.tag for analyses in analysed for analysis in analyses]
    for number, _, required in _hosts_as_verbs(tagger, sentences, lang, tags, given):
        (analysed[number],) = tagger.analyse([forms[number]], lang, required)
    return analysed
