"""The one object that holds the current analysis and its history."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from cutline.analysis.analysis import BinaryStudy
from cutline.analysis.building import Previous, analyse_ahead
from cutline.analysis.study import Study
from cutline.analysis.tasks.analysis import parts_of
from cutline.analysis.tasks.scatter import proposed_limit
from cutline.analysis.work import QUICK_ROWS
from cutline.errors import CutlineError
from cutline.progress import Progress, unwatched
from cutline.reading.files import Files
from cutline.setup import Limit, Setup
from cutline.text import exact
from cutline_gui.jobs import BackgroundWork, Outputs, Errand

UNDO_STEPS = 500
UNDO_BYTES = 500 * 2**20  # earlier sets of rows are kept for undo until they take this much


class State(QObject):
    changed = Signal()
    opened = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.work = BackgroundWork(self)
        self.task = Errand(self)
        self.outputs = Outputs(self)
        self._history: list[Study] = []
        self._at = -1
        self._preview: Study | None = None
        self._dragged = "", 0, False
        self.limit_sign: Any = "≥"  # as picked before there is a limit

    @property
    def is_open(self) -> bool:
        return bool(self._history)

    @property
    def study(self) -> Study:
        return self._preview or self._history[self._at]

    @property
    def analysis(self) -> BinaryStudy:
        """For the pages of a yes-or-no question, which are shown only while there is one."""
        return _question(self.study)

    @property
    def is_dragging(self) -> bool:
        return self._preview is not None

    @property
    def can_undo(self) -> bool:
        return self._at > 0

    @property
    def can_redo(self) -> bool:
        return self._at < len(self._history) - 1

    def open(self, study: Study | None) -> None:
        self.task.cancel()  # a change that is under way belongs to the analysis that goes
        self.work.clear()
        self.limit_sign = "≥"
        self._history, self._at, self._preview = ([analysis], 0, None) if analysis else ([], -1, None)
        self.opened.emit()
        self.changed.emit()

    def commit(self, study: Study, amend: bool = False) -> None:
        """With `amend`, the change is no step of its own for undo."""
        current, self._preview = self._history[self._at], None
        if amend:
            self._history[self._at] = study
        elif identity(study) != identity(current):
            self._history[self._at + 1 :] = [study]
            self._trim_history()
            self._at = len(self._history) - 1
        if study.cohort.sample is not current.cohort.sample:
            self.work.clear()
        self.changed.emit()

    def change(self, edit: Callable[[BinaryStudy], BinaryStudy]) -> None:
        self.commit(edit(_question(self._history[self._at])))

    def set(self, **changes: Any) -> None:
        """Fields of the setup that leave the rows and the models as they are."""
        self.commit(self._history[self._at].changed(**changes))

    def activate(self, name: str) -> None:
        if name in self.study.subjects and name != self.study.active.name:
            self.commit(self.study.changed(active=name), amend=True)

    def rebuild(self, setup: Setup, files: Files | None = None, previous: Previous = None, amend: bool = False) -> None:
        """Commit a setup that may change the rows or need another pass over them."""
        cohort, new_files = previous or self.study.source, self.study.new_files
        source = files or cohort.dataset.files

        def rebuilt(progress: Progress) -> Study:
            return analyse_ahead(progress, source, setup, cohort).keeping(new_files)

        self._commit_when_ready(rebuilt, len(cohort.dataset.rows), amend, self.task.failed.emit)

    def change_slowly(self, edit: Callable[[BinaryStudy], BinaryStudy], refused: Callable[[CutlineError], None]) -> None:
        """For an edit that takes a pass over the rows."""
        analysis = self.analysis
        self._commit_when_ready(lambda _: edit(study), len(study.cohort.dataset.rows), False, refused)

    def _commit_when_ready(
        self, make: Callable[[Progress], Study], rows: int, amend: bool, refused: Callable[[CutlineError], None]
    ) -> None:
        if rows > QUICK_ROWS:
            self.task.start("Updating", make, lambda study: self.commit(study, amend), refused)
            return
        try:
            study = make(unwatched)
        except CutlineError as error:
            refused(error)
        else:
            self.commit(study, amend)

    def ask(self, limit: Limit | None = None, one_class: str | None = None) -> None:
        """Make a yes-or-no question of a regression or multiclass task; with neither, drop the question."""
        self.rebuild(self.study.setup.asking(limit, one_class))

    def propose_limit(self) -> None:
        limit = replace(proposed_limit(self.study.source.sample.truth), sign=self.limit_sign)
        self.ask(limit)
        self.outputs.say(
            f"The limit of {exact(limit.value)} is only a place to start. Type your own, or drag its line."
        )

    def drag_limit(self, value: float) -> None:
        """Preview a limit; `drop` commits it."""
        whole, _ = parts_of(self._history[self._at])
        assert whole is not None
        self._preview = whole.changed(limit=replace(whole.setup.limit or Limit(value), value=value))
        self.changed.emit()

    def drag(self, name: str, index: int, second: bool = False) -> None:
        """Preview a model's threshold, or its second one; `drop` commits it."""
        before = _question(self._history[self._at])
        if self._preview is None or self._dragged != (name, index, second):
            self._dragged = name, index, second
            cut = before.second_cut(name) if second else before.cuts[name]
            stays = cut is not None and index == cut.index  # one that has not moved keeps its value and its origin
            self._preview = before.changed(active=name) if stays else before.moved_to(name, index, second)
            self.changed.emit()

    def drop(self, amend: bool = False) -> None:
        if (preview := self._preview) is None:
            return
        before = self._history[self._at].setup
        if isinstance(preview, BinaryStudy):
            self.commit(preview, amend or replace(preview.setup, active=before.active) == before)
        else:
            self._preview = None
            self.rebuild(before.asking(preview.setup.limit), amend=amend)

    def cancel_drag(self) -> None:
        self._preview = None
        self.changed.emit()

    def step(self, steps: int, amend: bool = False, second: bool = False) -> None:
        """Flag this many more observed scores of the active model."""
        name = self.study.active.model.name
        cut = self.study.second_cut(name) if second else self.study.active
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
        current = _models(self._history[-1])
        while len(self._history) > 2:
            earlier = {model for study in self._history for model in _models(study)} - current
            if sum(model.nbytes for model in earlier) <= UNDO_BYTES:
                break
            del self._history[0]


def _question(study: Study) -> BinaryStudy:
    assert isinstance(study, BinaryStudy)
    return study


def identity(study: Study) -> tuple[Setup, object, Files | None]:
    return study.setup, study.cohort.dataset, study.new_files


def _models(study: Study) -> set[Any]:
    return {*study.cohort.models.values(), *study.source.models.values()}
