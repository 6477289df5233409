"""Text in capitals, put back into ordinary case so that the tagger meets words as it learnt them."""

from collections.abc import Callable, Iterable, Sequence

import torch
from torch import Tensor

from morphdemo.core.spelling import is_vowel
from morphdemo.core.tags import Tag
from morphdemo.tokenizing.orthography import Orthography, is_shouted

Forms = Sequence[Sequence[str]]


def _is_shouted(forms: Sequence[str]) -> bool:
    return is_shouted("".join(forms)) and sum(map(str.isupper, forms)) > 1  # one word alone may be an acronym


def in_ordinary_case(
    sentences: Forms, orthography: Orthography, tags: Sequence[Tag], score: Callable[[Forms], Iterable[Tensor]]
) -> Forms:
    """The sentences, with those in capitals given a capital only on the words that a first reading takes for names."""
    places = [i for i, forms in enumerate(sentences) if _is_shouted(forms)]
    if not places:
        return sentences
    shouted = [sentences[i] for i in places]
    best = torch.cat([scores.argmax(1) for scores in score(shouted)]).tolist()
    names = (tags[number].upos in orthography.capitalised for number in best)
    mended = {
        place: [_recased(form, next(names), at == 0, orthography) for at, form in enumerate(forms)]
        for place, forms in zip(places, shouted, strict=True)
    }
    return [mended.get(i, forms) for i, forms in enumerate(sentences)]


def _recased(form: str, is_name: bool, is_first: bool, orthography: Orthography) -> str:
    small = orthography.lower(form)
    if is_name and not any(map(is_vowel, small)):  # BBC
        return form
    return form[0] + small[1:] if is_name or is_first else small
