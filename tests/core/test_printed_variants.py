"""Figures and tables of the studies that take another path: many models, counted rows, reversed and skewed scores."""

import re

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

from cutline.exhibits.document import PrintedTable
from support import printed
from support.by_hand import ALL, BINARY, NEW, Hand
from support.expected_tables import assert_rows, says
from support.reports import report_of
from support.tables import counted_by_hand, measured, study


@pytest.fixture
def printer(tmp_path):
    def printer(table, **options):
        hand = Hand(table.assign(site="one"), {"score": ["a", "b"], "group": None, "resamples": 0} | options)
        return printed.Printer(hand, tmp_path)

    return printer


SIX = study(300, strengths=(1.0, 1.7, 0.4, 1.4, 0.6, 1.2))


def test_a_report_on_six_models_gives_each_its_own_column(printer):
    tables, _, _ = printer(SIX, score=list("abcdef")).report()
    found = {}
    for headings, *rows in (rows for caption, rows in tables if caption.startswith("Performance")):
        (aucs,) = [row[1:] for row in rows if row[0] == "ROC AUC"]
        found |= {model: text.split()[0] for model, text in zip(headings[1:], aucs, strict=True)}
    assert found == {model: f"{roc_auc_score(SIX.y, SIX[model]):.3f}" for model in "abcdef"}


def test_the_p_values_of_several_models_are_holms_in_a_document_and_in_a_spreadsheet(printer):
    right = SIX[list("abcdef")].ge(0.5).eq(SIX.y == 1, axis=0)
    raw = [mcnemar([[0, (right.a & ~right[m]).sum()], [(right[m] & ~right.a).sum(), 0]]).pvalue for m in "bcdef"]
    made = printer(SIX, score=list("abcdef")).make("differences_sheet", metrics=["Accuracy"])
    for headings, *rows in printed.readings(made):
        assert (headings[-2], [row[1] for row in rows]) == ("p (Holm)", list("bcdef"))
        for row, p in zip(rows, multipletests(raw, method="holm")[1], strict=True):
            assert p < 0.001 if row[-2] == "<0.001" else says(row[-2], p)


def test_rows_that_stand_for_several_cases_count_as_so_many(printer):
    table = study(90).assign(n=np.arange(90) % 5 + 1)
    made, ill = printer(table, count="n"), table.y == 1
    everyone, positives, negatives = ([len(own), own.n.sum()] for own in (table, table[ill], table[~ill]))
    steps = [["Read from study.csv", *everyone], ["Left out", 0, 0], ["Analysed", *everyone]]
    steps += [["of which Positive", *positives], ["of which Negative", *negatives]]
    assert_rows(printed.readings(made.make("flow_sheet"))[0], [["Step", "Rows", "Cases"], *steps])
    a, b = ((table[model] >= 0.5) == ill for model in "ab")
    counts = [[table.n[own & kind].sum() for kind in (a & b, a & ~b, ~a & b, ~a & ~b)] for own in (ill, ~ill)]
    assert_rows([row[2:] for row in printed.readings(made.make("disagreements_sheet"))[0][1:]], counts)


def test_the_zones_of_a_score_that_is_low_in_positives(printer):
    table = study(200, risks=False).assign(b=lambda table: -table.b)
    made = printer(table, lower_is_positive="b", rule_in={"b": -4}, rule_out={"b": 9})
    zones = {"≤ -4": table.b <= -4, "> -4 to 9": table.b.between(-4, 9, "right"), "> 9": table.b > 9}
    expected = [[words, table.y[own].sum(), (1 - table.y[own]).sum()] for words, own in zones.items()]
    rows = printed.readings(made.make("zones_sheet"))[0][1:]
    assert_rows([[row[0].partition(": ")[2].replace("−", "-"), *row[1:3]] for row in rows], expected)


def test_on_a_log_axis_the_threshold_and_the_bars_lie_at_their_logarithms(printer):
    table = study(300, risks=False).assign(b=lambda table: 10 ** (table.b / 12 + 2))
    made = printer(table, threshold={"a": 0, "b": 70})
    drawing = printed.drawn(made.make("scores"))
    drawing.take_upright(np.log10(70), "Flagged when ≥ 70")
    drawing.take_level(0)
    drawing.take("region", "b", lambda mark: mark.x[0] == pytest.approx(np.log10(70)))
    for model, sign, own in (("b", 1, table.b[table.y == 1]), (None, -1, table.b[table.y == 0])):
        bars = drawing.take("bars", model)
        assert sign * bars.y == pytest.approx([np.log10(own).between(*ends).mean() for ends in bars.x.T])
    drawing.finish("b, log scale", "Share of the class", (True, False))
    line = printed.drawn(made.make("trade_off")).take("line", "b", label="Sensitivity")
    found = [counted_by_hand(table.y, table.b, 10**at)["tp"] for at in line.x[1:-1:9]]
    assert line.y[1:-1:9] * table.y.sum() == pytest.approx(found)


@pytest.mark.parametrize("maker", ["roc", "precision_recall"])
def test_a_printed_curve_shows_the_second_threshold(printer, maker):
    table = study(200)
    made = printer(table, threshold=0.3)
    assert not [entry for entry in printed.drawn(made.make(maker)).legend if "second" in entry]
    made.study = made.study.with_grey_zone().with_second_typed("0.7")
    tp, fp, fn, tn = counted_by_hand(table.y, table.b, 0.7).values()
    place = (fp / (fp + tn), tp / (tp + fn)) if maker == "roc" else (tp / (tp + fn), tp / (tp + fp))
    assert printed.drawn(made.make(maker)).take_at("point", *place, "b", "second threshold of b, ≥ 0.7").hollow


def test_an_interval_that_a_few_cases_decide_is_noted_under_its_table():
    table = measured(400).assign(half=np.repeat(["first", "second"], 200))
    table.loc[0, "a"] += 500
    report = report_of(table, task="regression", predicted=["a", "b"], group="half")
    (errors,) = [one for one in report.blocks if isinstance(one, PrintedTable) and one.caption.startswith("Errors")]
    (note,) = [note for note in errors.notes if "a few cases decide it" in note]
    assert "RMSE (a)" in note
    assert "Median" not in note
    (sheet,) = [sheet for sheet in report.sheets if sheet.caption == errors.caption]
    assert note in sheet.flat().notes
    by_half = next(sheet for sheet in report.sheets if sheet.name == "Subgroups")
    assert "RMSE (All cases, first)" in " ".join(by_half.notes)


def test_the_selected_rows_are_exported_as_they_are_listed(printer):
    made = printer(study(40))
    ((headings, *everyone),) = printed.readings(made.make("cases_sheet"))
    (selected,) = printed.readings(made.make("cases_sheet", positions=np.array([1, 2, 17])))
    assert selected == [headings, everyone[1], everyone[2], everyone[17]]


def test_a_reports_summary_has_the_counts_and_rates_of_each_model_on_both_sets(tmp_path):
    said = printed.Printer(BINARY, tmp_path).bullets()
    pattern = r"(\w) has a ROC AUC of (.*?\))\. At .* finds (\d+) of the (\d+) positive cases, a sensitivity of (.*?\))"
    pattern += r", and wrongly flags (\d+) of the (\d+) negative cases, a specificity of (.*?\))"
    found = [match.groups() for text in said if (match := re.match(pattern, text.replace("95% CI ", "")))]
    expected = []
    for rows in (ALL, NEW):
        for model in "ab":
            tp, fp, fn, tn = BINARY.counts(model, rows)
            auc, se, sp = (BINARY.estimate(name, model, rows) for name in ("ROC AUC", "Sensitivity", "Specificity"))
            expected.append([model, auc, tp, tp + fn, se, fp, fp + tn, sp])
    assert_rows(found, expected)
