"""Getting from a file, a sample or the clipboard to an open study. A failure leaves the open one as it was."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from cutline.configure import answers_from, setup_from
from cutline.errors import CutlineError
from cutline.options import Options
from cutline.progress import Progress, part
from cutline.project.file import fingerprint
from cutline.project.recovery import Recovery
from cutline.project.reopening import reloaded
from cutline.project.restoring import Restored, restored
from cutline.questions import Answer, Unanswered
from cutline.reading.files import Files
from cutline.reading.folders import with_folders_opened
from cutline.reading.formats import is_project, open_table
from cutline.reading.source import Held, Source
from cutline.reshaping import configured, shaped_like
from cutline.run import from_project, refuse_unused_files, with_new_data
from cutline.setup.setup import Setup
from cutline.study.opening import analyse_ahead
from cutline.study.study import Study
from cutline.text import counted
from cutline.vocabulary import Vocabulary
from cutline_gui.dialogs.columns.dialog import ColumnsDialog
from cutline_gui.dialogs.columns.draft import Draft
from cutline_gui.dialogs.counts import CountsDialog
from cutline_gui.dialogs.dialog import ask_for_file, ask_for_files, tell
from cutline_gui.dialogs.questions import QuestionsDialog
from cutline_gui.project import Project
from cutline_gui.recent import forget_sources, recent_files, set_recent_files, source_places
from cutline_gui.widgets.export_button import Export
from cutline_resources import SampleFile


class Opener(QObject):
    recent_changed = Signal()

    def __init__(self, window: QWidget, project: Project, export: Callable[[Export], None]) -> None:
        super().__init__(window)
        self._window, self._project, self._export = window, project, export
        self._state, self._settings = project.state, project.settings
        self._state.errand.failed.connect(self._refuse)
        project.saved.connect(self._remember)

    @property
    def recent(self) -> list[Path]:
        return recent_files(self._settings)

    def set_recent(self, paths: Sequence[Path]) -> None:
        set_recent_files(self._settings, paths)
        self.recent_changed.emit()

    def forget_paths(self) -> None:
        forget_sources(self._settings)
        self.set_recent([])

    def _remember(self, path: Path) -> None:
        self._project.remember_folder(path)
        self.set_recent([path, *self.recent])

    def browse(self) -> None:
        ask_for_files(self._window, "Open a table or a project", self._project.folder, self.open_paths)

    def browse_new_data(self) -> None:
        ask_for_file(self._window, "Open the new data", self._project.folder, self._open_new_data)

    def _open_new_data(self, path: Path) -> None:
        columns, source = self._state.study.setup.columns, Source(path)
        named = [columns.truth, *(name for model in columns.models for name in model.columns)]
        first = self._state.study.tables[0]
        self._state.errand.start(
            f"Opening {path.name}",
            lambda progress: shaped_like(progress, Files((open_table(progress, source, named),)), first),
            lambda files: self._state.change(lambda study: replace(study, new_files=files)),
        )

    def open_paths(self, paths: Sequence[Path], options: Options | None = None) -> None:
        paths, options = [path.expanduser().absolute() for path in paths], options or Options()
        if len(paths) == 1 and is_project(paths[0]):
            self._project.unless_unsaved(lambda: self._open_project(paths[0], options))
            return
        try:
            paths = with_folders_opened(paths)
        except CutlineError as error:
            self._refuse(error)
        else:
            self._open([Source(path, layout=options.layout()) for path in paths], options)

    def open_held(self, tables: Sequence[Held | str], options: Options) -> None:
        """Tables that Python has handed over, perhaps beside files."""
        self._open([Source.of(table, options.layout()) for table in tables], options, remember=False)

    def _open_project(self, path: Path, options: Options) -> None:
        places = source_places(self._settings)

        def read(progress: Progress) -> tuple[str | None, Study]:
            return fingerprint(path), from_project(progress, path, options, places)

        def opened(seen: str | None, study: Study) -> None:
            self._remember(path)
            self._project.start(study, path, seen, is_unsaved=bool(options.given))
            if study.source_paths:
                self._state.outputs.say("These are the data as they were saved. File > Reload source reads them anew.")

        self._state.errand.start(f"Opening {path.name}", read, lambda found: opened(*found))

    def reload(self) -> None:
        """Put the setup to the source files as they are now. Where one has gone, ask where it is."""
        self._reload_from([table.source for table in self._state.study.tables])

    def _reload_from(self, sources: list[Source], answers: Sequence[Answer] = ()) -> None:
        study = self._state.study
        for at, source in enumerate(sources):
            if source.path and not source.path.exists():

                def found(path: Path, at: int = at) -> None:
                    self._reload_from([*sources[:at], replace(sources[at], path=path), *sources[at + 1 :]])

                ask_for_file(self._window, f"Where is {source.name} now?", self._project.folder, found)
                return

        def reread(fresh: Study) -> None:
            self._commit(fresh)
            cases = f"{counted(fresh.cohort.sample.n, 'case')}, where there were {study.cohort.sample.n:,}"
            self._state.outputs.say(f"Reloaded: {cases}. Undo brings the earlier data back.")

        asking = self._asking(lambda more: self._reload_from(sources, [*answers, *more]))
        self._state.errand.start(
            "Reloading", lambda progress: reloaded(progress, study, sources, answers), reread, asking
        )

    def restore(self, record: Path, recovery: Recovery, answers: Sequence[Answer] = ()) -> None:
        pasted, places = QGuiApplication.clipboard().text(), source_places(self._settings)

        def show(found: Restored) -> None:
            study, path, differences = found
            seen = (recovery.fingerprint or fingerprint(path)) if path else None
            self._project.record.take_over(record)
            self._project.start(study, path, seen, is_unsaved=True)
            if differences:
                tell(self._window, "Restored, with a difference", "\n\n".join(differences))

        asking = self._asking(lambda more: self.restore(record, recovery, [*answers, *more]))
        self._state.errand.start(
            "Restoring", lambda progress: restored(progress, recovery, places, pasted, answers), show, asking
        )

    def _asking(self, try_again: Callable[[list[Answer]], None]) -> Callable[[CutlineError], None]:
        """For work that may raise questions."""

        def refused(error: CutlineError) -> None:
            if isinstance(error, Unanswered):
                QuestionsDialog(self._window, error.questions, try_again, self._state.words).open()
            else:
                self._refuse(error)

        return refused

    def _commit(self, study: Study) -> None:
        _release(study)
        self._state.commit(study)

    def open_sample(self, sample: SampleFile) -> None:
        self._open([Source(sample.path)], Options.of(sample.options), remember=False)

    def paste(self) -> None:
        self.open_text(QGuiApplication.clipboard().text())

    def open_text(self, text: str) -> None:
        if "\n" in text.strip() or "\r" in text.strip():
            self._open([Source(pasted=text)], Options())
        else:
            tell(self._window, "Nothing to paste", "Copy the cells in your spreadsheet first, with their header row.")

    def type_counts(self) -> None:
        dialog = CountsDialog(self._window, self._export)
        dialog.accepted.connect(lambda: self._project.unless_unsaved(partial(self._project.start, dialog.study)))
        dialog.open()

    def edit_columns(self, and_add_a_file: bool = False) -> None:
        cohort, columns = self._state.study.source, self._state.study.setup.columns
        files = cohort.dataset.files
        setup = replace(self._state.study.setup, columns=cohort.settled(columns))
        sources = [table.source for table in files.tables]
        dialog = ColumnsDialog(self._window, Draft(sources, files, setup, cohort.dataset, words=self._state.words))
        dialog.accepted.connect(lambda: self._change_columns(dialog))
        dialog.open()
        if and_add_a_file:
            dialog.ask_for_another()

    def _change_columns(self, dialog: ColumnsDialog) -> None:
        outcome = dialog.outcome
        assert outcome.columns is not None
        current = self._state.study.source  # whose models are sorted already
        known = current if outcome.dataset is current.dataset else outcome.cohort
        columns = outcome.columns.named_like(self._state.study.setup.columns)
        self._state.rebuild(self._state.study.setup_with(columns), outcome.files, known)

    def _open(self, sources: list[Source], options: Options, remember: bool = True) -> None:
        title = f"Opening {sources[0].name}"

        def start() -> None:
            self._state.errand.start(
                title, lambda progress: _load(progress, sources, options), lambda found: then(*found)
            )

        def then(files: Files | None, setup: Setup | None, study: Study | None) -> None:
            if study:
                self._show(study, remember)
                return
            try:
                answers = () if setup else answers_from(options, files.find if files else str)
            except CutlineError as error:
                self._refuse(error)
                return
            words = Vocabulary(options.vocabulary or "model")  # nothing is proposed until the columns are known
            draft = Draft(sources, files, setup, answers=answers, by=options.model_column, words=words)
            dialog = ColumnsDialog(self._window, draft)
            dialog.accepted.connect(lambda: self._analyse(dialog, setup, options))
            dialog.open()

        self._project.unless_unsaved(start)

    def _analyse(self, dialog: ColumnsDialog, given: Setup | None, options: Options) -> None:
        files, columns, cohort = dialog.outcome.files, dialog.outcome.columns, dialog.outcome.cohort
        assert files is not None
        assert columns is not None

        def analyse(progress: Progress) -> Study:
            setup = (
                given.with_columns(columns.named_like(given.columns)) if given else setup_from(options, files, columns)
            )
            return with_new_data(analyse_ahead(progress, files, setup, cohort), options.validate, options)

        self._state.errand.start(f"Opening {files.name}", analyse, self._show)

    def _show(self, study: Study, remember: bool = True) -> None:
        _release(study)
        if remember and (path := study.tables[0].source.path):
            self._remember(path)
        self._project.start(study)

    def _refuse(self, error: CutlineError) -> None:
        tell(self._window, "Cutline cannot use this", self._state.words.of(error.cause))
        self._state.changed.emit()  # puts back a control whose change was refused


def _release(study: Study) -> None:
    """Free what only choosing columns needed."""
    for table in study.tables:
        table.release()


def _load(
    progress: Progress, sources: list[Source], options: Options
) -> tuple[Files | None, Setup | None, Study | None]:
    """As far as the options lead. A problem that a choice in the columns dialog can mend is left for the dialog."""
    files = setup = None
    try:
        opening = part(progress, 0, 4 if options.names_the_columns else 1)
        tables = (
            open_table(part(opening, at, len(sources)), source, options.named_columns)
            for at, source in enumerate(sources)
        )
        files = Files(tuple(tables), options.by_row_order)
        if options.names_the_columns:
            try:
                files, setup = configured(progress, files, options)
            except CutlineError as error:
                if error.field == "id":  # of rows that cannot be paired, which the dialog can mend
                    return files, None, None
                raise
            refuse_unused_files(files, setup)
            study = analyse_ahead(lambda done: progress(0.25 + 0.75 * done), files, setup)
            return files, setup, with_new_data(study, options.validate, options)
    except CutlineError as error:
        if error.field == "file" or (files and setup is None):
            raise
    if files:
        _ = files.tables[-1].preview  # for the dialog; with hundreds of columns it takes a while
    return files, setup, None
