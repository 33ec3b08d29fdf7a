"""Files as statistics programs and people write them, and what a report says of its own numbers."""

from datetime import date

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from sklearn.metrics import roc_auc_score

from cutline.data.periods import may_give_periods
from cutline.errors import CutlineError
from cutline.exhibits.figure import Points
from cutline.exhibits.forest import forest_figure
from cutline.exhibits.group_sheets import group_differences_sheet, subgroups_sheet
from cutline.exhibits.sheets import differences_sheet
from cutline.metrics.binary import METRICS
from cutline.options import Options
from cutline.progress import unwatched
from cutline.reading.days import parse_dates
from cutline.reading.numbers import DecimalMark
from cutline.reading.times import holds_dates
from cutline.run import study_of
from cutline.setup.composition import Composition, Section
from cutline.work import Work
from support.projects import save_project
from support.reports import report_of, text_of
from support.tables import Results, columns_for, graded, measured, study


@pytest.mark.parametrize(
    ("code", "label", "counts"),
    [
        (3, "No answer to voice", True),
        (3, "Feeding refusal", True),
        (3, "Not known to smoke", True),
        (3, "Don't know/Not sure", False),
        (3, "3. No answer", False),
        (7, "Respondent's refusal", False),
    ],
)
def test_a_grade_counts_though_its_label_has_words_for_no_answer(tmp_path, code, label, counts):
    table = pd.DataFrame({"y": [0, 0, 1, 0, 1, 1, 1, 0], "a": [0, 1, 1, 2, 4, code, code, 4]})
    pyreadstat.write_sav(table, tmp_path / "grades.sav", variable_value_labels={"a": {code: label}})
    used = table if counts else table[table.a != code]
    found = Results(tmp_path / "grades.sav", score="a").values("n", "roc_auc")
    assert found == pytest.approx((len(used), roc_auc_score(used.y, used.a)))


@pytest.mark.parametrize(
    "clock",
    ["18:00 MESZ", "6:00 PM ET", "6:00pmET", "6:00 p. m.", "18:00 UTC+1", "18:00 GMT-05:00", "18:00:00 +0000 UTC"],
)
def test_a_time_zone_is_ignored_however_it_is_written(clock):
    cells = pd.Series([f"1970-01-03 {clock}"], dtype="str", name="seen")
    assert parse_dates(cells, DecimalMark()).values.tolist() == [2.75]


@pytest.mark.parametrize(
    ("suffix", "display_format", "stored", "day"),
    [
        ("dta", "%tm", 734, date(2021, 3, 1)),
        ("dta", "%tmMon_CCYY", -1, date(1959, 12, 1)),
        ("dta", "%tw", 61 * 52 + 51, date(2021, 12, 24)),
        ("dta", "%tq", 245, date(2021, 4, 1)),
        ("dta", "%th", 123, date(2021, 7, 1)),
        ("dta", "%ty", 2021, date(2021, 1, 1)),
        ("sav", "MOYR8", (date(2021, 3, 1) - date(1582, 10, 14)).days * 86_400, date(2021, 3, 1)),
        ("xport", "MONYY7.", (date(2021, 3, 9) - date(1960, 1, 1)).days, date(2021, 3, 9)),
    ],
)
def test_a_column_of_periods_holds_dates(tmp_path, suffix, display_format, stored, day):
    table, path = study(20).assign(seen=[np.nan, *[stored] * 19]), tmp_path / f"periods.{suffix}"
    getattr(pyreadstat, f"write_{suffix}")(table, path, variable_format={"seen": display_format})
    found = study_of([path], Options.of({"truth": "y", "score": "a", "where": f"seen={day}"}))
    save_project(unwatched, found, tmp_path / "periods.cutline")
    for own in (found, study_of([tmp_path / "periods.cutline"], Options())):
        dataset = own.cohort.dataset
        assert own.cohort.sample.n == 19
        assert dataset.dates_of(unwatched, "seen").values[1] == (day - date(1970, 1, 1)).days
        assert holds_dates(dataset.files, "seen")
    assert Results(path, score="a", where=f"seen>={stored}").values("n") == (19,)


@pytest.mark.parametrize(
    ("outcomes", "scores"),
    [
        ('y\n0\n""\n1\n0\n1\n', 's\n1\n2\n3\n4\n""\n'),
        ('y\r\r\n0\r\r\n""\r\r\n1\r\r\n0\r\r\n1\r\r\n', 's\r\r\n1\r\r\n2\r\r\n3\r\r\n""\r\r\n4\r\r\n'),
    ],
)
def test_missing_values_that_shift_cases_stop_a_pairing_by_row_order(tmp_path, outcomes, scores):
    paths = [tmp_path / "y.csv", tmp_path / "s.csv"]
    for path, text in zip(paths, (outcomes, scores), strict=True):
        path.write_text(text, newline="")
    with pytest.raises(CutlineError, match="empty rows in different places"):
        Results(paths, score="s", by_row_order=True)


def test_an_empty_line_after_every_row_shifts_no_case(tmp_path):
    paths = [tmp_path / "y.csv", tmp_path / "s.csv"]
    paths[0].write_text("y,site\n0,N\n1,N\n\n0,S\n1,S\n")
    paths[1].write_text("s\r\r\n1\r\r\n2\r\r\n3\r\r\n4\r\r\n", newline="")
    assert Results(paths, score="s", by_row_order=True).values("n", "roc_auc") == (4, 0.75)


def test_differences_between_percentages_are_plotted_in_points():
    table = study(200, strengths=(2, 0.5)).assign(site=["N"] * 120 + ["S"] * 80)
    found = study_of([table], Options.of({"truth": "y", "score": ["a", "b"], "threshold": 0.5, "group": "site"}))
    ill, metrics = table[table.y == 1], [METRICS["sensitivity"]]
    of_models = 100 * ((ill.b >= 0.5).mean() - (ill.a >= 0.5).mean())
    of_sites = 100 * (ill.a >= 0.5).groupby(ill.site).mean().diff()["S"]
    for sheet, points in (
        (differences_sheet(found, Work(), metrics), of_models),
        (subgroups_sheet(found.viewed(active="b"), Work(), metrics, versus=True), of_models),
        (group_differences_sheet(found, Work(), metrics), of_sites),
    ):
        figure = forest_figure(sheet)
        assert next(mark for mark in figure.marks if isinstance(mark, Points)).x == pytest.approx([points])
        assert "in percentage points" in figure.x.label
        assert figure.x.holds(points)
        for place, text in sheet.forest.axis.ticks:
            assert float(text.replace("−", "-").rstrip("%")) == pytest.approx(100 * place)


@pytest.mark.parametrize(
    ("table", "options", "told"),
    [
        (study(80), {"score": ["a", "b"], "threshold": 0.5}, ["for ROC AUC, DeLong", "Wilson", "Differences from a"]),
        (graded(80), {"task": "multiclass", "class_scores": columns_for()}, ["for accuracy, Wilson"]),
        (measured(50), {"task": "regression", "predicted": "a"}, ["for MAE, "]),
    ],
)
def test_the_methods_cover_intervals_that_only_the_summary_gives(table, options, told):
    text = text_of(report_of(table, composition=Composition(sections=(Section.SUMMARY, Section.METHODS)), **options))
    assert [words for words in told if words not in text] == [], text


def test_a_column_of_stata_months_is_offered_for_periods(tmp_path):
    table, path = study(24).assign(seen=734 + np.arange(24) // 8, size=np.arange(24)), tmp_path / "months.dta"
    pyreadstat.write_dta(table, path, variable_format={"seen": "%tm"})
    files = study_of([path], Options.of({"truth": "y", "score": "a"})).cohort.dataset.files
    assert [name for name in files.columns if may_give_periods(files, name)] == ["seen"]
