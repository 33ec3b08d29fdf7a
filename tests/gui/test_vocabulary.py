"""One choice sets the words of the whole window, and leaves the user's own as they are."""

import pytest
from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QLabel,
    QListWidget,
    QMenu,
    QTabBar,
    QTableView,
    QTextBrowser,
    QWidget,
)

from cutline_gui.views.figure_view import FigureView
from support.driver import choose, click, find, menu
from support.words import NAMED, OPTIONS, clinic, strays


def texts_of(widget):
    """All that it shows, tells when pointed at, or gives a screen reader."""
    yield from (widget.toolTip(), widget.accessibleName(), widget.accessibleDescription(), widget.windowTitle())
    if isinstance(widget, QLabel | QAbstractButton):
        yield widget.text()
    elif isinstance(widget, QComboBox):
        yield from map(widget.itemText, range(widget.count()))
    elif isinstance(widget, QTabBar):
        yield from map(widget.tabText, range(widget.count()))
    elif isinstance(widget, QMenu):
        yield from (action.text() for action in widget.actions())
    elif isinstance(widget, QTextBrowser):
        yield widget.toPlainText()
    elif isinstance(widget, QListWidget):
        yield from (widget.item(at).text() for at in range(widget.count()))
    elif isinstance(widget, FigureView) and (figure := widget.figure):
        yield from (figure.x.label, figure.y.label, *(key.name for key in widget.keys))
        yield from (getattr(mark, "text", "") for mark in figure.marks)
    elif isinstance(widget, QTableView):
        model = widget.model()
        yield from (model.headerData(at, widget.horizontalHeader().orientation()) for at in range(model.columnCount()))
        yield from (model.index(0, at).data() for at in range(model.columnCount()))
        for cell in (cell for row in getattr(widget, "cells", ()) for cell in row):
            yield from (cell.text, cell.detail, cell.tip() if cell.tip else "")


def everything_in(parent):
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)  # the pages in the last vocabulary
    shown = (own for own in (parent, *parent.findChildren(QWidget)) if own.isVisible() or isinstance(own, QMenu))
    return {str(text) for widget in shown for text in texts_of(widget) if text}


def walk(window, settle, wait_for):
    """Through every page with each of its views, and every dialog about the study."""
    session, seen = window.session, set()

    def look(parent=window):
        settle()
        seen.update(everything_in(parent))

    def each_of(parent, *names):
        for one in (own for name in names for own in parent.findChildren(QWidget, name) if own.isVisible()):
            for at in range(one.count()):
                one.setCurrentIndex(at)
                look(parent)

    for kind in session.workspace.offered:
        session.workspace.show_page(kind)
        if box := getattr(session.workspace.page, "all_metrics", None):
            box.setChecked(True)
        look()
        views = (tabs.objectName() for tabs in session.workspace.page.findChildren(QTabBar))
        each_of(window, *views, "group_subject")
    for name in session.state.study.subjects:
        session.state.activate(name)
        look(session.workspace.sidebar)
    for opens, name in (
        (session.opener.edit_columns, "columns_dialog"),
        (session.edit_filter, "filter_dialog"),
        (session.edit_method, "method_dialog"),
        (session.plan_study, "plan_dialog"),
        (session.workspace.sidebar.adding.add, "added_dialog"),
        (lambda: session.show_guide(False), "guide_dialog"),
    ):
        opens()
        look(dialog := wait_for(name))
        for names in dialog.findChildren(QListWidget, "guide_metrics"):
            for at in range(names.count()):
                names.setCurrentRow(at)
                seen.add(dialog.text.toPlainText())
        each_of(dialog, "plan_question", "guide_views")
        for radio in dialog.findChildren(QAbstractButton):
            if radio.objectName().startswith(("concern:", "kind_")):
                radio.click()
                seen.update(everything_in(dialog))
        dialog.reject()
    return seen


@pytest.mark.parametrize("vocabulary", ["test", "model"])
def test_the_window_keeps_to_one_vocabulary(window, show, settle, wait_for, vocabulary):
    added = {"either": "troponin,crp", "combine": "troponin,crp", "group": "site", "split": "seen>=2021-09-01"}
    zone = {"rule_out": {"troponin": 1}, "rule_in": {"troponin": 3}, "prevalence": 0.1}
    show(clinic(), **NAMED, **added, **zone, vocabulary=vocabulary)
    seen = walk(window, settle, wait_for)
    found = strays(seen, vocabulary)
    assert not found, "\n".join(found)
    assert {"Model A", "Flagged cases", "Threshold clinic", "Model A or Flagged cases"} <= seen
    when = {"test": "Positive when", "model": "Flag when"}[vocabulary]
    assert {f"{when} Model A is", "Metrics of Model A"} <= seen


def test_the_choice_is_one_step_to_undo_and_the_window_follows_it(window, show, settle, wait_for, page):
    def shown():
        settle()
        tabs = find(window, "pages")
        return tabs.tabText(0), find(window, "threshold").accessibleName(), find(window, "cases").accessibleName()

    of_a_test, of_a_model = ("Cut-off", "Cut-off", "Participants"), ("Threshold", "Threshold", "Cases")
    show(clinic(), **OPTIONS)
    page("Participants")
    assert shown() == of_a_test
    menu(window, "Names")
    choose(find(dialog := wait_for("names_dialog"), "vocabulary"), "Prediction model")
    click(dialog.confirm)
    assert shown() == of_a_model
    assert strays(everything_in(window), "model") == []
    menu(window, "Undo")
    assert shown() == of_a_test
    assert not window.session.state.can_undo
    menu(window, "Prediction model")
    assert shown() == of_a_model

    window.session.project.start(None)
    show(clinic(), **OPTIONS)
    page("Participants")
    assert shown() == of_a_test
