"""Gains, bands and money, against sums over the rows."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest, ks_2samp
from sklearn.metrics import roc_auc_score

from cutline.errors import CutlineError
from cutline.exhibits.figure import Ruler, Trace
from cutline.metrics.binary import METRICS
from cutline.options import Options
from cutline.project import schema
from cutline.run import study_of
from cutline.tasks.binary.bands import bands_of, bands_sheet
from cutline.tasks.binary.gains import gains_plot, gains_sheet, lift_plot, profit_plot
from cutline.tasks.binary.sheets import expectation_sheet, zones_sheet
from cutline.work import Work
from support.reports import report_of, report_on, text_of

RANDOM = np.random.default_rng(3)
Y = RANDOM.random(400) < 0.25
ROWS = pd.DataFrame(
    {
        "y": Y.astype(int),
        "a": (RANDOM.normal(size=400) + 1.3 * Y).round(1),
        "loss": RANDOM.lognormal(4, 1, 400).round(),
        "w": RANDOM.integers(1, 4, 400),
    }
)


@pytest.fixture
def study(tmp_path):
    def study(rows=ROWS, **options):
        rows.to_csv(path := tmp_path / "rows.csv", index=False)
        return study_of([path], Options.of({"truth": "y", "score": "a", "amount": "loss", "resamples": 200} | options))

    return study


def result(study, key):
    return study.result(study.active, METRICS[key], Work())


def traces(figure):
    return {mark.label: mark for mark in figure.marks if isinstance(mark, Trace)}


@pytest.mark.parametrize("role", [None, "count", "weight"])
def test_the_figures_are_those_of_the_repeated_rows(study, role):
    made = study(threshold=1, alert_cost=20, **({role: "w"} if role else {}))
    rows = ROWS.loc[ROWS.index.repeat(ROWS.w)] if role else ROWS
    y, flagged = rows.y == 1, rows.a >= 1
    expected = {
        "flagged_share": flagged.mean(),
        "lift": y[flagged].mean() / y.mean(),
        "ks": ks_2samp(rows.a[y], rows.a[~y], alternative="less", method="asymp").statistic,
        "gini": 2 * roc_auc_score(y, rows.a) - 1,
        "amount_found": rows.loss[y & flagged].sum(),
        "amount_found_share": rows.loss[y & flagged].sum() / rows.loss[y].sum(),
        "profit": rows.loss[y & flagged].sum() - 20 * flagged.sum(),
    }
    for key, value in expected.items():
        found = result(made, key)
        assert found.value == pytest.approx(value)
        assert found.low < value < found.high
    shown = {cell.metric.key: cell.result.value for cell in gains_sheet(made, Work()).estimates}
    del expected["amount_found"]  # the profit takes its place
    assert shown == pytest.approx(expected)
    assert result(made, "gini")[3:5] == pytest.approx([2 * end - 1 for end in result(made, "roc_auc")[3:5]])


def test_counts_give_the_intervals_of_repeated_rows(study):
    counted, repeated = study(threshold=1, count="w"), study(ROWS.loc[ROWS.index.repeat(ROWS.w)], threshold=1)
    for key in ("amount_found", "amount_found_share", "ks"):
        assert result(counted, key)[2:5] == pytest.approx(result(repeated, key)[2:5])


@pytest.mark.parametrize("prevalence", [None, 0.05])
def test_each_goal_picks_what_a_search_does_and_says_what_to_expect_of_its_figure(study, prevalence):
    share = prevalence or Y.mean()
    mass = np.where(Y, share / Y.mean(), (1 - share) / (1 - Y.mean()))
    flags = ROWS.a.to_numpy() >= np.r_[np.inf, np.unique(ROWS.a)[::-1]][:, None]
    profits, shares = flags @ (mass * (Y * ROWS.loss - 15)), flags @ mass / 400
    npvs = (~flags[:-1] @ (mass * ~Y)) / (~flags[:-1] @ mass)
    alarms = flags @ (1 - Y)
    reassuring = np.flatnonzero(alarms == alarms[:-1][npvs >= 0.97].min()).max()
    for rule, index, figures in (
        ("profit=15", profits.argmax(), profits),
        ("top=10%", np.flatnonzero(shares <= 0.1 + 1e-12).max(), shares),
        ("npv=0.97", reassuring, npvs),
    ):
        made = study(choose=rule, prevalence=prevalence)
        assert made.active.matrix.flagged == flags[index].sum()
        _, here, there = expectation_sheet(made, Work()).rows[0]
        assert here.result.value == pytest.approx(figures[index])
        assert there.result.low < there.result.value < there.result.high
        assert there.result.value == pytest.approx(figures[index], rel=0.35)


@pytest.mark.parametrize("setting", [{"choose": "top=15%"}, {"threshold": "a=1.5", "link": "flagged"}])
def test_the_verdict_sees_that_a_lower_auc_catches_more_of_the_value(study, setting):
    is_large = np.arange(400) % 3 == 0
    rows = ROWS.assign(
        loss=np.where(is_large, 1000, 10), b=np.random.default_rng(1).normal(size=400) + 3 * Y * is_large
    )
    made = study(rows, score=["a", "b"], **setting)
    assert roc_auc_score(Y, rows.b) < roc_auc_score(Y, rows.a)
    assert made.deciding_metric.key == "amount_found_share"
    (difference,) = made.differences([made.deciding_metric], Work())
    assert difference.low > 0
    assert "set again" in str(difference.method)


def test_only_positives_need_an_amount(study):
    first, found = np.flatnonzero(Y)[0], result(study(threshold=-9), "amount_found").value
    assert result(study(ROWS.assign(loss=ROWS.loss.where(Y)), threshold=-9), "amount_found").value == found
    lacking = study(ROWS.assign(loss=ROWS.loss.drop(first)), threshold=-9)
    assert (lacking.cohort.rows.excluded, result(lacking, "amount_found").value) == (1, found - ROWS.loss[first])
    with pytest.raises(CutlineError, match="an amount is 0 or more"):
        study(ROWS.assign(loss=-ROWS.loss))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"choose": "top=100%"}, "below 100%"),
        ({"choose": "profit"}, "needs --alert-cost"),
        ({"choose": "profit=5", "amount": None}, "takes an amount"),
        ({"alert_cost": 5, "amount": None}, "needs --amount"),
        ({"task": "regression"}, "--amount needs --task"),
    ],
)
def test_what_cannot_be_done_is_refused(study, options, cause):
    with pytest.raises(CutlineError, match=cause):
        _ = study(**options).subjects


def test_the_goal_of_profit_goes_with_the_amount(study):
    made = study(choose="profit=15")
    setup = made.setup_with(replace(made.setup.columns, amount=None))
    assert (setup.thresholds, setup.method.alert_cost) == ({}, None)


def test_with_follow_up_an_amount_counts_as_much_as_its_case(study):
    rows = ROWS.assign(loss=7, t=np.random.default_rng(2).exponential(5, 400) + 0.1)
    made = study(rows, time="t", horizon=4, threshold=1)
    assert made.cohort.sample.censored
    assert result(made, "amount_found").value == pytest.approx(7 * made.active.matrix.tp)
    assert result(made, "amount_found_share").value == pytest.approx(result(made, "sensitivity").value)


def test_bands_and_zones_hold_the_rows_between_their_cuts(study):
    made = study(bands=[0, 1.5], rule_out=0, rule_in=1.5)
    table, parts = bands_sheet(made, Work()), [ROWS.a >= 1.5, (ROWS.a >= 0) & (ROWS.a < 1.5), ROWS.a < 0]
    assert [row[0].text for row in table.rows] == ["≥ 1.5", "0 to < 1.5", "< 0"]
    for (_, cases, positives, *cells), zone, inside in zip(
        table.rows, zones_sheet(made, Work()).rows, parts, strict=True
    ):
        rate = Y[inside].mean()
        assert (cases.value, positives.value) == (inside.sum(), Y[inside].sum())
        of_amount = ROWS.loss[inside & Y].sum() / ROWS.loss[Y].sum()
        expected = [rate, inside[Y].mean(), inside[Y].mean() / inside[~Y].mean(), of_amount, rate, 1 - rate]
        assert [cell.result.value for cell in (*cells, *zone[-2:])] == pytest.approx(expected)
        assert cells[0].result[3:5] == pytest.approx(
            binomtest(positives.value, cases.value).proportion_ci(method="wilson")
        )
    assert (
        schema.restore(schema.decode(schema.encode(schema.store(made.setup, made.view)), schema.StoredSetup))[0]
        == made.setup
    )


def test_tenths_keep_ties_together(study):
    def sizes(scores, **options):
        return [band.table.matrix.flagged for band in bands_of(study(ROWS.assign(a=scores), **options), "a").values()]

    assert sizes(np.arange(400)) == [40] * 10
    assert sizes(np.arange(400) // 100) == [100] * 4
    assert sizes(np.arange(400).clip(200), lower_is_positive="a") == [201, 39, 40, 40, 40, 40]


def test_the_plots_pass_through_each_threshold(study):
    made, work = study(threshold=1, alert_cost=20), Work()
    gains, lift = gains_plot(made, work), traces(lift_plot(made, work))["a"]
    found, amount = traces(gains)["a"], traces(gains)["a: share of the amount"]
    for flagged in (ROWS.a >= threshold for threshold in (-1, 0.3, 1, 2)):
        heights = [np.interp(flagged.mean(), line.x, line.y) for line in (found, amount, lift)]
        of_amount = ROWS.loss[flagged & Y].sum() / ROWS.loss[Y].sum()
        assert heights == pytest.approx([flagged[Y].mean(), of_amount, Y[flagged].mean() / Y.mean()])
    assert [mark.x for mark in gains.marks if isinstance(mark, Ruler)] == pytest.approx([(ROWS.a >= 1).mean()])
    (line,) = traces(profit_plot(made, work)).values()
    assert line.y == pytest.approx((ROWS.a.to_numpy() >= line.x[:, None]) @ (Y * ROWS.loss - 20))


def test_a_report_has_gains_only_with_an_amount_or_bands(study):
    def has_gains(**options):
        return "Score bands" in [sheet.name for sheet in report_on(study(**options)).sheets]

    assert [has_gains(amount=None), has_gains(amount=None, bands="tenths"), has_gains()] == [False, True, True]


def test_the_decision_counts_the_cases_that_the_weights_stand_for():
    table = pd.DataFrame({"y": [1, 1, 0, 0], "a": [0.9, 0.1, 0.8, 0.2], "w": [1, 1, 20, 20], "n": [30, 10, 5, 500]})
    said = text_of(report_of(table.assign(loss=9), score="a", weight="w", count="n", amount="loss"))
    assert "It flags 130 of the 10,140 cases that these data stand for, and finds 30 of the 40" in said
