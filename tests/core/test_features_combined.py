"""Features that each work alone, used together."""

import re

import numpy as np
import pandas as pd
import pytest

from support.followed import followed
from support.reports import report_of, text_of
from support.tables import Results, study

FOLLOW_UP = {"truth": "event", "time": "days", "horizon": 730, "score": "risk", "resamples": 0}


def is_censored(table):
    return (table.event == 0) & (table.days < 730)


@pytest.mark.parametrize(("how", "is_tested"), [({"choose": "profit"}, False), ({"threshold": 0.4}, True)])
def test_an_amount_at_a_chosen_threshold_is_not_tested_against_new_data(how, is_tested):
    table = study(300).assign(loss=np.arange(300) % 17 + 1, part=np.resize(["old", "old", "new"], 300))
    options = {"amount": "loss", "alert_cost": 2, "rank_by": "amount_found_share", "resamples": 0}
    results = Results(table, score="a", split="part=new", **options, **how)
    change = results("amount_found_share", versus="first set", group="validation set")
    assert change.low is not None
    assert (change.p is not None) == is_tested
    assert ("On share of the amount, a shows" in results.notes) == is_tested


def test_new_data_without_an_outcome_are_set_against_the_reweighed_first_set():
    table = study(200, prevalence=0.5, strengths=(2.5,))
    ill, well = table[table.y == 1], table[table.y == 0]
    population = pd.concat([ill, *[well] * 9]).drop(columns="y")  # just what reweighing stands for
    prevalence = len(ill) / len(population)
    results = Results(table, score="a", prevalence=prevalence, reweigh=True, validate=population, resamples=0)
    assert results("flagged_share").value == pytest.approx((population.a >= 0.5).mean())
    assert results("flagged_share", versus="first set", group="validation set").value == pytest.approx(0, abs=1e-9)
    assert results("psi", group="validation set").value == pytest.approx(0, abs=1e-9)
    assert "no clear shift" in results.notes


def test_new_data_with_an_outcome_say_why_they_have_no_stability_index():
    found = Results(study(), score="a", validate=study(seed=1), metric="psi")("psi", group="validation set")
    assert found.value is None
    assert "without an outcome" in found.reason


def test_the_scale_of_the_weights_moves_no_tied_row_to_another_fold():
    table = followed().assign(risk=lambda t: t.risk.round(1).clip(0.1, 0.9), w=np.arange(200) % 7 + 1.0)
    options = FOLLOW_UP | {"weight": "w", "recalibrate": "risk", "metric": ["roc_auc", "brier", "observed_expected"]}
    first, second = (Results(table.assign(w=table.w * factor), **options).frame for factor in (1, 100))
    assert list(first.value) == pytest.approx(list(second.value), rel=1e-9)


def test_whether_a_tenth_is_rare_does_not_depend_on_rounding():
    for seed in range(8):
        table = study(seed=seed).assign(w=np.arange(200) % 7 * 0.3 + 0.1)
        results = Results(table, score="a", weight="w", prevalence=0.1, reweigh=True, metric="n")
        assert "are rare" not in results.notes


@pytest.mark.parametrize("kind", ["float64", "float32"])
def test_a_stretch_of_risks_counts_its_censored_cases(kind):
    table = followed(900).assign(risk=lambda t: (0.5 + t.risk / 2.1).round(2))
    notes = Results(table.astype({"risk": kind}), **FOLLOW_UP).notes
    low, high, cases = map(float, re.search(r"overstates risks from (\S+) to (\S+) \((\d+) cases", notes).groups())
    assert (table.risk.between(low, high) & is_censored(table)).any()
    assert cases == table.risk.between(low, high).sum()


def test_risks_of_0_or_1_are_counted_with_the_censored_ones():
    table = followed().assign(risk=lambda t: t.risk.where(t.risk > 0.3, 0))
    notes, certain = Results(table, **FOLLOW_UP).notes, table.risk.isin([0, 1])
    assert (certain & is_censored(table)).any()
    assert re.findall(r"gives (\d+) cases a risk of exactly 0 or 1", notes) == [str(certain.sum())] * 2


@pytest.mark.parametrize("how", [{"choose": "top=60"}, {"threshold": {"risk": 0.5}, "link": "flagged"}])
def test_with_censoring_a_budget_or_link_says_how_many_cases_are_flagged(how):
    table = followed().assign(other=followed(seed=1).risk)
    results = Results(table, **FOLLOW_UP | {"score": ["risk", "other"]} | how)
    first, second = ((table[name] >= results("threshold", name).value).sum() for name in ("risk", "other"))
    assert f"200 cases once, the number flagged is {first} for risk and {second} for other." in results.notes


def test_a_group_that_is_not_followed_to_the_horizon_has_no_sum_of_positives():
    table = followed().assign(site=np.resize(["long", "short"], 200))
    table.loc[(table.site == "short") & (table.days > 500), ["days", "event"]] = 500, 0
    results = Results(table, **FOLLOW_UP, group="site")
    assert results("positives", group="short").value is None
    assert "followed to the horizon" in results("positives", group="short").reason
    assert results("positives", group="long").value > 0


def test_calibration_says_what_stands_in_for_a_range_of_risks():
    table = study(places=2)
    bounded, said = table.assign(a=table.a.astype(str).where(table.a >= 0.3, "<0.3")), 'given as "<0.3" count as'
    results = Results(bounded, score="a")
    assert results("brier").value == pytest.approx(((table.y - table.a.clip(0.3)) ** 2).mean())
    assert said in results.notes
    assert said in text_of(report_of(bounded, score="a"))
    assert f"New data. Risks of a that are {said}" in Results(table, score="a", validate=bounded).notes
    assert said not in Results(bounded, score="a", not_risk="a").notes


@pytest.mark.parametrize(("rows", "is_grouped"), [(300, False), (1100, True)])
def test_the_incidence_curves_say_when_their_times_are_grouped(rows, is_grouped):
    table = followed(rows).assign(days=lambda t: t.days + np.arange(rows) / rows)
    assert ("the times are grouped" in text_of(report_of(table, **FOLLOW_UP))) == is_grouped


@pytest.mark.parametrize("seed", [0, 7, 9])
def test_the_order_of_weighted_rows_does_not_move_a_difference_of_nothing(seed):
    """The models differ only on positives, so the influences on their specificities cancel but for rounding."""
    at = np.arange(20)
    table = pd.DataFrame({"y": at % 2, "a": np.where(at % 3, 0.1, 0.9)})
    table["b"] = np.where(table.y, np.where(at % 4 == 1, 0.9, 0.1), table.a)
    options = {"score": ["a", "b"], "weight": "w", "threshold": 0.5, "resamples": 0, "metric": "specificity"}
    for weights in np.random.default_rng(seed).integers(1, 6, (3, 20)) * 0.7:
        forwards, backwards = (Results(table.assign(w=weights)[::step], **options) for step in (1, -1))
        ends = forwards.interval("specificity", versus="a")
        assert backwards.interval("specificity", versus="a") == pytest.approx(ends)


@pytest.mark.parametrize("metric", ["ppv", "npv"])
def test_reweighed_predictive_values_have_the_intervals_of_bayes_rule(metric):
    options = {"score": "a", "prevalence": 0.03, "threshold": 0.4, "resamples": 0}
    reweighed, plain = Results(study(300, 0.5), reweigh=True, **options), Results(study(300, 0.5), **options)
    assert reweighed.interval(metric) == pytest.approx(plain.interval(f"{metric}_at_prevalence"), rel=0.01)
