"""Models that earlier releases saved answer as they did then."""

import json

import golden
import pytest


@pytest.mark.parametrize("name", golden.INPUTS)
def test_a_stored_model_gives_its_golden_outputs(name):
    """If this fails, a feature has changed under stored weights. Keep the old one for them: see docs/models.md."""
    rows = json.loads((golden.FORMATS / name).with_name("golden.json").read_text(encoding="utf-8"))
    expected = [(answer, pytest.approx(chances, abs=0.003)) for model, answer, chances in rows if model == name]
    assert golden.answers(name) == expected
