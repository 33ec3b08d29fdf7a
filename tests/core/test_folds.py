"""Means of folds and their corrected test, against scikit-learn in each fold and SciPy's t."""

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics as sk
from statsmodels.stats.multitest import multipletests

import cutline
from cutline.errors import CutlineError
from cutline.exhibits.sheets import metrics_sheet
from cutline.options import Options
from cutline.progress import unwatched
from cutline.run import study_of
from cutline.tasks.binary.curve_figures import roc
from cutline.work import Work
from support.folded import ROLES, by_fold, corrected, cross_validated
from support.projects import save_project
from support.reports import report_of, text_of

TABLE = cross_validated()
BINARY = {"truth": "y", "score": ["a", "b", "c"], **ROLES}
VALUES = {"truth": "value", "task": "regression", "predicted": ["a_value", "b_value", "c_value"], **ROLES}
CLASSES = {"truth": "kind", "task": "multiclass", "predicted": ["a_kind", "b_kind", "c_kind"], **ROLES}


def means(table, options, metric="roc_auc", **more):
    found = cutline.evaluate(table, **options | more, metric=metric)
    return found[found.group == "mean of folds"], " ".join(found.attrs["notes"])


@pytest.mark.parametrize(
    ("options", "key", "by_hand"),
    [
        (BINARY, "roc_auc", lambda t, m: sk.roc_auc_score(t.y, t[m])),
        (BINARY | {"threshold": 0.6}, "sensitivity", lambda t, m: sk.recall_score(t.y, t[m] >= 0.6)),
        (BINARY | {"weight": "w"}, "brier", lambda t, m: sk.brier_score_loss(t.y, t[m], sample_weight=t.w)),
        (VALUES, "rmse", lambda t, m: sk.root_mean_squared_error(t.value, t[m])),
        (VALUES | {"limit": 0}, "roc_auc", lambda t, m: sk.roc_auc_score(t.y, t[m])),
        (CLASSES, "f1_macro", lambda t, m: sk.f1_score(t.kind, t[m], average="macro")),
        (CLASSES, "sensitivity", lambda t, m: (t[m][t.kind == 2] == 2).mean()),
    ],
)
def test_means_intervals_and_tests(options, key, by_hand):
    found, _ = means(TABLE, options, key)
    found = found[found["class"].isna() | (found["class"] == "2")]
    values = [by_fold(TABLE, lambda t, m=m: by_hand(t, m)) for m in options.get("score") or options["predicted"]]
    single, paired = found[found.versus.isna()], found[found.versus.notna()]
    expected = np.clip([corrected(own, 4)[:3] for own in values], 0, np.inf if key == "rmse" else 1)
    assert single[["value", "low", "high"]].to_numpy(float) == pytest.approx(expected)
    expected = np.array([corrected(own - values[0], 4) for own in values[1:]])
    assert paired[["value", "low", "high", "p"]].to_numpy(float) == pytest.approx(expected)
    assert list(paired.p_adjusted) == pytest.approx(multipletests(expected[:, 3], method="holm")[1])


def test_follow_up_is_weighted_for_censoring_within_each_fold():
    random = np.random.default_rng(1)
    event, censoring = random.exponential(np.exp(-TABLE.value)), random.exponential(4, len(TABLE))
    table = TABLE.assign(time=np.minimum(event, censoring), status=(event <= censoring).astype(int))
    options = {"truth": "status", "time": "time", "horizon": 0.7, "score": "a"}
    alone = by_fold(table, lambda part: cutline.evaluate(part, **options, metric="roc_auc").value[0])
    found, _ = means(table, options | ROLES)
    assert found[["value", "low"]].to_numpy(float)[0] == pytest.approx(corrected(alone, 4)[:2])


def test_pooled_results_stay_and_the_verdict_follows_the_folds():
    options = BINARY | {"score": ["a", "b"], "metric": ["roc_auc", "ppv", "n"]}
    found, plain = (cutline.evaluate(TABLE, **options | more) for more in ({}, {"fold": None}))
    pd.testing.assert_frame_equal(found[found.group.isna()], plain)
    p = corrected(by_fold(TABLE, lambda t: sk.roc_auc_score(t.y, t.b) - sk.roc_auc_score(t.y, t.a)), 4)[3]
    (verdict,) = (note for note in found.attrs["notes"] if note.startswith("On ROC AUC as a mean of folds"))
    assert "corrected resampled t test" in verdict
    assert f"p = {p:.3f}" in verdict
    report = report_of(TABLE, **BINARY | {"score": ["a", "b"]})
    assert verdict.replace("interval", "CI") in text_of(report)
    assert ", with the variance over folds multiplied by 1/8 + 1/3 and 7 deg" in text_of(report)
    assert "Nadeau C, Bengio Y. Inference for the generalization error" in text_of(report)
    (sheet,) = (sheet for sheet in report.sheets if sheet.name == "Folds")
    areas = by_fold(TABLE, lambda t: sk.roc_auc_score(t.y, t.a))
    assert [item.value for item in sheet.rows[0][3:]] == pytest.approx([areas.std(ddof=1), areas.min(), areas.max()])
    assert "† The best value" in text_of(report)


def test_a_fold_without_the_metric_leaves_no_mean():
    table = TABLE[~((TABLE.fold == 1) & (TABLE["round"] == 0) & (TABLE.y == 1))]
    found, notes = means(table, BINARY)
    assert list(found.model) == ["a", "b", "c", "b", "c"]  # each model, and two differences
    assert found.value.isna().all()
    assert found.reason.str.contains("in 1 of the 8 folds").all()
    assert "there is no verdict" in notes


def test_a_threshold_that_these_cases_chose_gets_no_test():
    found, _ = means(TABLE, BINARY, "sensitivity", choose="youden", resamples=0)
    paired = found[found.versus.notna()]
    assert list(paired.model) == ["b", "c"]
    assert paired.p.isna().all()
    assert paired.reason.str.startswith("exploratory").all()


ONCE = TABLE[TABLE["round"] == 0]


@pytest.mark.parametrize(
    ("table", "note"), [(ONCE.assign(fold=1), "only one fold"), (ONCE.assign(fold=ONCE.case), "leave-one-out")]
)
def test_without_folds_to_average_the_rows_are_pooled(table, note):
    found, notes = means(table, BINARY)
    assert found.empty
    assert note in notes
    assert "On ROC AUC, " in notes


@pytest.mark.parametrize(
    ("table", "repeat", "k", "note"),
    [
        (TABLE.assign(fold=TABLE.fold.clip(0, 3 - TABLE["round"])), "round", 3, "The repeats have 3 to 4 folds"),
        (TABLE.assign(fold=TABLE.fold + 4 * TABLE["round"]), None, 4, "taken as 2 repeats of 4 folds"),
        (
            TABLE.assign(fold="Fold" + TABLE.fold.astype(str) + ".Rep" + TABLE["round"].astype(str)),
            None,
            4,
            "2 repeats",
        ),
        (pd.concat([TABLE, TABLE[7:8]]), "round", 4, '1 ID lies more than once in one fold: "7"'),
        (
            pd.concat([TABLE, TABLE[9:10].assign(fold=(TABLE.fold[9] + 1) % 4)]),
            "round",
            4,
            '1 ID lies in several folds of one repeat: "9"',
        ),
    ],
)
def test_unusual_designs_are_named(table, repeat, k, note):
    found, notes = means(table if repeat else table.drop(columns="round"), BINARY, score="b", repeat=repeat)
    assert note in notes
    assert found.low.iloc[0] == pytest.approx(corrected(by_fold(table, lambda t: sk.roc_auc_score(t.y, t.b)), k)[1])


@pytest.mark.parametrize(
    ("table", "more", "cause"),
    [
        (TABLE.drop(columns="case"), {"id": None}, "too narrow. Name it with --id"),
        (TABLE, {"fold": "y"}, "another role"),
        (cross_validated(1002, 501, 1), {}, "501 folds, and Cutline averages over at most 500"),
    ],
)
def test_refusals(table, more, cause):
    with pytest.raises(CutlineError, match=cause):
        means(table, BINARY, **more)


def test_new_data_need_no_folds():
    found = cutline.evaluate(TABLE, validate=ONCE[["y", "a", "b", "c"]], **BINARY, metric="roc_auc")
    assert found[found.group == "validation set"].value.iloc[0] == pytest.approx(sk.roc_auc_score(ONCE.y, ONCE.a))


def test_a_project_keeps_the_folds(tmp_path):
    study = study_of([TABLE], Options.of(BINARY))
    save_project(unwatched, study, tmp_path / "folds.cutline")
    found, _ = means(tmp_path / "folds.cutline", {})
    pd.testing.assert_frame_equal(found, means(TABLE, BINARY)[0])


def test_each_fold_has_a_curve_behind_the_pooled_one():
    study = study_of([TABLE], Options.of(BINARY))
    (mark,) = (mark for mark in roc(study, Work()).marks if mark.label == "a in each fold")
    pieces = np.split(np.c_[mark.x, mark.y], np.flatnonzero(np.isnan(mark.x)) + 1)[:-1]
    areas = [sk.auc(*piece[:-1].T) for piece in pieces]
    assert areas == pytest.approx(by_fold(TABLE, lambda t: sk.roc_auc_score(t.y, t.a)))


def test_exports_name_the_best_of_each_row():
    table = pd.DataFrame(
        {"y": [1, 1, 0, 0], "a": [0.9, 0.8, 0.6, 0.1], "b": [0.9, 0.7, 0.2, 0.1], "c": [0.6, 0.7, 0.4, 0.4]}
    )
    study = study_of([table], Options.of({"truth": "y", "score": ["a", "b", "c"], "baseline": True}))
    keys = "specificity", "brier", "sensitivity", "prevalence"  # a tie, lower is better, all equal, no direction
    columns, metrics = {one.name: one for one in study.compared}, [study.task.metrics[key] for key in keys]
    flat = metrics_sheet(study, Work(), columns, metrics, marks_best=True).flat()
    assert flat.headings[-1] == "Best"
    assert [row[-1] for row in flat.rows(unwatched)][-4:] == ["b, c", "b", "", ""]
