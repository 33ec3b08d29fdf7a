"""No option is misread, or ignored without a word."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import fbeta_score, roc_auc_score

import cutline
from cutline import CutlineError
from support.followed import followed
from support.tables import Results, measured, study

TABLE = study(300).assign(age=np.arange(300) % 70 + 15, sex=np.resize(["F", "M"], 300))
VALUES = measured().assign(sex=np.resize(["F", "M"], 200))


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (
            followed(),
            {"truth": "event", "score": "risk", "time": "days", "horizon": [1, 5]},
            "horizon takes one value, not 1 and 5",
        ),
        (VALUES, {"task": "regression", "predicted": "a", "limit": (30, 40)}, "limit takes one value"),
        (TABLE, {"score": "a", "partial": {"specificity": (0, 1)}}, "partial takes one value"),
        (TABLE, {"score": "age", "threshold": {"age": [40, 60]}}, "--threshold is given twice"),
        (TABLE, {"score": "age", "rule_out": {"age": [20, 30]}, "rule_in": 60}, "--rule-out is given twice"),
    ],
)
def test_two_numbers_are_not_taken_for_one_with_a_decimal_comma(table, options, message):
    with pytest.raises(CutlineError, match=message):
        Results(table, **options)


def test_a_dict_gives_a_column_several_cuts():
    results = Results(TABLE, score="a", group="age", cut={"age": [40, 60]}, metric="n")
    assert results("n", group="40 to < 60").value == TABLE.age.between(40, 59).sum()


@pytest.mark.parametrize("grades", [{"g": ["low", "high, unsure", "high"]}, 'g=low, "high, unsure", high'])
def test_a_grade_may_hold_a_comma(grades):
    steps = np.digitize(TABLE.a, [0.3, 0.6])
    results = Results(TABLE.assign(g=np.array(["low", "high, unsure", "high"])[steps]), score="g", grades=grades)
    assert results("roc_auc").value == pytest.approx(roc_auc_score(TABLE.y, steps))


def test_the_weight_in_a_rule_is_that_of_the_metrics_too():
    results = Results(TABLE, score="a", choose="f-beta=3", resamples=0)
    flagged = TABLE.a >= results("threshold").value
    assert results("f_beta").value == pytest.approx(fbeta_score(TABLE.y, flagged, beta=3))


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (TABLE, {"score": "a", "choose": "cost=3", "cost_ratio": 9}, "two different cost ratios"),
        (TABLE, {"score": "a", "choose": "f-beta=3", "beta": 1}, "two different betas"),
        (TABLE, {"score": "a", "group_metric": "f1"}, "--group-metric needs --group"),
        (TABLE, {"score": "a", "group": "sex", "group_metric": "partial_auc"}, 'here; not "partial_auc"'),
        (TABLE, {"score": "age", "group": "sex", "group_metric": "brier"}, 'here; not "brier"'),
        (VALUES, {"task": "regression", "predicted": "a", "group": "sex", "group_metric": "f1"}, 'here; not "f1"'),
        (VALUES, {"task": "regression", "predicted": "a", "limit": 30, "metric": "mean_ratio"}, "--agreement-ratios"),
    ],
)
def test_an_option_that_would_have_no_effect_is_refused(table, options, message):
    with pytest.raises(CutlineError, match=message):
        Results(table, **options)


@pytest.mark.parametrize("options", [{"where": "alive>0.7"}, {"split": "alive>0.7"}, {"group": "alive", "cut": 0.7}])
def test_rows_are_not_picked_by_the_risk_under_the_name_of_the_survival(options):
    table = followed().assign(alive=lambda own: 1 - own.risk)
    with pytest.raises(CutlineError, match='"alive" was turned from a chance of no event into a risk'):
        Results(table, truth="event", time="days", horizon=730, score="alive", survival="alive", **options)


def test_a_refusal_names_the_option_at_fault():
    with pytest.raises(CutlineError, match='--risk-horizon: "soon"'):
        Results(followed(), truth="event", time="days", horizon=730, risk_horizon="soon", score="risk")
    with pytest.raises(CutlineError, match="--reweigh does not apply to a plan"):
        cutline.plan("precision", TABLE, metric="sensitivity", truth="y", score="a", reweigh=True, prevalence=0.05)


def test_advice_gives_an_option_that_can_be_typed():
    table = pd.DataFrame({"y": TABLE.y, "serum level": -TABLE.a})
    results = Results(table, score="serum level", name={"serum level": "Marker"}, resamples=0)
    assert 'give --lower-is-positive "serum level".' in results.notes


def test_a_requirement_is_quoted_as_it_was_typed():
    results = Results(TABLE, score="age", threshold=50, vocabulary="test", require="threshold>=0")
    assert "Met by every test: threshold >= 0 on all rows." in results.notes


def test_the_rule_of_a_pair_keeps_the_names_in_the_file():
    options = {"score": ["a", "age"], "either": "a,age", "threshold": {"age": 50}, "metric": "sensitivity"}
    results = Results(TABLE, **options, name={"age": "Age or so", "a": "Age"}, unit={"age": "o"})
    assert set(results.frame.flagged_when) == {"≥ 0.5", "≥ 50", "a ≥ 0.5 or age ≥ 50"}


def test_new_data_without_the_amounts_are_judged_on_all_else():
    new = study(150, seed=4)
    options = {"score": "a", "amount": "loss", "choose": "top=20", "resamples": 0}
    results = Results(TABLE.assign(loss=np.arange(300) % 17), **options, validate=new)
    assert results("roc_auc", group="validation set").value == pytest.approx(roc_auc_score(new.y, new.a))
    assert results("amount_found_share", group="validation set").value is None
    assert "on the new data" in results.notes
