"""Filtering rows, renaming, and listing other columns."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLineEdit

from cutline.options import Options
from support.driver import choose, click, find, menu, shown_matrix, shown_threshold, texts, tick, type_into
from support.tables import counted_by_hand, study


def people():
    return study(90).assign(age=np.arange(90) + 5, site=["North", "South", "East"] * 30)


def test_a_filter_is_counted_applied_cleared_and_undone(qtbot, window, show, wait_for, settle, page):
    table = show(people(), threshold=0.5)
    click(find(window, "filter"))
    dialog = wait_for("filter_dialog")
    choose(find(dialog, "filter1_column"), "age")
    choose(find(dialog, "filter1_sign"), "≥")
    QTest.keyClicks(find(dialog, "filter1_value"), "650")
    qtbot.waitUntil(lambda: "No row" in find(dialog, "filter_count").text())
    assert not dialog.confirm.isEnabled()
    QTest.keyClick(find(dialog, "filter1_value"), Qt.Key.Key_Backspace)
    qtbot.waitUntil(lambda: find(dialog, "filter_count").text() == "30 of 90 rows.")
    click(dialog.confirm)
    settle()
    kept = table[table.age >= 65]
    assert find(window, "filtered").text() == "30 of 90 rows: age ≥ 65"
    assert shown_matrix(window) == counted_by_hand(kept.y, kept.a, 0.5)
    click(find(window, "clear_filter"))
    assert shown_matrix(window) == counted_by_hand(table.y, table.a, 0.5)
    menu(window, "Undo")
    assert shown_matrix(window) == counted_by_hand(kept.y, kept.a, 0.5)

    page("New data")
    choose(find(window, "split_column"), "age")
    choose(find(window, "split_sign"), ">")
    type_into(find(window, "split_value").lineEdit(), "old")
    assert "comes a number" in find(window, "validation_sentence").text()
    type_into(find(window, "split_value").lineEdit(), "84")
    settle()
    assert window.session.state.study.cohort.sample.n == 20


def test_a_model_is_renamed_and_other_columns_are_sorted(window, show, wait_for, settle, page, confirm):
    show(people(), threshold=0.37)
    find(window, "models").setFocus()
    QTest.keyClick(find(window, "models"), Qt.Key.Key_F2)
    dialog = wait_for("names_dialog")
    type_into(find(dialog, "name:a"), "b")
    assert "both be named" in find(dialog, "names_problem").text()
    type_into(find(dialog, "name:a"), "Troponin")
    settle()
    menu(window, "Columns")
    confirm()
    assert find(window, "models").item(0).text().startswith("Troponin")
    assert shown_threshold(window) == 0.37

    page("Cases")
    click(find(window, "more_columns"))
    tick(find(wait_for("other_columns_dialog"), "other_columns"), 0)
    click(wait_for("other_columns_dialog").confirm)
    settle()
    choose(find(window, "case_order"), "age, descending")
    settle()
    assert [row[-1] for row in texts(find(window, "cases"))] == [str(age) for age in range(94, 4, -1)]
    while window.session.state.can_undo:
        menu(window, "Undo")
    assert find(window, "models").item(0).text().startswith("a\n")


@pytest.mark.parametrize(
    ("picking", "remedy"),
    [({"where": ["age>=65"]}, "the filter"), ({"split": "age<65"}, "the held-out rows")],
)
def test_the_file_whose_column_picks_the_rows_is_not_removed(window, settle, wait_for, tmp_path, picking, remedy):
    table = people().assign(id=range(90))
    files = [tmp_path / "scores.csv", tmp_path / "ages.csv"]
    table[["id", "y", "a"]].to_csv(files[0], index=False)
    table[["id", "age"]].to_csv(files[1], index=False)
    options = {"truth": "y", "score": ["a"], "id": "id", "threshold": 0.5}
    window.session.opener.open_paths(files, Options.of(options | picking))
    settle()
    click(find(window, "columns"))
    click(find(wait_for(), "remove_file"))
    dialog = wait_for()
    said = find(dialog, "file_problem").text()
    assert 'lose the column "age"' in said
    assert f"first remove {remedy}" in said
    click(dialog.confirm)
    assert dialog.isVisible()
    QTest.keyClick(dialog, Qt.Key.Key_Escape)
    kept = table[table.age >= 65]
    assert shown_matrix(window) == counted_by_hand(kept.y, kept.a, 0.5)


def test_of_many_models_a_few_are_offered_for_renaming_and_the_others_keep_their_names(
    qtbot, window, show, wait_for, settle
):
    table, models = study(40), [f"m{at}" for at in range(41)]
    table = table[["y"]].assign(**{name: table.a + at * table.b for at, name in enumerate(models)})
    show(table, score=models, resamples=0)
    state, hidden = window.session.state, sorted(window.session.state.study.setup.hidden)
    for old, new in zip(hidden, ("First", "Second"), strict=False):
        window.activateWindow()
        (listed := find(window, "models")).setFocus()
        qtbot.waitUntil(listed.hasFocus)
        listed.setCurrentRow([listed.item(at).text().split()[0] for at in range(listed.count())].index(old))
        QTest.keyClick(listed, Qt.Key.Key_F2)
        dialog = wait_for("names_dialog")
        fields = {field.objectName() for field in dialog.findChildren(QLineEdit)}
        assert fields & {f"name:{name}" for name in hidden} == {f"name:{old}"}
        type_into(find(dialog, f"name:{old}"), new)
        settle()
    assert dict(state.study.setup.columns.names.columns) == {hidden[0]: "First", hidden[1]: "Second"}
