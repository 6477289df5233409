"""Several people's versions: where they agree, settling where they do not, and the one version that results."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import combinations

from annotate.draft import CORRECTED, GLOSS, IMPORTED, TRANSLATION, Draft, Label, review_of
from annotate.editing import checked_label
from annotate.store import EVERYONE, SENTENCE, SETTLEMENT, Conflict, Store
from morphdemo.core.sentences import Row, Sentence
from morphdemo.core.tags import BLANK, make_tag
from morphdemo.formats.files import Json

Opinions = dict[str, Label]  # by author


@dataclass
class Combined:
    key: str
    draft: Draft
    disputes: dict[int, Opinions]  # unsettled, by word; the draft has the viewer's own label there, or none
    opinions: list[Opinions]


def _counterparts(ours: Sentence, theirs: Sentence) -> list[Row | None]:
    """Each of our words in a version that may be divided or spelt differently in places."""
    words = theirs.words
    found: list[Row | None] = [None] * len(ours.words)
    for block in SequenceMatcher(None, ours.forms, theirs.forms, autojunk=False).get_matching_blocks():
        found[block.a : block.a + block.size] = words[block.b : block.b + block.size]
    return found


def _combine(key: str, values: Mapping[str, Json], settled: Json, viewer: str) -> Combined:
    drafts = {author: Draft.from_json(value) for author, value in values.items() if author or len(values) == 1}
    main = max(drafts, key=lambda author: (drafts[author].reviewed > 0, author == viewer, drafts[author].reviewed))
    draft = drafts[main]
    if len(drafts) == 1:
        return Combined(key, draft, {}, [])
    matched = {author: _counterparts(draft.sentence, other.sentence) for author, other in drafts.items()}
    result = Combined(key, draft, {}, [])
    for place, word in enumerate(draft.sentence.words):
        others = {author: row for author, rows in matched.items() if (row := rows[place])}
        opinions = {
            author: Label.of(row).canonical() for author, row in others.items() if review_of(row) not in ("", IMPORTED)
        }
        result.opinions.append(opinions)
        word.set_note(GLOSS, word.note(GLOSS) or next(filter(None, (row.note(GLOSS) for row in others.values())), None))
        labels, choice = sorted(set(opinions.values())), settled.get(str(place), {})
        if len(labels) == 1:
            labels[0].put(word, CORRECTED)
        elif labels and choice.get("among") == [list(label) for label in labels]:  # until someone changes their mind
            Label(*choice["label"]).put(word, CORRECTED)
        elif labels:
            result.disputes[place] = opinions
            opinions.get(viewer, Label()).put(word, CORRECTED)
    for other in drafts.values():
        draft.flags.left_out |= other.flags.left_out
        draft.sentence.set_comment(
            TRANSLATION, draft.sentence.comment(TRANSLATION) or other.sentence.comment(TRANSLATION)
        )
    return result


def combined(db: Store, viewer: str, only_mine: bool = False, keys: Sequence[str] | None = None) -> Iterator[Combined]:
    """Sentences in the text's order, each with everyone's work."""
    if keys is None:
        keys = [key for (key,) in db.query("SELECT key FROM sentences WHERE author = '' ORDER BY position")]
    settled = db.all(SETTLEMENT)
    for key in keys:
        values = {
            a: value for a, value in db.all(SENTENCE, key)[key].items() if not only_mine or a in (viewer, EVERYONE)
        }
        yield _combine(key, values, settled.get(key, {}).get(EVERYONE, {}), viewer)


def training_sentences(db: Store, most: int) -> list[Sentence]:
    """Sentences with reviewed words, those worked on here first. Disputed words are left unlabelled."""
    rows = db.query(
        """SELECT key FROM sentences GROUP BY key HAVING max(reviewed) > 0 AND NOT max(left_out)
           ORDER BY count(*) = 1, max(position) LIMIT :most""",
        most=most,
    )
    sentences = [one.draft.sentence for one in combined(db, EVERYONE, keys=[key for (key,) in rows])]
    return [sentence for sentence in sentences if any(word.upos != BLANK for word in sentence.words)]


def _values(label: Label) -> dict[str, str]:
    return {"lemma": label.lemma, **make_tag(label.upos, label.feats).values}


def _kappa(pairs: Sequence[tuple[str, str]]) -> float | None:
    firsts, seconds = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    chance = sum(count * seconds[value] for value, count in firsts.items()) / len(pairs) ** 2
    return None if chance == 1 else (sum(a == b for a, b in pairs) / len(pairs) - chance) / (1 - chance)


def report(db: Store, viewer: str) -> Json:
    """Agreement and Cohen's kappa for each feature over all pairs of people, and the unsettled words."""
    keys = db.query("SELECT key FROM sentences GROUP BY key HAVING count(*) > 2 ORDER BY max(position)")
    pairs: dict[str, list[tuple[str, str]]] = {}
    disputes = []
    for one in combined(db, viewer, keys=[key for (key,) in keys]):
        for opinions in one.opinions:
            for a, b in combinations([_values(opinions[author]) for author in sorted(opinions)], 2):
                for name in a | b:
                    pairs.setdefault(name, []).append((a.get(name, BLANK), b.get(name, BLANK)))
        forms = one.draft.sentence.forms
        disputes += [
            {"sentence": one.key, "place": place, "forms": forms, "opinions": some}
            for place, some in one.disputes.items()
        ]
    features = [
        {"name": name, "words": len(some), "agreement": sum(a == b for a, b in some) / len(some), "kappa": _kappa(some)}
        for name, some in pairs.items()
    ]
    return {"features": features, "disputes": disputes}


def settle(db: Store, author: str, key: str, place: int, label: Sequence[str]) -> None:
    """Record which label counts. Everyone's own version stays as they made it."""
    opinions = next(combined(db, author, keys=[key])).disputes.get(place)
    if opinions is None:
        raise Conflict("That difference has been settled or changed since.")
    db.begin_edit(author, "Settlement")
    choice = {"among": sorted(set(opinions.values())), "label": checked_label(label), "by": author}
    db.put(SETTLEMENT, key, EVERYONE, (db.get(SETTLEMENT, key) or {}) | {str(place): choice})
