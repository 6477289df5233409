"""A form as the actions that make it from its lemma, left to right: copy, delete, or write a letter."""

from functools import lru_cache

from morphdemo.core.spelling import shared_stretches

COPY, DELETE, END, NOTHING = "\x00", "\x01", "\x02", "\x03"
MOVES = [COPY, DELETE, END, NOTHING]  # the first rows of every action inventory
COPY_ID, DELETE_ID, END_ID, NOTHING_ID = range(4)


@lru_cache(maxsize=1_500_000)
def derive(lemma: str, form: str) -> str:
    actions, read, written = "", 0, 0
    for i, j, length in [*shared_stretches(lemma, form), (len(lemma), len(form), 0)]:
        actions += DELETE * (i - read) + form[written:j] + COPY * length
        read, written = i + length, j + length
    return actions + END


def perform(lemma: str, actions: str) -> str:
    letters, form = iter(lemma), []
    for action in actions.removesuffix(END):
        letter = next(letters) if action in (COPY, DELETE) else action
        if action != DELETE:
            form.append(letter)
    return "".join(form)
