"""FLEx's interlinear XML: `.flextext`, and the generic export, which writes `word` for `phrase`.

Its tiers are named as ELAN names them on import: the level, the item's type and its language, as in `morph-gls-en`.
"""

import copy
import re
import uuid
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import quote

from lxml import etree

from morphdemo.core.dictionary import MorphType
from morphdemo.core.morphemes import Morpheme
from morphdemo.core.sentences import NOTE, TRANSLATION, Tier
from morphdemo.core.texts import Text
from morphdemo.formats import xmlfiles
from morphdemo.formats.glossed.alignment import is_punctuation
from morphdemo.formats.glossed.morphs import MARKS, Morph, edges, join_morphs, morph_types
from morphdemo.formats.glossed.records import (
    Document,
    FileTier,
    Heading,
    ReadOptions,
    Record,
    Revision,
    Role,
    Source,
    Word,
)
from morphdemo.formats.glossed.sentences import CACHED_WORDS, PUNCTUATION, to_record
from morphdemo.formats.xmlfiles import Element, child, text_of

_INDENT = "  "
_UNNAMED_LANGUAGE = "qaa"  # what FLEx gives a language that has no code
_STATUS = "analysisStatus"
_GUESSES = etree.XPath(f"morph and (@{_STATUS}|morph/item/@{_STATUS})[starts-with(., 'guess')]")
_NO_CATEGORY = ("<Not Sure>", "***")


class Slot(NamedTuple):
    """Where a tier's items are found."""

    level: str  # phrase, word or morph
    type: str
    lang: str

    @property
    def name(self) -> str:
        return "-".join(self)


# FLEx skips items of a type that it does not know, so lemmas and UD tags cannot disturb the user's project.
_USUAL = {
    Role.TEXT: ("phrase", "txt"),
    Role.REFERENCE: ("phrase", "segnum"),
    Role.TRANSLATION: ("phrase", "gls"),
    Role.NOTE: ("phrase", "note"),
    Role.WORDS: ("word", "txt"),
    Role.WORD_GLOSS: ("word", "gls"),
    Role.POS: ("word", "pos"),
    Role.LEMMA: ("word", "lemma"),
    Role.TAG: ("word", "ud-tag"),
    Role.MORPHEMES: ("morph", "txt"),
    Role.GLOSSES: ("morph", "gls"),
    Role.MORPHEME_POS: ("morph", "msa"),
}
_VERNACULAR = (Role.TEXT, Role.WORDS, Role.LEMMA, Role.MORPHEMES)
_WORD_ITEMS = {Role.WORD_GLOSS: "gloss", Role.POS: "pos", Role.LEMMA: "lemma", Role.TAG: "tag"}
_GUESSABLE = {Role.WORD_GLOSS: Tier.WORD_GLOSS, Role.LEMMA: Tier.LEMMA, Role.TAG: Tier.TAG}
_CLITICS = {"enclitic": MorphType.ENCLITIC, "proclitic": MorphType.PROCLITIC}
Items = dict[tuple[str | None, str | None], Element]  # by type and language


def _items(parent: Element) -> Items:
    """Of several items with one type and language, the first that says something."""
    items: Items = {}
    for item in parent.iterchildren("item"):
        key = (item.get("type"), item.get("lang", ""))
        if key not in items or not text_of(items[key]):
            items[key] = item
    return items


def _is_guess(element: Element | None) -> bool:
    return element is not None and element.get(_STATUS, "").startswith("guess")


def _phrases(text: Element) -> Iterator[Element]:
    for phrases in text.iter("phrases"):
        yield from phrases.iterchildren("phrase", "word")


def _translation_key(lang: str) -> str:
    return f"text_{lang}" if re.fullmatch(r"[a-z]{2,3}(-[\w-]+)?", lang) else f"{TRANSLATION}_{'-'.join(lang.split())}"


def _language_of(key: str) -> str:
    """The reverse of `_translation_key`. Of translations in no named language, the first is taken for English."""
    lang = re.sub(rf"^(text|{TRANSLATION})[_\[]?|\]$", "", key)
    if lang.isdigit():
        return f"{_UNNAMED_LANGUAGE}-x-trans{lang}"
    return "en" if lang in ("", "eng") else lang


_join_morphs = lru_cache(maxsize=CACHED_WORDS)(join_morphs)


class Flextext(Document[Element]):
    """A FLEx export, changed element by element."""

    attaches_punctuation = False

    def __init__(self, source: Source, options: ReadOptions) -> None:
        self._source = source
        self._root = xmlfiles.parse(source)
        counts: Counter[Slot] = Counter()
        examples: dict[Slot, str] = {}
        for item in self._root.iter("item"):
            parent = item.getparent()
            level = "phrase" if parent.tag == "word" and parent.getparent().tag == "phrases" else parent.tag
            if level in ("phrase", "word", "morph") and item.get("type") != "punct":
                slot = Slot(level, item.get("type", ""), item.get("lang", ""))
                counts[slot] += bool(item.text or len(item))
                if not examples.get(slot):
                    examples[slot] = text_of(item)
        slots = [slot for slot, _ in counts.most_common()]
        roles = _guess_roles(slots, options.roles)
        order = sorted(counts, key=lambda slot: ("phrase", "word", "morph").index(slot.level))
        self.tiers = [FileTier(slot.name, roles[slot], examples[slot]) for slot in order]
        self._slots = {role: slot for slot, role in reversed(roles.items())}
        translations = [slot for slot, role in roles.items() if role == Role.TRANSLATION]
        self._prose = {_translation_key(slot.lang): slot for slot in sorted(translations, key=lambda s: s.lang != "en")}
        if Role.NOTE in self._slots:
            self._prose[NOTE] = self._slots[Role.NOTE]
        languages = self._root.xpath("interlinear-text/languages/language[@vernacular='true']/@lang")
        written = [self._slots[role].lang for role in (Role.WORDS, Role.TEXT) if role in self._slots]
        self._vernacular = next(iter([*written, *languages]), _UNNAMED_LANGUAGE)
        glossed = [self._slots[role].lang for role in (Role.GLOSSES, Role.TRANSLATION) if role in self._slots]
        self._analysis = next(iter(glossed), "en")
        self._lexicon: dict[Morpheme, Element] | None = None

    def translation_keys(self) -> list[str]:
        return [key for key in self._prose if key != NOTE]

    def _slot(self, role: Role) -> Slot:
        """Where the file has a tier, or where it would."""
        return self._slots.get(role) or Slot(*_USUAL[role], self._vernacular if role in _VERNACULAR else self._analysis)

    def _item(self, items: Items, role: Role) -> Element | None:
        slot = self._slots.get(role)
        item = items.get(slot[1:]) if slot else None
        if item is None and slot and role in (Role.WORDS, Role.MORPHEMES):  # a text in another writing system
            return next((items[key] for key in items if key[0] in ("txt", "punct", "cf")), None)
        return item

    def _morph(self, element: Element) -> Morph:
        items = _items(element)
        form, gloss, pos = (
            text_of(self._item(items, role)) for role in (Role.MORPHEMES, Role.GLOSSES, Role.MORPHEME_POS)
        )
        if (kind := _CLITICS.get(element.get("type", ""))) and form and "=" not in form:
            form = kind.marked(form.strip("-"))
        return Morph(form, gloss, "" if pos in _NO_CATEGORY else pos)

    def _word(self, element: Element) -> Word:
        items = _items(element)
        by_role = {role: self._item(items, role) for role in _WORD_ITEMS}
        guessed = {tier for role, tier in _GUESSABLE.items() if _is_guess(by_role[role])}
        gloss, pos, lemma, tag = map(text_of, by_role.values())
        morphs: tuple[Morph, ...] = ()
        if (analysis := next(element.iterchildren("morphemes"), None)) is not None:
            morphs = tuple(map(self._morph, analysis.iterchildren("morph")))
            guessed |= self._guessed(analysis)
        form = text_of(self._item(items, Role.WORDS))
        pos = "" if _is_guess(by_role[Role.POS]) else pos
        return Word(form, *_join_morphs(morphs, False), gloss, pos, lemma, tag, frozenset(guessed))

    def _guessed(self, analysis: Element) -> set[Tier]:
        """The glosses alone are guessed where each morph's form is marked as approved."""
        if not _GUESSES(analysis):
            return set()
        forms = [self._item(_items(morph), Role.MORPHEMES) for morph in analysis.iterchildren("morph")]
        approved = all(form is not None and form.get(_STATUS) == "humanApproved" for form in forms)
        forms_guessed = _is_guess(analysis) and not approved or any(map(_is_guess, forms))
        return {Tier.MORPHEMES, Tier.GLOSSES} if forms_guessed else {Tier.GLOSSES}

    def _words(self, phrase: Element) -> list[tuple[Element, Word]]:
        words = ((element, self._word(element)) for element in phrase.iterfind("words/word"))
        return [(element, word) for element, word in words if word.form]

    def records(self) -> Iterator[tuple[Heading, Record, Element]]:
        for number, text in enumerate(self._root.iter("interlinear-text")):
            titles = (text_of(item) for kind in ("title", "title-abbreviation") for item in _of_type(text, kind))
            recording = xmlfiles.file_name(next(iter(text.xpath("media-files/media/@location")), ""))
            heading = Heading(number, next(filter(None, titles), ""), recording, self._vernacular)
            for phrase in _phrases(text):
                yield heading, self._record(phrase), phrase

    def _record(self, phrase: Element) -> Record:
        items = _items(phrase)
        transcription = text_of(self._item(items, Role.TEXT))
        words = [word for _, word in self._words(phrase)]
        if not words:
            words = [Word(part) for token in transcription.split() for part in edges(token, PUNCTUATION) if part]
        prose = {key: " ".join(filter(None, map(text_of, _in_slot(phrase, slot)))) for key, slot in self._prose.items()}
        times = [phrase.get(name, "") for name in ("begin-time-offset", "end-time-offset")]
        return Record(
            words,
            transcription,
            {key: value for key, value in prose.items() if value},
            text_of(self._item(items, Role.REFERENCE)),
            " ".join(phrase.get("speaker", "").split()),
            (int(times[0]), int(times[1])) if all(re.fullmatch("[0-9]{1,12}", time) for time in times) else None,
        )

    def where(self, place: Element) -> str:
        return f"{self._source.name}, line {place.sourceline}"

    def revise(self, place: Element, revision: Revision) -> None:
        if self._lexicon is None:
            self._lexicon = self._collect_lexicon()
        old = [element for element, _ in self._words(place)]
        words = place.find("words")
        if words is None:
            words = child(place, "words")
        previous = None
        for origin, before, word in revision.pairs():
            if origin is None or not old:
                element = etree.Element("word")
                if previous is None:
                    words.insert(words.index(old[0]) if old else len(words), element)
                else:
                    previous.addnext(element)
                before = Word("")
            else:
                element = old[origin]
            if word != before:
                self._revise_word(element, before, word)
            previous = element
        for at in set(range(len(old))) - set(revision.origins):
            words.remove(old[at])
        if revision.new.transcription != revision.old.transcription:
            _put(place, self._slot(Role.TEXT), revision.new.transcription)
        for key, value in revision.changed_prose().items():
            usual = self._slot(Role.NOTE) if key == NOTE else Slot("phrase", "gls", _language_of(key))
            _put(place, self._prose.get(key, usual), value)
        xmlfiles.tidy(place, _INDENT)

    def _revise_word(self, element: Element, old: Word, word: Word) -> None:
        if word.form != old.form:
            kind = "punct" if is_punctuation(word.form) and not word.morphemes else "txt"
            item = self._item(_items(element), Role.WORDS)
            item = child(element, "item", type=kind, lang=self._vernacular) if item is None else item
            item.set("type", kind)
            xmlfiles.set_text(item, word.form)
        if element.find("item[@type='punct']") is not None:  # FLEx does not analyse punctuation
            return
        analysed = {Tier.MORPHEMES, Tier.GLOSSES}
        if word.morphemes != old.morphemes or word.guessed & analysed != old.guessed & analysed:
            self._revise_morphemes(element, word)
        for role, name in _WORD_ITEMS.items():
            guessed = _GUESSABLE.get(role) in word.guessed
            if (getattr(word, name), guessed) != (getattr(old, name), _GUESSABLE.get(role) in old.guessed):
                _put(element, self._slot(role), getattr(word, name), "guess" if guessed else None)

    def _collect_lexicon(self) -> dict[Morpheme, Element]:
        """A reviewed morph for each form and gloss. Its `cf` and `hn` are what FLEx finds the entry by."""
        lexicon: dict[Morpheme, Element] = {}
        for element in self._root.iter("morph"):
            morpheme = self._morpheme(element)
            if morpheme.gloss and morpheme not in lexicon and not _is_guess(element.getparent()):
                lexicon[morpheme] = copy.deepcopy(element)
        return lexicon

    def _morpheme(self, element: Element) -> Morpheme:
        return next(iter(_join_morphs((self._morph(element),), False)[0]), Morpheme(""))

    def _revise_morphemes(self, element: Element, word: Word) -> None:
        analysis = element.find("morphemes")
        if analysis is None:
            analysis = etree.Element("morphemes")
            element.find("item").addnext(analysis)
        if not word.morphemes:
            element.remove(analysis)
            return
        old = {self._morpheme(morph): morph for morph in analysis.iterchildren("morph")}
        by_form = {morpheme.form: morph for morpheme, morph in old.items()}
        labels = word.morpheme_pos or [""] * len(word.morphemes)
        fresh = list(map(self._new_morph, word.morphemes, morph_types(word.morphemes), labels))
        lexicon = self._lexicon or {}
        morphs = []
        for morpheme, new in zip(word.morphemes, fresh, strict=True):
            key = morpheme._replace(boundary="")
            known = next((morph for morph in (old.get(key), lexicon.get(key)) if morph is not None), None)
            morphs.append(copy.deepcopy(by_form.get(key.form, new) if known is None else known))
            if known is None:
                _put(morphs[-1], self._slot(Role.GLOSSES), morpheme.gloss)
        # The known morphs' own marks may not give the boundaries that were typed.
        boundaries = [morpheme.boundary for morpheme in join_morphs(list(map(self._morph, morphs)), False)[0]]
        analysis[:] = morphs if boundaries == [re.sub("[~<>]", "-", mark) for _, _, mark in word.morphemes] else fresh
        guessed = word.guessed & {Tier.MORPHEMES, Tier.GLOSSES}
        analysis.set(_STATUS, "guess" if guessed else "humanApproved")
        for item in analysis.iter("item"):
            item.attrib.pop(_STATUS, None)
            if guessed == {Tier.GLOSSES} and item.get("type") == self._slot(Role.MORPHEMES).type:
                item.set(_STATUS, "humanApproved")

    def _new_morph(self, morpheme: Morpheme, kind: MorphType, category: str) -> Element:
        morph = etree.Element("morph", type=kind.value)
        form = morpheme.form and (kind.marked(morpheme.form) if morpheme.form.strip(MARKS) else morpheme.form)
        _put(morph, self._slot(Role.MORPHEMES), form)
        _put(morph, Slot("morph", "cf", self._vernacular), form)
        _put(morph, self._slot(Role.GLOSSES), morpheme.gloss)
        _put(morph, self._slot(Role.MORPHEME_POS), category)
        return morph

    def _declare_languages(self, text: Element) -> None:
        """FLEx refuses an item whose language its text does not list. Items that were read have a source line."""
        if (languages := text.find("languages")) is not None:
            for lang in dict.fromkeys(item.get("lang") for item in text.iter("item") if item.sourceline is None):
                if lang not in languages.xpath("language/@lang"):
                    child(languages, "language", lang=lang, vernacular="true" * (lang == self._vernacular))
                    xmlfiles.tidy(languages, _INDENT)

    def to_bytes(self) -> bytes:
        for text in self._root.iter("interlinear-text"):
            self._declare_languages(text)
        return xmlfiles.to_bytes(self._root, self._source.data)

    def add_text(self, text: Text) -> None:
        self._vernacular = text.writing_system or _UNNAMED_LANGUAGE
        self._slots[Role.WORDS] = Slot("word", "txt", self._vernacular)
        self._slots[Role.MORPHEMES] = Slot("morph", "txt", self._vernacular)
        self._slots[Role.GLOSSES] = self._slot(Role.GLOSSES)
        element = child(self._root, "interlinear-text")
        child(element, "item", text.title, type="title", lang=self._analysis)
        paragraphs = child(element, "paragraphs")
        child(element, "languages")
        media = str(uuid.uuid5(uuid.NAMESPACE_URL, text.recording)) if text.recording else ""
        if media:
            child(
                child(element, "media-files", **{"offset-type": "milliseconds"}),
                "media",
                guid=media,
                location=quote(text.recording),
            )
        for number, sentence in enumerate(text.sentences, 1):
            record = to_record(sentence, attached=False)
            times = dict(zip(("begin-time-offset", "end-time-offset"), map(str, record.times or ()), strict=False))
            phrases = child(child(paragraphs, "paragraph"), "phrases")
            phrase = child(phrases, "phrase", speaker=record.speaker, **times, **{"media-file": media * bool(times)})
            child(phrase, "item", record.transcription, type="txt", lang=self._vernacular)
            child(phrase, "item", record.reference or str(number), type="segnum", lang=self._analysis)
            self.revise(phrase, Revision(Record([], record.transcription), record, [None] * len(record.words)))
        self._declare_languages(element)
        xmlfiles.tidy(self._root, _INDENT)


def _of_type(parent: Element, kind: str) -> list[Element]:
    return [item for item in parent.iterchildren("item") if item.get("type") == kind]


def _in_slot(parent: Element, slot: Slot) -> list[Element]:
    return [item for item in _of_type(parent, slot.type) if item.get("lang", "") == slot.lang]


def _put(parent: Element, slot: Slot, text: str, status: str | None = None) -> None:
    items = _in_slot(parent, slot)
    for item in items[bool(text) :]:
        parent.remove(item)
    if text:
        item = items[0] if items else child(parent, "item", type=slot.type, lang=slot.lang)
        xmlfiles.set_text(item, text)
        item.attrib.pop(_STATUS, None)
        if status:
            item.set(_STATUS, status)


def _guess_roles(slots: Sequence[Slot], chosen: Mapping[str, Role]) -> dict[Slot, Role]:
    """Each role goes to the fullest tier of its usual type. `slots` has the fullest first."""
    roles = {slot: chosen[slot.name] for slot in slots if slot.name in chosen}
    fallbacks = [(Role.MORPHEMES, ("morph", "cf")), (Role.TRANSLATION, ("phrase", "lit"))]
    for role, usual in [*_USUAL.items(), *fallbacks]:
        taken = role in roles.values()
        for slot in slots:
            if slot[:2] == usual and slot not in roles and (not taken or usual == _USUAL[Role.TRANSLATION]):
                roles[slot] = role
                taken = True
    return roles | {slot: Role.IGNORE for slot in slots if slot not in roles}


def write(texts: Sequence[Text]) -> bytes:
    """A new file. A UD part of speech is never written as `pos`, which would add a category to the user's project."""
    document = Flextext(Source("", b'<document version="2"/>'), ReadOptions())
    for text in texts:
        document.add_text(text)
    return document.to_bytes()
