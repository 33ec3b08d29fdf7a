"""Answering questions about a file in the window."""

import numpy as np
import pandas as pd
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QApplication

import cutline
from cutline.progress import unwatched
from cutline.reading.delimited import DelimitedTable
from support import traps
from support.driver import choose, click, dialog_of, drop, find, menu, pick_file, shown_matrix, texts, type_into
from support.projects import save_project
from support.tables import counted_by_hand, study

CELLS = ("tp", "fp", "fn", "tn")


def pick(dialog, wait_for, name, text):
    choose(find(dialog, name), text)
    wait_for()


def test_non_detects_are_asked_about_and_the_sentence_follows_the_answer(window, offer, wait_for, confirm):
    table, _, truth = traps.non_detects()
    dialog = offer(table)
    assert '"Ct" holds "Undetermined"' in find(dialog, "question:0").accessibleName()
    assert "counts as higher than every number" in find(dialog, "summary").text()
    pick(dialog, wait_for, "question:0", "No value")
    assert "counts as no value" in find(dialog, "summary").text()
    assert find(dialog, "left_out").text() == f"{(table.Ct == 'Undetermined').sum()} rows left out"
    pick(dialog, wait_for, "question:0", "Higher")
    assert find(dialog, "kind:Ct").currentText() == "Scores: lower means positive"
    confirm()
    type_into(find(window, "threshold"), "30")
    assert shown_matrix(window) == {cell: truth[cell] for cell in CELLS}
    click(find(window, "columns"))
    assert find(wait_for(), "question:0").currentText() == "Higher than every number"


@pytest.mark.parametrize(
    "trap", [traps.missing_code, traps.confidence, traps.only_positives_verified], ids=lambda trap: trap.__name__
)
def test_one_confirmation_takes_the_likeliest_answer_and_a_project_never_asks_again(
    window, offer, confirm, settle, tmp_path, trap
):
    table, _, truth = trap()
    assert find(offer(table), "question:0").currentIndex() == 0
    assert confirm() == {cell: truth[cell] for cell in CELLS}
    save_project(unwatched, window.session.state.study, path := tmp_path / "p.cutline")
    assert cutline.evaluate(path, metric=CELLS).value.tolist() == [truth[cell] for cell in CELLS]
    window.session.project.start(None)
    drop(window, path)
    settle()
    assert window.session.state.is_open
    menu(window, "Reload source")
    settle()
    assert window.session.state.is_open
    assert dialog_of(window, "questions_dialog") is None
    assert shown_matrix(window) == {cell: truth[cell] for cell in CELLS}


@pytest.mark.parametrize(
    ("trap", "other"),
    [(traps.ignored_class, "A class"), (traps.genotypes, "One label"), (traps.classes_from_zero, "Its labels")],
    ids=lambda value: getattr(value, "__name__", ""),
)
def test_questions_about_classes(window, offer, wait_for, settle, trap, other):
    table, _, truth = trap()
    dialog = offer(table)
    pick(dialog, wait_for, "task", "One of several")
    likeliest, said = find(dialog, "question:0").currentText(), find(dialog, "summary").text()
    pick(dialog, wait_for, "question:0", other)
    assert find(dialog, "summary").text() != said
    pick(dialog, wait_for, "question:0", likeliest)
    click(find(dialog, "confirm"))
    settle()
    assert (
        f"{truth['accuracy']:.1%}"
        in next(row for row in texts(find(window, "class_metrics")) if "Accuracy" in row[0])[1]
    )


def test_repeated_ids_are_proposed_and_taking_that_away_shows_the_question(offer, wait_for):
    dialog = offer(traps.repeated_ids()[0])
    assert "They come from 40 IDs" in find(dialog, "summary").text()
    pick(dialog, wait_for, "id", "(none)")
    assert find(dialog, "question:0").currentText() == "Every row is independent"
    assert "count as independent" in find(dialog, "summary").text()
    pick(dialog, wait_for, "question:0", "Rows with the same")
    assert find(dialog, "id").currentText() == "patient_id"


def test_hidden_rows_are_left_out_unless_they_are_asked_for(window, wait_for, confirm, tmp_path):
    table, path = traps.filtered_workbook(tmp_path)
    drop(window, path)
    assert confirm() == counted_by_hand(table.y[:30], table.a[:30], 0.5)
    click(find(window, "columns"))
    pick(wait_for(), wait_for, "question:0", "All rows")
    assert confirm() == counted_by_hand(table.y, table.a, 0.5)


def test_the_bias_of_missing_outcomes_stands_above_every_page(window, offer, confirm, page):
    offer(traps.only_positives_verified()[0])
    confirm()
    for title in ("Threshold", "In practice"):
        page(title)
        assert find(window, "bias").text().startswith("Sensitivity is probably too high, and specificity too low.")
    assert find(window, "bias").mapTo(window, QPoint()).y() < find(window, "pages").mapTo(window, QPoint()).y()


def test_another_answer_does_not_read_the_file_again(offer, wait_for, monkeypatch):
    dialog = offer(traps.non_detects()[0])
    monkeypatch.setattr(DelimitedTable, "_read", None)
    pick(dialog, wait_for, "question:0", "Lower")
    assert "counts as lower" in find(dialog, "summary").text()


def test_many_questions_push_no_field_out_of_view(offer):
    table = study(60, strengths=(1, 1, 1), places=2).astype({"a": str, "b": str})
    table.loc[:2, "a"], table.loc[3:4, "b"], table.loc[5, "c"] = ["ND", "clotted", "QNS"], "ND", 999
    dialog = offer(table)
    QApplication.processEvents()
    assert dialog.height() <= 728
    for name in ("truth", "id", "more_roles", "model_columns", "question:0", "summary", "confirm"):
        assert find(dialog, name).visibleRegion().boundingRect().height() == find(dialog, name).height()


def test_a_question_about_a_subgroup_column_is_answered_from_its_page(window, show, page, settle, wait_for):
    show(study(90).assign(version=np.resize(["3.1", "3.10", "3.10"], 90)))
    page("Subgroups")
    choose(find(window, "group_column"), "version")
    settle()
    assert '"3.1" and "3.10"' in find(window, "group_message").text()
    click(find(window, "answer"))
    click(find(wait_for("questions_dialog"), "confirm"))
    settle()
    assert [row[:2] for row in texts(find(window, "subgroups"))[1:]] == [["3.1", "30"], ["3.10", "60"]]


def test_new_data_take_the_answers_given_and_ask_their_own(
    window, offer, confirm, open_new_data, settle, wait_for, tmp_path
):
    offer(traps.missing_code()[0])
    confirm()
    new = study(50, seed=4, places=2).astype({"a": str})
    new.loc[:1, "a"] = ["999", "clotted"]
    new.to_csv(tmp_path / "new.csv", index=False)
    open_new_data(tmp_path / "new.csv")
    assert "999" not in find(window, "validation_sentence").text()
    click(find(window, "answer"))
    click(find(wait_for("questions_dialog"), "confirm"))
    settle()
    found = counted_by_hand(new.y[2:], new.a[2:].astype(float), 0.5)
    assert (
        f"sensitivity is {found['tp'] / (found['tp'] + found['fn']):.1%}" in find(window, "validation_sentence").text()
    )


def test_a_source_that_now_raises_a_question_asks_it_on_reloading(window, show, settle, wait_for, tmp_path):
    table = show(study(60, strengths=(2,), places=2))
    table.assign(a=table.a.where(table.index > 3, 999)).to_csv(tmp_path / "study.csv", index=False)
    menu(window, "Reload source")
    click(find(wait_for("questions_dialog"), "confirm"))
    settle()
    assert shown_matrix(window) == counted_by_hand(table.y[4:], table.a[4:], 0.5)


def test_a_threshold_inside_a_range_shows_no_counts(window, show):
    show(pd.DataFrame({"y": [0, 0, 0, 1, 1, 1], "s": ["<10", "<10", "12", "11", "30", "40"]}), threshold=5)
    assert [row[1:] for row in texts(find(window, "confusion_matrix"))[:2]] == [["?", "?", "3"]] * 2
    assert '"<10" may lie on either side of 5' in find(window, "sentence").text()


def test_an_added_file_that_gives_no_model_cannot_be_confirmed(offer, wait_for, tmp_path):
    dialog = offer(study(40).assign(id=range(40)))
    pd.DataFrame({"id": range(40), "sex": np.resize(["F", "M"], 40)}).to_csv(tmp_path / "more.csv", index=False)
    click(find(dialog, "add_file"))
    pick_file(dialog, tmp_path / "more.csv")
    assert "more.csv is added, but gives no model" in find(wait_for(), "models_problem").text()
    assert not find(dialog, "confirm").isEnabled()
