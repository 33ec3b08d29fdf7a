"""What the pages of an open analysis share."""

from collections.abc import Callable, Iterable
from enum import Enum, auto
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QCheckBox, QLabel, QMenu, QWidget

from cutline.analysis.analysis import BinaryStudy
from cutline.analysis.curves import PrecisionRecallCurve, RocCurve, roc_band
from cutline.analysis.expectation import plausible_range
from cutline.analysis.resampling import why_too_few_ids
from cutline.analysis.study import Study, Subject
from cutline.analysis.work import Work
from cutline.documents import sheets, threshold_figures
from cutline.errors import CutlineError
from cutline.metrics.definition import Metric
from cutline.text import level
from cutline_gui import theme
from cutline_gui.plots.curve_plot import CurvePlot
from cutline_gui.plots.plot import Plot
from cutline_gui.state import State
from cutline_gui.widgets.basics import Card, breakable, button, named, set_role
from cutline_gui.widgets.export_button import Build, ExportButton, Prepare
from cutline_gui.widgets.notes import Notes
from cutline_gui.widgets.questions import AnswerButton

NARROW = 940
Exhibit = Callable[[Any], Build]  # from the study in view, what makes a figure or a table


def as_is(make: Callable[[Any, Work], Any]) -> Exhibit:
    """For one that depends on the study alone."""
    return lambda study: partial(make, study)


def looks_of(study: Study) -> dict[str, theme.ModelLook]:
    """Hidden models count too, so that a model keeps its colour."""
    return theme.model_looks([model.name for model in study.setup.columns.models])


class About(Enum):
    QUESTION = auto()  # a yes-or-no question, which a binary task is
    WHOLE = auto()  # all classes, or the values themselves
    EITHER = auto()


class Request(Enum):
    """A dialog that a page asks the window for."""

    METHOD = auto()
    CLASS_ORDER = auto()
    NEW_DATA = auto()


class Page(QWidget):
    title: str
    hint: str
    first_focus: QWidget
    about = About.QUESTION

    cases_requested = Signal(object)  # a Selection
    requested = Signal(object)  # a Request
    question_requested = Signal()
    answers_requested = Signal(object)  # an Unanswered
    export_requested = Signal(object)  # an Export

    def __init__(self, state: State) -> None:
        super().__init__()
        self.state = state
        self.study_in_view: Callable[[], Any] = lambda: state.study
        self._narrow: bool | None = None
        self._refused: tuple[Study, QWidget, str] | None = None

    @staticmethod
    def applies(study: Study) -> bool:
        """Whether it has anything to show of a study of the kind that it is about."""
        return True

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

    def wire(self, plot: Plot) -> None:
        plot.dragged.connect(self.state.drag)
        plot.dropped.connect(self.state.drop)
        plot.cancelled.connect(self.state.cancel_drag)
        plot.stepped.connect(self.state.step)

    def offer(self, card: Any, name: str, figure: Exhibit | None = None, table: Exhibit | None = None) -> Any:
        """Give a card its button for copying and exporting, and return the card."""

        def prepared(exhibit: Exhibit | None) -> Prepare | None:
            return None if exhibit is None else lambda: exhibit(self.study_in_view())

        export = ExportButton(name, card, prepared(figure), prepared(table))
        export.requested.connect(self.export_requested)
        card.header.addWidget(export)
        return card

    def all_metrics_box(self, prefix: str) -> QCheckBox:
        self.all_metrics = named(QCheckBox("All metrics"), f"{prefix}all_metrics")
        self.all_metrics.toggled.connect(self.redraw)
        return self.all_metrics

    def metrics(self, study: Study, subjects: Iterable[Subject]) -> list[Metric]:
        return study.listed_metrics(
            subjects, leading_only=hasattr(self, "all_metrics") and not self.all_metrics.isChecked()
        )

    def metrics_of_active(self, study: Study) -> Build:
        subjects = [study.active, *[study.baseline] * (self.about is About.WHOLE)]
        columns = {subject.name: subject for subject in subjects}
        return partial(sheets.metrics_sheet, study, columns=columns, metrics=self.metrics(study, [study.active]))

    def refuse(self, place: QLabel, error: CutlineError) -> None:
        """Show a refusal in a label, until the analysis changes."""
        self._refused = self.state.study, place, error.cause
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
        notes = Notes()
        notes.flip_requested.connect(self._flip)
        return notes

    def _flip(self, name: str) -> None:
        analysis = self.state.analysis
        lower = not study.models[name].column.lower_is_positive
        self.state.rebuild(study.setup_with(study.setup.columns.with_model(name, lower_is_positive=lower)))


class CurvesPage(Page):
    """A page with the ROC and precision-recall plots, and a choice between the leading metrics and all."""

    def __init__(self, state: State, prefix: str, all_alike: bool) -> None:
        super().__init__(state)
        self.roc = CurvePlot(f"{prefix}roc_plot", RocCurve, all_alike)
        self.pr = CurvePlot(f"{prefix}pr_plot", PrecisionRecallCurve, all_alike)
        self.first_focus = self.roc
        self.wire(self.roc)
        self.wire(self.pr)
        menu, options = QMenu(self), button("Options…", role="link", name=f"{prefix}roc_options")
        self._band = menu.addAction("Confidence band")
        self._band.setCheckable(True)
        self._band.triggered.connect(lambda shown: state.set(band=shown))
        menu.addAction("Partial AUC…").triggered.connect(lambda: self.requested.emit(Request.METHOD))
        options.setMenu(menu)
        options.setAccessibleName("Options of the ROC plot")
        self.roc_card, self.pr_card = Card(RocCurve.title, self.roc, options), Card(PrecisionRecallCurve.title, self.pr)
        self.offer(self.roc_card, RocCurve.title, as_is(threshold_figures.roc))
        self.offer(self.pr_card, PrecisionRecallCurve.title, as_is(threshold_figures.precision_recall))
        self.all_metrics_box(prefix)

    def draw_curves(self, study: BinaryStudy) -> None:
        active, looks, setup = study.active, looks_of(study), study.setup
        plausible = plausible_range(active, setup.method, self.state.work)
        for plot in (self.roc, self.pr):
            plot.show_cuts(list(study.cuts.values()), active, looks)
            plot.mark(study.second_cut(active.model.name), plausible, looks[active.model.name])
        band, cases = None, study.cohort.sample
        has_curve = active.model.has_scores and cases.has_both_classes
        if setup.band and setup.method.resamples and has_curve and not why_too_few_ids(cases):
            band = self.state.work.get(roc_band, active.model, setup.method.without_threshold)
        self.roc.shade(band, setup.method.partial, looks[active.model.name])
        self.roc_card.title.setText(RocCurve.title + (f", with {level(setup.method.confidence)} band" if band else ""))
        self._band.setChecked(setup.band)
