"""Made-up training sentences: what treebanks lack, and languages that do not exist."""

import random
from collections import Counter, defaultdict
from collections.abc import Sequence

from morphdemo.core.cells import Entry, by_dimension
from morphdemo.core.mapping import matching_cells
from morphdemo.core.sentences import Sentence
from morphdemo.core.spelling import fold, is_vowel, shared_stretches
from morphdemo.core.tags import Tag, format_feats
from morphdemo.tagging.encoding import LONGEST_WORD
from morphdemo.tagging.training import Example, count_tags

_UNSTATED = {"Gender": "gender", "Animacy": "animacy", "Aspect": "aspect", "Voice": "voice"}


def shift_sounds(examples: Sequence[Example], rng: random.Random) -> list[Example]:
    """The sentences as an imagined relative would spell them, with a few vowels and consonants changed."""
    letters = [letter for e in examples for form in e.forms for letter in fold(form) if letter.isalpha()]
    changes: dict[int, str] = {}
    for letter in rng.sample(letters, min(len(letters), rng.randint(2, 7))):
        other = rng.choice([other for other in letters if is_vowel(other) == is_vowel(letter)])
        changes |= {ord(letter.upper()[0]): other.upper()[0], ord(letter): other}
    # A change that misses some words keeps the old letter in the language, as real ones do.
    forms = dict.fromkeys(form for e in examples for form in e.forms)
    shifted = {form: form.translate(changes) if rng.random() < 0.8 else form for form in forms}
    return [Example([shifted[form] for form in e.forms], e.tags, [None] * len(e.forms), e.partial) for e in examples]


class TableWords:
    """Puts forms from inflection tables into treebank sentences, which are short of `I` and `you`."""

    def __init__(self, sentences: Sequence[Sentence], examples: Sequence[Example], entries: Sequence[Entry]) -> None:
        alphabet = Counter(letter for e in examples for form in e.forms for letter in fold(form))
        by_cell = defaultdict(list)
        for entry in entries:
            # Dictionaries mark stress and length with letters that running text lacks.
            if entry.form.isalpha() and len(entry.form) <= LONGEST_WORD and all(alphabet[c] > 4 for c in entry.form):
                by_cell[entry.cell].append(entry)
        cells = list(dict.fromkeys(entry.cell for entry in entries))
        counts = count_tags(examples)
        self.same_tag: dict[Tag, list[Entry]] = {}
        personal: dict[str, tuple[Tag, list[Entry]]] = {}
        self.tags: list[Tag] = []  # first- and second-person tags, which the treebank may lack
        for tag, count in counts.most_common():
            if count < 3 or tag.upos not in ("NOUN", "VERB", "ADJ"):
                continue
            for variant in dict.fromkeys([tag, *_other_persons(tag)]):
                cell = next(iter(matching_cells(variant, cells)), None)
                if cell is None or not by_cell[cell]:
                    continue
                stated = _stated(variant, cell)
                if variant == tag == stated and _plain(tag, cell):
                    self.same_tag[tag] = by_cell[cell]
                if variant.features.get("Person") in ("1", "2") and "person" in by_dimension(cell):
                    personal.setdefault(cell, (stated, by_cell[cell]))
                    self.tags.append(variant)
        self.personal = list(personal.values())
        # The present is commonest, and a sentence seldom opens with a subjunctive.
        self.weights = [0.3 if "Mood=Sub" in t.feats else 3 if "Tense=Pres" in t.feats else 1 for t, _ in self.personal]
        self.pronouns = _subject_pronouns(sentences)
        self.predicates = [
            (e, i)
            for e in examples
            for i, tag in enumerate(e.tags)
            if tag and tag.upos == "VERB" and "Person" in tag.feats
        ]

    def substitute(self, example: Example, rng: random.Random) -> Example:
        """The sentence with a few words replaced by others of the same tag."""
        forms, lemmas = list(example.forms), list(example.lemmas)
        for i, tag in enumerate(example.tags):
            if tag and tag in self.same_tag and forms[i].islower() and rng.random() < 0.12:
                entry = rng.choice(self.same_tag[tag])
                # Tables lack the marks that some treebanks put inside compound nouns' lemmas.
                forms[i], lemmas[i] = entry.form, entry.lemma if tag.upos == "VERB" else None
        return Example(forms, example.tags, lemmas)

    def address(self, rng: random.Random) -> Example:
        """A first- or second-person verb, perhaps with its pronoun, and the rest of some real predicate."""
        tag, entries = rng.choices(self.personal, self.weights)[0]
        entry, (source, at) = rng.choice(entries), rng.choice(self.predicates)
        rest = [*range(at + 1, len(source.forms) - 1)[: rng.randint(0, 5)], -1]
        words = [(entry.form, tag, entry.lemma), *((source.forms[i], source.tags[i], source.lemmas[i]) for i in rest)]
        features = tag.features
        pronouns = self.pronouns[features["Person"], features.get("Number", "")]
        spoken = bool(pronouns) and features.get("Mood") != "Imp" and rng.random() < 0.5
        if spoken:
            words.insert(0, rng.choice(pronouns))
        forms = [form for form, _, _ in words]
        forms[0] = forms[0][0].upper()[0] + forms[0][1:]
        return Example(forms, [tag for _, tag, _ in words], [lemma for _, _, lemma in words], {int(spoken)})


def _other_persons(tag: Tag) -> list[Tag]:
    features = tag.features
    if tag.upos != "VERB" or "Person" not in features or "Number" not in features or "Gender" in features:
        return []
    return [
        Tag(tag.upos, format_feats({**features, "Person": person, "Number": number}))
        for person in "12"
        for number in ("Sing", "Plur")
    ]


def _stated(tag: Tag, cell: str) -> Tag:
    """The tag without the features of the lemma, which a table does not give."""
    given = by_dimension(cell)
    kept = {name: value for name, value in tag.features.items() if name not in _UNSTATED or _UNSTATED[name] in given}
    return Tag(tag.upos, format_feats(kept))


def _plain(tag: Tag, cell: str) -> bool:
    """Whether the cell says all that the tag says, so that any of its forms deserves the tag."""
    given = by_dimension(cell)
    free = {"VerbForm", "Voice", "Mood", "Degree", "Polarity"}
    return bool(tag.features) and all(name in free or name.lower() in given for name in tag.features)


def _subject_pronouns(sentences: Sequence[Sentence]) -> dict[tuple[str, str], list[tuple[str, Tag | None, str]]]:
    found: dict[tuple[str, str], list[tuple[str, Tag | None, str]]] = defaultdict(list)
    for word in (word for sentence in sentences for word in sentence.words):
        # Polite pronouns often take the third person.
        if word.deprel == "nsubj" and word.upos == "PRON" and "Polite=Form" not in word.feats and (tag := word.tag):
            person = tag.features.get("Person", ""), tag.features.get("Number", "")
            found[person].append((word.form.lower(), word.tag, word.lemma))
    return found


class NonceWords:
    """Gives content words other stems. Most are new even after 100 sentences, and show only their affixes."""

    def __init__(self, examples: Sequence[Example]) -> None:
        words = dict.fromkeys(word for e in examples for word in zip(e.forms, e.tags, e.lemmas, strict=True))
        self.stems: dict[tuple[str, str | None], tuple[int, int]] = {}
        self.donors: dict[bool, list[str]] = defaultdict(list)
        for form, tag, lemma in words:
            if tag and tag.upos in ("NOUN", "VERB", "ADJ", "PROPN", "ADV") and form.isalpha():
                stretches = shared_stretches(fold(form), fold(lemma)) if lemma else [(0, 0, len(form) - 2)]
                start, _, length = max(stretches, key=lambda stretch: stretch[2], default=(0, 0, 0))
                if length >= 3:
                    self.stems[form, lemma] = start, length
                    self.donors[tag.upos == "PROPN"].append(fold(form)[start : start + length])

    def _stem(self, old: str, name: bool, rng: random.Random) -> str:
        # The stem's end chooses among endings, and often shows the part of speech.
        end = old[-rng.randint(1, min(4, len(old) - 1)) :]
        donor = rng.choice(self.donors[name])
        cuts = [i for i in range(1, min(len(donor), 9)) if is_vowel(donor[i]) == is_vowel(end[0])]
        return donor[: rng.choice(cuts or [len(donor)])] + end

    def disguise(self, example: Example, share: float, rng: random.Random) -> Example:
        forms, lemmas = list(example.forms), list(example.lemmas)
        for i, (form, tag, lemma) in enumerate(zip(example.forms, example.tags, example.lemmas, strict=True)):
            if tag and (form, lemma) in self.stems and rng.random() < share and self.donors[tag.upos == "PROPN"]:
                start, length = self.stems[form, lemma]
                old = fold(form)[start : start + length]
                new = self._stem(old, tag.upos == "PROPN", rng)
                if len(form) + len(new) < LONGEST_WORD:
                    forms[i], lemmas[i] = _swap(form, old, new), lemma and _swap(lemma, old, new)
        return Example(forms, example.tags, lemmas, example.partial)


def _swap(word: str, old: str, new: str) -> str:
    at = fold(word).find(old)
    new = new.upper() if word.isupper() else new.capitalize() if word[at].isupper() else new
    return word[:at] + new + word[at + len(old) :]
