"""Small texts written for these tests. Their labels are model-labelled."""

import random
from itertools import product

from morphdemo.core.sentences import Row, Sentence
from morphdemo.formats import conllu

GALICIAN = (
    "O neno come pan. A nena bebe auga. Os nenos xogan na praia. Eu vivo nunha aldea pequena. "
    "Ti cantas moi ben. Nós temos unha casa vella."
)

TREEBANK = """\
# newdoc
# a free comment
# sent_id = one
# note = first
# note = second
# text = Vou ao mar 10 000 veces.
0.1\teu\teu\tPRON\t_\t_\t_\t_\t1:nsubj\t_
1\tVou\tir\tVERB\tV\tNumber=Sing|Person=1\t0\troot\t0:root\tGloss=go=1SG|Gloss=again
2-3\tao\t_\t_\t_\tTypo=Yes\t_\t_\t_\t_
2\ta\ta\tADP\tP\t_\t4\tcase\t4:case\t_
2.1\tx\tx\tX\t_\t_\t_\t_\t4:dep\t_
3\to\to\tDET\tD\tGender=Masc|PronType=Art,Dem\t4\tdet\t4:det\t_
4\tmar\tmar\tNOUN\tN\tNumber[psor]=Sing|Tone=High\t1\tobl\t1:obl\t_
5\t10 000\t10 000\tNUM\tZ\t_\t6\tnummod\t6:nummod\t_
6\tveces\tvez\tNOUN\tN\tNumber=Plur\t1\tobl\t1:obl\tSpaceAfter=No
7\t.\t.\tPUNCT\tQ\t_\t1\tpunct\t1:punct\t_

# sent_id = two
# text = _ # " a\u2028b
1\t_\t_\tSYM\t_\t_\t0\troot\t0:root\t_
2\t#\t#\tSYM\t_\t_\t1\tdep\t1:dep\t_
3\t"\t"\tPUNCT\t_\t_\t1\tpunct\t1:punct\t_
4\ta\u2028b\t_\t_\t_\t_\t1\tdep\t1:dep\t_

"""

# An invented language in Georgian letters, which no tagger here has seen, with a feature that UD lacks.
STEMS = ["ბალ", "დორ", "კიმ", "ლუნ", "მეს", "ნატ", "პირ", "რომ", "სულ", "ტეკ", "ვიდ", "ზან", "გოლ", "ხურ"]


def toy_sentences(stems, count):
    sentences = []
    for i in range(count):
        noun, verb, plural, loud = stems[i % len(stems)], stems[(i * 5 + 3) % len(stems)], i % 2, i % 3 == 0
        rows = [
            Row(
                "1",
                noun + ("ები" if plural else "ა"),
                noun + "ა",
                "NOUN",
                feats=f"Number={'Plur' if plural else 'Sing'}",
            ),
            Row("2", verb + ("ოშ" if loud else "უფ"), verb + "ე", "VERB", feats=f"Loud={'Yes' if loud else 'No'}"),
            Row("3", ".", ".", "PUNCT"),
        ]
        sentences.append(Sentence(rows))
    return sentences


def toy_forms(stems):
    endings = {"N;NOM;SG": "ა", "N;NOM;PL": "ები", "N;DAT;SG": "ას", "N;DAT;PL": "ებს"}
    return [(stem + "ა", stem + ending, tags) for stem in stems for tags, ending in endings.items()]


def write_sources(folder, languages=("aa", "bb")):
    """A pretraining folder of two toy languages, each with its own vowels. Dev and test have no stem of train's."""
    for lang, vowels in zip(languages, ("ოუ", "იე"), strict=True):
        of_language = ["".join(letters) for letters in product("დკლმრ", vowels, "დკლმრ")]
        random.Random(0).shuffle(of_language)
        for split in ("train", "dev", "test"):
            stems = of_language[:43] if split == "train" else of_language[43:]
            for task, name, text in (
                ("tagging", f"{split}.conllu", conllu.format_all(toy_sentences(stems, 2 * len(stems)))),
                ("inflection", f"{split}.tsv", "".join("\t".join(row) + "\n" for row in toy_forms(stems))),
            ):
                (folder / task / "toy" / lang).mkdir(parents=True, exist_ok=True)
                (folder / task / "toy" / lang / name).write_text(text, encoding="utf-8")
    return folder
