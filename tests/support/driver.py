"""Works the window with real mouse and key events, and reads back what it shows."""

from PySide6.QtCore import QEventLoop, QMimeData, QPoint, QPointF, QRect, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QFileDialog, QLineEdit, QMenu, QWidget

from cutline_gui.views.figure_view import FigureView

LEFT = Qt.MouseButton.LeftButton


def find(parent, name):
    (widget,) = [child for child in parent.findChildren(QWidget, name) if child.isVisible()]
    return widget


def dialog_of(window, name):
    return next((dialog for dialog in window.findChildren(QDialog, name) if dialog.isVisible()), None)


def pixel(plot, x, y):
    return plot.mapFromScene(plot.view.mapViewToScene(QPointF(x, y)))


def grab(plot, at):
    QTest.mouseMove(plot.viewport(), at)
    QTest.mousePress(plot.viewport(), LEFT, pos=at)


def move(plot, to):
    QTest.mouseMove(plot.viewport(), to)


def let_go(plot, at):
    QTest.mouseRelease(plot.viewport(), LEFT, pos=at)


def on_line(plot, line):
    """A pixel on the line, away from the operating point."""
    if line.is_upright:
        crossing = plot.horizontal.value() if hasattr(plot, "horizontal") else 1
        return pixel(plot, line.value(), 0.0 if crossing > 0.3 else 0.9)
    return pixel(plot, 0.03 if plot.vertical.value() > 0.5 else 0.97, line.value())


def drag(plot, start, end, release=True):
    grab(plot, start)
    move(plot, start + QPoint(3, 3))
    move(plot, end)
    if release:
        let_go(plot, end)


def drag_line(plot, line, to, release=True):
    start = on_line(plot, line)
    end = QPoint(pixel(plot, to, 0).x(), start.y()) if line.is_upright else QPoint(start.x(), pixel(plot, 0, to).y())
    drag(plot, start, end, release)
    return end


def click(widget):
    at = (
        QPoint(8, widget.height() // 2)
        if widget.inherits("QCheckBox") or widget.inherits("QRadioButton")
        else widget.rect().center()
    )
    QTest.mouseClick(widget, LEFT, pos=at)


def menu(window, start_of_text, exactly=False):
    """Pick an entry of the menu bar's menus."""
    actions = (action for one in window.menuBar().findChildren(QMenu) for action in one.actions())
    fits = str.__eq__ if exactly else str.startswith
    (action,) = {action for action in actions if fits(action.text().replace("&", ""), start_of_text)}
    assert action.isEnabled()
    action.trigger()
    QApplication.processEvents()


def click_cell(table, row, column):
    QTest.mouseClick(table.viewport(), LEFT, pos=table.visualRect(table.model().index(row, column)).center())


def click_tab(tabs, title):
    (at,) = [at for at in range(tabs.count()) if tabs.tabText(at) == title]
    QTest.mouseClick(tabs, LEFT, pos=tabs.tabRect(at).center())
    QApplication.processEvents()
    while not tabs.updatesEnabled():  # a page that is new comes in steps
        QApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)


def tick(view, row):
    """Toggle an item's check box by keyboard."""
    view.setFocus()
    view.setCurrentIndex(view.model().index(row, 0))
    QTest.keyClick(view, Qt.Key.Key_Space)


def choose(combo, start_of_text):
    at = next(at for at in range(combo.count()) if combo.itemText(at).startswith(start_of_text))
    combo.showPopup()
    combo.view().setCurrentIndex(combo.model().index(at, 0))
    QTest.keyClick(combo.view(), Qt.Key.Key_Return)


def type_into(field, text):
    field.setFocus()
    field.selectAll()
    QTest.keyClick(field, Qt.Key.Key_Delete)
    QTest.keyClicks(field, text)
    QTest.keyClick(field, Qt.Key.Key_Return)


def texts(table):
    model = table.model()
    return [[model.index(row, at).data() for at in range(model.columnCount())] for row in range(model.rowCount())]


def shown_matrix(window):
    (_, tp, fn, _), (_, fp, tn, _), _ = texts(find(window, "confusion_matrix"))
    return {name: int(text.replace(",", "")) for name, text in {"tp": tp, "fp": fp, "fn": fn, "tn": tn}.items()}


def shown_threshold(window):
    return float(find(window, "threshold").text())


def on_screen(widget):
    """What was last painted in its place."""
    window = widget.window()
    return _part_for(widget, window.screen().grabWindow(window.winId()))


def painted_afresh(widget):
    return _part_for(widget, widget.window().grab())


def _part_for(widget, picture):
    return picture.toImage().copy(QRect(widget.mapTo(widget.window(), QPoint()), widget.size()))


def shows_a_study(window):
    return window.session.workspace.isVisible() and window.session.workspace.updatesEnabled()


def is_idle(window):
    state = window.session.state
    is_working = state.work.busy_seconds is not None and not state.work.paused
    if state.errand.job or state.outputs.errand.job or is_working or state.steps.are_waiting:
        return False  # first, as searching the window at every beat would starve the workers
    return not any(plot.settling.isActive() for plot in window.findChildren(FigureView))


def answer(window, text):
    """Press a button of the message box that is up, and return the box's text."""
    box = dialog_of(window, "message")
    said, (button,) = box.text(), [button for button in box.buttons() if button.text().replace("&", "") == text]
    click(button)
    QApplication.processEvents()
    return said


def export(parent, card, entry):
    (action,) = [action for action in find(parent, f"export:{card}").menu().actions() if action.text() == entry]
    action.trigger()


def pick_file(parent, path):
    (dialog,) = [dialog for dialog in parent.findChildren(QFileDialog) if dialog.isVisible()]
    dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
    dialog.accept()


def drop(window, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(path) for path in paths])
    how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    QApplication.sendEvent(window, QDragEnterEvent(QPointF(300, 300), *how))
    QApplication.sendEvent(window, QDropEvent(QPointF(300, 300), *how))
