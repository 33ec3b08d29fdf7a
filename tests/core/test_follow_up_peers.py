"""Follow-up against the recorded answers of scikit-survival and lifelines."""

import json
from pathlib import Path

import pytest

import cutline
from support.survival_answers import HORIZON, STUDIES, seeded

ANSWERS = json.loads(Path(__file__).with_name("survival_answers.json").read_text())


@pytest.mark.parametrize("seed", range(STUDIES))
def test_estimates_agree_with_scikit_survival_and_lifelines(seed):
    expected = ANSWERS[seed]
    found = cutline.evaluate(
        seeded(seed), truth="status", score="risk", time="time", horizon=HORIZON, metric=list(expected), resamples=0
    )
    assert dict(zip(found.metric, found.value, strict=True)) == pytest.approx(expected, abs=1e-9)
