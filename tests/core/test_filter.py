"""Conditions on rows: as a filter, and as a split."""

import numpy as np
import pandas as pd
import pytest

from cutline.errors import CutlineError
from cutline.options import Options
from cutline.output import cases_as_csv, records
from cutline.progress import unwatched
from cutline.project.file import names_held
from cutline.reading.files import find_column
from cutline.run import study_of
from cutline.setup.conditions import TYPED, Condition
from cutline.study.summary import summarise
from support.projects import save_project
from support.reports import report_of, tables_of, text_of
from support.tables import Results, counted_by_hand, study

QUICK = {"score": "a", "threshold": 0.5, "metric": ["tp", "fp", "fn", "tn", "n_excluded"]}


def people(n=120, seed=0):
    at = np.arange(n)
    seen = pd.Timestamp("2024-09-01 15:30") + pd.to_timedelta(at, "D")
    sites = np.array(["North", "South", "East"])[at % 3]
    return study(n, seed=seed).assign(age=20 + at % 70, site=sites, seen=seen.astype(str), **{"crp>=5": at % 2})


@pytest.mark.parametrize(
    ("where", "query"),
    [
        (["age>=65"], "age >= 65"),
        (["AGE < 30", "site!=north"], "age < 30 and site != 'North'"),
        (["age=21"], "age == 21"),
        (["a>0.4"], "a > 0.4"),
        (["seen<=2024-10-01"], "seen < '2024-10-02'"),
        (["seen>2024-10-01 15:00"], "seen > '2024-10-01 15:00'"),
        (["crp>=5=1"], "index % 2 == 1"),
    ],
)
def test_a_filter_keeps_the_rows_that_meet_it_and_leaves_none_out(where, query):
    results, kept = Results(people(), where=where, **QUICK), people().query(query)
    assert results.matrix() == counted_by_hand(kept.y, kept.a, 0.5)
    assert results("n_excluded").value == 0


def test_a_condition_reads_back_from_its_text():
    columns = ["a", "a<b", "crp>=5", "wow!", "x="]
    for column in columns:
        for condition in (*(Condition(column, sign, "5") for sign in TYPED), Condition(column, "=", "<10")):
            assert Condition.typed(condition.text, lambda name: find_column(name, columns, "", "models")) == condition


@pytest.mark.parametrize(
    ("where", "cause"),
    [
        ("site=West", 'No row of "site" holds "West"'),
        ("site!=West", 'No row of "site" holds "West"'),
        ("age>200", "No row has age > 200"),
        ("age>=__import__('os')", "comes a number"),
        ("site>3", "holds no numbers"),
        ("age>2024-01-01", "holds no dates"),
        ("weight>3", 'no column "weight"'),
        ("age", "is no condition"),
    ],
)
def test_a_slip_is_refused(where, cause):
    with pytest.raises(CutlineError, match=cause):
        Results(people(), where=where, **QUICK)


def test_rows_on_an_unknown_side_are_left_out_and_the_flow_adds_up():
    crp = ["<10"] * 4 + ["<2"] * 6 + [">50"] * 10 + [""] * 3 + ["7"] * 57 + ["1"] * 40
    table = people().assign(crp=crp)
    report = report_of(table, score="a", where="crp>=5")
    (flow,) = tables_of(report, "Flow of rows")
    assert [tuple(row) for row in flow[1:5]] == [
        ("Outside the filter (crp ≥ 5)", 46),
        ('Left out: "crp" is missing', 3),
        ('Left out: "crp" has a < or >, and may lie on either side of 5', 4),
        ("Analysed", 67),
    ]
    assert "among the rows where crp ≥ 5" in text_of(report)
    assert "Only the rows where crp ≥ 5 were studied" in text_of(report)
    # A row that fails one condition is outside the filter, whatever the other would say.
    assert Results(table, where=["crp>=5", "age>=24"], **QUICK)("n_excluded").value == 3


def test_a_split_by_date_lies_within_the_filter():
    results, kept = Results(people(), where="site=South", split="seen>=2024-11-01", **QUICK), people()[1::3]
    for group, own in ((None, kept[kept.seen < "2024-11"]), ("validation set", kept[kept.seen > "2024-11"])):
        assert results.matrix(group=group) == counted_by_hand(own.y, own.a, 0.5)


def test_a_project_keeps_the_filter_with_its_columns_and_applies_it_to_new_data(tmp_path):
    new = people(seed=1).query("site != 'East'")
    options = Options.of({"truth": "y", "where": ["site!=East", "seen>=2024-10-01", "age<80"]} | QUICK)
    own = study_of([people()], options, [new.rename(columns={"age": "Age"})])
    save_project(unwatched, own, path := tmp_path / "kept.cutline")
    assert names_held(path).data == ["y", "a", "age", "site", "seen"]
    found = records(summarise(unwatched, study_of([path], Options()), QUICK["metric"][:4]))
    for group, table in ((None, people()), ("validation set", new)):
        kept = table.query("site != 'East' and seen > '2024-10' and age < 80")
        assert {r["metric"]: r["value"] for r in found if r["group"] == group} == counted_by_hand(kept.y, kept.a, 0.5)


def test_no_report_is_written_on_a_few_people():
    with pytest.raises(CutlineError, match="fewer than 5 people"):
        report_of(people(), score="a", where="age<22")


def test_other_columns_are_listed_with_their_own_cases():
    own = study_of([people()], Options.of({"truth": "y", "score": "a", "where": "age>80"}))
    heading, *lines = (line.split(",") for line in cases_as_csv(own, ["all"], ["SITE", "a", "seen"]).splitlines())
    assert heading[-2:] == ["site", "seen"]
    assert heading.count("a") == 1
    by_score = people().set_index("a")
    assert len(lines) == 9
    assert all(line[-2:] == [*by_score.loc[float(line[-3]), ["site", "seen"]]] for line in lines)


def test_a_label_outside_the_filter_is_no_third_class():
    table = people().astype({"y": str})
    table.loc[:9, "y"] = "unsure"
    results = Results(table, where="y!=unsure", **QUICK)
    assert results.matrix() == counted_by_hand(table.y[10:] == "1", table.a[10:], 0.5)
    assert "hold only for such rows" not in results.notes
    assert "hold only for such rows" in Results(people(), where="a>0.2", score="a", resamples=0).notes
