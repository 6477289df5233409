"""What the stored models of tests/formats answer. The models were trained on invented languages.

Each `golden.json` was written by release 0.2.0, with `python tests/golden.py FORMAT`. It is never
written again: a difference means that users' stored models now answer differently.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

import morphdemo
from morphdemo.learning.layers import fast_dtype

FORMATS = Path(__file__).parent / "formats"
# `-ni` and `ka+ru` are divided against the defaults, and `dol` is two words unless first: only weights know that.
INVENTED = [
    "dol pudeta rabibure dol sebolisebi .",
    "tibona lokelape-ni ka+ru monotebi .",
    "dol lopasido libarut-ni poratebi .",
    "Sorapebi nukelut ka+ru pemida .",
    "tosabe kamole ralana durunebi .",
    "jezelefo pyrulum-ni dol furyrek .",
]
INPUTS = {
    "1/model": (["გოლები ხურუფ .", "ბალა დოროშ .", "ზანოშ კიმ ვიდები"], {"toyish": ["გოლა", "ხურე", "ბალა"]}),
    "2/base": (INVENTED, {"aa": ["kumoma", "letirir", "sol"], "bb": ["zareja", "veluzir", "fyg"]}),
    "2/model": (INVENTED, {"toyish": ["bikenoba", "nukelir", "pemisota", "tarolida", "kibus"]}),
}


def _words(tagger, tagged):
    for word, analysis in zip(tagged.sentence.words, tagged.analyses, strict=True):
        remembered = tagger.memory.knows(word.form, analysis.tag, analysis.lemma)
        label = f"{tagged.lang} {word.form} {word.lemma} {word.upos} {word.feats}{' remembered' * remembered}"
        yield label, [analysis.confidence, analysis.lemma_confidence]


def _cells(table):
    for pos, chance in sorted(table.parts_of_speech.items()):
        yield f"{table.lemma} {pos}", [chance]
    for cell, filled in sorted(table.cells.items()):
        yield f"{table.lemma} {cell} {filled.form}", [filled.confidence]


def _answers(name, folder):
    model = morphdemo.load_model(folder)
    sentences, lemmas = INPUTS[name]
    for sentence in sentences:
        for tagged in morphdemo.tag(sentence, model=model, layout="lines"):
            yield from _words(model.tagger, tagged)
    for lang in lemmas:
        for lemma in lemmas[lang]:
            yield from _cells(morphdemo.inflect(lemma, lang, model))


def answers(name):
    """Pairs of an answer and its probabilities, in float32 whatever the processor."""
    fast_dtype.cache_clear()
    try:
        with patch("torch.cpu.get_capabilities", dict), tempfile.TemporaryDirectory() as folder:
            # A copy is loaded afresh, whichever tests have run before.
            return list(_answers(name, shutil.copytree(FORMATS / name, Path(folder, "model"))))
    finally:
        fast_dtype.cache_clear()


if __name__ == "__main__":
    rows = [
        json.dumps([name, answer, [round(chance, 3) for chance in chances]], ensure_ascii=False)
        for name in INPUTS
        if name.startswith(f"{sys.argv[1]}/")
        for answer, chances in answers(name)
    ]
    (FORMATS / sys.argv[1] / "golden.json").write_text("[\n" + ",\n".join(rows) + "\n]\n", encoding="utf-8")
