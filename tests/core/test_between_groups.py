"""Groups are tested against each other, crossed, and kept several at a time."""

import itertools
import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency, ttest_ind
from sklearn.metrics import roc_auc_score, roc_curve
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import confint_proportions_2indep

from cutline.errors import CutlineError
from cutline.exhibits.figure import ASIDE, Marker, Trace
from cutline.exhibits.withholding import withheld_by_grouping
from cutline.inference.between import gaps_and_ratios
from cutline.options import Options
from cutline.project import schema
from cutline.project.migrations import upgraded
from cutline.run import study_of
from cutline.statistics.deviates import curve_through
from cutline.statistics.intervals import Scale
from cutline.study.between_groups import Compared
from cutline.study.slices import groups_of
from cutline.tasks.binary.group_figures import calibration_by_group, roc_by_group
from cutline.work import Work
from support.reports import report_of, text_of
from support.tables import Results, measured, study

TABLE = study(900).assign(site=np.resize(list("AABBBC"), 900), age=np.arange(900) % 53 + 20)
ALL = {"group": "all groups", "versus": "each other"}


def analysed(table=TABLE, **options):
    return study_of([table], Options.of({"truth": "y", "score": "a", "resamples": 0} | options))


def test_shares_agree_with_the_score_interval_pearson_and_holm():
    table = TABLE.assign(a=np.where(TABLE.site == "C", TABLE.a**2, TABLE.a))
    found = Results(table, score="a", group="site", metric="sensitivity")
    counts = (table.a >= 0.5)[table.y == 1].groupby(table.site).agg(["sum", "size"])
    each = [found("sensitivity", group=name, versus="site = B") for name in "AC"]
    for own in each:
        (hits, total), (others, of) = counts.loc[own.group], counts.loc["B"]
        assert own.value == pytest.approx(hits / total - others / of)
        ends = confint_proportions_2indep(hits, total, others, of, method="newcomb")
        assert (own.low, own.high) == pytest.approx(ends, abs=0.01)
    assert [own.p_adjusted for own in each] == pytest.approx(multipletests([own.p for own in each], method="holm")[1])
    pearson = chi2_contingency([counts["sum"], counts["size"] - counts["sum"]]).pvalue
    assert np.log(found("sensitivity", **ALL).p) == pytest.approx(np.log(pearson), rel=0.1)
    assert "The sensitivity of a differs between the groups" in found.notes
    assert f"Against B: C, −{-100 * each[1].value:.1f} points" in found.notes


def test_a_mean_agrees_with_welch_and_the_reference_can_be_chosen():
    table = measured(400).assign(site=np.resize(list("AAB"), 400))
    found = Results(table, task="regression", predicted="a", group="site", reference_group="B", metric="mae")
    errors = (table.a - table.y).abs()
    welch = ttest_ind(errors[table.site == "A"], errors[table.site == "B"], equal_var=False)
    own = found("mae", group="A", versus="site = B")
    assert (own.low, own.high) == pytest.approx(welch.confidence_interval(), abs=0.06 * (own.high - own.low))
    assert own.p == pytest.approx(welch.pvalue, abs=0.06)
    assert own.p == pytest.approx(found("mae", **ALL).p)


def test_an_interval_excludes_no_difference_where_the_test_rejects_and_so_does_the_ratio():
    whole, work = analysed(TABLE.assign(site=TABLE.age // 6), group="site", confidence=0.8), Work()
    compared, seen = Compared.of(whole, groups_of(whole, work)), set()
    for metric in map(whole.task.metrics.get, ("roc_auc", "npv", "lr_negative", "brier", "f1")):
        first, *others = compared.sides("a")
        for gap, ratio in zip(*gaps_and_ratios(first, others, metric, whole.setup.method, work), strict=True):
            assert gap.excludes(0) == ratio.excludes(1) == (gap.p < 0.2)
            seen.add(gap.p < 0.2)
    assert seen == {True, False}


def test_ids_in_both_groups_narrow_the_interval_and_the_size_of_weights_does_not():
    twice = pd.concat([TABLE[:200].assign(visit=visit, id=range(200)) for visit in (1, 2)], ignore_index=True)

    def width(table, **options):
        found = Results(table, score="a", group="visit", metric="roc_auc", **options)
        return np.ptp(found.interval("roc_auc", group="2", versus="visit = 1"))

    apart = twice.drop(columns="id")
    assert width(twice, id="id") < 0.5 * width(apart, as_is="visit")
    weights = np.resize([1, 3, 2], 400)
    light, heavy = (width(apart.assign(w=weights * times), weight="w") for times in (1, 100))
    assert light == pytest.approx(heavy)


def test_several_groupings_and_a_crossing():
    options = {"score": "a", "group": ["site", "site*age"], "metric": ["n", "roc_auc"]}
    found = Results(TABLE, cut="age=50", **options)
    rows = TABLE[(TABLE.site == "C") & (TABLE.age >= 50)]
    assert found.values("n", "roc_auc", group="C × age ≥ 50") == pytest.approx(
        (len(rows), roc_auc_score(rows.y, rows.a))
    )
    assert [found("n", group=name).grouping for name in (None, "C", "C × age < 50")] == [None, "site", "site*age"]
    with pytest.raises(CutlineError, match='say which is meant: --cut "age=50"'):
        Results(TABLE, cut=50, **options)


def test_the_groupings_are_stored_and_an_earlier_single_one_migrates():
    whole = analysed(group=["site", "site*age"], cut="age=50", reference_group="site=A", group_metric="npv")
    text = schema.encode(schema.store(whole.setup, whole.viewed(grouping=1).view))
    setup, view = schema.restore(schema.decode(text, schema.StoredSetup))
    assert (setup.groupings, setup.group_metrics, view.grouping) == (whole.setup.groupings, ("npv",), 1)
    earlier = {key: value for key, value in json.loads(text).items() if key != "groupings"}
    stored = upgraded({"version": 2, "setup": earlier | {"grouping": {"column": "age", "cuts": [50]}}})["setup"]
    (grouping,) = schema.restore(schema.decode(json.dumps(stored), schema.StoredSetup))[0].groupings
    assert (grouping.column, grouping.cuts) == ("age", (50,))


@pytest.mark.parametrize("groupings", [["p", "q"], ["p", "p*q"], ["p", "q", "p*q"]])
def test_no_sum_or_difference_of_the_groups_shown_leaves_fewer_than_five(groupings):
    random, shown_in_all = np.random.default_rng(0), 0
    for _ in range(5):
        sizes = random.choice([0, 2, 3, 6, 9, 12], 6) + np.array([6, 0, 0, 0, 0, 6])
        cells = np.repeat(range(6), sizes)
        table = study(len(cells)).assign(p=np.array(list("ab"))[cells // 3], q=np.array(list("xyz"))[cells % 3])
        whole, work = analysed(table, group=groupings), Work()
        known = [np.ones(6)]
        for own, withheld in zip(whole.by_grouping, withheld_by_grouping(whole, work), strict=True):
            known += [np.isin(range(6), cells[g.rows]) for g in groups_of(own, work).groups if g.name not in withheld]
        known, shown_in_all = np.array(known) * (sizes > 0), shown_in_all + len(known) - 1
        for few in map(np.array, itertools.product([0, 1], repeat=6)):
            if 0 < few @ sizes < 5:
                assert np.linalg.matrix_rank([*known, few * (sizes > 0)]) > np.linalg.matrix_rank(known), sizes
    assert shown_in_all >= 10


def test_a_withheld_group_is_no_reference_and_takes_no_part_in_a_report():
    table = TABLE[:120].assign(site=["Tiny"] * 3 + ["Next"] * 17 + ["North"] * 60 + ["South"] * 40)
    report = report_of(table, score="a", not_risk="a", group="site", reference_group="Tiny", group_metric="npv")
    (sheet,) = [own for own in report.sheets if own.name == "Differences between groups"]
    assert [(own.metric.key, own.result.group, own.result.versus) for own in sheet.estimates] == [
        ("npv", "South", "site = North")
    ]
    assert "Tiny" not in text_of(report)
    assert "Next" not in text_of(report)


def test_each_group_has_its_own_curves():
    whole, work = analysed(group="site"), Work()
    roc, calibration = (
        {(type(m), m.label.partition(ASIDE)[0]): m for m in make(whole, work).marks}
        for make in (roc_by_group, calibration_by_group)
    )
    for name, rows in TABLE.groupby("site"):
        label, flagged = f"{name} (n = {len(rows)})", rows.a >= 0.5
        line, point, smooth = (
            roc[Trace, label],
            roc[Marker, label],
            calibration[Trace, label],
        )
        assert np.trapezoid(line.y, line.x) == pytest.approx(np.trapezoid(*roc_curve(rows.y, rows.a)[1::-1]), abs=0.002)
        assert (point.x, point.y) == pytest.approx((flagged[rows.y == 0].mean(), flagged[rows.y == 1].mean()))
        assert np.interp(rows.a, smooth.x, smooth.y).mean() == pytest.approx(rows.y.mean(), abs=0.015)


def test_many_groups_get_the_main_metrics_unless_others_are_asked_for():
    table = study(1020, risks=False).assign(site=np.arange(1020) % 51)
    usual, asked = (Results(table, score="a", group="site", **more) for more in ({}, {"metric": "npv"}))
    assert "--metric gives any other" in usual.notes
    assert {"n", "tp", "roc_auc", "npv"} & set(usual.frame.metric[usual.frame.group == "7"]) == {"n", "tp", "roc_auc"}
    assert asked("npv", group="7").value is not None


@pytest.mark.parametrize("degrees", [4, 30, np.inf])
@pytest.mark.parametrize("scale", [Scale(), Scale(0, 1), Scale(low=0), Scale(high=1)])
def test_a_curve_rises_and_passes_near_the_ends_that_it_was_made_from(scale, degrees):
    curve = curve_through(0.8, (0.72, 0.86), scale, degrees)
    assert (np.diff(curve.deviates) >= -1e-9).all()
    assert curve.value_at(np.array([-1.96, 0, 1.96])) == pytest.approx([0.72, 0.8, 0.86], abs=0.01)


def test_groups_are_compared_with_resamples_that_suffice_only_at_a_lower_level():
    table = study(80).assign(ward=["x", "z"] * 40)
    usual, few = (
        Results(table, score="a", group="ward", **options)("roc_auc", versus="ward = x", group="z")
        for options in ({}, {"confidence": 0.8, "resamples": 20})
    )
    assert 0 < few.p == usual.p < 1
