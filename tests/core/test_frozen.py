"""The output of many setups, held against a record of it. A change that is meant records it again."""

import json
from pathlib import Path

import numpy as np
import pytest

from support.setups import SETUPS, output_of

RECORD = json.loads(Path(__file__).with_name("frozen.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", SETUPS)
def test_the_output_is_as_recorded(name):
    found, recorded = output_of(name), RECORD[name]
    assert found["notes"] == recorded["notes"]
    assert list(found["results"]) == list(recorded["results"])
    for which, numbers in recorded["results"].items():
        ours, theirs = (np.array(own, dtype=float) for own in (found["results"][which], numbers))  # None is NaN
        assert ours == pytest.approx(theirs, rel=1e-6, abs=1e-12, nan_ok=True), which
