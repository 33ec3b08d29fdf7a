"""One view of the Subgroups page. To add one, subclass `GroupView` and list it in `subgroups.VIEWS`."""

from typing import Any, NamedTuple

from PySide6.QtWidgets import QWidget

from cutline.data.groups import Groups
from cutline.setup.grouping import Grouping
from cutline.study.study import Study
from cutline.work import Work
from cutline_gui.pages.page import Page
from cutline_gui.state import State


class Suggestion(NamedTuple):
    """A button on the page while nothing is grouped. It opens the view that offered it, with this grouping if any."""

    text: str
    detail: str = ""
    grouping: Grouping | None = None


class GroupView(QWidget):
    """`page` has `state`, `offer`, `show_figure`, `make_notes`, `redraw`, and `regroup` and `open`."""

    title: str  # in the page's "Show" list
    needs_groups = True  # if so, it is drawn only once there are groups; the page says what it is waiting for

    def __init__(self, page: Page) -> None:
        super().__init__()
        self.page: Any = page
        self.state = page.state

    @classmethod
    def applies(cls, study: Study) -> bool:
        """`study.grouping` is the one in view, or None."""
        return True

    @classmethod
    def titles(cls, study: Study) -> dict[Any, str]:
        """For a view with several entries in that list. `page.aspect` is the key of the chosen one."""
        return {None: cls.title}

    @classmethod
    def grouping_by(cls, study: Study, column: str) -> Grouping | None:
        """How to split a column that the user has just picked, where this view knows its kind."""
        return None

    @classmethod
    def suggestions(cls, study: Study, work: Work) -> list[Suggestion]:
        """Asked of every view, whether or not it applies yet."""
        return []

    @classmethod
    def asked_for(cls, state: State) -> None:
        """The user has just turned to it."""

    def draw(self, study: Any, groups: Groups) -> None:
        raise NotImplementedError
