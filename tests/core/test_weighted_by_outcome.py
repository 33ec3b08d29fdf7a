"""Reweighing, against the same rows with a column of the weights that they were sampled by."""

import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.options import Options
from cutline.progress import unwatched
from cutline.run import study_of
from cutline.study.opening import analyse
from cutline.tasks.binary.sheets import predictive_values_sheet
from cutline.work import Work
from support.projects import save_project
from support.reports import report_of, text_of
from support.tables import Results, study

HELD_OUT = "validation set"


def sampled():
    """All positives and 1 in 20 negatives. Positives are commoner in the later rows."""
    table = pd.concat([study(400, 0.15).assign(part="old"), study(200, 0.45, seed=1).assign(part="new")])
    at = np.arange(600)
    table = table.assign(w=np.where(table.y, 1, 20), loss=at % 17 + 1, k=at % 3 + 1, ward=at // 2, age=at % 50)
    return table.assign(f=np.where(table.part == "old", at % 4, np.nan)).reset_index(drop=True)


def reweighing(table, count=None):
    prevalence = np.average(table.y, weights=table.w * (table[count] if count else 1))
    return {"prevalence": float(prevalence), "reweigh": True}


def numbers(frame):
    keys = [key for key in ("model", "metric", "versus", "group") if key in frame]
    return frame.fillna(dict.fromkeys(keys, "")).set_index(keys)[["value", "low", "high", "p"]].astype(float)


@pytest.mark.parametrize("kept_whole", [1, 0])
def test_the_totals_and_a_budget_are_the_populations(kept_whole):
    table = sampled().assign(w=lambda t: np.where(t.y == kept_whole, 1, 20))
    options = {"score": "a", "choose": "top=200", "amount": "loss", "alert_cost": 2, "resamples": 0}
    results = Results(table, **options, **reweighing(table))
    flagged = table[table.a >= results("threshold").value]
    alerts, found = flagged.w.sum(), flagged[flagged.y == 1]
    amount = found.w @ found.loss
    assert 180 < alerts <= 200
    expected = found.w.sum(), alerts - found.w.sum(), amount, amount - 2 * alerts
    assert results.values("tp", "fp", "amount_found", "profit") == pytest.approx(expected)
    said = f"It flags {alerts} of the {table.w.sum():,} cases that these data stand for, and finds {found.w.sum()} of"
    assert said in text_of(report_of(table, **options, **reweighing(table)))


def test_the_class_that_is_kept_whole_keeps_its_sampling_weights():
    table = sampled()
    results = Results(table, score="a", weight="k", prevalence=0.01, reweigh=True, resamples=0)
    positives = table.k[table.y == 1].sum()
    assert (results("positives").value, sum(results.values("fp", "tn"))) == pytest.approx((positives, 99 * positives))


@pytest.mark.parametrize(
    "more",
    [
        {},
        {"count": "k"},
        {"id": "ward"},
        {"where": "age>=20"},
        {"fold": "f"},
        {"combine": "a,b", "either": "a,b", "recalibrate": "b"},
        {"choose": "top=200", "amount": "loss", "alert_cost": 2},
        {"choose": "ppv=0.1"},
    ],
    ids=lambda more: "-".join(more),
)
def test_both_sides_of_a_split_keep_the_weights_of_all_rows(more):
    table = sampled()
    given = reweighing(table[table.age >= 20] if "where" in more else table, more.get("count"))
    options = {"truth": "y", "score": ["a", "b"], "split": "part=new", "resamples": 0} | more
    found = numbers(cutline.evaluate(table, **options, **given))
    expected = numbers(cutline.evaluate(table, **options, weight="w", prevalence=given["prevalence"]))
    expected = expected[~expected.index.get_level_values("metric").str.endswith("_at_prevalence")]
    pd.testing.assert_frame_equal(found, expected, rtol=1e-5, atol=1e-7)


def test_a_split_says_which_rows_have_the_prevalence():
    table = sampled()
    options = {"score": "a", "split": "part=new", "resamples": 0} | reweighing(table)
    results, report = Results(table, **options), text_of(report_of(table, **options))
    first, later = (np.average(own.y, weights=own.w) for own in (table[:400], table[400:]))
    assert results("prevalence").value == pytest.approx(first)
    assert results("prevalence", group=HELD_OUT).value == pytest.approx(later)
    assert f"a prevalence of its own: {100 * first:.3g}% in the first set" in results.notes
    assert results.notes.count("sampled by outcome") == 1
    assert f"weighted to {first:.1%}" in report
    assert "were together weighted" in report
    assert "all results are weighted" not in report


def test_held_out_rows_of_one_class_are_weighted_like_the_rest():
    table = sampled().query("part == 'old' or y == 0")
    results = Results(table, score="a", split="part=new", resamples=0, **reweighing(table))
    assert sum(results.values("fp", "tn", group=HELD_OUT)) == pytest.approx(20 * (table.part == "new").sum())


def test_held_out_rows_without_an_outcome_have_no_part_in_the_weights():
    table = sampled().assign(y=lambda t: t.y.where(t.part == "old"))
    results = Results(table, score="a", split="part=new", prevalence=0.01, reweigh=True, resamples=0)
    assert results("prevalence").value == pytest.approx(0.01)
    assert results("flagged_share", group=HELD_OUT).value == pytest.approx((table.a[400:] >= 0.5).mean())


def test_the_weights_of_a_split_outlast_edits_and_a_project(tmp_path):
    table = sampled()
    table.to_csv(tmp_path / "t.csv", index=False)
    options = {"truth": "y", "score": "a", "resamples": 0} | reweighing(table)
    whole = study_of([tmp_path / "t.csv"], Options.of(options))
    setup = study_of([tmp_path / "t.csv"], Options.of(options | {"split": "part=new"})).setup
    split = analyse(unwatched, whole.cohort.dataset.files, setup, whole.source)
    assert split.cohort.sample.weight == pytest.approx(table.w[:400].to_numpy())

    (_, here, there), _ = predictive_values_sheet(split, Work()).rows
    flagged, prevalence = table[:400].query("a >= 0.5"), options["prevalence"]
    found, alarms = ((table[:400].query(f"y == {y}").a >= 0.5).mean() for y in (1, 0))
    assert here.result.value == pytest.approx(np.average(flagged.y, weights=flagged.w))
    assert there.result.value == pytest.approx(1 / (1 + alarms * (1 - prevalence) / (found * prevalence)))

    save_project(unwatched, split, tmp_path / "p.cutline")
    expected = numbers(cutline.evaluate(table, **options, split="part=new"))
    pd.testing.assert_frame_equal(numbers(cutline.evaluate(tmp_path / "p.cutline")), expected)


def test_a_first_set_without_positives_is_said_to_have_none():
    table = sampled().assign(part=lambda t: np.where(t.y, "new", t.part))
    results = Results(table, score="a", split="part=new", prevalence=0.01, reweigh=True, resamples=0)
    assert "a prevalence of its own: 0% in the first set" in results.notes
