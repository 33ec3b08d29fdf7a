"""New data against the first set, with and without an outcome; and the axes of a rare outcome."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import precision_recall_curve, roc_auc_score

import cutline
from cutline.exhibits.figure import Marker, Ruler, Trace
from cutline.exhibits.new_data import changes_sheet, drift_plot, drift_sheet
from cutline.exhibits.sheet import text_of
from cutline.options import Options
from cutline.progress import unwatched
from cutline.run import study_of
from cutline.study.slices import new_data_of, unlabelled_of
from cutline.tasks.binary.both_sets import (
    calibration_of_both,
    carried_zones_sheet,
    precision_recall_of_both,
    roc_of_both,
)
from cutline.tasks.binary.curve_figures import precision_recall
from cutline.tasks.binary.risk_figures import decision_plot
from cutline.tasks.binary.score_figures import scores, trade_off
from cutline.tasks.regression.both_sets import errors_of_both
from cutline.work import Work
from support.projects import save_project
from support.reports import report_of
from support.reports import text_of as report_text
from support.tables import Results

NEW, VERSUS = {"group": "validation set"}, {"group": "validation set", "versus": "first set"}


def risks(n=400, seed=0, middle=-0.5, signal=1.5):
    random = np.random.default_rng(seed)
    z = random.normal(size=n)
    return pd.DataFrame({"y": (random.random(n) < expit(middle + signal * z)) * 1, "a": expit(middle + 1.5 * z)})


def opened(folder, table, new=None, **options):
    table.to_csv(folder / "first.csv", index=False)
    if new is not None:
        new.to_csv(folder / "new.csv", index=False)
        options["validate"] = [str(folder / "new.csv")]
    return study_of([folder / "first.csv"], Options.of({"truth": "y", "resamples": 0} | options))


def traces(figure):
    return {mark.label.split(":")[0]: mark for mark in figure.marks if isinstance(mark, Trace)}


def test_a_model_that_does_worse_on_new_data_is_said_to():
    old, new = risks(), risks(seed=1, signal=0.3)
    found = Results(old, score="a", validate=new, resamples=0)
    drop = found("roc_auc", **VERSUS)
    assert drop.value == pytest.approx(roc_auc_score(new.y, new.a) - roc_auc_score(old.y, old.a))
    ends = found("roc_auc"), found("roc_auc", **NEW)
    assert drop.high - drop.low == pytest.approx(np.hypot(*(one.high - one.low for one in ends)), rel=0.1)
    assert drop.p < 0.001
    assert "a does worse on the new data" in found.notes
    assert "a does worse on the new data" in report_text(report_of(old, new, truth="y", score="a", resamples=0))


def test_a_threshold_chosen_on_the_first_set_allows_no_test_at_it():
    found = Results(risks(), score="a", choose="youden", validate=risks(seed=1), resamples=0)
    at_it = found("sensitivity", **VERSUS)
    assert (at_it.p, at_it.low is None) == (None, False)
    assert "flatters" in at_it.reason
    assert found("roc_auc", **VERSUS).p is not None


def test_people_in_both_sets_narrow_the_difference():
    old = risks().assign(who=range(400))
    again = old.assign(a=old.a * np.random.default_rng(3).uniform(0.9, 1, 400))
    same, others = (
        Results(old, score="a", id="who", validate=new, metric="roc_auc")("roc_auc", **VERSUS)
        for new in (again.sample(frac=1, random_state=0), again.assign(who=again.who + 400))
    )
    assert same.high - same.low < 0.5 * (others.high - others.low)


def test_a_grey_zone_is_carried_over(tmp_path):
    new = risks(seed=1)
    frame = cutline.evaluate(risks(), truth="y", score="a", rule_out=0.2, rule_in=0.7, validate=new, metric="positives")
    grey = frame[(frame.group == "validation set") & (frame.zone == "grey")]
    inside = new.y[(new.a >= 0.2) & (new.a < 0.7)]
    assert grey.value.tolist() == [inside.sum()]
    study = opened(tmp_path, risks(), new, score="a", rule_out=0.2, rule_in=0.7)
    row = carried_zones_sheet(new_data_of(study, Work()).study, Work()).rows[1]
    assert [entry.value for entry in row[1:3]] == [inside.sum(), len(inside) - inside.sum()]


def test_the_exhibits_of_both_sets_show_each_set(tmp_path):
    sets, work = {"First set": risks(), "New data": risks(300, 1, signal=0.7)}, Work()
    study = opened(tmp_path, *sets.values(), score="a")
    both = study, new_data_of(study, work).study, work
    areas = [roc_auc_score(own.y, own.a) for own in sets.values()]
    row = list(map(text_of, changes_sheet(*both).rows[0]))
    assert row[:5] == ["a", "ROC AUC", *(f"{area:.3f}" for area in areas), f"−{areas[0] - areas[1]:.3f}"]
    points = [mark for mark in precision_recall_of_both(*both).marks if isinstance(mark, Marker)]
    for (name, own), area, point in zip(sets.items(), areas, points, strict=True):
        roc, calibration = traces(roc_of_both(*both))[name], traces(calibration_of_both(*both))[name]
        assert np.trapezoid(roc.y, roc.x) == pytest.approx(area, abs=0.003)
        assert (point.x, point.y) == pytest.approx(((own.a[own.y == 1] >= 0.5).mean(), own.y[own.a >= 0.5].mean()))
        high = own[own.a > 0.7]
        assert np.interp(high.a, calibration.x, calibration.y).mean() == pytest.approx(high.y.mean(), abs=0.05)


def test_the_errors_of_both_sets_share_their_bars(tmp_path):
    old, work = risks(), Work()
    study = opened(tmp_path, old.assign(y=old.a + 0.05), old.assign(y=old.a - 0.33), task="regression", predicted="a")
    lines = traces(errors_of_both(study, new_data_of(study, work).study, work))
    for name, error in (("First set", -0.05), ("New data", 0.33)):
        assert lines[name].x[lines[name].y > 0].mean() == pytest.approx(error, abs=0.01)


@pytest.mark.parametrize("emptied", [lambda new: new.drop(columns="y"), lambda new: new.assign(y=None)])
def test_a_file_without_an_outcome_gives_the_share_flagged_and_the_shift(tmp_path, emptied):
    old, new, work = risks(), risks(300, 1, middle=0.5), Work()
    found = Results(old, score="a", validate=emptied(new), resamples=0)
    shares = [(own.a >= 0.5).mean() for own in (old, new)]
    assert found("flagged_share", **NEW).value == pytest.approx(shares[1])
    assert found("flagged_share", **VERSUS).value == pytest.approx(shares[1] - shares[0])
    tenths = np.bincount(np.sort(old.a)[39:-1:40].searchsorted(new.a)) / len(new)
    psi = ((tenths - 0.1) * np.log(tenths / 0.1)).sum()
    assert found("psi", **NEW).value == pytest.approx(psi)
    assert set(found.frame[found.frame.group == NEW["group"]].metric) == {"n", "n_excluded", "flagged_share", "psi"}
    assert "a large shift" in report_text(report_of(old, emptied(new), truth="y", score="a", resamples=0))

    study = opened(tmp_path, old, emptied(new), score="a")
    save_project(unwatched, study, tmp_path / "saved.cutline")
    (tmp_path / "new.csv").unlink()
    assert cutline.evaluate(tmp_path / "saved.cutline", metric="psi").value.tolist() == pytest.approx([psi])
    study = opened(tmp_path, old, emptied(new), score="a")
    cases = study, unlabelled_of(study, work), work
    flagged, shift = ([text_of(entry) for entry in row] for row in drift_sheet(*cases).rows)
    assert (flagged[2:4], shift[4]) == ([f"{share:.1%}" for share in shares], f"{psi:.3f}")
    line = traces(drift_plot(*cases))["New data"]
    assert line.y[1:-1:2] == pytest.approx(np.histogram(new.a, line.x[::2])[0] / len(new))


def test_other_tasks_give_their_classes_or_their_mean_without_an_outcome():
    old, new = risks(), risks(seed=1, middle=0.5).drop(columns="y")
    values = Results(old, task="regression", predicted="a", validate=new, metric="mean_prediction")
    assert values("mean_prediction", **VERSUS).value == pytest.approx(new.a.mean() - old.a.mean())
    old, new = (own.assign(low=1 - own.a, high=own.a, mid=0.0) for own in (old, new))
    old["y"] = np.resize(["low", "mid", "high"], len(old))
    classes = Results(old, task="multiclass", class_scores="low,mid,high", validate=new, metric="predicted_share")
    assert classes("predicted_share", of="high", **NEW).value == pytest.approx((new.a > 0.5).mean())


def test_held_out_rows_may_await_their_outcome_and_are_weighted():
    old, new = risks().assign(w=1.0, year=2023), risks(seed=1).assign(y=None, w=np.arange(1.0, 401), year=2024)
    found = Results(pd.concat([old, new]), score="a", weight="w", split="year=2024", metric="flagged_share")
    assert found("flagged_share", **NEW).value == pytest.approx(np.average(new.a >= 0.5, weights=new.w))


def test_the_axes_of_a_rare_outcome_follow_its_risks(tmp_path):
    table, work = risks(20_000, middle=-6), Work()
    study = opened(tmp_path, table, score="a")
    for figure in (make(study, work) for make in (scores, trade_off, decision_plot)):
        (line,) = [mark for mark in figure.marks if isinstance(mark, Ruler) and mark.grip]
        low, high = figure.x.span
        assert (figure.x.scale, 10**line.x) == ("log", pytest.approx(0.5))
        assert low < line.x < high
        assert 0.2 < (np.log10(table.y.mean()) - low) / (high - low) < 0.8
    benefit = traces(decision_plot(study, work))["a"]
    for at, value in zip(10 ** benefit.x[:300:50], benefit.y[:300:50], strict=True):
        assert value == pytest.approx(((table.a >= at) * np.where(table.y, 1, -at / (1 - at))).mean())
    assert "At the default of 0.5, a finds" in study.notes([study.active], work)[0].text


def test_a_harmful_decision_curve_and_a_low_precision_stay_in_view(tmp_path):
    table, work = risks(20_000, middle=-5, signal=0.5), Work()
    study = opened(tmp_path, table.assign(a=table.a**0.8), score="a")
    figure = decision_plot(study, work)
    assert figure.y.span[0] < traces(figure)["a"].y.min() < -0.25 * table.y.mean()
    best = precision_recall_curve(table.y, table.a)[0][:-1].max()
    assert best < precision_recall(study, work).y.span[1] < 1.3 * best


def test_ordinary_risks_keep_plain_axes_and_get_no_such_note(tmp_path):
    study, work = opened(tmp_path, risks(), score="a"), Work()
    assert {make(study, work).x.scale for make in (scores, trade_off, decision_plot)} == {"plain"}
    assert not any(note.goal for note in study.notes([study.active], work))


def test_a_metric_that_tells_little_does_not_hide_a_fall_in_the_auc():
    old, new = risks(), risks(seed=1, signal=0.3)
    notes = Results(old, score="a", validate=new, threshold=0.9, rank_by="specificity", resamples=0).notes
    after, before = (f"{roc_auc_score(own.y, own.a):.3f}" for own in (new, old))
    assert f"On ROC AUC, a does worse on the new data: it is {after}, against {before} in the first set" in notes
    assert "On specificity, a shows no clear change" in notes


@pytest.mark.parametrize(("kind", "options"), [("new-calibration", {}), ("group-calibration", {"group": "site"})])
def test_small_risks_get_root_axes_in_every_calibration_plot(kind, options):
    old, new = (risks(6000, seed, middle=-4.5).assign(site=np.resize(["N", "S"], 6000)) for seed in (0, 1))
    axes = cutline.figure(kind, old, validate=new, truth="y", score="a", resamples=0, **options).axes[0]
    assert "√ scale" in axes.get_xlabel()
    for place, text in zip(axes.get_xticks(), axes.get_xticklabels(), strict=True):
        assert 100 * place**2 == pytest.approx(float(text.get_text().removesuffix("%")))
