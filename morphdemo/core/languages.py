"""Languages by name or code."""

from functools import lru_cache

import langcodes
import regex

from morphdemo import limits
from morphdemo.core.spelling import compose
from morphdemo.errors import UserError

_CUSTOMARY = {"se": "sme"}  # where UD and UniMorph do not use the shortest code


@lru_cache(maxsize=1_000)
def identify(text: str) -> tuple[str, str]:
    """The code and English name for `gl`, `glg`, `Galician` or `galego`. A language on no list is its own code."""
    text = compose(" ".join(text.split()))
    limits.check(len(text), limits.NAME_LETTERS, "The language's name", "letters")
    is_code = bool(regex.fullmatch(r"[a-z]{2,3}([-_]\w+)*|[A-Z]{2,3}", text)) and langcodes.tag_is_valid(text)
    language = langcodes.get(text) if is_code else _by_name(text)
    if language is not None and language.language:
        name = language.display_name()
        return _CUSTOMARY.get(str(language), str(language)), text if name.startswith("Unknown") else name
    if not (code := "-".join(regex.findall(r"\w+", text.lower()))):
        raise UserError("Give the language's name or code, such as Galician or gl.")
    return code, text


def _by_name(name: str) -> langcodes.Language | None:
    try:
        language = langcodes.find(name)
    except LookupError:
        return None
    # `find` also matches a name's beginning, and names in any language, which would mistake a dialect for another.
    exact = name.casefold() in (language.display_name().casefold(), language.autonym().casefold())
    return language if exact else None
