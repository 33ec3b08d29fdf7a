"""What can be checked of the look: fit, names for screen readers, themes, and users' text."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible, QColor
from PySide6.QtWidgets import QAbstractScrollArea, QLabel, QScrollArea, QWidget

from cutline_gui import theme
from support.driver import click_tab, find
from support.tables import study

NAMES = {letter: f"<b>{letter}</b> & a_model_with_forty_characters" for letter in "abcdefgh"}


@pytest.fixture
def views(window, show, settle):
    table = study(300, strengths=[1.5] * 8).rename(columns=NAMES)
    show(
        table.assign(y=table.y.map({1: "<i>" + "P" * 37, 0: "N" * 40})),
        score=list(NAMES.values()),
        positive="<i>" + "P" * 37,
        baseline=True,
    )

    def each():
        for title in [page.title.replace("&", "&&") for page in window.workspace.pages]:
            click_tab(find(window, "pages"), title)
            for view in ("Side by side", "Differences", "Where they disagree") if title == "Compare" else [None]:
                if view:
                    click_tab(find(window, "compare_views"), view)
                settle()
                yield [widget for widget in window.findChildren(QWidget) if widget.isVisible()]

    return each()


@pytest.mark.parametrize("size", [(1366, 740), (960, 540)])
def test_nothing_scrolls_sideways_with_eight_long_names(window, views, size):
    window.resize(*size)
    for widgets in views:
        assert window.size().toTuple() == size
        for area in (widget for widget in widgets if isinstance(widget, QAbstractScrollArea)):
            assert area.horizontalScrollBar().maximum() == 0 or area.inherits("QGraphicsView"), area.objectName()
            if isinstance(area, QScrollArea) and area.widget() is window.workspace.page and size[0] == 1366:
                assert area.verticalScrollBar().maximum() == 0, window.workspace.page.title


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


def test_the_plots_follow_the_theme(window, show):
    show(study())
    for choice, colors in (("Dark", theme.DARK), ("Light", theme.LIGHT)):
        window.set_theme(choice)
        for name in ("roc_plot", "confusion_matrix"):
            assert find(window, name).grab().toImage().pixelColor(2, 2) in (QColor(colors.card), QColor(colors.window))
        assert find(window, "roc_plot").grab().toImage().pixelColor(2, 2) == QColor(colors.card)
