"""The figures, caution and report of follow-up, against loops over the cases."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from cutline.errors import CutlineError
from cutline.exhibits.figure import Frame, Patch, Size, Trace
from cutline.export.printing import drawn
from cutline.options import Options
from cutline.run import study_of
from cutline.tasks.follow_up.figures import incidence_plot, over_time_plot
from cutline.tasks.follow_up.over_time import over_time_sheet
from cutline.work import Work
from support import printed
from support.incidence import at_risk_in, followed, incidence_by_hand
from support.reports import report_on, text_of


def opened(table, **options):
    usual = {"truth": "y", "time": "years", "horizon": 3, "score": ["a", "b"], "threshold": 0.5, "resamples": 0}
    competing = {"positive": "1", "competing": "2"} if (table.y == 2).any() else {}
    return study_of([table], Options.of(usual | competing | options))


def curves(figure):
    return [mark for mark in figure.marks if isinstance(mark, Trace)]


def height(curve, time):
    return curve.y[curve.x.searchsorted(time, "right") - 1]


@pytest.mark.parametrize(
    ("competing", "options"),
    [(0, {}), (0.1, {"weight": "w"}), (0.1, {"count": "k"}), (0, {"lower_is_positive": "a"})],
)
def test_incidence_and_numbers_at_risk_on_each_side(competing, options):
    table = followed(competing=competing)
    figure = incidence_plot(opened(table, **options), Work())
    flagged = table.a <= 0.5 if "lower_is_positive" in options else table.a >= 0.5
    mass = options.get("weight") or options.get("count")
    for side, curve, numbers in zip((table[flagged], table[~flagged]), curves(figure), at_risk_in(figure), strict=True):
        expected = incidence_by_hand(side, mass)
        assert [height(curve, time) for time in expected] == pytest.approx(list(expected.values()))
        assert curve.x[-1] == side.years.max()
        cases = side.k if "count" in options else np.ones(len(side))
        assert numbers == [cases[side.years >= tick].sum() for tick in figure.x.ticks]


def test_with_very_many_times_the_curves_are_close_and_the_numbers_at_risk_exact():
    table = followed(3000, places=6)
    figure = incidence_plot(opened(table), Work())
    for side, curve, numbers in zip(
        (table[table.a >= 0.5], table[table.a < 0.5]), curves(figure), at_risk_in(figure), strict=True
    ):
        expected = incidence_by_hand(side)
        assert max(abs(height(curve, time) - risk) for time, risk in expected.items() if time < 6) < 0.01
        assert numbers == [(side.years >= tick).sum() for tick in figure.x.ticks]


def test_the_window_leaves_out_only_corners_too_close_to_see():
    study = opened(followed(3000, places=6))
    whole, shown = (curves(incidence_plot(study, Work(), Frame(is_printed=own))) for own in (True, False))
    for full, thin in zip(whole, shown, strict=True):
        assert len(thin.x) < len(full.x) / 4
        assert (thin.x[-1], thin.y[-1]) == (full.x[-1], full.y[-1])
        assert np.abs(np.interp(full.x / 9 + full.y, thin.x / 9 + thin.y, thin.y) - full.y).max() < 0.01


def test_a_side_without_cases_has_no_curve():
    figure = incidence_plot(opened(followed(), threshold=2), Work())
    assert [curve.label for curve in curves(figure)] == ["Not flagged"]
    assert set(at_risk_in(figure)[0]) == {0}


def auc_by_hand(table, model, horizon):
    uncensored, weights = 1.0, np.zeros(len(table))
    for time in np.unique(table.years[table.years < horizon]):
        weights[(table.years == time) & (table.y > 0)] = 1 / uncensored
        censored = ((table.years == time) & (table.y == 0)).sum()
        uncensored *= 1 - censored / (censored + (table.years > time).sum())
    weights[table.years >= horizon] = 1 / uncensored
    return roc_auc_score((table.y == 1) & (table.years <= horizon), table[model], sample_weight=weights)


def test_the_auc_over_time_in_its_figure_and_table():
    study = opened(table := followed(competing=0.1))
    figure, sheet = over_time_plot(study, Work()), over_time_sheet(study, Work())
    horizons = [row[0].value for row in sheet.rows]
    assert 10 <= len(horizons) <= 29
    assert min(((table.y == 1) & (table.years <= horizons[0])).sum(), (table.years > horizons[-1]).sum()) >= 15
    for at, (model, curve) in enumerate(zip("ab", curves(figure), strict=True), 1):
        assert curve.x.tolist() == horizons
        assert curve.y.tolist() == [row[at].result.value for row in sheet.rows]
        assert curve.y[::5] == pytest.approx([auc_by_hand(table, model, horizon) for horizon in horizons[::5]])
    (band,) = [mark for mark in figure.marks if isinstance(mark, Patch)]
    there = study.at_horizon(horizons[4])
    result = there.result(there.active, there.main_metrics[0], Work())
    assert band.y[band.x == horizons[4]].tolist() == [result.low, result.high]


def test_too_few_events_give_no_auc_over_time():
    study = opened(followed(20))
    with pytest.raises(CutlineError, match="15 events"):
        over_time_plot(study, Work())
    assert "15 events" in text_of(report_on(study))


def cautions(table, **options):
    study = opened(table, **options)
    return [note.text for note in study.notes(list(study.cuts.values()), Work()) if "censored sooner" in note.text]


@pytest.mark.parametrize(("dependence", "words"), [(0.7, "higher"), (-0.7, "lower")])
def test_censoring_that_follows_the_scores_is_named(dependence, words):
    (text,) = cautions(followed(600, dependence=dependence), score="a")
    assert f"at {words} risk according to a " in text


def test_independent_censoring_seldom_is_even_where_events_were_oversampled():
    assert sum(bool(cautions(followed(seed=seed), score="a")) for seed in range(20)) <= 1
    table = followed(20_000)
    table = table[(table.y == 1) | (table.index % 10 == 0)]
    assert not cautions(table.assign(w=np.where(table.y == 1, 1, 10)), weight="w")


def test_the_report_has_the_figures_the_concordances_and_the_assumption():
    study = opened(table := followed())
    report = report_on(study)
    text, risks = text_of(report), incidence_by_hand(table)
    assert f"risk of the event by 3 years is {risks[max(time for time in risks if time <= 3)]:.1%}" in text
    assert f"For the event by 3 years, a has a ROC AUC of {auc_by_hand(table, 'a', 3):.3f}" in text
    for words in (
        "that a flags",
        "that b flags",
        "by each horizon",
        "Uno's C",
        "assumed to be independent of the scores",
    ):
        assert words in text
    assert "made for 3 years, so their calibration was not assessed" in text_of(report_on(study.at_horizon(2)))


def test_in_print_the_numbers_at_risk_have_no_ticks_beside_them():
    figure = incidence_plot(opened(table := followed()), Work())
    (axes,) = drawn(figure, Size(85, 90)).axes
    assert axes.get_yticks().min() == 0
    assert axes.get_xticks().tolist() == list(figure.x.ticks)
    assert str((table.a >= 0.5).sum()) in [text.get_text() for text in axes.texts]


def test_every_figure_and_table_of_follow_up_is_checked_here():
    own = {maker for maker in printed.makers().values() if printed.is_of_follow_up(maker.__module__)}
    assert own == {incidence_plot, over_time_plot, over_time_sheet}
