"""Models that earlier releases saved answer as they did then."""

import json

import golden
import pytest

from morphdemo.tagging.dictionary import align
from morphdemo.tagging.marker_cues import lemma_cues, neighbour_cues, word_cues
from morphdemo.tagging.stems import stem_keys
from morphdemo.tokenizing.perceptron import hash_of


@pytest.mark.parametrize("name", golden.INPUTS)
def test_a_stored_model_gives_its_golden_outputs(name):
    """If this fails, a feature has changed under stored weights. Keep the old one for them: see docs/models.md."""
    rows = json.loads((golden.FORMATS / name).with_name("golden.json").read_text(encoding="utf-8"))
    expected = [(answer, pytest.approx(chances, abs=0.003)) for model, answer, chances in rows if model == name]
    assert golden.answers(name) == expected


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        (word_cues("Gesúngen", {hash_of("ge"): [7]}), 21_999_778_722),
        (neighbour_cues("before", "Hat"), 1_683_800_431),
        (lemma_cues("Gesúngen", "singen"), 25_460_164_428),
    ],
)
def test_the_markers_cues_are_those_that_stored_weights_were_trained_on(cues, expected):
    assert round(sum(hash_of(cue) * strength for cue, strength in cues.items())) == expected


def test_the_keys_of_stems_and_of_changes_are_those_that_models_store():
    stems = [1460310684, 1390001071, 1915347159, 1244169888, 884171506, 192300832]
    changes = (933150921, 274399523, 574050712, 1163912550, 1905967077, 1369296552, 1032237494)
    assert stem_keys(["Dudé"], ["AUX"]).tolist() == stems
    assert align("gesungen", "singen").change_keys("VERB") == changes
