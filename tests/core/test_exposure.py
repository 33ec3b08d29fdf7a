"""A report exposes no one, and keeps every caution."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.reports import report_of, tables_of, text_of
from support.tables import measured, study


def with_groups(sizes, table=None):
    names = np.repeat([f"Site{at}" for at in range(len(sizes))], sizes)
    return (study(len(names)) if table is None else table).assign(site=names)


def shown_sizes(report):
    return [{row[0]: row[1] for row in rows if row[0].startswith("Site")} for rows in tables_of(report, "Subgroups")]


@given(st.lists(st.integers(1, 9), min_size=2, max_size=5))
def test_all_cases_less_the_groups_shown_are_nobody_or_at_least_five(sizes):
    table = with_groups([*sizes, 12])
    tables = shown_sizes(report_of(table, score="a", not_risk="a", group="site"))
    assert tables or min(sizes) < 5
    for shown in tables:
        assert min(shown.values(), default=5) >= 5
        rest = len(table) - sum(shown.values())
        assert rest == 0 if min(sizes) >= 5 else rest >= 5
        assert rest <= sum(size for size in sizes if size < 5) + 12


def test_one_person_in_several_small_groups_is_still_one_person():
    table = with_groups([2, 2, 2, 30, 40]).assign(id=[0] * 6 + list(range(1, 71)))
    (shown,) = shown_sizes(report_of(table, score="a", not_risk="a", group="site", id="id"))
    assert list(shown) == ["Site4"]


def test_a_group_that_one_part_of_the_report_withholds_is_in_no_other():
    table = with_groups([6, 30, 40], measured(76)).astype({"y": str})
    table.loc[:2, "y"] = "<40"  # on an unknown side of the limit, which leaves three of this group
    assert "Site0" not in text_of(report_of(table, task="regression", predicted="a", limit=30, group="site"))


@pytest.mark.parametrize("spellings", [("Dr Zed", "DR ZED"), ("Zz", "zz")])
def test_no_note_names_a_withheld_group(spellings):
    table = study(82).assign(doctor=[*spellings, *["Clinic A"] * 40, *["Clinic B"] * 40])
    text = text_of(report_of(table, score="a", group="doctor", as_is="doctor"))
    assert not re.search("zed|zz", text, re.IGNORECASE)
    assert "Clinic B" in text


def test_a_few_held_out_cases_are_not_shown():
    report = report_of(study(60).assign(set=["test"] + ["train"] * 59), score="a", split="set=test")
    assert "The new data are not shown" in text_of(report)
    assert "of 1 cases" not in text_of(report)


def test_the_share_that_was_left_out_is_a_caution_without_the_cells_texts():
    table = study(100).astype({"a": str})
    table.loc[:58, "a"] = "ask Dr Secret"
    for options in ({}, {"validate": table}):
        first = study(80) if options else table
        text = text_of(report_of(first, score="a", missing="ask Dr Secret", **options))
        assert re.search(r"Caution: (New data. )?59% of the cases were left out", text)
        assert bool(options) == ("Caution: New data. 59%" in text)
        assert "Secret" not in text


def test_the_bias_of_missing_outcomes_comes_first():
    table = study(400).assign(y=lambda t: t.y.where((t.a >= 0.5) | (t.index % 8 == 0)))
    after_the_heading = text_of(report_of(pd.DataFrame(table), score="a", as_is="y")).partition("Summary ")[2]
    assert after_the_heading.startswith("Caution: Sensitivity is probably too high")
