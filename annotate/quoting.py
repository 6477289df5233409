"""A project's sentences as examples for a paper."""

from collections.abc import Sequence
from functools import cache

from annotate.combining import combined
from annotate.desk import Desk
from morphdemo import limits
from morphdemo.errors import UserError
from morphdemo.formats.examples import Examples, cite, format_examples


def examples(desk: Desk, keys: Sequence[str]) -> Examples:
    """With everyone's work, as an export has it. Sentences in which nothing is reviewed are left out."""
    limits.check(len(keys), limits.EXAMPLES, "The list", "sentences")
    cited = []
    with desk.project.reading() as db:
        texts = db.texts()
        numbers = cache(lambda text_id: {key: at for at, key in enumerate(db.sentences.keys(text_id), 1)})
        for key in keys:
            text_id = db.draft(key, desk.author).text_id
            (sentence,) = combined(db, desk.author, False, [key])
            if any(word.reviewed for word in sentence.draft.words):
                cited.append(cite(sentence.draft, texts[text_id].title, numbers(text_id)[key]))
    if not cited:
        raise UserError("Review the words first: an example shows only what a person has reviewed.")
    return format_examples(cited)
