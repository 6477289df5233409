"""Adapting a pretrained inflector to a new language."""

import random
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from functools import partial
from statistics import fmean

import torch

from morphdemo.core.cells import Entry, meaning, part_of_speech
from morphdemo.inflection.actions import MOVES
from morphdemo.inflection.analogy import WEIGHTS
from morphdemo.inflection.augmentation import NonceStems
from morphdemo.inflection.decoding import search
from morphdemo.inflection.encoding import Request, Vocabulary, feature_set
from morphdemo.inflection.inflector import Inflector, Orthography
from morphdemo.inflection.layout import with_gaps_filled
from morphdemo.inflection.network import Answered, InflectorNetwork
from morphdemo.inflection.phrases import learnable_kinds
from morphdemo.inflection.shape_learning import Evidence, learn_shapes
from morphdemo.inflection.shapes import Shapes
from morphdemo.inflection.stress import learn_stress, stress_mark, unstressed
from morphdemo.inflection.training import (
    Example,
    Lexicon,
    alphabet,
    batch_loss,
    build_vocabulary,
    decomposed,
    make_batch,
)
from morphdemo.learning.layers import blend
from morphdemo.learning.trainer import Progress, Schedule, silent, train

_PROBE_FORMS = 60
_FORMS_TO_MATCH = 5  # of a cell
_REHEARSED = 800  # forms
_FEW_FORMS = 300
_USUAL_CALIBRATION = (0.34, -1.2)  # recipes/inflector_constants.py fits it


class Restraint(Enum):
    """What keeps a run from forgetting the source's cells that the project's forms do not show."""

    NONE = auto()
    REHEARSAL = auto()  # it goes on inflecting the project's lemmas as the source language would
    FIXED_FEATURES = auto()  # a feature keeps its vector, so what one cell teaches spills less into its neighbours


@dataclass(frozen=True)
class Settings:
    steps: int  # of each run, for 100 forms; more forms get more
    runs: Sequence[Restraint]  # they err in different ways, and their weights are averaged
    batch: int = 48
    rate: float = 1e-3
    embedding_rate: float = 10
    dropout: float = 0.2
    nonce: float = 0.4
    keep: int = 4
    hinted: float = 0.6
    anchor: float = 0.12  # how far the weights are drawn back to the base's


TRIAL = Settings(160, [Restraint.NONE])
FINAL = Settings(200, [Restraint.REHEARSAL, Restraint.FIXED_FEATURES])
QUICK = Settings(80, [Restraint.FIXED_FEATURES])


@torch.inference_mode()
def source_fits(inflector: Inflector, entries: Sequence[Entry], langs: Sequence[str]) -> dict[str, float]:
    """How near each source language is: whether it explains the forms unadapted, and has their features and letters."""
    forms = decomposed(entries)
    probe = unstressed(random.Random(0).sample(forms, min(len(forms), _PROBE_FORMS)), stress_mark(forms))
    requests = [Request(lang, entry.lemma, entry.cell) for lang in langs for entry in probe]
    fits = inflector.network.log_likelihoods(requests, [entry.form for entry in probe] * len(langs))
    explained = (fits / 6).exp().view(len(langs), -1).mean(1).tolist()  # near misses count, and wild ones cost little
    symbols, scores = inflector.network.vocabulary.symbol_ids, {}
    for lang, share in zip(langs, explained, strict=True):
        has = [[f"{lang} {feature}" in symbols for feature in meaning(entry.cell)] for entry in probe]
        letters = fmean(letter in inflector.orthographies[lang].alphabet for entry in probe for letter in entry.form)
        scores[lang] = share + 0.125 * (fmean(map(all, has)) + fmean(map(fmean, has))) + 0.15 * letters
    return scores


def _synonyms(base: Inflector, lang: str, entries: Sequence[Entry]) -> dict[str, str]:
    """The base's names for a project's cells, so that none is listed twice.

    `V;PRS;1;SG` is its `V;IND;PRS;1;SG`. Where several cells have all the project's features, the forms tell which.
    """
    names = base.learnt_names(lang)
    cells = base.shapes[lang].cells
    by_cell = defaultdict(list)
    for entry in entries:
        by_cell[entry.cell].append(entry)
    synonyms = {cell: names.find(cell) for cell in by_cell}
    for cell in (cell for cell in by_cell if synonyms[cell] not in cells):
        forms = [entry for entry in by_cell[cell] if entry.form][:_FORMS_TO_MATCH]
        finer = [other for other in cells if feature_set(cell) < feature_set(other)]
        asked = [(entry, other) for other in finer for entry in forms]
        filled = base.fill(lang, [(entry.lemma, other) for entry, other in asked], base.known_forms(lang))
        same = Counter(other for (entry, other), its in zip(asked, filled, strict=True) if its.form == entry.form)
        if agreeing := [other for other, count in same.most_common() if 2 * count > len(forms)]:
            synonyms[cell] = agreeing[0]
    return {cell: name for cell, name in synonyms.items() if name != cell}


def _prepare(base: Inflector, source: str, lang: str, entries: Sequence[Entry]) -> tuple[InflectorNetwork, Orthography]:
    """The base with inventories for the project's letters and features, standing in the source's place."""
    forms, old = decomposed(entries), base.network.vocabulary
    own = build_vocabulary({lang: forms}, {lang: {entry.cell for entry in entries}})
    # Features that the project has not met yet keep what the source knows of them.
    inherited = [
        lang + s.removeprefix(source) if " " in s else s
        for s in old.symbols
        if " " not in s or s.startswith(f"{source} ")
    ]
    in_lemmas = set("".join(entry.lemma for entry in forms))
    letters = in_lemmas | set(alphabet(forms))
    marks = "".join(sorted(letter for letter in letters - in_lemmas if unicodedata.combining(letter)))
    orthography = Orthography(
        "".join(sorted(letters)), marks, _USUAL_CALIBRATION, scarce=True, analogy_weights=list(WEIGHTS)
    )
    if source == lang:
        orthography = replace(
            base.orthographies[lang], alphabet="".join(sorted({*letters, *base.orthographies[lang].alphabet}))
        )
    elif mark := stress_mark(forms):
        orthography.stress = learn_stress(forms, mark)
    # What the source learnt of phrases still serves, and a few of the project's own add to it.
    inherited_kinds = base.orthographies[source].phrases or []
    orthography.phrases = sorted({*inherited_kinds, *learnable_kinds(entries, fewest=2)})
    if orthography.stress:
        orthography.alphabet = orthography.alphabet.replace(orthography.stress.mark, "")
    vocabulary = Vocabulary(
        letters=sorted({*old.letters, *own.letters}),
        actions=[*MOVES, *orthography.alphabet],
        symbols=sorted({*inherited, *own.symbols}),
    )
    return base.network.with_vocabulary(vocabulary, {lang: source}), orthography


def _shapes(base: Inflector, lang: str, entries: Sequence[Entry]) -> Shapes:
    cells = [entry.cell for entry in entries]
    if lang not in base.orthographies:
        return learn_shapes(lang, Evidence(entries, cells=with_gaps_filled(cells)))
    return base.shapes[lang].extended(cells)


def _rehearsal(base: Inflector, source: str, lexicon: Lexicon, letters: str) -> list[Example]:
    """The project's lemmas in random cells, as the source language would inflect them."""
    rng, cells = random.Random(0), defaultdict(list)
    shown = {entry.cell for entry in lexicon.entries} if source == lexicon.lang else set()
    for cell in base.shapes[source].cells:
        if cell not in shown:
            cells[part_of_speech(cell)].append(cell)
    drawn = ((entry.lemma, cells[part_of_speech(entry.cell)]) for entry in rng.choices(lexicon.entries, k=_REHEARSED))
    requests = [Request(source, lemma, rng.choice(some)) for lemma, some in drawn if some]
    found = search(base.network, requests, letters, 1, 5)
    return [(request, next(iter(forms))) for request, forms in zip(requests, found, strict=True) if forms]


def _run(
    start: InflectorNetwork,
    lexicon: Lexicon,
    settings: Settings,
    schedule: Schedule,
    rehearsed: Sequence[Example],
    fixed: bool,
    stage: str,
    progress: Progress,
) -> InflectorNetwork:
    vocabulary, nonce = start.vocabulary, NonceStems(lexicon.entries)
    # The source's own symbols come back for as long as it is rehearsed.
    sources = {request.lang for request, _ in rehearsed} - {lexicon.lang}
    to_rehearse = settings.batch // (3 if sources else 1)
    theirs = [source + s.removeprefix(lexicon.lang) for source in sources for s in vocabulary.symbols if " " in s]
    network = start.with_vocabulary(
        replace(vocabulary, symbols=vocabulary.symbols + theirs), dict.fromkeys(sources, lexicon.lang)
    )
    network.dropout = settings.dropout
    if fixed:
        table = network.get_parameter("symbols.weight")
        free = torch.tensor([" =" in symbol for symbol in network.vocabulary.symbols]) | ~table.any(1)
        table.register_hook(lambda gradient: gradient * free[:, None].to(gradient.device))

    def draw(rng: random.Random) -> Answered:
        drawn = [lexicon.pose(entry, rng, settings.hinted) for entry in rng.choices(lexicon.entries, k=settings.batch)]
        drawn = [nonce.disguise(e, settings.keep, rng) if rng.random() < settings.nonce else e for e in drawn]
        return make_batch(network, drawn + (rng.choices(rehearsed, k=to_rehearse) if rehearsed else []))

    train(network, draw, partial(batch_loss, network), schedule, stage, progress)
    return network.with_vocabulary(vocabulary).eval()


def adapt(
    base: Inflector,
    source: str,
    lang: str,
    entries: Sequence[Entry],
    settings: Settings,
    seed: int = 0,
    stage: str = "Training the inflector",
    progress: Progress = silent,
    trial: Inflector | None = None,
) -> Inflector:
    """`trial` is a run on most of the entries: it lends its calibration."""
    known = source == lang
    synonyms = _synonyms(base, lang, entries) if known else {}
    entries = [entry._replace(cell=synonyms.get(entry.cell, entry.cell)) for entry in entries]
    start, orthography = _prepare(base, source, lang, entries)
    orthography.synonyms = orthography.synonyms | synonyms
    if orthography.scarce:
        earlier = (orthography.shown or base.shapes[lang].cells) if known else ()
        orthography.shown = sorted({*earlier, *(entry.cell for entry in decomposed(entries))})
    lexicon = Lexicon(lang, unstressed(decomposed(entries), orthography.stress.mark if orthography.stress else ""))
    steps = round(settings.steps * min(max(len(lexicon.entries) / 100, 0.1) ** 0.45, 6))
    schedule = Schedule(
        steps=steps,
        rate=settings.rate * (0.25 if known else 1),
        optimiser="adam",
        warm_up=0.1,
        seed=seed,
        embedding_rate=settings.embedding_rate,
    )
    # The base's own language always rehearses the cells that the project does not show, so that they stay as they are.
    runs = [Restraint.REHEARSAL] if known else settings.runs
    networks = []
    # With many forms, a further run is not worth its time.
    for number, restraint in enumerate(runs if len(lexicon.entries) <= _FEW_FORMS else runs[:1], 1):
        rehearses, fixed = restraint == Restraint.REHEARSAL, restraint == Restraint.FIXED_FEATURES
        rehearsed = _rehearsal(base, source, lexicon, orthography.alphabet) if rehearses else []
        own = replace(schedule, seed=seed + number * bool(trial))
        name = stage if number == 1 else f"{stage}, run {number}"
        networks.append(_run(start, lexicon, settings, own, rehearsed, fixed, name, progress))
    network = networks[0]
    for count, other in enumerate(networks[1:], 2):
        blend(network, other, 1 / count)
    blend(network, start, 0.3 if known else settings.anchor)
    if trial:
        orthography.calibration = trial.orthographies[lang].calibration
    return Inflector(network, {lang: orthography}, {lang: _shapes(base, lang, entries)}, list(entries))
