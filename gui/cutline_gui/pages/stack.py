"""The pages of a study, of which one is in view."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

import shiboken6
from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QScrollArea, QStackedWidget, QWidget

from cutline_gui.jobs import holding_workers
from cutline_gui.pages.page import Page
from cutline_gui.state import State
from cutline_gui.steps import Step, Steps
from cutline_gui.widgets.basics import scrolling

RESTING_MS = 400
P = TypeVar("P", bound=Page)


@holding_workers()
def _delete(area: QScrollArea) -> None:
    """Its widgets refer to one another, so the results that they hold would else wait for the garbage collector."""
    widgets = area.findChildren(QWidget)
    shiboken6.delete(area)
    for widget in widgets:
        vars(widget).clear()


class PageStack(QStackedWidget):
    """A page is built while the user rests, or when it is first wanted."""

    placed = Signal()

    def __init__(self, make: Callable[[type[Page]], Page], state: State) -> None:
        super().__init__()
        self._make_page, self._state = make, state
        self._areas: dict[type[Page], QScrollArea] = {}
        self._coming: Sequence[type[Page]] = []
        self._focus_reason: Qt.FocusReason | None = None  # set while the next page is to take the focus
        self._blank = QWidget()
        self.addWidget(self._blank)
        self.resting, self._ahead = QTimer(self, singleShot=True, interval=RESTING_MS), Steps(self)
        self.resting.timeout.connect(self._build_one_ahead)

    def page_of(self, kind: type[P]) -> P:
        for step in self.steps_to_build(kind):
            step()
        page = self._areas[kind].widget()
        assert isinstance(page, kind)
        return page

    def steps_to_build(self, kind: type[Page]) -> list[Step]:
        return [] if self.is_placed(kind) else [partial(self._make, kind), partial(self._place, kind)]

    def is_placed(self, kind: type[Page]) -> bool:
        return kind in self._areas and self.indexOf(self._areas[kind]) >= 0

    @holding_workers()
    def _make(self, kind: type[Page]) -> None:
        if kind not in self._areas:
            self._areas[kind] = scrolling(self._make_page(kind))

    @holding_workers()
    def _place(self, kind: type[Page]) -> None:
        if not self.is_placed(kind):
            (area := self._areas[kind]).resize(0, 0)  # or the page in view is painted again
            self.addWidget(area)
            area.resize(self.size())
            area.ensurePolished()
            self.placed.emit()

    def steps_to_set_aside(self) -> list[Step]:
        """The hidden pages leave the window as they are, and come back as a new one does."""

        def set_aside(kind: type[Page]) -> None:
            if self.is_placed(kind) and (area := self._areas[kind]) is not self.currentWidget():
                self.removeWidget(area)
                area.setParent(None)

        return [partial(set_aside, kind) for kind in self._areas]

    @property
    def has_all(self) -> bool:
        return all(map(self.is_placed, self._coming))

    def build_at_rest(self, kinds: Sequence[type[Page]]) -> None:
        self._coming = kinds
        self._rest()

    def _rest(self) -> None:
        if not self.has_all:
            self.resting.start()

    def _build_one_ahead(self) -> None:
        is_in_use = (
            QGuiApplication.mouseButtons() or QApplication.activeModalWidget() or QApplication.activePopupWidget()
        )
        is_busy = self._state.errand.job or self._state.outputs.errand.job  # beside which it takes twice as long
        waiting = [] if is_in_use or is_busy else [kind for kind in self._coming if not self.is_placed(kind)]
        self._ahead.take(*(self.steps_to_build(waiting[0]) if waiting else ()), self._rest)

    def show_none(self) -> None:
        self._turn_to(self._blank)

    def show_page(self, kind: type[Page]) -> Page:
        page = self.page_of(kind)
        self._turn_to(self._areas[kind])
        if (reason := self._focus_reason) is not None:
            self._focus_reason = None
            page.first_focus.setFocus(reason)
        return page

    def _turn_to(self, widget: QWidget) -> None:
        if widget is self.currentWidget():
            return
        if self._focus_reason is None and self.isAncestorOf(self.window().focusWidget() or self.window()):
            by_key = not QGuiApplication.mouseButtons()  # so that it is marked
            self._focus_reason = Qt.FocusReason.TabFocusReason if by_key else Qt.FocusReason.OtherFocusReason
        self.setCurrentWidget(widget)

    def drop_pages(self) -> None:
        self._focus_reason = Qt.FocusReason.OtherFocusReason
        self.show_none()
        self._ahead.take()
        for area in self._areas.values():
            self.removeWidget(area)
            self._state.steps.take_later(partial(_delete, area))
        self._areas, self._coming = {}, []
