"""What the pages of an open analysis share."""

from collections.abc import Callable, Hashable, Iterable
from enum import Enum, auto
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QLabel, QWidget

from cutline.errors import CutlineError
from cutline.exhibits.figure import Figure
from cutline.exhibits.sheet import Sheet
from cutline.exhibits.sheets import model_sheet
from cutline.metrics.definition import Metric
from cutline.study.study import Study
from cutline.tasks.task import Task
from cutline.work import Work
from cutline_gui.state import State
from cutline_gui.views.figure_view import FigureView
from cutline_gui.widgets.basics import breakable, named, set_role
from cutline_gui.widgets.export_button import Build, ExportButton, Prepare
from cutline_gui.widgets.notes import Notes
from cutline_gui.widgets.questions import AnswerButton

NARROW = 940
Exhibit = Callable[[Any], Build]  # from the study in view, what makes a figure or a table


def as_is(make: Callable[..., Any]) -> Exhibit:
    """For one that depends on the study alone."""
    return lambda study: partial(make, study)


class Request(Enum):
    """A dialog that a page asks the window for."""

    METHOD = auto()
    CLASS_ORDER = auto()
    NEW_DATA = auto()
    OTHER_COLUMNS = auto()
    PERCENT = auto()
    RECALIBRATION = auto()
    PLAN_PRECISION = auto()
    PLAN_COMPARISON = auto()


class Page(QWidget):
    title: str
    hint: str
    first_focus: QWidget
    task: Task | None = None  # None: it serves any
    follows_the_view = False  # it is about whichever part of the study the last page was about

    cases_requested = Signal(object)  # a Selection
    requested = Signal(object)  # a Request
    question_requested = Signal()
    answers_requested = Signal(object)  # an Unanswered
    export_requested = Signal(object)  # an Export

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state, self.words = state, state.words  # for another vocabulary, a page is built again
        self.study_in_view: Callable[[], Any] = lambda: state.study
        self._narrow: bool | None = None
        self._refused: tuple[Study, QWidget, str] | None = None

    @classmethod
    def applies(cls, study: Study) -> bool:
        return cls.task in (None, study.task)

    def draw(self, study: Any) -> None:
        """Called for the page in view only, whenever the analysis changes or a piece of work is ready."""
        raise NotImplementedError

    def arrange(self, narrow: bool) -> None:
        """Lay the page out for its width."""

    def redraw(self) -> None:
        self.state.changed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if (narrow := self.width() < NARROW) != self._narrow:
            self._narrow = narrow
            self.arrange(narrow)

    def wire(self, plot: FigureView) -> None:
        plot.reframed.connect(self.redraw)
        plot.dropped.connect(self.state.drop)
        plot.cancelled.connect(self.state.cancel_drag)

    def show_figure(
        self, plot: FigureView, make: Callable[..., Figure | None], study: Study, about: Iterable[Hashable]
    ) -> None:
        plot.show_figure(lambda frame: make(study, self.state.work, frame=frame), about)

    def offer(self, card: Any, name: str, figure: Exhibit | None = None, table: Exhibit | None = None) -> Any:
        """Give a card its button for copying and exporting, and return the card."""

        def prepared(exhibit: Exhibit | None) -> Prepare | None:
            return None if exhibit is None else lambda: exhibit(self.study_in_view())

        export = ExportButton(name, card, prepared(figure), prepared(table))
        export.setAccessibleName(self.words(export.accessibleName()))
        export.requested.connect(self.export_requested)
        card.header.addWidget(export)
        return card

    def all_metrics_box(self, prefix: str) -> QCheckBox:
        self.all_metrics = named(QCheckBox("All metrics"), f"{prefix}all_metrics")
        self.all_metrics.toggled.connect(self.redraw)
        return self.all_metrics

    def metrics(self, study: Study, subjects: Iterable[Any]) -> list[Metric]:
        return study.listed_metrics(
            subjects, leading_only=hasattr(self, "all_metrics") and not self.all_metrics.isChecked()
        )

    def metrics_of_active(self, study: Study, with_baseline: bool) -> Callable[[Work], Sheet]:
        return partial(model_sheet, study, metrics=self.metrics(study, [study.active]), with_baseline=with_baseline)

    def refuse(self, place: QLabel, error: CutlineError) -> None:
        """Show a refusal in a label, until the analysis changes."""
        self._refused = self.state.study, place, self.words.of(error.cause)
        self.redraw()

    def say(self, place: QLabel, text: str, role: str = "") -> bool:
        """Fill a label that may have a refusal to show instead, and tell whether it has."""
        refusal = self._refused[2] if self._refused and self._refused[:2] == (self.state.study, place) else ""
        set_role(place, "warning" if refusal else role)
        place.setText(breakable(refusal or text))
        return bool(refusal)

    def make_answer_button(self) -> AnswerButton:
        answer = AnswerButton()
        answer.requested.connect(self.answers_requested)
        return answer

    def make_notes(self) -> Notes:
        notes = Notes(self.words)
        notes.flip_requested.connect(self._flip)
        return notes

    def _flip(self, name: str) -> None:
        study = self.state.study
        lower = not study.cohort.models[name].column.lower_is_positive
        self.state.rebuild(study.setup_with(study.setup.columns.with_model(name, lower_is_positive=lower)))
