"""A tagger as JSON and tensors."""

from dataclasses import asdict

import torch

from morphdemo.learning.storage import Stored, checked_sizes, pack, unpack, unpack_into
from morphdemo.tagging.affix_model import AffixModel
from morphdemo.tagging.exceptions import Exceptions
from morphdemo.tagging.identification import Spelling
from morphdemo.tagging.lemmas import WordMemory
from morphdemo.tagging.markers import Columns, Markers
from morphdemo.tagging.network import Sizes, TaggerNetwork
from morphdemo.tagging.stems import Stems
from morphdemo.tagging.tagger import Tagger
from morphdemo.tagging.vocabulary import Vocabulary, scheme_from_json, scheme_to_json
from morphdemo.tokenizing.clitics import Clitics
from morphdemo.tokenizing.multiword import Rule
from morphdemo.tokenizing.orthography import Orthography
from morphdemo.tokenizing.tokenizer import Tokenizer

# The versions of the spelling, affix, marker, stem, memory and tokenizer hashes that stored weights were trained on.
FEATURES = (1,)
_STEM_COLUMNS = {"keys": torch.int32, "reaches": torch.int8, "edits": torch.int16, "weights": torch.float16}


def save(tagger: Tagger) -> Stored:
    vocabulary = tagger.network.vocabulary
    tensors = pack(tagger.network.state_dict(), "network/")
    for lang, tokenizer in tagger.tokenizers.items():
        tensors[f"tokenizer/{lang}/features"] = torch.tensor(list(tokenizer.weights), dtype=torch.int32)
        tensors[f"tokenizer/{lang}/weights"] = torch.tensor(list(tokenizer.weights.values()), dtype=torch.float16)
    for lang, stems in tagger.stems.items():
        for name, kind in _STEM_COLUMNS.items():
            tensors[f"stems/{lang}/{name}"] = torch.tensor(getattr(stems, name), dtype=kind)
    if tagger.affix_model:
        tensors |= pack(tagger.affix_model.state_dict(), "affixes/")
    if tagger.spelling:
        tensors |= pack(tagger.spelling.state_dict(), "spelling/")
    markers = tagger.markers
    if markers:
        tensors |= pack({"keys": torch.from_numpy(markers.keys).int(), "weights": markers.weights}, "markers/")
        tensors["markers/priors"] = markers.priors
    tensors["memory"] = torch.tensor(sorted(tagger.memory.keys), dtype=torch.int32)
    data = {
        "sizes": asdict(tagger.network.sizes),
        "vocabulary": asdict(vocabulary),
        "schemes": {lang: scheme_to_json(scheme, vocabulary) for lang, scheme in tagger.schemes.items()},
        "remembers_words": tagger.memory.has_words,
        "exceptions": [[form, list(tags.items())] for form, tags in tagger.exceptions.readings.items()],
        "relative": tagger.memory.relative,
        "changes": sorted(tagger.changes.items()),
        "multiword_rules": {lang: tokenizer.splitter.rules for lang, tokenizer in tagger.tokenizers.items()},
        "orthographies": {lang: asdict(tokenizer.orthography) for lang, tokenizer in tagger.tokenizers.items()},
        "clitics": {lang: asdict(tokenizer.clitics) for lang, tokenizer in tagger.tokenizers.items()},
    }
    if markers:
        affixes = list(markers.affixes.items())
        data["markers"] = {"values": markers.columns.values, "affixes": affixes, "trust": markers.trust}
    return Stored(data, tensors, features=FEATURES[-1], private=list(tagger.learnt_lemmas) or None)


def _load_markers(stored: Stored) -> Markers:
    fields = stored.data["markers"]
    markers = Markers(
        Columns([(name, value) for name, value in fields["values"]]),
        keys=stored.tensors["markers/keys"].long().numpy(),
        weights=unpack(stored.tensors, "markers/weights"),
        priors=unpack(stored.tensors, "markers/priors"),
        affixes=dict(fields["affixes"]),
        trust=float(fields["trust"]),
    )
    if markers.weights.shape != (len(markers.keys), len(markers.columns.values)):
        raise ValueError("the markers' weights do not fit their values")
    return markers


def _load_tokenizer(stored: Stored, lang: str) -> Tokenizer:
    features = stored.tensors[f"tokenizer/{lang}/features"].tolist()
    weights = stored.tensors[f"tokenizer/{lang}/weights"].tolist()
    rules = (
        Rule(prefix, suffix, tuple(words), unstress)
        for prefix, suffix, words, unstress in stored.data["multiword_rules"][lang]
    )
    orthography = Orthography(**stored.data.get("orthographies", {}).get(lang, {}))  # none before format 3
    clitics = Clitics(**stored.data.get("clitics", {}).get(lang, {}))
    return Tokenizer(dict(zip(features, weights, strict=True)), rules, orthography, clitics)


def _load_stems(stored: Stored, lang: str) -> Stems:
    keys, reaches, edits, weights = (stored.tensors[f"stems/{lang}/{name}"] for name in _STEM_COLUMNS)
    return Stems(keys.long().numpy(), reaches.long().numpy(), edits.long().numpy(), weights.float().numpy())


def load(stored: Stored) -> Tagger:
    data = stored.data
    vocabulary = Vocabulary(**data["vocabulary"])
    network = TaggerNetwork(Sizes(**checked_sizes(data["sizes"])), vocabulary)
    unpack_into(network, stored.tensors, "network/")
    affix_model = None
    if "affixes/rows" in stored.tensors:
        affix_model = AffixModel(network.sizes.tag)
        unpack_into(affix_model, stored.tensors, "affixes/")
    spelling = None
    if "spelling/rows" in stored.tensors:
        spelling = Spelling(len(vocabulary.languages))
        unpack_into(spelling, stored.tensors, "spelling/")
    return Tagger(
        network,
        schemes={lang: scheme_from_json(scheme, vocabulary) for lang, scheme in data["schemes"].items()},
        tokenizers={lang: _load_tokenizer(stored, lang) for lang in data["multiword_rules"]},
        memory=WordMemory(
            frozenset(stored.tensors["memory"].tolist()), data["remembers_words"], data.get("relative", "")
        ),
        markers=_load_markers(stored) if "markers" in data else None,
        affix_model=affix_model,
        learnt_lemmas=[(str(lemma), str(upos)) for lemma, upos in stored.private or ()],
        spelling=spelling,
        stems={lang: _load_stems(stored, lang) for lang in data["schemes"] if f"stems/{lang}/keys" in stored.tensors},
        exceptions=Exceptions({form: dict(tags) for form, tags in data.get("exceptions", ())}),
        changes=dict(data.get("changes", ())),  # none before format 3
    )
