"""The figure editor, by mouse and keyboard."""

from xml.etree import ElementTree

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu

from cutline.project.style_file import styles_from
from cutline.setup.styles import Styles
from support.driver import choose, click, click_tab, dialog_of, export, find, menu, pick_file, type_into
from support.tables import study


def pick(button, text):
    next(action for action in button.menu().actions() if action.text().startswith(text)).trigger()


def test_two_panels_are_styled_exported_kept_and_undone(qtbot, window, show, settle, tmp_path):
    show(study(), resamples=0)
    state = window.session.state
    find(window, "roc_plot").view.setRange(xRange=(0, 0.3), yRange=(0.5, 1), padding=0)
    export(window, "ROC curve", "Export figure…")
    settle()
    editor, done = dialog_of(window, "figure_dialog"), set(state.work.done)
    click_tab(editor.tabs, "Axes")
    assert [find(editor, f"figure_{end}").text() for end in ("x_low", "x_high", "y_low")] == ["0", "30", "50"]
    type_into(find(editor, "figure_x_low"), "40")
    assert "lower number" in find(editor, "figure_x_error").text()
    type_into(find(editor, "figure_x_low"), "0")
    type_into(find(editor, "figure_title"), "<b>$5 & up")
    click(find(editor, "figure_y_percent"))
    assert find(editor, "figure_y_low").text() == "0.5"
    click(find(editor, "figure_undo"))
    assert (find(editor, "figure_y_low").text(), find(editor, "figure_title").text()) == ("50", "<b>$5 & up")
    click_tab(editor.tabs, "Lines")
    type_into(find(editor, "figure_name_0"), "New assay")
    choose(find(editor, "figure_color_0"), "Black")
    pick(find(editor, "figure_add_panel"), "Decision")
    qtbot.waitUntil(lambda: not editor.is_busy, timeout=20_000)
    assert len(editor.preview.panel_areas()) == 2
    click(find(editor, "figure_copy_caption"))
    assert "Markers: New assay at" in QGuiApplication.clipboard().text()
    pick(find(editor, "figure_styles"), "Save")
    pick_file(window, tmp_path / "mine")
    settle()
    click_tab(editor.tabs, "Page")
    choose(find(editor, "figure_format"), "SVG")
    click(find(editor, "confirm"))
    pick_file(window, tmp_path / "both")
    settle()

    root = ElementTree.parse(tmp_path / "both.svg").getroot()
    texts = {text.strip() for text in root.itertext()}
    assert {"A", "B", "<b>$5 & up", "New assay", "Net benefit", "30%"} <= texts
    assert round(float(root.get("width").removesuffix("pt")) / 72 * 25.4) == 170
    assert (state.study.setup.styles, window.isWindowModified()) == (styles_from(tmp_path / "mine.json"), True)
    assert set(state.work.done) == done  # nothing was worked out again
    menu(window, "Undo")
    assert state.study.setup.styles == Styles()

    export(window, "ROC curve", "Export figure…")
    settle()
    editor = dialog_of(window, "figure_dialog")
    pick(find(editor, "figure_styles"), "Take")
    pick_file(window, tmp_path / "mine.json")
    qtbot.waitUntil(lambda: not editor.is_busy, timeout=20_000)
    assert "(B) Decision" in find(editor, "figure_caption").toPlainText()
    click(find(editor, "dismiss"))
    assert state.study.setup.styles == Styles()


def test_the_file_menu_opens_every_figure_in_the_editor(qtbot, window, show, settle):
    show(study(60, risks=False), resamples=0)
    (figures,) = (one for one in window.menuBar().findChildren(QMenu) if one.title() == "&Figure")
    figures.aboutToShow.emit()
    captions = {}
    for action in figures.actions():
        action.trigger()
        settle()
        editor = dialog_of(window, "figure_dialog")
        qtbot.waitUntil(lambda editor=editor: not editor.is_busy, timeout=20_000)
        assert (editor.preview.refusal, editor.preview.image.isNull()) == ("", False)
        captions[action.text()] = find(editor, "figure_caption").toPlainText()
        editor.reject()
    assert len(set(captions.values())) == len(captions) > 10
    assert captions["Flow of cases…"].startswith("Flow of cases: the result of a")
