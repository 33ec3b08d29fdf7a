"""The statistics of follow-up against their definitions, worked out case by case, and against statsmodels."""

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import brentq
from scipy.special import expit, logit
from sklearn.metrics import roc_auc_score
from statsmodels.duration.survfunc import CumIncidenceRight, SurvfuncRight

from cutline.metrics.binary import METRICS
from cutline.metrics.follow_up import CONCORDANCES
from cutline.metrics.method import Method
from cutline.setup.columns import ModelColumn
from cutline.setup.thresholds import Origin, Threshold
from cutline.statistics import follow_up
from cutline.statistics.follow_up import FollowUp
from cutline.tasks.binary.cuts import own_cut
from cutline.tasks.binary.model import BinaryModel
from support.derivatives import variance_by_derivatives, variance_by_influences
from support.tables import Results

HORIZON = 4.0


def followed(seed, n=60, has_ties=True, competing=0.0):
    random = np.random.default_rng(seed)
    marker = random.normal(size=n)
    event, censoring = random.exponential(6 * np.exp(-marker)), random.uniform(0, 9, n)
    risk = expit(marker + random.normal(size=n) / 2).clip(0.1, 0.9)
    if has_ties:
        event, censoring, risk = np.ceil(event), np.floor(censoring), risk.round(1)
    status = (event <= censoring) * np.where(random.random(n) < competing, 2, 1)
    columns = {"y": status, "t": np.minimum(event, censoring), "a": risk}
    return pd.DataFrame(columns | {"w": random.uniform(1, 10, n), "k": random.integers(1, 4, n)})


def estimator(table, key, weight=None, frequency=None):
    sample = FollowUp(table.y.to_numpy(), frequency, weight, time=table.t.to_numpy()).at(HORIZON)
    cut = own_cut(BinaryModel(ModelColumn("a"), sample, table.a.to_numpy()), Threshold(0.5, Origin.ADVANCE))
    return (METRICS | CONCORDANCES)[key].estimator(cut, Method())


def by_definition(table):
    """A function from what each row counts for to each figure."""
    status, time, risk = (table[name].to_numpy() for name in "yta")
    is_positive = (status == 1) & (time <= HORIZON)
    is_known = (status > 0) | (time >= HORIZON)
    moments = np.unique(time[status == 0])[:, None]
    is_lost = (time == moments) & (status == 0)
    is_at_risk, is_before = is_lost | (time > moments), moments < np.minimum(time, HORIZON)
    outlasts = is_positive[:, None] & ((time > time[:, None]) | ((time == time[:, None]) & (status == 0)))
    wins = (1 + np.sign(risk[:, None] - risk)) / 2

    def of(mass, key):
        stays = 1 - (is_lost @ mass) / (is_at_risk @ mass)
        uncensored = np.where(is_before, stays[:, None], 1).prod(axis=0)
        weight = is_known * mass / uncensored
        positives, negatives = weight * is_positive, weight * ~is_positive
        first = mass / uncensored**2 if key == "concordance_uno" else mass
        return {
            "prevalence": lambda: positives.sum() / mass.sum(),
            "sensitivity": lambda: np.average(risk >= 0.5, weights=positives),
            "ppv": lambda: np.average(is_positive, weights=weight * (risk >= 0.5)),
            "roc_auc": lambda: positives @ wins @ negatives / (positives.sum() * negatives.sum()),
            "brier": lambda: weight @ (is_positive - risk) ** 2 / mass.sum(),
            "observed_expected": lambda: positives.sum() / (mass @ risk),
            "calibration_intercept": lambda: brentq(
                lambda shift: weight @ (is_positive - expit(logit(risk) + shift)), -5, 5, xtol=1e-14
            ),
        }.get(key, lambda: first @ (outlasts * wins) @ mass / (first @ outlasts @ mass))()

    return of


EXACT = "observed_expected", "calibration_intercept", *CONCORDANCES
CORRECTED = "prevalence", "sensitivity", "ppv", "roc_auc", "brier"  # for small samples, which takes them a little off


def keys_for(competing):
    return [key for key in EXACT + CORRECTED if not (competing and key in CONCORDANCES)]


@pytest.mark.parametrize("seed", range(24))
def test_estimates_follow_their_definitions(seed):
    competing = 0.3 * (seed % 3 == 0)
    table = followed(seed, 30 + 7 * seed, seed % 2, competing)
    weight, frequency = table.w.to_numpy() if seed & 2 else None, table.k.to_numpy() if seed & 4 else None
    mass = np.ones(len(table)) * (1 if weight is None else weight) * (1 if frequency is None else frequency)
    of = by_definition(table)
    for key in keys_for(competing):
        assert estimator(table, key, weight, frequency).value == pytest.approx(of(mass, key), abs=1e-8), key


@pytest.mark.parametrize("has_ties", [False, True])
def test_the_prevalence_is_kaplan_and_meiers_or_aalen_and_johansens(has_ties):
    table = followed(1, 200, has_ties)
    curve = SurvfuncRight(table.t, table.y, freq_weights=table.w.to_numpy())
    expected = 1 - curve.surv_prob[curve.surv_times <= HORIZON][-1]
    assert estimator(table, "prevalence", table.w.to_numpy()).value == pytest.approx(expected)
    table = followed(2, 200, has_ties, competing=0.4)
    curve = CumIncidenceRight(table.t, table.y)
    assert estimator(table, "prevalence").value == pytest.approx(curve.cinc[0][curve.times <= HORIZON][-1])


def test_the_variance_of_the_prevalence_is_greenwoods():
    table = followed(3, 2000)
    curve = SurvfuncRight(table.t, table.y)
    error = curve.surv_prob_se[curve.surv_times <= HORIZON][-1]
    assert variance_by_influences(estimator(table, "prevalence")) == pytest.approx(error**2, rel=0.005)


@pytest.mark.parametrize("seed", range(6))
def test_influences_allow_for_the_estimated_chance_of_censoring(seed):
    competing = 0.3 * (seed >= 4)
    table = followed(seed, 150, seed % 2, competing)
    weight, frequency = (table.w.to_numpy(), 20 * table.k.to_numpy()) if seed & 2 else (None, np.full(150, 40))
    of, given = by_definition(table), np.ones(150) if weight is None else weight
    for key in keys_for(competing):
        expected = variance_by_derivatives(lambda mass, key=key: of(mass, key), given, frequency)
        found = variance_by_influences(estimator(table, key, weight, frequency))
        assert found == pytest.approx(expected, rel=1e-5 if key in EXACT else 0.005), key


def test_grouping_the_times_hardly_changes_a_variance(monkeypatch):
    table = followed(4, 6000, has_ties=False)
    grouped = [variance_by_influences(estimator(table, key)) for key in keys_for(0)]
    monkeypatch.setattr(follow_up, "MOST_STAGES", 10**6)
    assert grouped == pytest.approx([variance_by_influences(estimator(table, key)) for key in keys_for(0)], rel=0.002)


def test_many_rows_give_what_their_counts_give():
    table = followed(5, 300)
    frequency = 200 * table.k.to_numpy()
    many = table.loc[table.index.repeat(frequency)].sample(frac=1, random_state=0)
    assert ((many.y == 1) & (many.t <= HORIZON)).sum() > 2**15
    of = by_definition(table)
    for key in keys_for(0):
        found, counted = estimator(many, key), estimator(table, key, frequency=frequency)
        assert found.value == pytest.approx(of(frequency.astype(float), key)), key
        assert variance_by_influences(found) == pytest.approx(variance_by_influences(counted)), key


@pytest.mark.parametrize("competing", [{}, {"competing": "2"}])
def test_the_scale_of_the_weights_and_the_order_of_the_rows_change_nothing(competing):
    table = followed(6, 200, competing=0.3 * bool(competing))
    table["b"] = np.sqrt(table.a * table.w / 11)
    options = {"score": ["a", "b"], "time": "t", "horizon": HORIZON, "weight": "w", "positive": "1", "resamples": 0}
    other = table.assign(w=table.w * 1e-4).sample(frac=1, random_state=0)
    first, second = (
        Results(own, **options, **competing).frame.query("metric not in ('tp', 'fp', 'fn', 'tn')")
        for own in (table, other)
    )
    columns = ["value", "low", "high", "p"]
    rows = ~first.metric.str.match("positives|negatives")
    np.testing.assert_allclose(first[rows][columns].astype(float), second[rows][columns].astype(float), rtol=1e-6)


def test_without_censoring_before_the_horizon_it_is_a_plain_question():
    table = followed(7, 200).query(f"y == 1 or t >= {HORIZON}")
    plain = table.assign(y=(table.y == 1) & (table.t <= HORIZON))
    first, second = Results(table, score="a", time="t", horizon=HORIZON), Results(plain, score="a", as_is="t")
    assert first("roc_auc").value == pytest.approx(roc_auc_score(plain.y, plain.a))
    for key in ("roc_auc", "sensitivity", "brier", "calibration_slope"):
        assert first.interval(key) == pytest.approx(second.interval(key))
