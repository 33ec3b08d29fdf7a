"""Results by period, with their figures, their table and their part of the report."""

from datetime import date, timedelta

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import cutline
from cutline.data.periods import PERIODS, fitting_period, number_of_period, period_name, period_numbers
from cutline.errors import CutlineError
from cutline.exhibits.catalogue import named_figure
from cutline.exhibits.figure import Patch, Points, Trace
from cutline.exhibits.over_time import periods_sheet
from cutline.exhibits.report import build_report
from cutline.options import Options
from cutline.run import study_of
from cutline.study.trend import periods_of, trend_sentences
from cutline.work import Work

MONTHS = ["2023-11", "2023-12", "2024-02", "2024-03"]
BY_MONTH = {"truth": "y", "score": "s", "group": "seen", "period": "month", "resamples": 0}


def dated(worse=0.0):
    random, month = np.random.default_rng(0), np.repeat(MONTHS, 150)
    y, is_late = random.random(600) < 0.4, month == MONTHS[-1]
    s = random.normal(size=600) + y * (2 - worse * is_late) - worse * is_late
    days = [f"{own}-{day:02}" for own, day in zip(month, random.integers(1, 29, 600), strict=True)]
    return pd.DataFrame({"seen": days, "month": month, "y": y * 1, "s": s}).sample(frac=1, random_state=0)


def study(table, **options):
    return study_of([table], Options.of(BY_MONTH | options))


def psi(first, second):
    edges = [-np.inf, *np.sort(first)[14:135:15], np.inf]
    shares = np.diff([(second <= edge).mean() for edge in edges])
    return ((shares - 0.1) * np.log(shares / 0.1)).sum()


def test_periods_are_named_as_the_calendar_has_them():
    for offset in range(-400, 21_000, 53):
        day = date(1970, 1, 1) + timedelta(offset)
        names = f"{day:%G-W%V}", f"{day:%Y-%m}", f"{day.year}-Q{(day.month + 2) // 3}", str(day.year)
        for period, name in zip(PERIODS, names, strict=True):
            (number,) = period_numbers(np.array([offset + 0.99]), period).tolist()
            assert (period_name(number, period), number_of_period(name, period)) == (name, number)


@pytest.mark.parametrize(
    ("days", "cases", "period"), [(60, 900, "week"), (700, 5000, "month"), (700, 300, "quarter"), (9000, 900, "year")]
)
def test_the_proposed_period_suits_the_span_and_the_cases(days, cases, period):
    assert fitting_period(np.arange(days) * 1.0, cases) == period


def test_figures_and_table_have_each_months_numbers_and_a_gap_for_january():
    table, work = dated(), Work()
    own, months = study(table), [part for _, part in table.groupby("month")]
    expected = {
        "time": [roc_auc_score(part.y, part.s) for part in months],
        "time-outcome": [part.y.mean() for part in months],
        "time-shift": [psi(months[0].s, part.s) for part in months[1:]],
    }
    for name, values in expected.items():
        figure = named_figure(own, name, work)
        (points,) = (mark for mark in figure.marks if isinstance(mark, Points))
        assert points.y == pytest.approx(values)
        assert points.x.tolist() == [0, 1, 3, 4][-len(values) :]
        assert not any(mark.x.min() < 2 < mark.x.max() for mark in figure.marks if isinstance(mark, Trace | Patch))
        assert figure.x.tick_names[figure.x.ticks.index(2)] == "2024-01"
    rows = periods_sheet(own, work, own.main_metrics[0]).rows
    assert [row[:2] for row in rows] == [[month, 150] for month in MONTHS]
    assert [row[2].result.value for row in rows] == pytest.approx(expected["time-outcome"])
    assert [row[4].result.value for row in rows[1:]] == pytest.approx(
        np.array(expected["time"][1:]) - expected["time"][0]
    )
    assert [row[6].value for row in rows[1:]] == pytest.approx(expected["time-shift"])
    band = next(mark for mark in named_figure(own, "time", work).marks if isinstance(mark, Patch))
    assert band.y[[0, -1]].tolist() == [rows[0][3].result.low, rows[0][3].result.high]
    results = cutline.evaluate(table, **BY_MONTH, metric="psi")
    assert results.value.tolist() == pytest.approx(expected["time-shift"])


def test_the_sentence_says_when_it_got_worse_and_only_then():
    said = []
    for worse in (0, 2):
        own, work = study(dated(worse)), Work()
        said.append(trend_sentences(own, periods_of(own, work), own.main_metrics[0], work))
    assert said[0].startswith("No change in ROC AUC is clear")
    assert said[0].endswith("have not clearly shifted since 2023-11.")
    assert "In 2024-03, ROC AUC was clearly worse than in 2023-11." in said[1]
    assert "In 2024-03, the predictions had shifted from those of 2023-11 (PSI" in said[1]


@pytest.mark.parametrize("task", ["regression", "multiclass"])
def test_other_tasks_show_their_own_outcome(task):
    table = dated()
    table["y"], table["s"] = (table.s.add(shift).clip(0, 2).round().astype(int) for shift in (0, 0.3))
    own = study(table, task=task, score=(), predicted="s")
    (points,) = (mark for mark in named_figure(own, "time-outcome", Work()).marks if isinstance(mark, Points))
    measured = table.y if task == "regression" else table.y == table.y.mode()[0]
    assert points.y == pytest.approx(measured.groupby(table.month).mean())


def test_a_report_says_nothing_of_a_period_with_few_people():
    few = pd.DataFrame({"seen": ["2023-09-01"] * 3 + ["2023-10-01"] * 3, "y": [0, 1] * 3, "s": 0.5})
    document = build_report(study(pd.concat([dated(), few], ignore_index=True)), Work())
    assert "s over time: " in (text := repr(document.blocks))
    assert "Change from 2023-11" in text
    assert "2023-09" not in text
    assert "2023-10" not in text


def test_what_cannot_be_grouped_is_refused_with_advice():
    table = dated()
    for changes, options, advice in (
        ({"seen": pd.date_range("2010-01-01", periods=600, freq="7D")}, {"period": "week"}, "Group them by month"),
        ({"seen": np.arange(600)}, {}, "holds no dates"),
        ({"seen": ["01/02/2024", "01/03/2024"] * 300}, {}, "--month-first seen"),
        ({}, {"group": ()}, "--period needs --group"),
    ):
        with pytest.raises(CutlineError, match=advice):
            cutline.evaluate(table.assign(**changes), **BY_MONTH | options, metric="n")


def test_periods_that_are_all_perfect_do_not_differ():
    table, work = dated(), Work()
    own = study(table.assign(s=table.y * 1.0))
    assert trend_sentences(own, periods_of(own, work), own.main_metrics[0], work).startswith("No change")
