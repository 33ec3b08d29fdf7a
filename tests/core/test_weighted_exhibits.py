"""The tables, plots and sentences of a yes-or-no question whose cases have weights, or are censored."""

import re

import docx
import numpy as np
import pytest

import cutline
from cutline.exhibits.figure import Bars, Points, Trace
from cutline.exhibits.sheet import text_of
from cutline.options import Options
from cutline.output import cases_as_csv
from cutline.run import study_of
from cutline.tasks.binary import curve_figures, risk_figures, score_figures, sheets
from cutline.work import Work
from support.tables import Results, study

FIGURES = curve_figures.precision_recall, score_figures.scores, score_figures.trade_off, risk_figures.decision_plot


def opened(table, **options):
    return study_of([table], Options.of({"truth": "y", "score": ["a", "b"], "threshold": 0.4} | options))


@pytest.fixture
def weighted():
    table = study(300, places=3)
    return table.assign(w=np.random.default_rng(2).integers(1, 10, len(table)))


@pytest.fixture
def followed():
    random, table = np.random.default_rng(3), study(300, places=3)
    event, end = random.exponential(4 / table.a), random.uniform(1, 12, len(table))
    return table.assign(y=(event <= end).astype(int), t=np.minimum(event, end).round(2))


def drawn(figure):
    marks = [mark for mark in figure.marks if isinstance(mark, Trace | Bars | Points)]
    return np.concatenate([np.r_[mark[0], mark[1]] for mark in marks])


@pytest.mark.parametrize("figure", [score_figures.trade_off, risk_figures.decision_plot, score_figures.people])
def test_a_whole_weight_draws_as_the_row_repeated(weighted, figure):
    repeated = weighted.loc[weighted.index.repeat(weighted.w)].reset_index(drop=True)
    found, expected = figure(opened(weighted, weight="w"), Work()), figure(opened(repeated), Work())
    assert drawn(found) == pytest.approx(drawn(expected), nan_ok=True)


@pytest.mark.parametrize("scale", [1e-4, 100])
def test_the_scale_of_the_weights_changes_no_plot_or_sentence(weighted, scale):
    scaled = weighted.assign(w=weighted.w * scale)
    for figure in (*FIGURES, risk_figures.calibration_plot):
        first, second = (drawn(figure(opened(table, weight="w"), Work())) for table in (weighted, scaled))
        assert second == pytest.approx(first, nan_ok=True, abs=1e-6), figure.__name__
    first, second = (Results(table, score=["a", "b"], weight="w").notes for table in (weighted, scaled))
    assert first == second


def test_the_histogram_has_each_class_s_share_of_the_weights(weighted):
    positives, _ = (
        mark for mark in score_figures.scores(opened(weighted, weight="w"), Work()).marks if type(mark) is Bars
    )
    own = weighted[weighted.y == 1]
    assert positives.heights == pytest.approx(np.histogram(own.a, positives.edges, weights=own.w)[0] / own.w.sum())


def test_the_matrix_has_sums_of_weights_and_the_cases_behind_them(weighted):
    (_, found, missed, _), *_ = sheets.matrix_sheet(opened(weighted, weight="w"), Work()).rows
    positives = weighted[weighted.y == 1]
    flagged = positives[positives.a >= 0.4]
    assert (found.value, missed.value) == (flagged.w.sum(), positives.w.sum() - flagged.w.sum())
    assert (found.detail, missed.detail) == (
        f"{len(flagged)} cases found",
        f"{len(positives) - len(flagged)} cases missed",
    )


def test_the_statement_has_the_weighted_share_and_kishs_size(weighted):
    share, size = np.average(weighted.y, weights=weighted.w), weighted.w.sum() ** 2 / (weighted.w**2).sum()
    expected = f"{weighted.y.sum()} of 300 cases; weighted to {share:.1%}, with an effective size of {size:.0f}"
    assert opened(weighted, weight="w").cohort.statement.endswith(expected)


def test_censored_cases_stand_in_the_margin_and_in_no_cell(followed):
    found, censored = opened(followed, time="t", horizon=5), followed[(followed.y == 0) & (followed.t < 5)]
    flagged = (censored.a >= 0.4).sum()
    margin = list(map(text_of, sheets.matrix_sheet(found, Work()).rows[-1]))
    assert margin == ["Censored", str(flagged), str(len(censored) - flagged), str(len(censored))]

    def listed(cell):
        lines = cases_as_csv(found, [cell]).splitlines()[1:]
        return sorted(int(line.split(",")[0]) for line in lines), lines

    rows, lines = listed("censored")
    first = rows[0] - censored.index[0]
    assert rows == list(censored.index + first)
    assert sum("Censored, flagged" in line for line in lines) == flagged
    assert listed("fp")[0] == list(
        followed.index[(followed.t >= 5) & ((followed.t > 5) | (followed.y == 0)) & (followed.a >= 0.4)] + first
    )
    agreement = Results(followed, score=["a", "b"], time="t", horizon=5).frame
    assert agreement.value[agreement.metric.str.contains("_right|_wrong")].sum() == 300 - len(censored)


def test_the_calibration_sentence_expects_the_mean_risk_of_all_cases(followed):
    results = Results(followed, score="a", time="t", horizon=5)
    assert f"{followed.a.mean():.1%} predicted, {results('prevalence').value:.1%} observed" in results.notes


def test_risks_are_not_judged_at_another_horizon(followed):
    results = Results(
        followed, score="a", time="t", time_unit="years", horizon=3, risk_horizon=5, metric=["brier", "roc_auc"]
    )
    assert results("brier").value is None
    assert "for 5 years" in results("brier").reason
    assert results("roc_auc").value == Results(followed, score="a", time="t", horizon=3)("roc_auc").value


def test_a_subgroup_that_no_one_outlasts_has_no_results(followed):
    followed["site"] = np.where((followed.t < 4) & (followed.index % 2 == 0), "new", "old")
    followed.loc[followed[followed.site == "new"].t.idxmax(), "y"] = 0
    results = Results(followed, score="a", time="t", horizon=5, group="site")
    for key in ("prevalence", "sensitivity", "tp"):
        assert (results(key, group="new").value, results(key, group="new").reason) == (
            None,
            "no case here is followed to the horizon",
        )


def test_the_report_has_both_tables_of_counts_and_names_the_weights(weighted, tmp_path):
    cutline.report(weighted, tmp_path / "r.docx", truth="y", score="a", threshold=0.4, weight="w")
    document = docx.Document(tmp_path / "r.docx")
    rows = ([cell.text for cell in row.cells] for table in document.tables for row in table.rows)
    flagged = [row for row in rows if row[1:2] == ["Flagged"]]
    own = weighted[weighted.a >= 0.4]
    by_class = own.groupby("y").w.agg(["size", "sum"]).loc[[1, 0]]
    assert [[float(text.replace(",", "")) for text in row[2:4]] for row in flagged] == by_class.T.to_numpy().tolist()
    assert re.search('weighted by "w"', " ".join(paragraph.text for paragraph in document.paragraphs))


def test_new_data_are_reweighed_too():
    results = Results(study(), score="a", prevalence=0.05, reweigh=True, validate=study(prevalence=0.5, seed=1))
    assert results("prevalence").value == pytest.approx(0.05)
    assert results("prevalence", group="validation set").value == pytest.approx(0.05)
    assert "by themselves. That fixes their prevalence" in results.notes
    assert results.notes.count("kept whole") == 1


def test_weights_that_a_few_cases_decide_get_a_caution(weighted):
    seldom = weighted.assign(w=np.where(weighted.a < 0.2, 30, 1))
    notes = [Results(table, score="a", weight="w").notes for table in (weighted, seldom)]
    assert ["a few heavy positives" in own for own in notes] == [False, True]
