"""The one object that holds the current analysis and its history."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from cutline.analysis.analysis import Analysis, analyse_ahead
from cutline.analysis.cohort import Cohort
from cutline.analysis.work import QUICK_ROWS
from cutline.errors import CutlineError
from cutline.progress import Progress, unwatched
from cutline.reading.files import Files
from cutline.setup import Setup
from cutline_gui.jobs import BackgroundWork, Task

UNDO_STEPS = 500
UNDO_SCORES = 20_000_000  # earlier sets of rows are kept for undo until they hold this many scores


class State(QObject):
    changed = Signal()
    opened = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.work = BackgroundWork(self)
        self.task = Task(self)
        self._history: list[Analysis] = []
        self._at = -1
        self._preview: Analysis | None = None
        self._dragged = "", 0, False

    @property
    def is_open(self) -> bool:
        return bool(self._history)

    @property
    def analysis(self) -> Analysis:
        return self._preview or self._history[self._at]

    @property
    def is_dragging(self) -> bool:
        return self._preview is not None

    @property
    def can_undo(self) -> bool:
        return self._at > 0

    @property
    def can_redo(self) -> bool:
        return self._at < len(self._history) - 1

    def open(self, analysis: Analysis | None) -> None:
        self.work.clear()
        self._history, self._at, self._preview = ([analysis], 0, None) if analysis else ([], -1, None)
        self.changed.emit()
        self.opened.emit()

    def commit(self, analysis: Analysis, amend: bool = False) -> None:
        """With `amend`, the change is no step of its own for undo."""
        current, self._preview = self._history[self._at], None
        if amend:
            self._history[self._at] = analysis
        elif (analysis.setup, analysis.new_files) != (
            current.setup,
            current.new_files,
        ) or analysis.cohort.dataset is not current.cohort.dataset:
            self._history[self._at + 1 :] = [analysis]
            self._trim_history()
            self._at = len(self._history) - 1
        if analysis.cohort.cases is not current.cohort.cases:
            self.work.clear()
        self.changed.emit()

    def change(self, edit: Callable[[Analysis], Analysis]) -> None:
        self.commit(edit(self._history[self._at]))

    def activate(self, name: str) -> None:
        if name in self.analysis.models and name != self.analysis.active.model.name:
            self.commit(self.analysis.changed(active=name), amend=True)

    def rebuild(self, setup: Setup, files: Files | None = None, previous: Cohort | None = None) -> None:
        """Commit a setup that may change the rows or need another pass over them."""
        cohort = previous or self.analysis.cohort
        source = files or cohort.dataset.files
        new_files = self.analysis.new_files

        def rebuilt(progress: Progress) -> Analysis:
            return replace(analyse_ahead(progress, source, setup, cohort), new_files=new_files)

        if len(cohort.dataset.rows) > QUICK_ROWS:
            self.task.start("Updating", rebuilt, self.commit)
            return
        try:
            self.commit(rebuilt(unwatched))
        except CutlineError as error:
            self.task.failed.emit(error)

    def drag(self, name: str, index: int, second: bool = False) -> None:
        """Preview a model's threshold, or its second one; `drop` commits it."""
        before = self._history[self._at]
        if self._preview is None or self._dragged != (name, index, second):
            self._dragged = name, index, second
            cut = before.second_cut(name) if second else before.cuts[name]
            stays = cut is not None and index == cut.index  # one that has not moved keeps its value and its origin
            self._preview = before.changed(active=name) if stays else before.moved_to(name, index, second)
            self.changed.emit()

    def drop(self, amend: bool = False) -> None:
        if self._preview is not None:
            before = self._history[self._at].setup
            self.commit(self._preview, amend or replace(self._preview.setup, active=before.active) == before)

    def cancel_drag(self) -> None:
        self._preview = None
        self.changed.emit()

    def step(self, steps: int, amend: bool = False, second: bool = False) -> None:
        """Flag this many more observed scores of the active model."""
        name = self.analysis.active.model.name
        cut = self.analysis.second_cut(name) if second else self.analysis.active
        if cut and cut.model.has_scores and not self.is_dragging:
            sweep = cut.model.sweep
            self.drag(name, min(max(cut.index + steps, sweep.first), sweep.tally.last), second)
            self.drop(amend)

    def undo(self) -> None:
        self._go_to(self._at - self.can_undo)

    def redo(self) -> None:
        self._go_to(self._at + self.can_redo)

    def _go_to(self, at: int) -> None:
        if not self.is_dragging:
            self._at = at
            self.changed.emit()

    def _trim_history(self) -> None:
        del self._history[:-UNDO_STEPS]
        current = set(self._history[-1].models.values())
        while len(self._history) > 2:
            earlier = {model for analysis in self._history for model in analysis.models.values()} - current
            if sum(len(model.scores) for model in earlier) <= UNDO_SCORES:
                break
            del self._history[0]
