"""Small files in an invented language, laid out as each program lays out its own."""

from xml.sax.saxutils import escape

from morphdemo.core.morphemes import gloss_line, morpheme_line
from morphdemo.formats import corpora

# Each word with its morphemes and glosses, and each sentence's translation.
STORY = [
    ([("Nikatu", "ni- katu", "1SG- see"), ("miranek", "miran -ek", "bird -PL")], "I see the birds."),
    ([("Miran", "miran", "bird"), ("tolamsa", "tola -m =sa", "sing -PST =Q")], "Did the bird really sing?"),
    ([("Ōruk", "ōr -uk", "tree -LOC"), ("nitolam", "ni- tola -m", "1SG- sing -PST")], "I sang in the tree."),
]
ANALYSES = [
    [("Nikatu", "ni-katu", "1SG-see"), ("miranek", "miran-ek", "bird-PL")],
    [("Miran", "miran", "bird"), ("tolamsa", "tola-m=sa", "sing-PST=Q")],
    [("Ōruk", "ōr-uk", "tree-LOC"), ("nitolam", "ni-tola-m", "1SG-sing-PST")],
]
TRANSLATIONS = [translation for _, translation in STORY]


def analyses(sentences):
    """Each sentence's words but for its punctuation."""
    return [
        [
            (w.form, morpheme_line(w.morphemes), gloss_line(w.morphemes))
            for w in s.words
            if any(map(str.isalpha, w.form))
        ]
        for s in sentences
    ]


def source(text, name="story.txt"):
    return corpora.Source(name, text.encode() if isinstance(text, str) else text)


TOOLBOX = """\\_sh v3.0  400  Text

\\id Birds
\\dt 01/Jan/2020

\\ref birds.001
\\ELANBegin 1.5
\\ELANEnd 00:00:03.250
\\ELANParticipant Ana
\\tx Nikatu    miranek.
\\mb ni-  katu miran -ek
\\ge 1SG- see  bird  -PL
\\gn 1SG- ver  ave   -PL
\\ps pfx- vt   n     -sfx

\\ft I see the birds.

\\ref birds.002
\\tx Miran
\\mb miran
\\ge bird
\\ps n

\\tx tolamsa?
\\mb tola -m   =sa
\\ge sing -PST =Q
\\ps vi   -sfx =cl

\\ft Did the bird
really sing?
\\xx not ours to touch  

\\ref birds.003
\\tx Ōruk     nitolam.
\\mb ōr  -uk  ni-  tola -m
\\ge tree -LOC 1SG- sing -PST
\\ps n    -sfx pfx- vi   -sfx
\\ft I sang in the tree.
"""  # noqa: W291


def _lines():
    for words, translation in zip(ANALYSES, TRANSLATIONS, strict=True):
        yield (*(" ".join(line) for line in zip(*words, strict=True)), translation)


def backslashes(markers="tmgl"):
    records = (
        "".join(f"\\{m} {line}\n" for m, line in zip(markers, lines, strict=True) if m != " ") for lines in _lines()
    )
    return "\n".join(records)


def sheet(heading="Text,Morphemes,Gloss,Translation", delimiter=","):
    return "\n".join([*[heading.replace(",", delimiter)] * bool(heading), *map(delimiter.join, _lines()), ""])


def cldf():
    """Items are morphs, and the separator is a backslash and a t."""
    rows = ["ID,Language_ID,Primary_Text,Analyzed_Word,Gloss,Translated_Text,Source"]
    for number, (words, translation) in enumerate(STORY, 1):
        text, morphs, glosses = (" ".join(line) for line in zip(*words, strict=True))
        lists = [line.replace(" ", "\\t") for line in (f"{morphs} .", f"{glosses} ")]
        rows.append(",".join([f"ex{number}", "qaa", f"{text}.", *lists, translation, '"Notes, p. 3"']))
    return "\r\n".join([*rows, ""])


def flextext(phrase="phrase"):
    def item(kind, lang, text):
        return f'<item type="{kind}" lang="{lang}">{escape(text)}</item>'

    def morph(form, gloss):
        kind = {"-": "suffix", "=": "enclitic"}.get(form[0], "prefix" if form[-1] == "-" else "root")
        items = item("gls", "en", gloss.strip("-=")) + item("txt", "qaa", form) + item("cf", "qaa", form)
        return f'<morph type="{kind}">{items}{item("hn", "qaa", "2")}{item("gls", "es", "algo")}</morph>'

    def word(form, morphs, glosses):
        morphemes = "".join(map(morph, morphs.split(), glosses.split()))
        scripts = item("txt", "qaa", form) + item("txt", "qaa-fonipa", form.lower())
        return f'<word guid="w">{scripts}<morphemes>{morphemes}</morphemes></word>\n'

    paragraphs = [
        f'<paragraph><phrases><{phrase} begin-time-offset="{at}000" end-time-offset="{at}900" speaker="Ana">\n'
        f"{item('segnum', 'en', str(at))}<words>{''.join(word(*parts) for parts in words)}"
        f"<word>{item('punct', 'qaa', '.')}</word></words>"
        f'{item("gls", "es", "Algo.")}<item type="gls" lang="en"><run lang="en">{translation}</run></item>'
        f"</{phrase}></phrases></paragraph>\n"
        for at, (words, translation) in enumerate(STORY, 1)
    ]
    languages = "".join(f'<language lang="{lang}"/>' for lang in ("qaa", "qaa-fonipa", "en", "es"))
    return (
        f'<?xml version="1.0" encoding="utf-8"?>\n<document version="2"><!-- kept --><interlinear-text guid="t">'
        f"{item('title', 'en', 'Birds')}<paragraphs>\n{''.join(paragraphs)}</paragraphs>"
        f"<languages>{languages}</languages>"
        '<media-files><media guid="m" location="file:///C:/tapes/birds%201.wav"/></media-files>'
        "</interlinear-text></document>\n"
    )


class EafBuilder:
    """Tiers are written children first and annotations last first, which ELAN's format allows."""

    def __init__(self):
        self.tiers = {}
        self.slots = []
        self.count = 0

    def tier(self, name, parent=None, constraint="", participant=""):
        self.tiers[name] = (parent, constraint, participant, [])

    def slot(self, time=None):
        value = "" if time is None else f' TIME_VALUE="{time}"'
        self.slots.append(f'<TIME_SLOT TIME_SLOT_ID="ts{len(self.slots) + 1}"{value}/>')
        return f"ts{len(self.slots)}"

    def _add(self, tier, tag, attributes, value):
        self.count += 1
        body = f"<ANNOTATION_VALUE>{escape(value)}</ANNOTATION_VALUE>"
        name = f"a{self.count}"
        self.tiers[tier][3].append(
            f'<ANNOTATION><{tag} ANNOTATION_ID="{name}" {attributes}>{body}</{tag}></ANNOTATION>'
        )
        return name

    def timed(self, tier, value, begin, end):
        return self._add(tier, "ALIGNABLE_ANNOTATION", f'TIME_SLOT_REF1="{begin}" TIME_SLOT_REF2="{end}"', value)

    def under(self, tier, parent, *values):
        ids = []
        for value in values:
            previous = f' PREVIOUS_ANNOTATION="{ids[-1]}"' if ids else ""
            ids.append(self._add(tier, "REF_ANNOTATION", f'ANNOTATION_REF="{parent}"{previous}', value))
        return ids

    def divide(self, tier, begin, end, values):
        """A time subdivision whose inner slots have no times."""
        edges = [begin, *(self.slot() for _ in values[1:]), end]
        return [(self.timed(tier, value, *edges[at : at + 2]), *edges[at : at + 2]) for at, value in enumerate(values)]

    def __str__(self):
        tiers = []
        for name, (parent, constraint, participant, annotations) in reversed(self.tiers.items()):
            above = f' PARENT_REF="{parent}"' if parent else ""
            tiers.append(
                f'<TIER TIER_ID="{name}" LINGUISTIC_TYPE_REF="t{constraint}" PARTICIPANT="{participant}"{above}>\n'
                + "\n".join(reversed(annotations))
                + "</TIER>\n"
            )
        constraints = dict.fromkeys(constraint for _, constraint, _, _ in self.tiers.values() if constraint)
        types = "".join(f'<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="t{name}" CONSTRAINTS="{name}"/>' for name in constraints)
        return (
            '<?xml version="1.0" encoding="UTF-8"?>\n<ANNOTATION_DOCUMENT AUTHOR="" DATE="2020-01-01T00:00:00Z" '
            'xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="EAFv3.0.xsd" '
            'VERSION="3.0" FORMAT="3.0"><HEADER><MEDIA_DESCRIPTOR MEDIA_URL="file:///tapes/birds.wav" '
            f'MIME_TYPE="audio/x-wav"/></HEADER><TIME_ORDER>{"".join(self.slots)}</TIME_ORDER>\n{"".join(tiers)}'
            f'<LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="t"/>{types}'
            + "".join(f'<CONSTRAINT DESCRIPTION="" STEREOTYPE="{name}"/>' for name in constraints)
            + "</ANNOTATION_DOCUMENT>\n"
        )


ONE = "Symbolic_Association"
PARTS = "Symbolic_Subdivision"
TIERS = ("ref", "tx", "wd", "mb", "gl", "ft")
FLEX_TIERS = tuple(
    f"A_{name}"
    for name in ("phrase-segnum-en", "phrase-txt-qaa", "word-txt-qaa", "morph-txt-qaa", "morph-gls-en", "phrase-gls-en")
)


def elan(names=TIERS, timed_words=False, title=None):
    """Two speakers take turns. With `timed_words` it is laid out as DoReCo's are, with pauses among the words."""
    eaf = EafBuilder()
    parts = "Time_Subdivision" if timed_words else PARTS
    if title:
        eaf.tier(title)
        eaf.timed(title, "Birds", eaf.slot(0), eaf.slot(9000))
    for at, (words, translation) in enumerate(STORY):
        speaker = ("Ana", "Ben")[at % 2]
        ref, tx, wd, mb, gl, ft = (f"{name}@{speaker}" for name in names)
        if ref not in eaf.tiers:
            root = (ref, title, "Included_In") if title else (ref,)
            for tier in (root, (tx, ref, ONE), (wd, ref, parts), (mb, wd, parts), (gl, mb, ONE), (ft, ref, ONE)):
                eaf.tier(*tier, participant=speaker)
        span = [eaf.slot(1000 * at), eaf.slot(1000 * at + 900)]
        sentence = eaf.timed(ref, f"birds.{at + 1:03}", *span)
        forms = [form for form, _, _ in words]
        eaf.under(tx, sentence, " ".join(forms) + ".")
        eaf.under(ft, sentence, translation)
        if timed_words:
            placed = eaf.divide(wd, *span, [*forms, "<p:>"])
            morphs = [
                [m for m, _, _ in eaf.divide(mb, *p[1:], w[1].split())] for p, w in zip(placed, words, strict=False)
            ]
        else:
            morphs = [
                eaf.under(mb, p, *w[1].split()) for p, w in zip(eaf.under(wd, sentence, *forms), words, strict=True)
            ]
        for ids, (_, _, glosses) in zip(morphs, words, strict=True):
            for morph, gloss in zip(ids, glosses.split(), strict=True):
                eaf.under(gl, morph, gloss)
    return str(eaf)


def elan_lines(names=("Ana", "parsed", "meaning", "English"), free=False):
    """Whole lines on each tier. With `free`, no tier has a parent, and only their times relate them."""
    eaf = EafBuilder()
    for name in filter(None, names):
        eaf.tier(name, *(() if free or name == names[0] else (names[0], ONE)))
    for at, lines in enumerate(_lines()):
        sentence = eaf.timed(names[0], lines[0], eaf.slot(1000 * at), eaf.slot(1000 * at + 900))
        for name, line in zip(names[1:], lines[1:], strict=True):
            if name and free:
                eaf.timed(name, line, eaf.slot(1000 * at), eaf.slot(1000 * at + 900))
            elif name:
                eaf.under(name, sentence, line)
    return str(eaf)


GLOSSED = {
    "toolbox": source(TOOLBOX),
    "toolbox from Windows": source("\ufeff" + TOOLBOX.replace("\n", "\r\n")),
    "toolbox in UTF-16": source(TOOLBOX.encode("utf-16")),
    "shared task": source(backslashes()),
    "unknown markers": source(backslashes("wxyz")),
    "translation first": source("\n".join(f"\\l {f}\n\\t {t}\n\\m {m}\n\\g {g}\n" for t, m, g, f in _lines())),
    "flextext": source(flextext(), "story.flextext"),
    "FLEx's generic XML": source(flextext("word"), "story.xml"),
    "elan": source(elan(), "story.eaf"),
    "elan from FLEx": source(elan(FLEX_TIERS), "story.eaf"),
    "elan with meaningless names": source(elan([f"tier{number}" for number in range(6)]), "story.eaf"),
    "elan with timed words": source(elan(timed_words=True), "story.eaf"),
    "elan under one title": source(elan(FLEX_TIERS, title="interlinear-text-title-en"), "story.eaf"),
    "elan with lines": source(elan_lines(), "story.eaf"),
    "elan with free tiers": source(elan_lines(free=True), "story.eaf"),
    "cldf": source(cldf(), "examples.csv"),
    "csv": source(sheet(), "story.csv"),
    "csv from Excel": source("\ufeffBirds;;;\r\n;;;\r\n" + sheet(delimiter=";").replace("\n", "\r\n"), "story.csv"),
    "tsv with no heading": source(sheet("", "\t"), "story.tsv"),
}
UNGLOSSED = {
    "bare backslashes": source(backslashes("t  l")),
    "bare elan": source(elan_lines(("Transcription", "", "", "Free Translation")), "story.eaf"),
    "bare sheet": source("\n".join(["sentence\ttranslation", *(f"{t}\t{f}" for t, _, _, f in _lines())]), "story.tsv"),
    "bare flextext": source(
        "<document><interlinear-text><paragraphs><paragraph><phrases>"
        + "".join(
            f'<phrase><item type="txt" lang="qaa">{t}</item><words/><item type="gls" lang="en">{f}</item></phrase>'
            for t, _, _, f in _lines()
        )
        + "</phrases></paragraph></paragraphs></interlinear-text></document>",
        "story.flextext",
    ),
}
