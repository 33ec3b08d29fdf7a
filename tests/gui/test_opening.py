"""Getting a table in: the start screen, the columns dialog, and what goes wrong."""

import threading

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QFileDialog

from cutline.options import Options
from cutline_gui import opening
from cutline_resources import samples
from support.driver import choose, click, drop, find, menu, pick_file, shown_matrix, texts, tick, type_into
from support.tables import CLASSES, columns_for, counted_by_hand, graded, study

CONTROL = Qt.KeyboardModifier.ControlModifier
TABLE = study(60, places=3)
EXPECTED = counted_by_hand(TABLE.y, TABLE.a, 0.5)


def ticked(dialog):
    tree = find(dialog, "model_columns")
    items = map(tree.topLevelItem, range(tree.topLevelItemCount()))
    return [item.text(0) for item in items if item.checkState(0) == Qt.CheckState.Checked]


def toggle(dialog, name):
    tree = find(dialog, "model_columns")
    tick(tree, [row[0] for row in texts(tree)].index(name))


def test_a_dropped_file_takes_one_confirmation(window, offer, confirm):
    dialog = offer(TABLE.assign(y=TABLE.y.map({1: "Malignant", 0: "Benign"}), age=np.arange(60) % 37 + 20))
    assert texts(find(dialog, "preview"))[0][2] == str(TABLE.a[0])
    assert ticked(dialog) == ["a", "b"]
    assert find(dialog, "model_columns").height() > 0.8 * dialog.models.height()
    assert f'"y" is Malignant: {TABLE.y.sum()} of 60' in find(dialog, "summary").text()
    assert confirm() == EXPECTED
    assert "Malignant" in find(window, "positive_class").text()
    assert all(find(window, name).isVisible() for name in ("roc_plot", "pr_plot", "confusion_matrix"))


def test_file_open_and_then_the_recent_files(qtbot, window, confirm, tmp_path):
    TABLE.to_csv(tmp_path / "R&D.csv", index=False)
    QTest.keyClick(window, Qt.Key.Key_O, CONTROL)
    pick_file(window, tmp_path / "R&D.csv")
    assert confirm() == EXPECTED
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    QTest.keyClick(window, Qt.Key.Key_W, CONTROL)
    assert find(window, "recent").text() == "R&&D.csv"
    click(find(window, "recent"))
    assert confirm() == EXPECTED


def test_pasted_cells(window, confirm):
    QGuiApplication.clipboard().setText(TABLE.to_csv(sep="\t", decimal=",", index=False))
    click(find(window, "paste"))
    assert confirm() == EXPECTED


@pytest.mark.parametrize("sample", samples(), ids=lambda sample: sample.file)
def test_a_sample_opens_in_one_click(window, settle, sample):
    click(find(window, f"sample_{sample.path.stem}"))
    settle()
    table, options = pd.read_csv(sample.path), sample.options
    if "time" in options:
        events = (table[options["truth"]] == options["positive"]) & (table[options["time"]] <= options["horizon"])
        assert f"{events.sum()} of {len(table)} cases" in find(window, "positive_class").text()
        return
    if "task" in options:
        assert window.session.state.study.cohort.sample.n == len(table)
        assert window.session.workspace.page.title == {"regression": "Errors", "multiclass": "Classes"}[options["task"]]
        return
    assert shown_matrix(window) == counted_by_hand(
        table[options["truth"]] == options["positive"], table[options["score"][0]], 0.5
    )


def test_a_command_line_that_leaves_the_positive_class_open_asks_and_keeps_its_other_options(window, confirm, tmp_path):
    TABLE.assign(y=TABLE.y.map({1: "Poor", 0: "Good"})).to_csv(tmp_path / "t.csv", index=False)
    window.session.opener.open_paths([tmp_path / "t.csv"], Options.of({"truth": "y", "score": "b", "threshold": 0.2}))
    assert confirm() == counted_by_hand(TABLE.y, TABLE.b, 0.2)


def test_a_bad_file_names_its_cause_and_leaves_the_analysis(window, show, wait_for, tmp_path):
    show(TABLE)
    (tmp_path / "&lt;scan.csv").write_bytes(b"%PDF-1.4")  # markup, in a name that Windows allows
    drop(window, tmp_path / "&lt;scan.csv")
    message = wait_for("message")
    assert "&lt;scan.csv is a PDF document" in message.text()
    assert message.textFormat() == Qt.TextFormat.PlainText
    message.accept()
    assert shown_matrix(window) == EXPECTED


def test_loading_shows_progress_and_cancel_leaves_the_analysis(window, show, qtbot, monkeypatch):
    show(TABLE)
    proceed, stopped = threading.Event(), threading.Event()

    def slow(progress, *_):
        try:
            progress(0.4)
            proceed.wait(20)
            progress(0.5)
        except Exception:
            stopped.set()
            raise

    monkeypatch.setattr(opening, "analyse_ahead", slow)
    show(study(seed=5), wait=False)
    qtbot.waitUntil(lambda: window.session.activity.isVisible() and window.session.activity.bar.value() > 400)
    click(window.session.activity.button)
    proceed.set()
    assert stopped.wait(20)
    assert shown_matrix(window) == EXPECTED
    assert window.session.workspace.isEnabled()


def test_a_third_label_is_left_out_until_ticked_and_its_rows_are_listed(window, offer, confirm, wait_for):
    dialog = offer("Title\nresult,s\nsick,0.9\nwell,0.2\n\nunclear,0.6\nsick,clotted\nwell,0.7\nwell,\n")
    assert confirm() == {"tp": 1, "fp": 1, "fn": 0, "tn": 1}
    assert find(window, "rows_left_out").text() == "3 rows left out"
    click(find(window, "rows_left_out"))
    dialog = wait_for("left_out_dialog")
    assert texts(find(dialog, "left_out_rows")) == [
        ["6", '"result" is neither positive nor negative', "unclear"],
        ["7", '"s" is not a number', "clotted"],
        ["9", '"s" is missing', ""],
    ]
    dialog.accept()
    click(find(window, "columns"))
    tick(find(wait_for(), "negatives"), 0)
    assert confirm() == {"tp": 1, "fp": 2, "fn": 0, "tn": 1}
    click(find(window, "columns"))
    tick(find(wait_for(), "also_positive"), 0)
    assert confirm() == {"tp": 2, "fp": 1, "fn": 0, "tn": 1}


def test_a_missing_code_that_raises_no_question_is_declared_in_the_dialog(offer, confirm):
    dialog = offer(pd.concat([TABLE, pd.DataFrame({"y": [0], "a": [123], "b": [0.5]})]))
    find(dialog, "missing_codes").setFocus()
    QTest.keyClicks(find(dialog, "missing_codes"), "7; 123")
    assert confirm() == EXPECTED


def test_reopening_the_columns_loses_nothing(window, offer, confirm, wait_for):
    toggle(offer(TABLE), "b")
    confirm()
    type_into(find(window, "threshold"), "0.30")
    click(find(window, "columns"))
    assert ticked(wait_for()) == ["a"]
    toggle(wait_for(), "b")
    assert confirm() == counted_by_hand(TABLE.y, TABLE.a, 0.3)
    assert (find(window, "threshold").text(), find(window, "models").count()) == ("0.30", 2)


def test_a_problem_appears_beside_its_field(offer):
    dialog = offer(TABLE)
    click(find(dialog, "more_roles"))
    choose(find(dialog, "count"), "b")
    assert "whole number" in find(dialog, "count_problem").text()
    assert not find(dialog, "confirm").isEnabled()
    choose(find(dialog, "count"), "One")
    toggle(dialog, "b")
    for name in ticked(dialog):
        toggle(dialog, name)
    assert "Tick" in find(dialog, "models_problem").text()


def test_of_two_complementary_columns_the_one_for_the_positive_class_is_proposed(offer):
    dialog = offer(
        pd.DataFrame({"truth": TABLE.y.map({1: "Class1", 0: "Class2"}), "Class1": TABLE.a, "Class2": 1 - TABLE.a})
    )
    assert ticked(dialog) == ["Class1"]
    choose(find(dialog, "positive"), "Class2")
    assert ticked(dialog) == ["Class2"]


def test_the_direction_is_the_users_choice(offer, confirm):
    choose(find(offer(TABLE), "kind:a"), "Scores: lower")
    assert confirm() == counted_by_hand(TABLE.y, TABLE.a, 0.5, lower=True)


def test_a_rare_label_beyond_the_preview_is_offered(offer):
    dialog = offer("outcome,score\n" + "well,0.1\nwell,0.2\nwell,0.3\n" * 700 + "fraud,0.9\n")
    assert find(dialog, "positive").currentText() == "fraud  (1 with a prediction)"


def test_the_dialog_shows_how_the_file_was_read_and_takes_corrections(offer, wait_for, confirm):
    dialog = offer("first;second\ny;größe\n1;0,9\n0;0,2\n", "cp1252")
    assert [find(dialog, name).currentText() for name in ("separator", "decimal")] == ["Semicolon", "Comma: 0,5"]
    QTest.keyClick(find(dialog, "header_row"), Qt.Key.Key_Up)
    choose(find(wait_for(), "encoding"), "Cyrillic")
    assert "ö" not in find(wait_for(), "preview").rows.headings[2]
    choose(find(dialog, "encoding"), "Western")
    choose(find(wait_for(), "separator"), "Tab")
    assert len(find(wait_for(), "preview").rows.headings) == 2
    choose(find(dialog, "separator"), "Semicolon")
    assert find(wait_for(), "preview").rows.headings == ["Row", "y", "größe"]
    assert confirm() == {"tp": 1, "fp": 0, "fn": 0, "tn": 1}


def test_an_ambiguous_mark_waits_for_the_users_answer(window, offer, confirm):
    dialog = offer("y;level\n1;1.234\n0;987\n1;2.500\n0;15\n")
    assert '"1.234" (row 2)' in find(dialog, "file_problem").text()
    choose(find(dialog, "decimal"), "Comma")
    confirm()
    assert find(window, "threshold").text() == "1234"


def test_the_sheet_picker(window, wait_for, confirm, tmp_path):
    with pd.ExcelWriter(tmp_path / "book.xlsx") as book:
        pd.DataFrame({"About": ["Two cohorts"]}).to_excel(book, sheet_name="Notes", index=False)
        study(30, seed=3).to_excel(book, sheet_name="Training", index=False)
        TABLE.to_excel(book, sheet_name="Validation", index=False)
    drop(window, tmp_path / "book.xlsx")
    assert find(wait_for(), "sheet").currentText() == "Training"
    choose(find(wait_for(), "sheet"), "Validation")
    assert confirm() == EXPECTED


def test_graded_text_is_ordered_in_the_dialog(window, offer, wait_for, confirm):
    dialog = offer("outcome,grade\n0,clear\n0,clear\n0,faint\n1,faint\n1,bright\n1,bright\n")
    toggle(dialog, "grade")
    grades = wait_for("grades_dialog")
    assert [grades.list.item(at).text() for at in range(3)] == ["bright", "clear", "faint"]
    click(find(grades, "down"))
    click(find(grades, "down"))
    click(find(grades, "confirm"))
    assert confirm() == {"tp": 3, "fp": 1, "fn": 0, "tn": 2}
    assert "≥ faint" in find(window, "threshold_origin").text()


def test_a_second_file_is_joined_by_id_and_reported(window, offer, wait_for, confirm, tmp_path):
    table = TABLE.assign(id=[f"{at:03}" for at in range(60)])
    table[["id", "b"]][2:].rename(columns={"id": "case"}).sample(frac=1, random_state=0).to_csv(
        tmp_path / "more.csv", index=False
    )
    offer(table[["id", "y", "a"]])
    confirm()
    click(find(window, "columns"))
    click(find(wait_for(), "add_file"))
    pick_file(window, tmp_path / "more.csv")
    assert 'no column "id"' in find(wait_for(), "id_problem").text()
    choose(find(wait_for(), "pairing"), '"id" = "case"')
    assert '58 rows matched; 2 unmatched in table.csv ("000" and "001")' in find(wait_for(), "summary").text()
    assert confirm() == counted_by_hand(table.y[2:], table.a[2:], 0.5)
    tick(find(window, "models"), 0)
    assert shown_matrix(window) == counted_by_hand(table.y[2:], table.b[2:], 0.5)
    tick(find(window, "models"), 0)
    tick(find(window, "models"), 1)
    assert shown_matrix(window) == EXPECTED  # without the second file's model, no row is lost


def test_two_files_are_paired_by_row_order_only_on_request(window, wait_for, confirm, tmp_path):
    TABLE[["y"]].to_csv(tmp_path / "outcomes.csv")
    TABLE[["a"]].to_csv(tmp_path / "scores.csv")
    drop(window, tmp_path / "outcomes.csv", tmp_path / "scores.csv")
    assert "need an ID column" in find(wait_for(), "id_problem").text()
    choose(find(wait_for(), "pairing"), "Row order")
    assert confirm() == EXPECTED


def test_five_hundred_columns(offer, confirm):
    noise = pd.DataFrame(np.random.default_rng(0).normal(50, 9, (60, 498)).round(1)).add_prefix("gene_")
    dialog = offer(pd.concat([noise, TABLE[["y"]], TABLE.a.rename("risk")], axis=1))
    assert ticked(dialog) == ["risk"]
    QTest.keyClicks(find(dialog, "column_search"), "gene_497")
    tree = find(dialog, "model_columns")
    assert sum(not tree.topLevelItem(at).isHidden() for at in range(tree.topLevelItemCount())) == 1
    toggle(dialog, "gene_497")
    assert ticked(dialog) == ["risk", "gene_497"]
    assert confirm() == EXPECTED


def test_new_data_for_several_classes_are_found_on_their_sheet(window, show, open_new_data, tmp_path):
    show(graded().drop(columns="b"), task="multiclass", class_scores=columns_for())
    new = graded(70)
    with pd.ExcelWriter(tmp_path / "new.xlsx") as book:
        graded(90)[["y", "b"]].to_excel(book, sheet_name="Readers", index=False)
        new.to_excel(book, sheet_name="Model", index=False)
    open_new_data(tmp_path / "new.xlsx")
    said = new[columns_for()].to_numpy().argmax(axis=1)
    accuracy = (np.array(CLASSES)[said] == new.y).mean()
    shown = {row[0]: row[2] for row in texts(find(window, "sets_metrics"))}
    assert shown["Accuracy"].startswith(f"{accuracy:.1%}")


def test_browsing_goes_on_when_a_file_that_was_being_read_arrives(window, show, settle):
    show(study(), wait=False)
    menu(window, "Open…")
    settle()
    assert window.session.state.is_open
    (browser,) = (dialog for dialog in window.findChildren(QFileDialog) if dialog.isVisible())
    browser.reject()
