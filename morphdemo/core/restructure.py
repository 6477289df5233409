"""Splitting and merging words and sentences, with ids, heads and the text kept valid."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from morphdemo.core.sentences import Row, Sentence, joined_comments, split_comments
from morphdemo.core.tags import BLANK
from morphdemo.errors import UserError


def _renumbered(rows: Sequence[Row], merged: Mapping[str, str] | None = None) -> list[Row]:
    """Number rows afresh. Their ids may be any unique names; `merged` says which row has taken a lost one's place."""
    ids, word, empty = {"0": "0"}, 0, 0
    for row in rows:
        if "." in row.id:
            empty += 1
            ids[row.id] = f"{word}.{empty}"
        elif "-" not in row.id:
            word, empty = word + 1, 0
            ids[row.id] = str(word)
    ids |= {old: ids[new] for old, new in (merged or {}).items()}
    result = []
    for row in rows:
        id_ = "-".join(ids[end] for end in row.id.split("-"))
        links = {
            (ids[head], relation)
            for head, _, relation in (link.partition(":") for link in row.deps.split("|"))
            if head in ids
        }
        ordered = sorted(
            (link for link in links if link[0] != id_), key=lambda link: ([*map(int, link[0].split("."))], link[1])
        )
        # A head that is no longer in the sentence is marked, for `_one_root` to put right.
        head = row.head if row.head == BLANK else ids.get(row.head, "0")
        result.append(replace(row, id=id_, head=head, deps="|".join(map(":".join, ordered)) or BLANK))
    return result


def _one_root(rows: list[Row], relation: str, enhanced: bool) -> list[Row]:
    roots = sorted((row for row in rows if row.head == "0"), key=lambda row: row.deprel != "root")
    for row in roots:
        row.head, row.deprel = ("0", "root") if row is roots[0] else (roots[0].id, relation)
    if enhanced:
        _connect(rows)
    return rows


def _connect(rows: list[Row]) -> None:
    """Give each node that the enhanced graph no longer reaches its basic link."""
    root = next((row.id for row in rows if row.head == "0"), "0")
    nodes = {row.id: row for row in rows if "-" not in row.id}
    dependents: dict[str, list[str]] = {}
    for row in nodes.values():
        for link in row.deps.split("|"):
            dependents.setdefault(link.partition(":")[0], []).append(row.id)
    reached: set[str] = set()

    def reach(start: str) -> None:
        waiting = [start]
        while waiting:
            if (id_ := waiting.pop()) not in reached:
                reached.add(id_)
                waiting += dependents.get(id_, [])

    reach("0")
    for row in nodes.values():
        if row.id not in reached:
            link = f"{row.head}:{row.deprel}" if row.head != BLANK else f"{root}:dep"
            links = {link, *row.deps.split("|")} - {BLANK}
            row.deps = "|".join(sorted(links, key=lambda link: ([*map(int, link.partition(":")[0].split("."))], link)))


def _finished(like: Sentence, rows: list[Row], comments: Sequence[str], relation: str = "dep") -> Sentence:
    sentence = Sentence(_one_root(rows, relation, any(row.deps != BLANK for row in like.rows)), list(comments))
    sentence.set_comment("text", sentence.spelled())
    return sentence


def _token_at(sentence: Sentence, place: int) -> tuple[Row, list[Row]]:
    for token, words in sentence.tokens():
        if place + 1 in token.span:
            return token, words
    raise UserError("The sentence has no such word.")


def respell(
    sentence: Sentence, place: int, written: Sequence[tuple[str, Sequence[str], bool]], tokens: int = 1
) -> Sentence:
    """Replace `tokens` tokens, from the one that holds word `place`, by (token, its words, space after) triples.

    Words whose spelling stays keep their labels, as does a single word that is only respelt.
    """
    sentence = sentence.copy()
    old_tokens = [_token_at(sentence, place)]
    while len(old_tokens) < tokens:
        old_tokens.append(_token_at(sentence, old_tokens[-1][0].span.stop - 1))
    old = [word for _, words in old_tokens for word in words]
    forms = [form for _, words, _ in written for form in words]
    if not forms:
        raise UserError("A word cannot be empty. To remove one, merge it with its neighbour.")
    new, merged = _new_words(old, forms, sentence)
    rows, words = [], iter(new)
    for number, (form, parts, space) in enumerate(written, 1):
        own = [next(words) for _ in parts]
        for word in own:
            word.set_note("SpaceAfter", None)
        token = own[0] if len(own) == 1 else Row(f"{own[0].id}-{own[-1].id}", form)
        token.set_note(
            "SpaceAfter", None if (old_tokens[-1][0].space_after if number == len(written) else space) else "No"
        )
        rows += own if len(own) == 1 else [token, *own]
    gone = {id(row) for token, some in old_tokens for row in (token, *some)}
    at = next(i for i, row in enumerate(sentence.rows) if id(row) in gone)
    kept = [row for row in sentence.rows if id(row) not in gone]
    return _finished(sentence, _renumbered([*kept[:at], *rows, *kept[at:]], merged), sentence.comments)


def _new_words(old: Sequence[Row], forms: Sequence[str], sentence: Sentence) -> tuple[list[Row], dict[str, str]]:
    if len(old) == len(forms):
        return [replace(word, form=form) for word, form in zip(old, forms, strict=True)], {}
    heads = {word.id: word.head for word in sentence.words}

    def depth(word: Row) -> int:
        steps, at = 0, word.id
        while at in heads and steps <= len(heads):
            steps, at = steps + 1, heads[at]
        return steps

    # The old word nearest the root hands on its place in the tree, so that no cycle can arise.
    top, spelt = min(old, key=depth), {word.form: word for word in old}
    words = [replace(spelt.get(form, Row("", "")), id=f"new{i}", form=form, deps=BLANK) for i, form in enumerate(forms)]
    main = max(words, key=lambda word: len(word.form))
    for word in words:
        word.head, word.deprel = (
            (BLANK, BLANK) if top.head == BLANK else (top.head, top.deprel) if word is main else (main.id, "dep")
        )
    main.deps = top.deps
    return words, {word.id: main.id for word in old}


def split_sentence(sentence: Sentence, place: int) -> tuple[Sentence, Sentence]:
    """The second part begins with the token that holds word `place`."""
    token, _ = _token_at(sentence, place)
    if token.span.start == 1:
        raise UserError("Choose the word that should begin the second sentence.")
    at = sentence.rows.index(token)
    first = _finished(sentence, _renumbered(sentence.rows[:at]), sentence.comments)
    second = _finished(sentence, _renumbered(sentence.rows[at:]), split_comments(sentence))
    if name := sentence.comment("sent_id"):
        second.comments.insert(0, f"# sent_id = {name}-{token.span.start}")
    return first, second


def merge_sentences(first: Sentence, second: Sentence) -> Sentence:
    def own(id_: str) -> str:
        return id_ if id_ in ("0", BLANK) else f"b{id_}"

    rows = [
        replace(
            row,
            id="-".join(map(own, row.id.split("-"))),
            head=own(row.head),
            deps="|".join(link if link.startswith("0:") else own(link) for link in row.deps.split("|")),
        )
        for row in second.rows
    ]
    both = Sentence([*first.rows, *rows], joined_comments(first, second))
    merged = _renumbered(both.rows)
    if (first.words[0].head == BLANK) != (second.words[0].head == BLANK):  # half a tree is no tree
        for row in merged:
            if row.id.isdigit() and row.head == BLANK:
                row.head, row.deprel = "0", "dep"
    return _finished(both, merged, both.comments, "parataxis")
