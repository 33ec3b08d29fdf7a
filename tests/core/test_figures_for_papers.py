"""The dot plot, the flow, the bars by a cut-off and the table of cut-offs, against counts made with pandas."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

from cutline import CutlineError
from cutline.exhibits.figure import Bars, Points, Ruler, Trace, Words
from cutline.exhibits.sheet import Estimate, text_of
from cutline.exhibits.sheets import metrics_sheet
from cutline.metrics.binary import METRICS
from cutline.options import Options
from cutline.run import study_of
from cutline.tasks.binary.cut_offs import cut_offs_sheet
from cutline.tasks.binary.dots import dots
from cutline.tasks.binary.flow import flow_figure
from cutline.tasks.binary.score_figures import scores, sensitivity_and_specificity, trade_off
from cutline.work import Work

GRADES = ["none", "trace", "mild", "severe"]


@pytest.fixture(scope="module")
def table():
    random = np.random.default_rng(5)
    ill = random.random(300) < 0.3
    marker = np.round(random.normal(20 + 8 * ill, 5), 1)
    marker[:2] = 900, 0.5
    grade = np.array(GRADES)[np.clip(random.poisson(0.6 + 1.5 * ill), 0, 3)]
    return pd.DataFrame(
        {"y": np.where(ill, "ill", "well"), "marker": marker, "grade": grade, "n": 1 + np.arange(300) % 3}
    )


def study(table, **options):
    return study_of([table], Options.of({"truth": "y", "positive": "ill", "score": "marker", "resamples": 0} | options))


def marks(figure, kind):
    return [mark for mark in figure.marks if isinstance(mark, kind)]


def places(figure, x):
    return 10**x if figure.x.scale == "log" else x


@pytest.mark.parametrize("is_counted", [False, True])
def test_each_case_is_a_dot_in_view_at_its_score(table, is_counted):
    figure = dots(study(table, threshold=23.7, count="n" if is_counted else None), Work())
    cases = table.loc[table.index.repeat(table.n)] if is_counted else table
    for swarm, median, name in zip(marks(figure, Points), marks(figure, Trace), ("ill", "well"), strict=True):
        own = cases.marker[cases.y == name]
        assert places(figure, swarm.x) == pytest.approx(np.sort(own))
        assert places(figure, median.x[0]) == pytest.approx(own.median(), rel=1e-4)
        assert figure.x.span[0] < swarm.x.min() < swarm.x.max() < figure.x.span[1]
        assert figure.y.span[0] < swarm.y.min() < swarm.y.max() < figure.y.span[1]
        assert len(set(zip(swarm.x, swarm.y, strict=True))) == len(own)
        assert f"{name} (n = {len(own)})" in [words.text for words in marks(figure, Words)]
    assert places(figure, marks(figure, Ruler)[0].x) == pytest.approx(23.7)


def test_results_without_a_number_are_dots_at_the_end_of_a_log_axis(table):
    skewed = np.exp(table.marker.clip(5, 40) / 4)
    written = table.assign(marker=skewed.astype(str).mask(table.index % 10 == 0, "ND"))
    figure = dots(study(written, lowest="ND"), Work())
    x = np.concatenate([swarm.x for swarm in marks(figure, Points)])
    assert figure.x.scale == "log"
    assert (10 ** np.sort(x)[30:]) == pytest.approx(np.sort(skewed[table.index % 10 > 0]))
    assert figure.x.span[0] < np.sort(x)[0] == np.sort(x)[29] < np.sort(x)[30]


def test_too_many_dots_are_refused(table):
    with pytest.raises(CutlineError, match="10,000"):
        dots(study(table.assign(n=100), count="n"), Work())


@pytest.mark.parametrize("lower", [(), "marker"])
@pytest.mark.parametrize("threshold", [23.7, 24, 11.13, 60])
def test_printed_bars_hold_every_case_on_its_side_of_the_cut_off(table, threshold, lower):
    figure = scores(study(table, threshold=threshold, lower_is_positive=lower), Work())
    for bars, name in zip(marks(figure, Bars), ("ill", "well"), strict=True):
        own = table.marker[table.y == name]
        below = (own <= threshold if lower else own < threshold).mean()
        assert threshold in bars.edges
        assert np.abs(bars.heights).sum() == pytest.approx(1)
        assert np.abs(bars.heights[bars.edges[1:] <= threshold]).sum() == pytest.approx(below)


@pytest.mark.parametrize("lower", [(), "grade"])
def test_grades_are_named_under_their_bars_and_dots(table, lower):
    graded = study(table, score="grade", grades={"grade": GRADES}, threshold=2.5, lower_is_positive=lower)
    figure, ill = scores(graded, Work()), table.grade[table.y == "ill"]
    bars, line = marks(figure, Bars)[0], marks(figure, Ruler)[-1].x
    assert figure.x.tick_names == tuple(GRADES)
    assert figure.x.ticks == pytest.approx((bars.edges[1:] + bars.edges[:-1]) / 2)
    assert bars.heights == pytest.approx([(ill == grade).mean() for grade in GRADES])
    assert line == bars.edges[2]
    figure = dots(graded, Work())
    nearest = np.abs(marks(figure, Points)[0].x[:, None] - figure.x.ticks).argmin(axis=1)
    assert sorted(figure.x.tick_names[at] for at in nearest) == sorted(ill)


def test_the_lines_are_sensitivity_and_specificity_and_the_cost_waits_for_a_price(table):
    plain = study(table, threshold=24)
    sensitivity, specificity = marks(sensitivity_and_specificity(plain, Work()), Trace)
    ill, well = (table.marker[table.y == name].to_numpy()[:, None] for name in ("ill", "well"))
    assert sensitivity.y == pytest.approx((ill >= sensitivity.x).mean(axis=0))
    assert specificity.y == pytest.approx((well < specificity.x).mean(axis=0))
    for own, has_cost in ((plain, False), (study(table, cost_ratio=3), True), (study(table, choose="cost"), True)):
        assert ("Cost" in [line.label for line in marks(trade_off(own, Work()), Trace)]) == has_cost


@pytest.mark.parametrize("ends", [[24], [28, 19]])
def test_the_flow_accounts_for_every_case(table, ends):
    table = table.assign(marker=table.marker.mask(table.index % 40 == 7))
    given = {"threshold": 24} if len(ends) == 1 else {"rule_in": 28, "rule_out": 19}
    figure = flow_figure(study(table, count="n", where="grade!=trace", **given), Work())
    shown = [int(n) for words in marks(figure, Words) for n in re.findall(r"(?:n =|:) (\d+)$", words.text)]
    inside = table[table.grade != "trace"]
    used, total = inside.dropna(), table.n.sum()
    results = used.groupby([sum(used.marker < end for end in ends), "y"]).n.sum()
    causes = [total - inside.n.sum(), inside.n.sum() - used.n.sum()]
    assert "marker" in [words.text.removeprefix("Analysed, with ") for words in marks(figure, Words)]
    assert shown == [total, sum(causes), *causes, used.n.sum(), *results, *results.groupby(level=0).sum()]


def test_several_cut_offs_have_their_own_counts_and_intervals(table):
    sheet = cut_offs_sheet(study(table, threshold=24, bands="18,24,30"), Work())
    ill, well = (table.marker[table.y == name] for name in ("ill", "well"))
    assert [text_of(row[0]) for row in sheet.rows] == ["≥ 18", "≥ 24 (in use)", "≥ 30"]
    for threshold, (_, *estimates) in zip((18, 24, 30), sheet.rows, strict=True):
        tp, fp = (ill >= threshold).sum(), (well >= threshold).sum()
        fn, tn = len(ill) - tp, len(well) - fp
        found, cleared = tp / len(ill), tn / len(well)
        wanted = [found, cleared, tp / (tp + fp), tn / (tn + fn), found / (1 - cleared), (1 - found) / cleared]
        assert [one.result.value for one in estimates] == pytest.approx(wanted)
        wilson = binomtest(tn, len(well)).proportion_ci(method="wilson")
        assert (estimates[1].result.low, estimates[1].result.high) == pytest.approx(wilson, abs=0.005)


def test_the_usual_cut_offs_just_reach_their_levels(table):
    rows = cut_offs_sheet(study(table, threshold=60), Work()).rows
    for column, name, passes in ((1, "ill", np.greater_equal), (2, "well", np.less)):
        own = table.marker[table.y == name].to_numpy()
        shares = passes(own[:, None], np.unique(table.marker)).mean(axis=0)
        for level in (0.8, 0.9, 0.95):
            assert pytest.approx(shares[shares >= level].min()) in [row[column].result.value for row in rows]


@pytest.mark.parametrize("decimals", [None, 2, 4])
def test_a_row_keeps_one_number_of_decimals(table, decimals):
    both = study(table.assign(other=table.marker.round(-1)), score=["marker", "other"], threshold=19.5)
    sheet = metrics_sheet(both, Work(), both.subjects, both.metrics(both.subjects.values()))
    sheet = replace(sheet, decimals=decimals).in_print()
    rows = [[one for one in row if isinstance(one, Estimate) and one.result.low is not None] for row in sheet.rows]
    assert METRICS["roc_auc"] in [row[0].metric for row in rows if row]
    for row in filter(None, rows):
        texts = [re.findall(r"−?\d+\.?\d*", f"{one.text} {one.interval}") for one in row]
        (places,) = {len(text.partition(".")[2]) for own in texts for text in own}
        factor = 100 if "%" in row[0].text else 1
        wanted = [factor * end for end in (row[0].result.value, row[0].result.low, row[0].result.high)]
        assert [float(text.replace("−", "-")) for text in texts[0]] == pytest.approx(wanted, abs=0.51 * 10**-places)
        if decimals and row[0].metric is METRICS["roc_auc"]:
            assert places == decimals
