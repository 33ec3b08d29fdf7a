"""Either and both of two tests, against flags worked out with pandas."""

import json
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
from statsmodels.stats.proportion import proportion_confint

import cutline
from cutline.errors import CutlineError
from cutline.inference.result import EXPLORATORY
from cutline.metrics.binary import METRICS
from cutline.options import Options
from cutline.progress import unwatched
from cutline.run import study_of
from cutline.study.opening import analyse_ahead
from cutline.tasks.binary.cases import FlaggedCases
from cutline.tasks.binary.decisions import rules_of
from cutline.work import Work
from support.projects import save_project
from support.reports import report_of, text_of
from support.tables import graded, measured, study

PAIRS = {"truth": "y", "score": ["a", "b"], "either": "a,b", "both": "a,b", "resamples": 100}
FIXED = PAIRS | {"threshold": ["a=0.6", "b=0.4"]}
CELLS = ["tp", "fp", "fn", "tn"]
TABLE = study(90, places=2).assign(
    n=np.arange(90) % 4, share=np.arange(90) % 5 / 3 + 0.5, k=np.arange(90) % 30, site=np.resize(["N", "S"], 90)
)


def flags(table, a=0.6, b=0.4):
    return {"a or b": (table.a >= a) | (table.b >= b), "a and b": (table.a >= a) & (table.b >= b)}


def matrix(table, flagged, mass=1):
    return [(mass * ((table.y == truth) & (flagged == flag))).sum() for flag in (True, False) for truth in (1, 0)]


def value(results, model, metric, column="value"):
    own = results[(results.model == model) & (results.metric == metric) & results.versus.isna()]
    return own[column].item()


def opened(table=TABLE, **options):
    return study_of([table], Options.of(options))


@pytest.mark.parametrize(
    ("options", "mass"), [({}, 1), ({"count": "n"}, TABLE.n), ({"weight": "share"}, TABLE.share), ({"id": "k"}, 1)]
)
def test_the_matrix_and_the_share_that_needs_the_second_test(options, mass):
    results = cutline.evaluate(TABLE, **FIXED, **options, metric=[*CELLS, "second_test_share"])
    first = np.average(TABLE.a >= 0.6, weights=mass * np.ones(90))
    for (name, flagged), share in zip(flags(TABLE).items(), (1 - first, first), strict=True):
        assert [value(results, name, cell) for cell in CELLS] == pytest.approx(matrix(TABLE, flagged, mass))
        low, found, high = (value(results, name, "second_test_share", end) for end in ("low", "value", "high"))
        assert low < found == pytest.approx(share)
        assert found < high
        if not options:
            assert (low, high) == pytest.approx(proportion_confint(round(90 * share), 90, method="wilson"))


def test_with_follow_up_a_pair_is_judged_like_a_column_of_its_labels():
    table = TABLE.assign(months=np.arange(90) * 7 % 31 + 1, c=flags(TABLE)["a or b"] * 1)
    keys = [*CELLS, "sensitivity", "ppv"]
    results = cutline.evaluate(table, **FIXED, predicted="c", time="months", horizon=20, metric=keys)
    pair, labels = (results[(results.model == name) & results.versus.isna()] for name in ("a or b", "c"))
    for end in ("value", "low", "high"):
        assert pair[end].dropna().tolist() == pytest.approx(labels[end].dropna().tolist())


def test_it_follows_a_threshold_and_is_then_exploratory_even_with_hidden_parts():
    found = opened(**FIXED)

    def against_a(own):
        return own.family(own.cuts["a"], [own.cuts["a or b"]], METRICS["specificity"], Work())[0]

    assert against_a(found).p is not None
    moved = found.moved_to("b", 30)
    expected = matrix(TABLE, flags(TABLE, b=moved.cuts["b"].value)["a or b"])
    assert list(moved.cuts["a or b"].matrix) == expected
    for chosen in (moved, opened(**PAIRS, choose="youden"), opened(**PAIRS, threshold="a=0.6", link="sensitivity")):
        assert (against_a(chosen).p, against_a(chosen).reason) == (None, EXPLORATORY)
        assert any("exploratory" in note.text for note in chosen.notes([chosen.cuts["a or b"]], Work()))
    hidden = analyse_ahead(unwatched, found.cohort.dataset.files, moved.setup_showing(frozenset("ab")), found.source)
    assert list(hidden.cuts) == ["a or b", "a and b"]
    assert list(hidden.active.matrix) == expected
    assert not hidden.active.is_fixed
    assert FlaggedCases(True, (("a or b", True),)).rows(hidden).sum() == expected[0]
    assert f"is ≥ {moved.cuts['b'].text}" in rules_of(hidden, "text")


def test_a_range_matters_only_where_the_other_part_leaves_the_case_open():
    table = pd.DataFrame({"y": [1, 1, 0, 0], "a": ["<10", "20", "2", "30"], "b": [9.0, 1, 1, 9]})
    keys = ["tp", "second_test_share"]
    results = cutline.evaluate(table, **PAIRS, threshold=["a=5", "b=5"], metric=keys)
    assert value(results, "a or b", "tp") == 2
    assert "<10" in value(results, "a and b", "tp", "reason")
    assert "<10" in value(results, "a or b", "second_test_share", "reason")


def test_subgroups_folds_and_new_data_keep_both_thresholds():
    new, chosen = study(60, places=2, seed=5), opened(**PAIRS, choose="youden")
    at = [chosen.cuts[name].value for name in "ab"]
    results = cutline.evaluate(TABLE, **PAIRS, choose="youden", group="site", validate=new, metric="tp")
    for name in flags(TABLE):
        parts = [TABLE, *(rows for _, rows in TABLE.groupby("site")), new]
        found = results[results.model == name].value.tolist()
        assert sorted(found) == sorted(matrix(part, flags(part, *at)[name])[0] for part in parts)
    results = cutline.evaluate(TABLE, **FIXED, validate=new.drop(columns="y"))
    shares = results[(results.model == "a or b") & (results.metric == "flagged_share") & results.versus.isna()]
    assert shares.value.tolist() == pytest.approx([flags(part)["a or b"].mean() for part in (TABLE, new)])
    folded = TABLE.assign(k=TABLE.k % 3)
    results = cutline.evaluate(folded, **FIXED, fold="k", metric="sensitivity")
    by_hand = np.mean([flags(rows)["a or b"][rows.y == 1].mean() for _, rows in folded.groupby("k")])
    assert value(results[results.group == "mean of folds"], "a or b", "sensitivity") == pytest.approx(by_hand)


def test_the_rule_a_project_and_the_report(tmp_path):
    table = TABLE.assign(b=TABLE.b.where(TABLE.index % 7 > 0))
    table.to_csv(path := tmp_path / "t.csv", index=False)
    found = opened(path, **FIXED, name="a or b=Any")
    first, second = (table.a >= 0.6).astype("boolean"), (table.b >= 0.4).astype("boolean").mask(table.b.isna())
    with closing(sqlite3.connect(":memory:")) as lite:
        table.to_sql("t", lite)
        for name, expected in (("Any", first | second), ("a and b", first & second)):
            answers = lite.execute(f"SELECT {rules_of(found, 'sql', [name])} FROM t").fetchall()
            assert [own for (own,) in answers] == [None if own is pd.NA else own for own in expected]
    (rule,) = json.loads(rules_of(found, "json", ["Any"]))["rules"]
    assert [(part["model"], part["threshold"]) for part in rule["any_of"]] == [("a", 0.6), ("b", 0.4)]
    save_project(unwatched, found, tmp_path / "p.cutline")
    complete = table.dropna()
    results = cutline.evaluate(tmp_path / "p.cutline", metric=CELLS)
    assert [value(results, "a or b", cell) for cell in CELLS] == matrix(complete, flags(complete)["a or b"])
    text = text_of(report_of(TABLE, **PAIRS, choose="youden", group="site"))
    assert "If b is done only for the cases that a does not flag" in text
    assert "its comparisons were not tested" in text


def test_a_limit_and_one_class_take_pairs_and_the_whole_task_ignores_them():
    table = measured(60)
    limit = round(table.y.median())
    options = {"truth": "y", "task": "regression", "predicted": ["a", "b"], "either": "a,b"}
    with pytest.raises(CutlineError, match="--limit"):
        opened(table, **options)
    found = opened(table, **options, limit=str(limit))
    hidden = analyse_ahead(unwatched, found.cohort.dataset.files, found.setup_showing(frozenset("b")), found.source)
    assert [list(part.subjects) for part in hidden.parts] == [["a"], ["a", "a or b"]]
    expected = matrix(table.assign(y=table.y >= limit), flags(table, limit, limit)["a or b"])
    assert list(hidden.cuts["a or b"].matrix) == expected
    results = cutline.evaluate(table, **options, limit=str(limit), validate=table[:30], rank_by="rmse", resamples=100)
    assert results[(results.model == "a or b") & (results.metric == "tp")].value.iloc[0] == expected[0]
    assert hidden.setup.asking().added == ()

    table = graded(60).assign(a=graded(60, seed=1).b)
    kind = table.y.iloc[0]
    found = opened(table, truth="y", task="multiclass", predicted=["a", "b"], positive=kind, both="a,b")
    expected = matrix(table.assign(y=table.y == kind), (table.a == kind) & (table.b == kind))
    assert list(found.cuts["a and b"].matrix) == expected
