"""Names and units change every word, and no result."""

import re

import numpy as np
import pytest

from cutline.errors import CutlineError
from cutline.options import Options
from cutline.output import as_table, cases_as_csv, records
from cutline.progress import unwatched
from cutline.run import study_of
from cutline.setup.names import Names
from cutline.study.naming import renamed
from cutline.study.summary import summarise
from support.projects import save_project
from support.reports import figures_of, report_on, text_of
from support.tables import graded, measured, study

OLD = {"y": "old_y", "a": "old_a", "b": "old_b"}
NAMES = {"name": {"old_y": "Diagnosis", "old_a": "Alpha", "old_b": "Beta"}}


def binary(seed):
    table = study(70, seed=seed, risks=False, places=1)
    table = table.assign(y=np.where(table.y, "old_ill", "old_well"), b=table.b.mask(table.index == 3))
    return table.assign(days=np.arange(70) % 30 + 1)


YES_OR_NO = {"score": ["old_a", "old_b"], "positive": "old_ill", "threshold": {"old_b": 2}, "reference": "old_b"}
YES_OR_NO["where"] = "old_a>-30"
CLASS_NAMES = {"class_name": {"old_ill": "Cancer", "old_well": "Benign"}, "unit": {"old_a": "ng/mL"}}
CASES = {
    "binary": (binary, YES_OR_NO, CLASS_NAMES),
    "follow-up": (binary, YES_OR_NO | {"time": "days", "horizon": 20}, CLASS_NAMES),
    "values": (
        lambda seed: measured(50, seed=seed),
        {"task": "regression", "predicted": ["old_a", "old_b"], "limit": 30},
        {"unit": {"old_y": "ng/mL"}},
    ),
    "classes": (
        lambda seed: graded(60, ("old_ill", "old_well", "other"), seed=seed).assign(
            a=lambda t: t.b.shift(fill_value="other")
        ),
        {"task": "multiclass", "predicted": ["old_a", "old_b"], "positive": "old_ill"},
        {"class_name": CLASS_NAMES["class_name"]},
    ),
}


def opened(case, **more):
    make, options, _ = CASES[case]
    new = make(1).rename(columns={key: name.upper() for key, name in OLD.items()})
    return study_of(
        [make(0).rename(columns=OLD)], Options.of({"truth": "old_y", "resamples": 0} | options | more), [new]
    )


def results(summary):
    keys = "model", "versus", "metric", "group", "class", "positive", "flagged_when", "value", "low", "high", "p"
    return [[record[key] for key in keys] for record in records(summary)]


@pytest.mark.parametrize("case", CASES)
def test_no_old_name_is_shown_and_no_result_changes(case):
    named = opened(case, **NAMES, **CASES[case][2])
    summary, report = summarise(unwatched, named, []), report_on(named)
    assert results(summary) == results(summarise(unwatched, opened(case), []))
    drawn = repr([(figure.x, figure.y, figure.marks) for figure in figures_of(report)])
    shown = " ".join([text_of(report), drawn, as_table(summary), cases_as_csv(named, ["all"])])
    assert re.findall("(?i).{0,50}old_(?:[yab]|ill|well)\\b.{0,30}", shown) == []
    assert all(name in text_of(report) for name in NAMES["name"].values())
    if case == "values":
        assert "Observed: Diagnosis (ng/mL)" in drawn
        assert re.search(r"RMSE.{0,30}\(ng/mL\)", text_of(report))
    elif case == "binary":
        assert "Alpha (ng/mL)" in drawn
        assert re.search(r"≥ \S+ ng/mL", text_of(report))


def test_a_project_without_its_source_is_renamed_and_keeps_its_thresholds(tmp_path):
    save_project(unwatched, opened("binary", **NAMES), first := tmp_path / "first.cutline")
    swapped = renamed(unwatched, study_of([first], Options()), Names((("old_a", "old_b"), ("old_b", "old_a"))))
    save_project(unwatched, swapped, second := tmp_path / "second.cutline")
    again = study_of([second], Options())
    assert (again.reference.name, again.reference.value) == ("old_a", 2)
    assert results(summarise(unwatched, again, ["tp"])) == results(summarise(unwatched, opened("binary"), ["tp"]))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"name": {"old_a": "old_b"}}, "both be named"),
        ({"name": {"old_a": "X", "old_y": "X"}}, "both be named"),
        ({"class_name": {"old_ill": "old_well"}}, "both be named"),
        ({"class_name": {"il": "Cancer"}}, 'no class "il"'),
        ({"name": {"days": "Days"}}, "not one of"),
        ({"unit": {"old_y": "kg"}}, "not one of"),
    ],
)
def test_a_name_that_cannot_be_is_refused(options, cause):
    with pytest.raises(CutlineError, match=cause):
        opened("binary", **options)
