"""What a figure, a report or a rule says, against what was done."""

import re
import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import roc_auc_score

import cutline
from cutline.exhibits.document import PrintedTable
from cutline.options import Options
from cutline.run import study_of
from cutline.setup.composition import Composition, Kind, Section
from cutline.setup.styles import AxisStyle, FigureStyle, Styles
from cutline.tasks.binary.decisions import rules_of
from cutline.tasks.regression.exhibits import scatter_plot
from cutline.tasks.regression.scatter import Scatter
from cutline.work import Work
from support.incidence import followed
from support.reports import EVERYTHING, figures_of, report_of, report_on, text_of
from support.tables import graded, measured, study
from support.words import strays

VALUES = {"task": "regression", "predicted": "a"}
OF_A_TEST = Composition(Kind.DIAGNOSTIC, sections=EVERYTHING.sections)


def opened(table, **options):
    return study_of([table], Options.of({"truth": "y", "resamples": 0} | options))


def printed_rows(report, caption):
    (table,) = [own for own in report.blocks if isinstance(own, PrintedTable) and own.caption.startswith(caption)]
    return [dict(zip(table.headings, (text for text, _ in row), strict=True)) for row in table.rows]


@pytest.mark.parametrize("kind", ["models", "differences"])
def test_with_folds_a_forest_by_name_has_the_corrected_interval_as_the_report_does(kind):
    table = study(200, strengths=(1.5, 1.1)).assign(fold=np.arange(200) % 5)
    areas = np.array([[roc_auc_score(own.y, own[name]) for name in "ab"] for _, own in table.groupby("fold")])
    values = areas[:, 1] - areas[:, 0] if kind == "differences" else areas[:, 1]
    reach = stats.t.ppf(0.975, 4) * np.sqrt(values.var(ddof=1) * (1 / 5 + 1 / 4))
    figure = cutline.figure(kind, table, truth="y", score=["a", "b"], fold="fold")
    numbers = re.findall(r"−?\d\.\d+", figure.axes[0].texts[-1].get_text())
    expected = np.minimum(values.mean() + np.array([0, -reach, reach]), 1)  # no AUC is higher
    assert [float(own.replace("−", "-")) for own in numbers] == pytest.approx(expected, abs=6e-4)
    assert "folds" in figure.caption


def test_sql_finds_a_negative_label_in_a_column_of_floats():
    table = pd.DataFrame({"y": [1, 1, -1, -1, 1], "a": [1, -1, -1, 1, None]})
    rule = rules_of(opened(table, predicted="a", positive="1"), "sql")
    with closing(sqlite3.connect(":memory:")) as database:
        table.to_sql("t", database)
        assert [row[0] for row in database.execute(f"SELECT {rule} FROM t")] == [1, 0, 0, 1, None]


def test_on_log_axes_each_plot_counts_the_rows_that_it_leaves_out_itself():
    table = measured(50)
    table.loc[:4, "y"], table.loc[10:11, "a"] = 0, -0.5
    on_log_axes = opened(table, **VALUES).viewed(log_axes=True)
    for kind, hidden in ((Scatter.AGREEMENT, 7), (Scatter.RESIDUALS, 2)):
        figure = scatter_plot(on_log_axes, Work(), kind)
        assert len(figure.marks[0].x) == 50 - hidden
        assert f"Not shown: {hidden} rows" in figure.context


def test_the_methods_name_the_overall_test_that_ids_across_groups_get():
    table = measured(120).assign(site=np.resize([*"NSW"], 120), person=np.arange(120) // 4)
    assert "Hotelling's F" in text_of(report_of(table, **VALUES, group="site", id="person"))
    assert "Hotelling" not in text_of(report_of(table.drop(columns="person"), **VALUES, group="site"))


def test_the_methods_do_not_claim_that_p_values_between_groups_allow_for_the_number_of_models():
    table = measured(120, (3, 4, 5)).assign(site=np.resize([*"NS"], 120))
    three = VALUES | {"predicted": [*"abc"]}
    alone, among_three = (report_of(table, **options, group="site") for options in (VALUES, three))
    assert printed_rows(alone, "Differences for a") == printed_rows(among_three, "Differences for a")
    assert "two-sided and, apart from those between subgroups, adjusted across the models" in text_of(among_three)
    assert "two-sided and adjusted across the models" in text_of(report_of(table, **three))


def test_the_methods_say_that_the_errors_keep_the_rows_that_a_limit_leaves_out():
    table = measured(80).astype({"y": str})
    table.loc[:5, "y"] = "<40"
    text = text_of(report_of(table, **VALUES, limit=30))
    assert "on 74 cases" in text
    assert "The errors were those of all 80 cases, including the 6 that may lie on either side of the limit." in text
    assert "The errors were those" not in text_of(report_of(table, **VALUES, limit=45))


def test_the_methods_have_limits_of_agreement_only_where_the_report_does():
    def has_them(*sections):
        composition = Composition(sections=(Section.METHODS, *sections))
        return "limits of agreement were" in text_of(report_of(measured(40), **VALUES, composition=composition))

    assert (has_them(), has_them(Section.PERFORMANCE), has_them(Section.AGREEMENT)) == (False, True, True)


def test_a_class_named_like_a_term_keeps_its_name_over_time():
    table = graded(200, ("case", "control", "unsure")).assign(day=pd.date_range("2020-01-01", periods=200))
    report = report_of(table, composition=OF_A_TEST, task="multiclass", predicted="b", group="day", period="quarter")
    (figure,) = [own for own in figures_of(report) if own.name == "Outcome over time"]
    assert figure.y.label == "Share of case"
    assert "Share of case" in printed_rows(report, "b, by quarter")[0]
    assert "share of participant" not in text_of(report).lower()


@pytest.mark.parametrize("has_outcome", [True, False])
def test_a_report_on_a_test_keeps_its_words_for_folds_small_groups_and_new_data(has_outcome):
    table = measured(100).assign(fold=np.arange(100) % 5, site=np.where(np.arange(100) < 20, "S", "N"))
    new = table if has_outcome else table.drop(columns="y")
    report = report_of(table, new, OF_A_TEST, **VALUES, fold="fold", group="site")
    report.blocks.pop()  # the references keep their titles
    assert strays([text_of(report)], "test") == []


def test_figures_without_an_interval_have_the_decimals_of_the_report_too():
    table = measured(300).assign(fold=np.arange(300) % 5, ward=np.resize([*"NSW"], 300))
    table["a"] += np.where(table.ward == "N", np.resize([12, -12], 300), 0)
    report = report_of(table, composition=replace(EVERYTHING, decimals=2), **VALUES, fold="fold", weak_spots=True)

    def r2(rows):
        return 1 - ((rows.a - rows.y) ** 2).mean() / rows.y.var(ddof=0)

    (errors,) = [row for row in printed_rows(report, "Errors of") if row["Metric"] == "R²"]
    assert errors["Always the mean"] == "0.00"
    (folds,) = [row for row in printed_rows(report, "Mean and spread") if row["Metric"] == "R²"]
    assert folds["Highest"] == f"{max(r2(own) for _, own in table.groupby('fold')):.2f}"
    assert printed_rows(report, "Weak spots")[1]["R²"] == f"{r2(table[table.ward != 'N']):.2f}"


def test_with_a_decimal_comma_the_points_beyond_the_axes_are_not_a_fraction():
    table = measured(2500)
    styles = Styles(figures={Scatter.AGREEMENT.value: FigureStyle(x=AxisStyle(high=25))})
    composition = Composition(sections=(Section.PERFORMANCE,), decimal_mark=",")
    report = report_on(opened(table, **VALUES).changed(styles=styles), composition)
    assert f"Beyond the axes: 1\xa0{(table.y > 25).sum() - 1000} points." in text_of(report)


def test_the_notes_on_censoring_speak_of_one_case_as_one():
    table = followed().assign(y=1, years=1.0)
    table.loc[0, ["y", "years"]] = 0, 0.5
    table.loc[1, ["y", "years"]] = 0, 5
    text = text_of(report_of(table, time="years", horizon=3, score="a"))
    assert "1 case censored before 3 years counts through" in text
    assert "Only 1 case of 300 is still followed at 3 years, and it stands for many." in text


def test_a_caption_says_that_a_combination_is_cut_on_its_risk_and_tells_its_line_from_chance():
    caption = cutline.figure("roc", study(200), truth="y", score=["a", "b"], combine="a,b", threshold=0.3).caption
    assert "a at ≥ 0.3" in caption
    assert "a + b at risk ≥ 0.3" in caption
    assert "Dotted grey line: chance" in caption


def test_the_summary_of_a_validation_tells_of_risks_that_are_too_high_in_one_group():
    random = np.random.default_rng(0)
    table = pd.DataFrame({"a": random.uniform(0.05, 0.6, 2000), "sex": np.resize(["F", "M"], 2000)})
    table["y"] = (random.random(2000) < table.a * np.where(table.sex == "F", 0.5, 1)) * 1
    composition = Composition(Kind.VALIDATION)
    said = text_of(report_of(table, composition=composition, truth="y", score="a", group="sex", resamples=0))
    assert "The observed / expected of a differs between the groups" in said.partition("Methods")[0]
