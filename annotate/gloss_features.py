"""From a project's glosses to its lemmas, tags and paradigm forms."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from annotate import dictionary, forms, inventory, live_glosser
from annotate.desk import Desk
from annotate.live_glosser import LiveGlosser
from annotate.shorthand import Shorthand
from annotate.store import EVERYONE, Store
from annotate.store.kinds import GLOSS_LABEL
from annotate.tiers import LABEL, Values
from annotate.typed import checked_values, one_line
from morphdemo import limits
from morphdemo.core.categories import guess_upos
from morphdemo.core.cells import Entry, by_dimension, make_cell
from morphdemo.core.gloss_labels import NO_MEANING, Analysis, GlossTable, is_role, likely_upos, usual_meaning
from morphdemo.core.mapping import UD_VALUES
from morphdemo.core.morphemes import Morpheme, gloss_line, morpheme_line
from morphdemo.core.sentences import Row, Sentence
from morphdemo.core.spelling import word_key
from morphdemo.core.tags import BLANK, Tag
from morphdemo.errors import UserError
from morphdemo.glossing.lexicon import Chain, Parse, Stem, as_gloss, is_lexical
from morphdemo.inflection.treebank_forms import entries_from_words

_CLITIC = "="
_WORDS_ASKED = 30  # of those with a stem, to tell its part of speech


def table_of(db: Store) -> GlossTable:
    return GlossTable(db.common(GLOSS_LABEL))


def _affixes(chain: Chain) -> Iterator[str]:
    """The glosses up to the first clitic, whose features are not its host's."""
    for morph in chain:
        if morph.boundary == _CLITIC:
            return
        yield morph.gloss


class Derived(NamedTuple):
    """The lemma and tag that a word's glosses point to. The part of speech is blank if nothing tells it."""

    values: Values
    upos_is_given: bool  # by a person or a file, and not just likely from the features
    whole: bool  # whether the features account for every morpheme


class Deriver:
    """Reads glosses by a project's table, its dictionary and its reviewed words."""

    def __init__(self, desk: Desk, live: LiveGlosser) -> None:
        self._live = live
        with desk.project.reading() as db:
            self._table = table_of(db)
            self._dictionary = dictionary.of(db)
        self._analyses: dict[Parse, Analysis] = {}

    def _analyse(self, parse: Parse) -> Analysis:
        if parse not in self._analyses:
            affixes = [*_affixes(parse.prefixes), *_affixes(parse.suffixes)]
            self._analyses[parse] = self._table.analyse(parse.stem.gloss, affixes)
        return self._analyses[parse]

    def _listed(self, stem: Stem) -> Values:
        """The dictionary's entry for a stem: the sense with its gloss, or the only part of speech that it has."""
        senses = [sense for sense in self._dictionary.by_spelling.get(word_key(stem.form), []) if sense.upos]
        senses = [sense for sense in senses if as_gloss(sense.gloss) == as_gloss(stem.gloss)] or senses
        if len({sense.upos for sense in senses}) != 1:
            return Values()
        return Values(senses[0].headword, Tag(senses[0].upos))

    def _likely_upos(self, parse: Parse) -> str:
        return likely_upos(self._analyse(parse).tag.features, is_lexical(parse.stem.gloss))

    def derive(self, parse: Parse, category: str = "") -> Derived:
        """`category` is the word's part of speech in the linguist's own words, if its file had one."""
        stem = Stem(parse.stem.form, parse.stem.gloss)
        tag, unread = self._analyse(parse)
        relatives = self._live.words_with(stem)[:_WORDS_ASKED]
        listed = self._listed(stem)
        lemmas = [*(word.values.lemma for word in relatives), listed.lemma]
        lemma = next((lemma for lemma in lemmas if lemma != BLANK), stem.form)
        named = [
            tag.upos,
            guess_upos(category) or BLANK,
            *(word.values.tag.upos for word in relatives),
            listed.tag.upos,
        ]
        given = next((upos for upos in named if upos != BLANK), BLANK)
        likely = self._likely_upos(parse)
        if likely == BLANK:  # a bare stem is what its inflected forms are
            votes = Counter(self._likely_upos(word.parse) for word in relatives if word.parse)
            likely = next((upos for upos, _ in votes.most_common() if upos != BLANK), BLANK)
        has_clitic = any(morph.boundary == _CLITIC for morph in parse.morphs)
        values = Values(lemma, Tag(likely if given == BLANK else given, tag.feats))
        return Derived(values, given != BLANK, not unread and not has_clitic)

    def derive_word(self, word: Row, morphemes: Sequence[Morpheme]) -> Derived | None:
        parse = self._live.glosser.parse(word.form, morphemes) if any(m.gloss for m in morphemes) else None
        if not parse:
            return None
        categories = word.morpheme_categories
        of_stem = categories[len(parse.prefixes)] if len(categories) == len(morphemes) else ""
        return self.derive(parse, word.category or of_stem)


@dataclass(frozen=True)
class LabelLine:
    """A row of the table."""

    label: str
    meaning: Tag
    chosen: bool  # by the project; otherwise it is the usual one
    usual: Tag
    uses: int
    morphemes: str  # of an example
    glosses: str


def lines(desk: Desk) -> list[LabelLine]:
    """The labels in the project's reviewed glosses, commonest first, and any others that it has given a meaning."""
    with desk.project.reading() as db:
        table = table_of(db)
    uses: Counter[str] = Counter(dict.fromkeys(table.chosen, 0))
    examples: dict[str, Parse] = {}
    by_gloss: dict[tuple[str, bool], list[tuple[int, Parse]]] = defaultdict(list)
    with live_glosser.current(desk.project, desk.library) as live:
        for _, _, parse, times in live.learnt.values():
            for morph in parse.morphs if parse else ():
                assert parse
                by_gloss[morph.gloss, morph is not parse.stem].append((times, parse))
    for (gloss, is_affix), words in by_gloss.items():
        labels = list(table.labels(gloss, is_affix))
        for label in labels:
            if table.has(label) or not (is_role(label) and len(labels) > 1):
                uses[label] += sum(times for times, _ in words)
                examples.setdefault(label, max(words)[1])
    return [
        LabelLine(
            label,
            table.meaning(label),
            label in table.chosen,
            usual_meaning(label),
            count,
            morpheme_line(examples[label].morphemes) if label in examples else "",
            gloss_line(examples[label].morphemes) if label in examples else "",
        )
        for label, count in uses.most_common()
    ]


def set_meaning(desk: Desk, label: str, typed: str | None) -> None:
    """Give a label a meaning such as `Case=Erg`, `ergative` or `pron dem`; with None, its usual one again.

    A blank says that the label changes no feature.
    """
    label = one_line(label).upper()
    if not label or any(mark in label for mark in "-=~<> "):
        raise UserError("Give one label, such as ERG, or several with full stops between, such as IN.ESS.")
    limits.check(len(label), limits.NAME_LETTERS, "The label", "letters")
    meaning = None
    if typed is not None:
        change = Shorthand(inventory.features(desk)).change(one_line(typed).replace("|", " ").split())
        meaning = checked_values(Values(tag=change(NO_MEANING))).tag
    with desk.project.writing() as db:
        db.begin_edit(desk.author, f"Meaning of the gloss {label}")
        db.put(GLOSS_LABEL, label, EVERYONE, meaning)


def _in_cells(rows: list[Row], aspect: str, defined: Sequence[str]) -> Iterator[Entry]:
    """A treebank's aspect belongs to the lemma, and names no cell. A glossed one tells two forms apart."""
    fitting = [cell for cell in defined if not aspect or aspect in by_dimension(cell).get("aspect", {aspect})]
    for entry in entries_from_words([Sentence(rows)], fitting):
        is_new = aspect and entry.cell not in defined
        yield entry._replace(cell=make_cell(f"{entry.cell};{aspect}")) if is_new else entry


def implied_forms(desk: Desk) -> list[Entry]:
    """The paradigm forms that reviewed glosses give, for the cells that have none yet.

    A word with a clitic, or with a label that has no meaning in the table, is left out: its form is not its cell's.
    """
    by_aspect: dict[str, list[Row]] = defaultdict(list)
    with live_glosser.current(desk.project, desk.library) as live:
        deriver = Deriver(desk, live)
        for form, reviewed, parse, times in live.learnt.values():
            if parse and (derived := deriver.derive(parse)).whole:
                values = derived.values.taking(reviewed, [tier for tier in reviewed.filled if tier in LABEL])
                aspect = UD_VALUES["Aspect"].get(values.tag.features.get("Aspect", ""), "")
                by_aspect[aspect] += [Row("1", form, values.lemma, values.tag.upos, feats=values.tag.feats)] * times
    with desk.project.reading() as db:
        taken = {(entry.lemma, entry.cell) for entry in forms.collected(db)}
        cells = forms.defined_cells(db)
    entries = [entry for aspect, rows in by_aspect.items() for entry in _in_cells(rows, aspect, cells)]
    return [entry for entry in entries if (entry.lemma, entry.cell) not in taken]
