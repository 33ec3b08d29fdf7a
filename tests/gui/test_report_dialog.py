"""Composing the report by mouse and keyboard."""

import docx
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from cutline.setup.composition import Composition, Kind, Section
from support.driver import choose, click, dialog_of, find, menu, pick_file, type_into
from support.words import OPTIONS, clinic


def point_at(items, text, on_its_box=False):
    (item,) = items.findItems(text, Qt.MatchFlag.MatchExactly)
    items.scrollToItem(item)
    place = items.visualItemRect(item)
    at = QPoint(place.left() + 9, place.center().y()) if on_its_box else place.center()
    QTest.mouseClick(items.viewport(), Qt.MouseButton.LeftButton, pos=at)


def test_a_composed_report_is_previewed_written_and_undone(window, show, settle, qtbot, tmp_path):
    def previewed():
        qtbot.waitUntil(lambda: dialog.errand.job is None and not dialog.typing.isActive(), timeout=30_000)
        return dialog.pages.pictures

    show(clinic(), **OPTIONS | {"score": "crp"})
    click(window.session.workspace.report_button)
    dialog = dialog_of(window, "report_dialog")
    assert dialog.kind.value is Kind.DIAGNOSTIC
    assert dialog.minimumSizeHint().height() < 700
    dialog.resize(1260, 700)
    first, dropped = previewed(), {Section.FLOW, Section.DOTS, Section.CUT_OFFS}
    assert dropped <= dialog.proof.places.keys()
    for name in ("Flow diagram", "A dot for each participant", "Other cut-offs", "Notes"):
        point_at(dialog.sections, name, on_its_box=True)
    type_into(find(dialog, "report_title"), "CRP <b>at</b> the door")
    point_at(dialog.sections, "Diagnostic accuracy")
    point_at(dialog.metrics, "PPV", on_its_box=True)
    point_at(dialog.metrics, "F1", on_its_box=True)
    point_at(dialog.sections, "Discussion")
    QTest.keyClicks(find(dialog, "report_text"), "It costs 2.5 #euros.")
    click(find(dialog, "report_up"))
    choose(find(dialog, "report_mark"), "With a comma")
    assert previewed()[0] != first[0]
    assert dropped.isdisjoint(dialog.proof.places)
    assert dialog.pages.verticalScrollBar().value() > 0  # it has turned to the discussion

    click(find(dialog, "report_word"))
    pick_file(window, path := tmp_path / "r.docx")
    settle()
    assert "r.docx" in dialog.status.text()
    file = docx.Document(path)
    lines, metrics = [own.text for own in file.paragraphs], {row.cells[0].text: row for row in file.tables[0].rows}
    assert lines[0] == "CRP <b>at</b> the door"
    assert lines[lines.index("Discussion") + 1 :][:2] == ["It costs 2.5 #euros.", "Notes"]
    assert len(file.inline_shapes) == 1
    assert "PPV" not in metrics
    assert metrics["F1"].cells[1].text.startswith("0,")

    click(find(dialog, "dismiss"))
    state = window.session.state
    assert Section.NOTES in state.study.setup.composition.sections
    menu(window, "Undo")
    assert state.study.setup.composition.decimal_mark == "."
    while state.can_undo:
        menu(window, "Undo")
    assert state.study.setup.composition == Composition()


def test_a_report_that_is_refused_says_why_and_cannot_be_saved(window, show, qtbot):
    show(clinic(), **OPTIONS, where="seen<2020-02-25")
    menu(window, "Report")
    dialog = dialog_of(window, "report_dialog")
    qtbot.waitUntil(lambda: "could identify" in dialog.status.text())
    assert not dialog.confirm.isEnabled()
    dialog.reject()
