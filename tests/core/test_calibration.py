import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy.optimize import brentq
from scipy.special import expit, logit
from sklearn.metrics import brier_score_loss, log_loss

from cutline.metrics.method import Method
from cutline.progress import unwatched
from cutline.setup.columns import ModelColumn
from cutline.statistics.sample import BinarySample
from cutline.tasks.binary.model import BinaryModel
from cutline.tasks.binary.reliability import calibration
from support.tables import Results, study

RISK_METRICS = ["brier", "log_loss", "observed_expected", "calibration_intercept", "calibration_slope"]


def risks(n, intercept=0.0, slope=1.0, centre=-1.0, seed=0):
    random = np.random.default_rng(seed)
    logits = random.normal(centre, 1.3, n)
    return pd.DataFrame({"y": (random.random(n) < expit(intercept + slope * logits)).astype(int), "a": expit(logits)})


def curve_of(table, **method):
    return calibration(
        unwatched,
        BinaryModel(ModelColumn("a"), BinarySample(table.y.to_numpy() == 1), table.a.to_numpy()),
        Method(**method),
    )


@pytest.mark.parametrize("table", [study(places=2), risks(300, 3, 0.3, -9), risks(40, 0, 4, 0)])
def test_risk_metrics_agree_with_scikit_learn_and_statsmodels(table):
    results, logits = Results(table, score="a", threshold=0.2), logit(table.a.to_numpy())
    flagged = table.a >= 0.2
    benefit = (flagged & (table.y == 1)).mean() - (flagged & (table.y == 0)).mean() * 0.25
    expected = brier_score_loss(table.y, table.a), log_loss(table.y, table.a), table.y.sum() / table.a.sum(), benefit
    assert results.values("brier", "log_loss", "observed_expected", "net_benefit") == pytest.approx(expected)
    for key, design, offset in (("intercept", np.ones(len(table)), logits), ("slope", sm.add_constant(logits), None)):
        fit = sm.GLM(table.y.to_numpy(), design, sm.families.Binomial(), offset=offset).fit(tol=1e-13)
        assert results(f"calibration_{key}")[2:5] == pytest.approx((fit.params[-1], *fit.conf_int()[-1]), rel=1e-5)


def test_certain_risks_stay_out_of_the_fit_and_a_certain_mistake_has_no_log_loss():
    table = pd.concat([risks(100), pd.DataFrame({"y": [1, 0, 1], "a": [0, 0, 1]})])
    results = Results(table, score="a")
    assert results("calibration_slope").value == pytest.approx(
        Results(risks(100), score="a")("calibration_slope").value
    )
    assert "infinite" in results("log_loss").reason
    assert "3 cases a risk of exactly 0 or 1" in results.notes


@pytest.mark.parametrize("scores", [[0.1, 0.2, 0.7, 0.8], [0.1, 0.5, 0.5, 0.8], [0.4] * 4])
def test_separated_classes_have_no_slope(scores):
    results = Results(pd.DataFrame({"y": [0, 0, 1, 1], "a": scores}), score="a")
    assert results("calibration_slope").value is None
    assert results("calibration_intercept").value is not None


def test_other_scores_get_risk_metrics_only_as_a_reason():
    assert "brier" not in set(Results(study(risks=False), score="a").frame.metric)
    assert "needs risks" in Results(study(), score="a", not_risk="a", metric="brier")("brier").reason
    assert (
        "one shared threshold" in Results(study(), score=["a", "b"], threshold="a=0.2")("net_benefit", "b", "a").reason
    )


@pytest.mark.parametrize(
    ("intercept", "slope", "words"),
    [
        (0.8, 1, "too low on average"),
        (-0.8, 1, "too high on average"),
        (0, 0.5, "risks of a are too extreme"),
        (0, 1, "no clear error"),
    ],
)
def test_the_sentence_names_the_fault(intercept, slope, words):
    assert words in Results(risks(1500, intercept, slope), score="a", resamples=0).notes


def risk_metrics_by_hand(y, risk):
    """In the order of RISK_METRICS."""
    logits = logit(risk)
    intercept = brentq(lambda shift: (y - expit(logits + shift)).sum(), -5, 5)
    slope = sm.Logit(y, sm.add_constant(logits)).fit(disp=0).params[1]
    loss = -np.log(np.where(y, risk, 1 - risk)).mean()
    return ((y - risk) ** 2).mean(), loss, y.sum() / risk.sum(), intercept, slope


@pytest.mark.parametrize("copies", [1, 2])
def test_the_intervals_agree_with_a_plain_bootstrap_of_the_ids(copies):
    once = study(2500, places=2)
    once["a"] = once.a.clip(0.01, 0.99)
    y, risk, random = once.y.to_numpy(), once.a.to_numpy(), np.random.default_rng(1)
    draws = np.array([risk_metrics_by_hand(y[rows], risk[rows]) for rows in random.integers(2500, size=(1500, 2500))])
    results = Results(pd.concat([once] * copies).rename_axis("id"), score="a", id="id", metric=RISK_METRICS)
    for key, (low, high) in zip(RISK_METRICS, np.quantile(draws, [0.025, 0.975], axis=0).T, strict=True):
        assert results.interval(key) == pytest.approx((low, high), abs=0.09 * (high - low)), key


def test_the_curve_is_a_local_quadratic_fit_over_three_quarters_of_the_cases():
    table = risks(400, 0.7)
    found = curve_of(table, resamples=0)
    for x, y in zip(*found.curve, strict=True):
        distances = (table.a - x).abs()
        weights = (1 - (distances / np.sort(distances)[299]).clip(upper=1) ** 3) ** 3
        assert y == pytest.approx(np.clip(np.polyfit(table.a - x, table.y, 2, w=np.sqrt(weights))[-1], 0, 1), abs=1e-9)
    tenth = table.nlargest(40, "a")
    assert (found.points.x[0], found.points.y[0]) == pytest.approx((tenth.a.mean(), tenth.y.mean()))


@pytest.mark.parametrize(("slope", "centre"), [(2.4, -1.5), (0.6, -4)])
def test_with_many_cases_the_curve_is_right_up_to_its_edges(slope, centre):
    found = curve_of(risks(400_000, 1, slope, centre), resamples=400)
    truth = expit(1 + slope * logit(found.curve.x))
    assert (np.abs(found.curve.y - truth) < 0.012 + (found.band.high - found.band.low)).all()
