"""The open study as a file: saving it, knowing whether it has changed, and keeping its setup in case of a crash."""

import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from cutline.progress import Progress
from cutline.project import recovery
from cutline.project.contents import Contents, HeldColumns, contents_of, names_in_use
from cutline.project.file import fingerprint, names_held, write_project
from cutline.saving import is_same_file
from cutline.study.study import Study
from cutline.text import counted, listed
from cutline_gui.crash_record import CrashRecord
from cutline_gui.dialogs.dialog import Answers, ask, ask_where, tell
from cutline_gui.jobs import Errand
from cutline_gui.recent import last_folder, remember_sources, source_places
from cutline_gui.state import State, identity

Role = QMessageBox.ButtonRole
FORMATS = {"cutline": "Cutline project, with case-level data"}
CANCEL: Answers = {"Cancel": (Role.RejectRole, lambda: None)}
Then = Callable[[], object] | None


class Project(QObject):
    changed = Signal()
    saved = Signal(object)  # its path

    def __init__(self, window: QWidget, state: State, settings: QSettings, folder: Path) -> None:
        """`folder` is where setups are kept in case of a crash."""
        super().__init__(window)
        self._window, self.state, self.settings = window, state, settings
        self.path: Path | None = None
        self._unchanged: object = None
        self._seen: str | None = None  # the file's fingerprint when it was opened or saved here
        self._opened = 0
        self.record, self._checksums = CrashRecord(folder), Errand(self)
        self._summed: tuple[object, ...] = ()
        self._recorded: Study | None = None
        state.changed.connect(self._take_checksums)
        state.changed.connect(self._keep_new_setup)

    def start(
        self, study: Study | None, path: Path | None = None, seen: str | None = None, is_unsaved: bool = False
    ) -> None:
        """Put another study in place of the open one."""
        self.path, self._seen, self._opened = path, seen, self._opened + 1
        has_no_file = study and not path and not all(table.source.path for table in study.tables)
        self._unchanged = None if study is None or is_unsaved or has_no_file else _content(study)
        self.state.open(study)

    @property
    def name(self) -> str:
        return self.path.name if self.path else self.state.study.cohort.dataset.files.name

    @property
    def is_modified(self) -> bool:
        return self.state.is_open and _content(self.state.study) != self._unchanged

    @property
    def protected(self) -> list[Path]:
        """What no export may replace."""
        return [*(self.state.study.source_paths if self.state.is_open else ()), *filter(None, [self.path])]

    @property
    def folder(self) -> Path:
        return last_folder(self.settings)

    def remember_folder(self, path: Path) -> None:
        self.settings.setValue("folder", str(path.absolute().parent))

    def proposed(self, what: str = "") -> Path:
        """A place and a name, without its ending, for a file to write."""
        first = self.state.study.tables[0].name if self.state.is_open else ""
        name = " - ".join(filter(None, [self.path.stem if self.path else Path(first).stem, what]))
        return self.folder / re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", name)[:100]

    def unless_unsaved(self, then: Callable[[], object]) -> None:
        """Go on to something that drops the open study, after asking if that would lose work."""
        if not self.is_modified:
            then()
            return
        answers = {
            "Save": (Role.AcceptRole, lambda: self.save(then)),
            "Don't save": (Role.DestructiveRole, then),
            **CANCEL,
        }
        ask(
            self._window,
            "Unsaved changes",
            f"Save your work on {self.name} as a project? Otherwise the changes are lost.",
            answers,
        )

    def save(self, then: Then = None) -> None:
        if self.path is None:
            self.save_as(then)
        else:
            self._save_to(self.path, then, is_told=False)

    def save_as(self, then: Then = None, suffix: str = "") -> None:
        def choose() -> None:
            proposed = self.path.with_name(self.path.stem + suffix) if self.path else self.proposed()
            ask_where(
                self._window,
                "Save the project",
                proposed,
                {ending: self.state.words(text) for ending, text in FORMATS.items()},
                lambda path: self._save_to(path, then, is_told=True),
            )

        text = _case_level(self.state.study, names_in_use(self.state.study))
        ask(self._window, "Save the project", text, {"Choose where…": (Role.AcceptRole, choose), **CANCEL})

    def _save_to(self, path: Path, then: Then, is_told: bool) -> None:
        """Ask first if the open project's file would gain a column, lose one, or lose what someone else saved."""
        study, opened, seen = self.state.study, self._opened, self._seen
        is_own = self.path is not None and (path == self.path or is_same_file(path, self.path))

        def gather(progress: Progress) -> tuple[Contents, HeldColumns]:
            return contents_of(progress, study), names_held(path) if is_own else HeldColumns([], [])

        def gathered(contents: Contents, held: HeldColumns) -> None:
            def write() -> None:
                self._write(study, contents, path, opened, then)

            copy = Role.AcceptRole, lambda: self.save_as(then, " (copy)")
            if is_own and fingerprint(path) not in (None, seen, self._seen):
                text = (
                    f"{path.name} has changed since it was opened or saved in this window, perhaps in another one. "
                    "Replacing it loses those changes."
                )
                answers = {"Save a copy…": copy, "Replace": (Role.DestructiveRole, write), **CANCEL}
                ask(self._window, "Save the project", text, answers)
                return
            added = [] if is_told or not held.data else [name for name in contents.names.data if name not in held.data]
            texts = [_case_level(study, added)] if added else []
            answers = {"Save": (Role.AcceptRole, write)}
            if dropped := _dropped(held, contents.names):
                texts.append(
                    f"A project holds only the columns in use, so {path.name} will lose {dropped}. "
                    "If you have those data nowhere else, save a copy instead."
                )
                answers["Save a copy…"] = copy
            if texts:
                ask(self._window, "Save the project", "\n\n".join(texts), {**answers, **CANCEL})
            else:
                write()

        self.state.outputs.start(f"Saving {path.name}", gather, lambda found: gathered(*found))

    def _write(self, study: Study, contents: Contents, path: Path, opened: int, then: Then) -> None:
        remember_sources(self.settings, contents.sources)
        places = source_places(self.settings)

        def write(progress: Progress) -> str | None:
            write_project(progress, contents, path, places)
            return fingerprint(path)

        def go_on() -> None:
            if then and opened == self._opened:
                self.unless_unsaved(then)

        def written(seen: str | None) -> None:
            self.remember_folder(path)
            self.saved.emit(path)
            self.state.outputs.say(study.words("Saved, with its case-level data: {path}", path=path))
            if opened == self._opened:
                self.path, self._unchanged, self._seen = path, _content(study), seen
                self._keep_setup()
                self.changed.emit()
            if contents.omissions:
                text = "\n\n".join([f"{path.name} is saved.", *contents.omissions])
                tell(self._window, "Saved, with a gap", text).finished.connect(go_on)
            else:
                go_on()

        self.state.outputs.start(f"Saving {path.name}", write, written)

    def _take_checksums(self) -> None:
        """Before the files can change. Those of large files reach the crash record once they are known."""
        tables = self.state.study.tables if self.state.is_open else ()
        if tables != self._summed:
            self._summed = tables
            self._checksums.start("", lambda _: [table.checksum for table in tables], lambda _: self._keep_setup())

    def _keep_new_setup(self) -> None:
        if not self.state.is_open or self.state.study is not self._recorded:
            self._keep_setup()

    def _keep_setup(self) -> None:
        if not self.state.is_dragging:
            self._recorded = self.state.study if self.state.is_open else None
            is_at_risk = self.state.is_open and (self.is_modified or not self.path)
            self.record.keep(recovery.record(self.state.study, self.path, self._seen) if is_at_risk else None)


def _case_level(study: Study, columns: list[str]) -> str:
    rows = counted(len(study.cohort.dataset.rows), "row")
    return (
        f"The project file will contain {study.words('case-level')} data: all {rows} of {listed(columns)}. "
        "That lets it open on another computer, without the source. It records the source's name, but not its "
        "folder.\n\n"
        "It is not encrypted. Store and share it as carefully as the source itself."
    )


def _dropped(held: HeldColumns, kept: HeldColumns) -> str:
    own = [name for name in held.data if name not in kept.data]
    new = [name for name in held.new_data if name not in kept.new_data]
    parts = [listed(own)] if own else []
    if new:
        parts.append(f"the new data's {listed(new)}")
    return ", and ".join(parts)


def _content(study: Study) -> object:
    """Which model is selected is no change worth asking about."""
    setup, *data = identity(study)
    return setup, replace(study.view, active=None), *data
