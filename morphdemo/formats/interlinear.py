"""Glossed examples in the style of the Leipzig rules, as plain text and LaTeX."""

import regex

from morphdemo.core.sentences import Row, Sentence
from morphdemo.core.tags import BLANK

# UD values whose Leipzig abbreviation is not just their upper case; some go unglossed.
_RENAMED = (
    "Number=Sing:SG Number=Plur:PL Number=Dual:DU Gender=Masc:M Gender=Fem:F Gender=Neut:N Gender=Com:C "
    "Tense=Pres:PRS Tense=Past:PST Tense=Imp:PST.IPFV Tense=Pqp:PST.PRF Aspect=Imp:IPFV Aspect=Perf:PFV "
    "Mood=Sub:SBJV Mood=Cnd:COND Definite=Ind:INDF VerbForm=Part:PTCP VerbForm=Conv:CVB Degree=Cmp:CMPR "
    "Degree=Sup:SUPL Voice=Cau:CAUS Reflex=Yes:REFL Poss=Yes:POSS Case=Par:PART Case=Tra:TRANSL "
    "VerbForm=Fin: Degree=Pos: Polarity=Pos: Voice=Act:"
)
_ABBREVIATIONS = dict(pair.split(":") for pair in _RENAMED.split())
_FIRST = ("Polarity", "Voice", "VerbForm", "Tense", "Aspect", "Mood", "Degree", "Definite", "Gender", "Case")
_UNGLOSSED = regex.compile(r"\w*Type|NumForm|Abbr|Foreign|Typo|Style|PunctSide|PrepCase|Clitic")
_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "[": "{[}",
    "]": "{]}",
    "|": r"\textbar{}",
}


def latex(text: str) -> str:
    return regex.sub(r"[\\~^<>\[\]|&%$#_{}]", lambda match: _LATEX.get(match[0], "\\" + match[0]), text)


def _abbreviate(name: str, value: str) -> str:
    parts = (_ABBREVIATIONS.get(f"{name}={one}", (name if one == "Yes" else one).upper()) for one in value.split(","))
    return "/".join(filter(None, parts))


def _categories(word: Row) -> list[str]:
    features = {
        name: value for name, value in (word.tag.features if word.tag else {}).items() if not _UNGLOSSED.fullmatch(name)
    }

    def agreement(layer: str) -> str:
        return "".join(_abbreviate(name, features.pop(name + layer, "")) for name in ("Person", "Number"))

    subject, possessor = agreement(""), agreement("[psor]")
    names = sorted(features, key=lambda name: _FIRST.index(name) if name in _FIRST else len(_FIRST))
    found = [*(_abbreviate(name, features[name]) for name in names), subject, possessor and f"{possessor}.POSS"]
    return list(filter(None, found))


def _columns(sentence: Sentence) -> list[tuple[str, list[tuple[str, str]]]]:
    """Each written token, with its words' meanings and grammatical categories. Punctuation joins its neighbour."""
    columns: list[tuple[str, list[tuple[str, str]]]] = []
    pending = ""
    for token, words in sentence.tokens():
        if all(word.upos == "PUNCT" for word in words):
            if columns and token.space_after:
                columns[-1] = (columns[-1][0] + token.form, columns[-1][1])
            else:
                pending += token.form
            continue
        glosses = []
        for word in words:
            meaning = word.note("Gloss") or (word.form if word.lemma == BLANK else word.lemma)
            categories = [one for one in _categories(word) if one not in regex.split(r"[-.=]", meaning)]
            glosses.append((meaning.replace(" ", "."), ".".join(categories)))
        columns.append((pending + "=".join(word.form for word in words), glosses))
        pending = ""
    if pending:
        form, glosses = columns.pop() if columns else ("", [])
        columns.append((form + pending, glosses))
    return columns


def as_text(sentence: Sentence, translation: str) -> str:
    pairs = [
        (form, "=".join(".".join(filter(None, gloss)) for gloss in glosses)) for form, glosses in _columns(sentence)
    ]

    def width(text: str) -> int:
        return len(regex.findall(r"\X", text))

    lines = [
        "  ".join(pair[i] + " " * (max(map(width, pair)) - width(pair[i])) for pair in pairs).rstrip() for i in (0, 1)
    ]
    return "\n".join([*lines, *([f"‘{translation}’"] if translation else [])]) + "\n"


def as_latex(sentence: Sentence, translation: str) -> str:
    """For the gb4e package."""
    columns = _columns(sentence)
    forms = " ".join(f"{{{latex(form)}}}" if " " in form else latex(form) for form, _ in columns)
    glosses = " ".join(
        "=".join(latex(meaning) + (rf".\textsc{{{latex(rest.lower())}}}" if rest else "") for meaning, rest in some)
        for _, some in columns
    )
    free = [rf"\glt `{latex(translation)}'"] if translation else []
    return "\n".join([r"\begin{exe}", r"\ex", rf"\gll {forms} \\", rf"     {glosses} \\", *free, r"\end{exe}"]) + "\n"
