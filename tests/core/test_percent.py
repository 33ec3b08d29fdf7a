"""Risks in percent, against the same risks as shares of 1."""

import json
from dataclasses import replace

import duckdb
import numpy as np
import pandas as pd
import pytest

import cutline
from cutline.options import Options
from cutline.progress import unwatched
from cutline.run import study_of
from cutline.study.opening import analyse
from cutline.tasks.binary.decisions import rules_of
from support.projects import save_project
from support.reports import report_of, text_of
from support.tables import Results, counted_by_hand, study

SHARES = study(300, places=3)
PERCENT = SHARES.assign(a=(100 * SHARES.a).round(1))
OPTIONS = {"truth": "y", "score": ["a", "b"], "resamples": 0}


def numbers(source, **options):
    return cutline.evaluate(source, **options)[["model", "metric", "value", "low", "high", "p"]]


def with_signs(table):
    return table.assign(a=table.a.astype(str) + "%")


@pytest.mark.parametrize("written", [lambda t: t, with_signs, lambda t: t.astype({"a": np.float32})])
@pytest.mark.parametrize("more", [{}, {"choose": "youden"}, {"recalibrate": "a"}], ids=str)
def test_every_result_is_that_of_the_shares(written, more):
    table = written(PERCENT)
    shares = SHARES.astype({"a": np.float32}) if table.a.dtype == np.float32 else SHARES
    pd.testing.assert_frame_equal(numbers(table, percent="a", **OPTIONS, **more), numbers(shares, **OPTIONS, **more))


def test_a_case_on_the_threshold_is_flagged_though_division_would_round_it_down():
    assert 5.6 / 100 < 0.056
    table = pd.DataFrame({"y": [1, 1, 0, 0], "a": [5.6, 80, 5.5, 1e-7]})
    assert Results(table, score="a", percent="a", threshold=0.056).values("tp", "fp") == (2, 0)


def test_ranges_and_codes_keep_their_meaning():
    table = PERCENT.assign(a=["<1", ">99", "999", *PERCENT.a[3:].astype(str)])
    results = Results(table, score="a", percent="a", missing=999, threshold=0.01, resamples=0)
    scores = [0, 1, *SHARES.a[3:]]
    assert results.matrix() == counted_by_hand(SHARES.y.drop(2), scores, 0.01)


def test_new_data_are_divided_too_in_either_spelling():
    new = study(80, places=3, seed=2)
    expected = numbers(SHARES, validate=new, **OPTIONS)
    for written in (lambda t: t, with_signs):
        found = numbers(PERCENT, validate=written(new.assign(a=(100 * new.a).round(1))), percent="a", **OPTIONS)
        pd.testing.assert_frame_equal(found, expected)


def test_what_is_not_in_percent_is_refused_or_doubted():
    with pytest.raises(cutline.CutlineError, match="it holds 140, which is not within 0 to 100"):
        Results(PERCENT.assign(a=[140, *PERCENT.a[1:]]), score="a", percent="a")
    with pytest.raises(cutline.CutlineError, match="Use a copy of that column"):
        Results(PERCENT, score="a", percent="a", where="a>20")
    assert 'No value of "a" is above 1%' in Results(SHARES, score="a", percent="a", resamples=0).notes


@pytest.mark.parametrize("more", [{}, {"recalibrate": "a"}], ids=str)
def test_the_sql_takes_the_files_percentages(more):
    tie = SHARES.a.median().round(3)
    found = study_of([PERCENT], Options.of(OPTIONS | {"score": "a", "percent": "a", "threshold": {"a": tie}} | more))
    plain = study_of([SHARES], Options.of(OPTIONS | {"score": "a", "threshold": {"a": tie}} | more))
    with duckdb.connect() as duck:
        duck.register("percentages", PERCENT)
        duck.register("shares", SHARES)
        flags = duck.execute(f"SELECT {rules_of(found, 'sql')} FROM percentages").df().filter(like="flagged")
        expected = duck.execute(f"SELECT {rules_of(plain, 'sql')} FROM shares").df().filter(like="flagged")
    pd.testing.assert_frame_equal(flags, expected)
    assert flags.iloc[:, 0].tolist() == (tie <= SHARES.a).tolist()
    assert json.loads(rules_of(found, "json"))["rules"][0]["threshold"] == pytest.approx(100 * tie)


@pytest.mark.parametrize(
    ("column", "answers"),
    [
        (PERCENT.a, {"percent": "a"}),
        (with_signs(PERCENT).a, {"percent": "a"}),
        ((1 - SHARES.a).round(3), {"survival": "a"}),
        ((100 - PERCENT.a).round(1), {"survival": "a", "percent": "a"}),
    ],
    ids=["percent", "signs", "survival", "both"],
)
def test_a_project_keeps_the_answers_and_lets_them_be_taken_back(tmp_path, column, answers):
    path, table = tmp_path / "p.cutline", SHARES.assign(t=9 - 8 * SHARES.y)
    options = OPTIONS | {"time": "t", "horizon": 5}
    save_project(unwatched, study_of([table.assign(a=column)], Options.of(options | answers)), path)
    pd.testing.assert_frame_equal(numbers(path), numbers(table, **options))
    notes = " ".join(cutline.evaluate(path).attrs["notes"])
    assert notes.count("divided by 100") + notes.count("1 minus it") == len(answers)

    opened = study_of([path], Options.of({}))
    setup = opened.setup_with(replace(opened.setup.columns, answers=()))
    undone = analyse(unwatched, opened.cohort.dataset.files, setup, opened.source)
    assert undone.cohort.models["a"].predictions.tolist() == column.astype(str).str.rstrip("%").astype(float).tolist()


def test_long_form_takes_the_long_columns_name():
    long = SHARES.reset_index().melt(["index", "y"], var_name="model", value_name="p")
    options = OPTIONS | {"score": "p", "model_column": "model", "id": "index"}
    found = numbers(long.assign(p=(100 * long.p).round(1)), percent="p", **options)
    pd.testing.assert_frame_equal(found, numbers(long, **options))


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (PERCENT, {"percent": "a"}),
        (SHARES.assign(a=1 - SHARES.a, t=9 - 8 * SHARES.y), {"survival": "a", "time": "t", "horizon": 5}),
        (SHARES.assign(a=np.maximum(SHARES.a, 1 - SHARES.a), says=1 * (SHARES.a > 0.5)), {"score_for": "a=says"}),
    ],
    ids=["percent", "survival", "confidence"],
)
def test_no_sentence_sets_a_converted_column_itself_against_the_threshold(table, options):
    said = text_of(report_of(table, score=["a", "b"], either="a,b", combine="a,b", threshold=0.3, **options))
    assert "a risk ≥ 0.3 or b ≥ 0.3" in said
    assert "for the risk from a, b and" in said
    assert "× logit(risk from a)" in said
    assert " a ≥ 0.3" not in said


def test_the_methods_speak_of_risks_where_no_other_score_is_cut():
    assert "flagged at a risk ≥ 0.3 for a;" in text_of(report_of(PERCENT, score="a", percent="a", threshold=0.3))


def test_a_project_keeps_the_notes_on_a_converted_column(tmp_path):
    table, path = PERCENT.assign(a=["<1", "lost", *PERCENT.a[2:].astype(str)]), tmp_path / "p.cutline"
    options = OPTIONS | {"percent": "a", "missing": "lost"}
    save_project(unwatched, study_of([table], Options.of(options)), path)
    assert cutline.evaluate(path).attrs["notes"] == cutline.evaluate(table, **options).attrs["notes"]
