"""The output of many setups, held against a record of it. A change that is meant records it again."""

import json
from pathlib import Path

import pytest

from support.setups import SETUPS, output_of

RECORD = json.loads(Path(__file__).with_name("frozen.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", SETUPS)
def test_the_output_is_as_recorded(name):
    found, recorded = output_of(name), RECORD[name]
    assert found["notes"] == recorded["notes"]
    assert list(found["results"]) == list(recorded["results"])
    for which, numbers in recorded["results"].items():
        assert found["results"][which] == pytest.approx(numbers, rel=1e-6, abs=1e-12), which
