"""ICI, E90, the scaled Brier score and agreement, against numbers worked out without Cutline."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.special import expit

import cutline
from cutline.errors import CutlineError
from cutline.statistics.agreement import AgreementLimit, Concordance
from cutline.statistics.sample import Sample
from support.by_hand import loess

OF_RISKS = ["ici", "e90", "scaled_brier"]
OF_VALUES = ["limit_of_agreement_low", "limit_of_agreement_high", "concordance_correlation"]
RISKS = {"truth": "y", "score": "a", "metric": OF_RISKS}
VALUES = {"truth": "y", "predicted": "a", "task": "regression", "metric": OF_VALUES}


def risks(n=200, shift=-0.8, centre=-0.5):
    random = np.random.default_rng(4)
    logits = random.normal(centre, 1.3, n)
    return pd.DataFrame({"y": (random.random(n) < expit(logits + shift)).astype(int), "a": expit(logits)})


def values(n=120):
    random = np.random.default_rng(4)
    y = random.lognormal(2, 0.8, n)
    return pd.DataFrame({"y": y, "a": y * random.lognormal(0.05, 0.2, n)})


def numbers(table, options, **more):
    found = cutline.evaluate(table, **options | more).set_index("metric")
    return found.loc[(options | more)["metric"], ["value", "low", "high"]].to_numpy(float)


def test_calibration_errors_are_the_distances_from_a_loess_curve():
    table = risks()
    y, a = table.y.to_numpy(float), table.a.to_numpy()
    gaps = np.abs([loess(a, y, at) - at for at in a])
    found = numbers(table, RISKS)
    assert found[:2, 0] == pytest.approx([gaps.mean(), np.quantile(gaps, 0.9)], abs=5e-4)
    assert found[2, 0] == pytest.approx(1 - np.mean((y - a) ** 2) / y.var())
    assert found[0, 1] > 0


@pytest.mark.parametrize("shift", [0, -3])
def test_many_risks_give_a_narrow_interval_around_the_true_error(shift):
    table = risks(20_000, shift)
    gaps = np.abs(expit(np.log(table.a / (1 - table.a)) + shift) - table.a)
    for (_, low, high), truth in zip(numbers(table, RISKS), (gaps.mean(), gaps.quantile(0.9)), strict=False):
        assert low <= truth <= high < low + 0.06


@pytest.mark.parametrize(("table", "options"), [(risks(), RISKS), (values(), VALUES)], ids=["risks", "values"])
def test_counts_are_rows_weights_have_no_scale_and_copies_of_an_id_add_nothing(table, options):
    table = table.assign(k=np.resize([1, 3, 2], len(table)), who=table.index)
    repeated = table.loc[table.index.repeat(table.k)]
    assert numbers(table, options, count="k") == pytest.approx(numbers(repeated, options), abs=1e-5)
    weighted = numbers(table, options, weight="k")
    assert numbers(table.assign(k=100 * table.k), options, weight="k") == pytest.approx(weighted, abs=1e-5)
    assert weighted[:, 0] == pytest.approx(numbers(repeated, options)[:, 0], rel=0.03)
    copies = numbers(pd.concat([table] * 3, ignore_index=True), options, id="who")
    assert np.diff(copies[:, 1:]) == pytest.approx(np.diff(numbers(table, options)[:, 1:]), rel=0.2)


def test_without_a_curve_or_a_valid_test_the_reason_is_given():
    table = risks().assign(b=lambda own: own.a**2, fold=np.arange(200) % 4)
    coarse = cutline.evaluate(table.assign(a=(table.a * 4).round() / 4), **RISKS).set_index("metric")
    assert coarse.value.isna()[OF_RISKS].tolist() == [True, True, False]
    assert "too few values" in coarse.reason["ici"]
    found = cutline.evaluate(table, truth="y", score=["a", "b"], fold="fold", metric="ici")
    compared = found[found.versus.notna() | found.group.notna()]
    assert len(compared) == 2  # each model's mean of folds
    assert compared[["low", "p"]].isna().all(axis=None)
    assert compared.reason.str.contains("noise").all()


def test_small_risks_get_square_root_axes_whose_ticks_say_where_they_are():
    (axes,) = cutline.figure("calibration", risks(3000, 0, -5), truth="y", score="a", resamples=0).axes
    assert "√" in axes.get_xlabel()
    for axis in (axes.xaxis, axes.yaxis):
        named = [float(text.get_text().rstrip("%")) / 100 for text in axis.get_ticklabels()]
        assert len(named) > 3
        assert axis.get_ticklocs() ** 2 == pytest.approx(named)


def test_limits_of_differences_and_of_ratios():
    table = values()
    errors, logs = table.a - table.y, np.log(table.a / table.y)
    lin = 2 * np.cov(table.a, table.y, ddof=0)[0, 1] / (table.a.var(ddof=0) + table.y.var(ddof=0) + errors.mean() ** 2)
    reach = np.array([-1.96, 1.96])
    assert numbers(table, VALUES)[:, 0] == pytest.approx([*(errors.mean() + reach * errors.std()), lin])
    found = numbers(table, VALUES, agreement_ratios=True, metric=["ratio_limit_low", "ratio_limit_high"])
    assert found[:, 0] == pytest.approx(np.exp(logs.mean() + reach * logs.std()))
    n = len(table)
    exact = np.exp(logs.mean() + logs.std() * stats.nct.ppf([0.025, 0.975], n - 1, 1.96 * n**0.5) / n**0.5)
    assert found[1, 1:] == pytest.approx(exact, rel=0.02)


def test_ratios_refuse_a_value_of_zero():
    table, options = values().assign(y=lambda own: own.y.where(own.index > 0, 0)), VALUES | {"agreement_ratios": True}
    (reason,) = cutline.evaluate(table, **options | {"metric": "mean_ratio"}).reason
    assert "above 0" in reason
    with pytest.raises(CutlineError, match="0 or less in 1 row"):
        cutline.figure("bland-altman", table, **options | {"metric": ()})


@pytest.mark.parametrize("make", [Concordance, lambda sample, a: AgreementLimit(sample, a, 1.96)])
def test_an_influence_is_the_change_from_leaving_the_case_out(make):
    y, a = values(60).to_numpy().T
    whole = make(Sample(y), a)
    changes = [whole.value - make(Sample(np.delete(y, at)), np.delete(a, at)).value for at in range(60)]
    assert whole.influence().of(slice(None)) == pytest.approx(changes, rel=0.01, abs=1e-3 * np.ptp(changes))
