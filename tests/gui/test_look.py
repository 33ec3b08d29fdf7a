"""What can be checked of the look: fit, names for screen readers, themes, and users' text."""

import pandas as pd
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QColor
from PySide6.QtWidgets import QAbstractScrollArea, QApplication, QLabel, QScrollArea, QWidget

from cutline_gui import theme
from support.driver import click_tab, find, menu
from support.tables import graded, measured, study

NAMES = {letter: f"<b>{letter}</b> & a_model_with_forty_characters" for letter in "abcdefgh"}


LONG_CLASSES = [f"<b>a{at}</b> & a class with a very long name" for at in range(7)]


def binary():
    table = study(300, strengths=[1.5] * 8).rename(columns=NAMES)
    options = {"score": list(NAMES.values()), "positive": "<i>" + "P" * 37}
    return table.assign(y=table.y.map({1: "<i>" + "P" * 37, 0: "N" * 40})), options


def regression():
    table = (measured(300, noises=[4] * 8) * 1000).rename(columns=NAMES)
    return table, {"task": "regression", "predicted": list(NAMES.values()), "limit": 30_000}


def multiclass():
    table = pd.DataFrame(
        {"y": graded(200, LONG_CLASSES).y} | {name: graded(200, LONG_CLASSES).b for name in NAMES.values()}
    )
    return table, {"task": "multiclass", "predicted": list(NAMES.values()), "positive": LONG_CLASSES[0]}


@pytest.fixture(params=[binary, regression, multiclass])
def views(request, window, show, settle):
    table, options = request.param()
    show(table, baseline=True, resamples=100, **options)

    def each():
        titles = [page.title.replace("&", "&&") for page in window.session.workspace.offered]
        if "task" in options:  # for the question, then for the whole
            titles += [titles[0], *titles[-3:]]
        for title in titles:
            click_tab(find(window, "pages"), title)
            tabs = find(window, "compare_views") if title == "Compare" else None
            for view in [tabs.tabText(at) for at in range(tabs.count()) if tabs.isTabVisible(at)] if tabs else [None]:
                if view:
                    click_tab(find(window, "compare_views"), view)
                settle()
                for _ in range(3):  # a change of layout passes outwards, one widget at a time
                    QApplication.processEvents()
                yield [widget for widget in window.findChildren(QWidget) if widget.isVisible()]

    return each()


@pytest.mark.parametrize("size", [(1366, 740), (960, 540)])
def test_nothing_scrolls_sideways_with_eight_long_names(window, views, size):
    window.resize(*size)
    for widgets in views:
        assert window.size().toTuple() == size
        page = window.session.workspace.page
        for area in (widget for widget in widgets if isinstance(widget, QAbstractScrollArea)):
            assert area.horizontalScrollBar().maximum() == 0 or area.inherits("QGraphicsView"), page.title
            if isinstance(area, QScrollArea) and area.widget() is page and size[0] == 1366:
                assert area.verticalScrollBar().maximum() == 0, page.title


def test_controls_have_accessible_names_and_users_text_is_never_markup(views):
    for widgets in views:
        for widget in widgets:
            if widget.focusPolicy() & Qt.FocusPolicy.TabFocus and not widget.focusProxy():
                name = widget.accessibleName() or QAccessible.queryAccessibleInterface(widget).text(
                    QAccessible.Text.Name
                )
                assert name, widget
            if isinstance(widget, QLabel) and "<" in widget.text():
                assert widget.textFormat() == Qt.TextFormat.PlainText
            assert "<b>a" not in widget.toolTip()


def test_the_plots_follow_the_theme(window, show, settle):
    show(study())
    for choice, colors in (("Dark", theme.DARK), ("Light", theme.LIGHT)):
        window.set_theme(choice)
        settle()
        for name in ("roc_plot", "confusion_matrix"):
            assert find(window, name).grab().toImage().pixelColor(2, 2) in (QColor(colors.card), QColor(colors.window))
        assert find(window, "roc_plot").grab().toImage().pixelColor(2, 2) == QColor(colors.card)


def test_a_page_that_was_hidden_when_the_theme_changed_looks_like_one_that_began_in_it(window, show, page, settle):
    def picture_of_compare():
        page("Compare", "Differences")
        window.session.workspace.setFocus()
        settle()
        return window.session.workspace.grab().toImage()

    show(study(), resamples=0)
    in_light = picture_of_compare()
    page("Threshold")
    menu(window, "Dark")
    settle()
    changed = picture_of_compare()
    show(study(), resamples=0)
    assert in_light != changed == picture_of_compare()


def test_an_axis_label_that_is_too_long_keeps_its_brackets_whole(window, show):
    name = "log(troponin (ng/L)) + log(copeptin (pmol/L)) + age (years) + sex"
    show(study().rename(columns={"a": name}), score=name, resamples=0)
    shown = find(window, "score_plot").getAxis("bottom").labelText
    assert shown.startswith("log(troponin")
    assert shown.endswith("+ sex")


def test_long_intervals_take_the_room_of_the_minor_measures_of_calibration(window, show, page):
    rare = study(600, 0.3).assign(a=lambda own: own.a / 200, share=lambda own: 150 - 149 * own.y)
    show(rare, score="a", weight="share", resamples=0, threshold=0.002)
    page("Calibration && benefit")
    table, has_all = find(window, "risk_metrics"), []
    for width in (*range(1200, 1400, 6), 1900):  # where it is tightest depends on the font
        window.resize(width, 740)
        QApplication.processEvents()
        headings = {cell.text for cell in table.headings}
        assert {"Calibration slope", "Brier score", "Net benefit"} <= headings
        has_all.append("E90" in headings)
        for at, cell in enumerate(table.cells[0]):
            assert table.painter.width(cell.detail, "detail") <= table.columnWidth(at) + 4, width
    assert (has_all[0], has_all[-1]) == (False, True)


def test_a_notice_goes_with_its_study(window, show):
    show(study(), resamples=0)
    window.session.state.outputs.say("Copied.")
    show(study(50), resamples=0)
    assert find(window, "status").text().startswith("Drag a line")
