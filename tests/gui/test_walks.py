"""Four users' jobs, from the start screen to their answer."""

import docx
import numpy as np
import pandas as pd
import pytest
from PySide6.QtWidgets import QApplication
from sklearn.metrics import brier_score_loss, roc_auc_score

from support.driver import (
    choose,
    click,
    click_cell,
    dialog_of,
    drag_line,
    find,
    menu,
    pick_file,
    shown_matrix,
    shown_threshold,
    texts,
    type_into,
)
from support.tables import counted_by_hand, measured, study


@pytest.fixture
def accept_columns(qtbot, window, settle):
    def accept():
        qtbot.waitUntil(lambda: QApplication.activeModalWidget() is not None, timeout=30_000)
        click(find(window, "confirm"))
        qtbot.waitUntil(lambda: window.session.state.is_open, timeout=30_000)
        settle()
        QApplication.processEvents()

    return accept


def test_an_epidemiologist_gets_calibration_by_sex_on_screen_and_in_word(
    window, accept_columns, page, settle, tmp_path
):
    table = study(400, strengths=(2, 1.5, 1)).round(4).assign(sex=["Female", "Male"] * 200)
    table.rename(columns={"y": "event"}).to_excel(path := tmp_path / "cohort.xlsx", index=False)
    click(find(window, "open"))
    pick_file(window, path)
    accept_columns()
    assert find(window, "positive_class").text().startswith(f"Positive: event = 1; that is {table.y.sum()} of 400")
    page("Subgroups")
    choose(find(window, "group_column"), "sex")
    choose(find(window, "group_subject"), "Its calibration")
    settle()
    women = table[table.sex == "Female"]
    ratio, brier = f"{women.y.sum() / women.a.sum():.3f}", f"{brier_score_loss(women.y, women.a):.3f}"
    assert texts(find(window, "subgroups"))[1][3:7:3] == [ratio, brier]
    menu(window, "Report")
    click(find(dialog_of(window, "report_dialog"), "report_word"))
    pick_file(window, report := tmp_path / "report.docx")
    settle()
    rows = [[cell.text for cell in row.cells] for one in docx.Document(report).tables for row in one.rows]
    assert any(row[0] == "Female" and row[2].startswith(ratio) and row[-1].startswith(brier) for row in rows)


def test_a_lab_physician_rules_out_with_a_detection_limit_and_finds_the_missed(window, accept_columns, page, settle):
    random = np.random.default_rng(1)
    ill = np.arange(300) < 60
    level = np.exp(random.normal(1.9 + 2.2 * ill, 0.7 + 0.9 * ill)).round(1)
    cells = ["<5" if value < 5 else str(value).replace(".", ",") for value in level]
    table = pd.DataFrame(
        {"patient id": [f"P{at}" for at in range(300)], "MI": np.where(ill, "yes", "no"), "TnT": cells}
    )
    QApplication.clipboard().setText(table.to_csv(sep="\t", index=False))
    click(find(window, "paste"))
    accept_columns()
    plot = find(window, "score_plot")
    drag_line(plot, plot.gripped("threshold"), 2)  # the axis is in powers of ten
    assert 80 < shown_threshold(window) < 125
    page("Choose")
    type_into(find(window, "target:sensitivity").lineEdit(), "100")
    assert (shown_threshold(window), ill[level < 5].any()) == (0, True)  # not 4, which "<5" may or may not reach
    assert f"finds {(level[ill] >= 5).mean():.1%} of the positives" in find(window, "advice").text()
    assert [row[2] for row in texts(find(window, "expected"))] == ["", ""]
    type_into(find(window, "target:sensitivity").lineEdit(), "90")
    page("Cut-off")
    missed = table["patient id"][ill & (level < shown_threshold(window))]
    click_cell(find(window, "confusion_matrix"), 0, 2)
    settle()
    assert sorted(row[1] for row in texts(find(window, "cases"))) == sorted(missed)
    assert len(missed) == 6


def test_a_fraud_analyst_compares_two_models_at_the_same_number_of_alerts(window, show, page, settle):
    table = show(study(60_000, 0.002, (2.5, 1), risks=False), resamples=200)
    page("Choose")
    type_into(find(window, "target:top").lineEdit(), "2,000")
    settle()
    page("Compare")
    found = [str(table.nlargest(2000, name).y.sum()) for name in "ab"]
    assert texts(find(window, "compare_matrices"))[2][1::2] == found
    assert find(window, "verdict").text().startswith("On sensitivity, b does worse than a")


def test_a_water_scientist_goes_from_the_errors_to_a_strict_limit(window, accept_columns, page, tmp_path):
    table = measured(200).round(0).assign(site=[f"W{at}" for at in range(200)])
    table.rename(columns={"y": "measured", "site": "Site ID"}).to_csv(tmp_path / "w.csv", index=False)
    click(find(window, "open"))
    pick_file(window, tmp_path / "w.csv")
    accept_columns()
    assert window.session.state.study.setup.columns.id == "Site ID"
    page("Compare")
    assert find(window, "verdict").text().startswith("On RMSE, b does worse than a")
    choose(find(window, "limit_side"), ">")
    click(find(window, "about_a_question"))
    assert "only a place to start" in find(window, "status").text()
    click(find(window, "about_the_whole"))
    type_into(find(window, "limit"), "30")
    assert find(window, "about_a_question").isChecked()
    page("Threshold")
    assert shown_matrix(window) == counted_by_hand(table.y > 30, table.a, 30.5)
    assert ["ROC AUC", f"{roc_auc_score(table.y > 30, table.a):.3f}"] in [r[:2] for r in texts(find(window, "metrics"))]
    assert not dialog_of(window, "message")
