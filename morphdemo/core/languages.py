"""Languages by name or code."""

from collections.abc import Container, Mapping
from functools import cache, lru_cache

import langcodes
import regex

from morphdemo import limits
from morphdemo.core.spelling import compose
from morphdemo.errors import UserError

UNKNOWN = "und"  # the language of text that fits no model
# The codes that UD and UniMorph use: not always the shortest, and a macrolanguage's for its standard variety.
_CUSTOMARY = {
    "fil": "tl",
    **{"se": "sme", "no": "nb", "ekk": "et", "lvs": "lv", "pes": "fa", "arb": "ar", "als": "sq", "uzn": "uz"},
    **{"swh": "sw", "azj": "az", "pbu": "ps", "ydd": "yi", "khk": "mn", "zsm": "ms"},
}
_CODE = regex.compile(r"[a-z]{2,3}([-_]\w+)*|[A-Z]{2,3}|[A-Za-z]{2,3}[-_][A-Z]{2}")


@lru_cache(maxsize=1_000)
def identify(text: str) -> tuple[str, str]:
    """The code and English name for a language's code or name. A language on no list is its own code.

    >>> [identify(text)[0] for text in ("glg", "galego", "pt-BR", "Farsi", "ga", "Ga", "Hill Toyish")]
    ['gl', 'gl', 'pt', 'fa', 'ga', 'gaa', 'hill-toyish']
    """
    text = compose(" ".join(text.split()))
    limits.check(len(text), limits.NAME_LETTERS, "The language's name", "letters")
    language = langcodes.get(text) if _CODE.fullmatch(text) and langcodes.tag_is_valid(text) else _by_name(text)
    if language is not None and language.language:
        name = language.display_name()
        code = _code_of(language)
        return _CUSTOMARY.get(code, code), text if name.startswith("Unknown") else name
    if not (code := "-".join(regex.findall(r"\w+", text.lower()))):
        raise UserError("Give the language's name or code, such as Galician or gl.")
    return code, text


def _code_of(language: langcodes.Language) -> str:
    """A country makes no other language. Another script does, and so does a variety that a linguist has named."""
    if language.variants or language.private or language.extensions:
        return str(language)
    return str(langcodes.Language.make(language.language, script=language.script).simplify_script())


@cache
def _english_names() -> Container[str]:
    from language_data.names import data_filename, load_trie

    return load_trie(data_filename("trie/en/name_to_language.marisa"))


def _by_name(name: str) -> langcodes.Language | None:
    # `find` also matches a name's beginning, and names in any language, which would mistake a dialect for another.
    from language_data.names import normalize_name

    if normalize_name(name) in _english_names():
        return langcodes.find(name, "en")
    try:
        language = langcodes.find(name)
    except LookupError:
        return None
    return language if name.casefold() == language.autonym().casefold() else None


def among(wanted: str, known: Mapping[str, str]) -> tuple[str, str]:
    """As `identify`, but a model's own codes and names, given by code in `known`, come first.

    >>> [among(text, {"ga": "Irish", "es": "Spanish"})[0] for text in ("irish", "Es", "Ga")]
    ['ga', 'es', 'gaa']
    """
    wanted = compose(wanted.strip())
    for code, name in known.items():
        if wanted == code or wanted.casefold() == name.casefold():
            return code, name
    code, name = identify(wanted)
    if code not in known and code == wanted.lower():  # no listed language has this name
        return next(((key, name) for key, name in known.items() if key.casefold() == code), (code, name))
    return code, name
