"""LIFT, the XML in which FLEx and WeSay export a dictionary. FLEx's own files break its schema, so none is used."""

import re
from collections import Counter

from morphdemo.core.dictionary import MorphType
from morphdemo.core.terms import read_terms
from morphdemo.formats import xmlfiles
from morphdemo.formats.dictionary_entries import Article, Sense
from morphdemo.formats.glossed.records import Source
from morphdemo.formats.xmlfiles import Element, text_of

_DATE = re.compile("[0-9]{4}-")
_MORPH_TYPES = {kind.value: kind for kind in MorphType} | {
    "prefixing interfix": MorphType.PREFIX,
    "suffixing interfix": MorphType.SUFFIX,
    "infixing interfix": MorphType.INFIX,
}


def _commonest(root: Element, path: str) -> str | None:
    return next((lang for lang, _ in Counter(map(str, root.xpath(path))).most_common(1)), None)


def _text(parent: Element | None, lang: str | None, tag: str = "form", only: bool = False) -> str:
    """The text in one language, or failing that in any."""
    forms = [] if parent is None else list(parent.iterchildren(tag))
    texts = [text for form in forms if form.get("lang") == lang and (text := _inner(form))]
    return "; ".join(texts) if texts or only else next(filter(None, map(_inner, forms)), "")


def _inner(form: Element) -> str:
    return text_of(next(form.iterchildren("text"), None))


def _trait(element: Element, name: str) -> str:
    return next((trait.get("value", "") for trait in element.iterchildren("trait") if trait.get("name") == name), "")


def _article(entry: Element, vernacular: str | None, analysis: str | None) -> Article:
    """The citation form is the headword, and the bare stem one of its variants."""
    stem = _text(entry.find("lexical-unit"), vernacular).lstrip("*")
    citation = _text(entry.find("citation"), vernacular, only=bool(stem))
    homograph = entry.get("order", "").lstrip("0")
    article = Article(citation or stem, homograph, _MORPH_TYPES.get(_trait(entry, "morph-type")), variants=[stem])
    for variant in entry.iterchildren("variant"):
        _add_variant(article, _trait(variant, "paradigm"), _text(variant, vernacular).lstrip("*"))
    for custom in entry.iterchildren("field"):  # such as WeSay's `plural`
        if read_terms(custom.get("type", "")) and (form := _text(custom, vernacular, only=True)):
            article.forms.append((custom.get("type", ""), form))
    category = ""
    for sense in entry.iter("sense", "subsense"):
        info = sense.find("grammatical-info")
        category = " ".join(info.get("value", "").split()) if info is not None else category * (sense.tag == "subsense")
        gloss = _text(sense, analysis, "gloss") or _text(sense.find("definition"), analysis)
        article.senses.append(Sense(category, gloss))
    article.variants = list(filter(None, article.variants))
    return article


def _add_variant(article: Article, kind: str, form: str) -> None:
    """FLEx calls an irregular plural or past a variant too."""
    if form and read_terms(kind):
        article.forms.append((kind, form))
    elif form:
        article.variants.append(form)


def read(source: Source) -> list[Article]:
    root = xmlfiles.parse(source)
    vernacular = _commonest(root, "entry/lexical-unit/form/@lang")
    analysis = _commonest(root, "entry/sense/gloss/@lang") or _commonest(root, "entry/sense/definition/form/@lang")
    entries = [entry for entry in root.iterchildren("entry") if not _DATE.match(entry.get("dateDeleted", ""))]
    articles = [_article(entry, vernacular, analysis) for entry in entries]
    by_id = {entry.get("id"): article for entry, article in zip(entries, articles, strict=True)}
    kept = []
    for entry, article in zip(entries, articles, strict=True):
        mains = [
            (by_id[relation.get("ref")], kind)
            for relation in entry.iterchildren("relation")
            if (kind := _trait(relation, "variant-type")) and relation.get("ref") in by_id
        ]
        for main, kind in mains:
            _add_variant(main, kind, article.headword)
        if article.headword and (not mains or any(sense.gloss for sense in article.senses)):
            kept.append(article)
    return kept
