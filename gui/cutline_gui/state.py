"""The one object that holds the current study and its history."""

import gc
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from cutline.data.cohort import Cohort
from cutline.errors import CutlineError
from cutline.progress import Progress, unwatched
from cutline.reading.files import Files
from cutline.reading.memory import give_back
from cutline.remembering import forget
from cutline.setup.setup import MOST_SHOWN, Limit, Setup
from cutline.study.opening import analyse_ahead
from cutline.study.ranking import ranked
from cutline.study.study import Study
from cutline.vocabulary import Vocabulary
from cutline.work import QUICK_ROWS
from cutline_gui.jobs import BackgroundWork, Errand, Outputs, under_way, workers
from cutline_gui.steps import Steps

UNDO_STEPS = 500
UNDO_BYTES = 500 * 2**20  # earlier sets of rows are kept for undo until they take this much


class State(QObject):
    changed = Signal()
    leaving = Signal()  # before `opened`, while the study that goes is still here
    opened = Signal()
    reworded = Signal(object)  # the Vocabulary, before the first drawing in it: for widgets that are built once

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.work = BackgroundWork(self)
        self.errand = Errand(self)
        self.outputs = Outputs(self)
        self.steps, self._freeing = Steps(self), Errand(self)
        self.work.gives_way = lambda: self.steps.are_urgent
        self._history: list[Study] = []
        self._at = -1
        self._preview: Study | None = None
        self._preview_needs_rebuilding = False
        self.limit_sign: Any = "≥"  # as picked before there is a limit
        self._last_words = Vocabulary.MODEL
        self.changed.connect(self._follow_the_words)

    @property
    def words(self) -> Vocabulary:
        return self.study.words if self.is_open else Vocabulary.MODEL

    def _follow_the_words(self) -> None:
        if self.words is not self._last_words:
            self._last_words = self.words
            self.reworded.emit(self.words)

    def keep_worded(self, show: Callable[[str], object], own_text: str) -> None:
        """For a text outside the pages, which are built again for another vocabulary."""
        show(self.words(own_text))
        self.reworded.connect(lambda words: show(words(own_text)))

    @property
    def is_open(self) -> bool:
        return bool(self._history)

    @property
    def study(self) -> Study:
        return self._preview or self._history[self._at]

    @property
    def settled(self) -> Any:
        """The study without the drag that may be under way."""
        return self._history[self._at]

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
        self.leaving.emit()
        self.errand.cancel()  # a change that is under way belongs to the study that goes
        unused = [] if self.outputs.errand.job else [self._history, self.work.results]  # an output still uses them
        self.work.clear()
        self.limit_sign = "≥"
        self._history, self._at, self._preview = ([study], 0, None) if study else ([], -1, None)
        self.opened.emit()
        self.steps.take_later(partial(self._free, unused, under_way()))  # after its pages
        self.changed.emit()

    def _free(self, unused: object, users: list[Future[Any]]) -> None:
        """A study is in cycles, and may be gigabytes. What a worker can free first shortens the collector's stall."""

        def drop_steps(_: Progress) -> None:
            wait(users)
            forget(unused)

        def collect(_: None) -> None:
            gc.collect()
            workers.submit(give_back)

        self._freeing.start("", drop_steps, collect)

    def commit(self, study: Study, amend: bool = False) -> None:
        """With `amend`, the change is no step of its own for undo."""
        current, self._preview = self._history[self._at], None
        if amend or identity(study) == identity(current):
            self._history[self._at] = study
        else:
            self._history[self._at + 1 :] = [study]
            self._trim_history()
            self._at = len(self._history) - 1
        if study.cohort.sample is not current.cohort.sample:
            # Showing a model may change the rows in view, but not those that all models are ranked on.
            rankings = {piece: found for piece, found in self.work.done.items() if piece[0] is ranked}
            self.work.clear()
            if study.cohort.dataset is current.cohort.dataset:
                self.work.done.update(rankings)
        self.changed.emit()

    def change(self, edit: Callable[[Any], Study]) -> None:
        self.commit(edit(self.settled))

    def set(self, **changes: Any) -> None:
        """Fields of the setup that leave the rows and the models as they are."""
        self.commit(self.settled.changed(**changes))

    def view(self, **changes: Any) -> None:
        self.commit(self.study.viewed(**changes), amend=True)

    def activate(self, name: str) -> None:
        if name in self.study.subjects and name != self.study.active.name:
            self.view(active=name)

    def show_or_hide(self, name: str) -> None:
        hidden = self.study.setup.hidden ^ {name}
        shown = len(self.study.setup.model_names) - len(hidden)
        if 0 < shown <= MOST_SHOWN:
            self.rebuild(self.study.setup_showing(hidden))
            return
        if shown:
            self.outputs.say(self.words(f"Up to {MOST_SHOWN} models are shown at once. Untick one first."))
        self.changed.emit()  # puts the tick back; the last model stays

    def rebuild(
        self,
        setup: Setup,
        files: Files | None = None,
        previous: Cohort | None = None,
        amend: bool = False,
        refused: Callable[[CutlineError], None] | None = None,
    ) -> None:
        """Commit a setup that may change the rows or need another pass over them."""
        earlier, cohort = self.study, previous or self.study.source

        def rebuilt(progress: Progress) -> Study:
            return analyse_ahead(progress, files or cohort.dataset.files, setup, cohort).following(earlier)

        shown = len(setup.model_names) - len(setup.hidden)
        passes = shown if shown > MOST_SHOWN else 1  # too many are ranked first
        self._commit_when_ready(rebuilt, passes * len(cohort.dataset.rows), amend, refused or self.errand.failed.emit)

    def change_slowly(self, edit: Callable[[Any], Study], refused: Callable[[CutlineError], None]) -> None:
        """For an edit that takes a pass over the rows."""
        study = self.study
        self._commit_when_ready(lambda _: edit(study), len(study.cohort.dataset.rows), False, refused)

    def _commit_when_ready(
        self, make: Callable[[Progress], Study], rows: int, amend: bool, refused: Callable[[CutlineError], None]
    ) -> None:
        if rows > QUICK_ROWS:
            self.errand.start("Updating", make, lambda study: self.commit(study, amend), refused)
            return
        try:
            study = make(unwatched)
        except CutlineError as error:
            refused(error)
        else:
            self.commit(study, amend)

    def ask(self, limit: Limit | None = None, one_class: str | None = None) -> None:
        """Make a yes-or-no question of another task; with neither, drop the question."""
        self.rebuild(self.study.setup.asking(limit, one_class))

    def preview(self, study: Study, needs_rebuilding: bool = False) -> None:
        """Show a study during a drag; `drop` commits it."""
        self._preview, self._preview_needs_rebuilding = study, needs_rebuilding
        self.changed.emit()

    def drop(self, amend: bool = False) -> None:
        preview, self._preview = self._preview, None
        if preview and self._preview_needs_rebuilding:
            self.rebuild(preview.setup, amend=amend)
        elif preview:
            self.commit(preview, amend)

    def cancel_drag(self) -> None:
        self._preview = None
        self.changed.emit()

    def undo(self) -> None:
        self._go_to(max(self._at - 1, 0))

    def redo(self) -> None:
        self._go_to(min(self._at + 1, len(self._history) - 1))

    def _go_to(self, at: int) -> None:
        """The view stays, as it is no step of its own. But the model that was active then is active again."""
        if not self.is_dragging:
            study = self._history[at]
            if (view := replace(self.settled.view, active=study.view.active)) != study.view:
                self._history[at] = replace(study, view=view)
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


def identity(study: Study) -> tuple[Setup, object, Files | None]:
    return study.setup, study.cohort.dataset, study.new_files


def _models(study: Study) -> set[Any]:
    return {*study.cohort.models.values(), *study.source.models.values()}
