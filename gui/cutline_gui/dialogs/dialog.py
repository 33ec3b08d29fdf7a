"""What the dialogs share. They open without blocking, and delete themselves when closed."""

from collections.abc import Callable, Mapping
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QFileDialog, QMessageBox, QToolButton, QWidget

from cutline_gui.widgets.basics import button, set_role

Answers = Mapping[str, tuple[QMessageBox.ButtonRole, Callable[[], object]]]  # by their buttons' texts
TABLES = (
    "Tables and projects (*.cutline *.csv *.tsv *.tab *.txt *.dat *.gz *.xlsx *.xlsm *.xlsb *.xls *.ods *.parquet "
    "*.feather *.arrow *.npy *.npz *.json *.jsonl *.ndjson *.sav *.zsav *.dta *.sas7bdat *.xpt)"
)
ARROWS = {
    "backButton": Qt.ArrowType.LeftArrow,
    "forwardButton": Qt.ArrowType.RightArrow,
    "toParentButton": Qt.ArrowType.UpArrow,
}


class Dialog(QDialog):
    def __init__(self, parent: QWidget, title: str, name: str, confirm: str = "OK") -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setObjectName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.confirm = button(confirm, role="primary", name="confirm")

    def fit_on_screen(self, width: int, height: int) -> None:
        self.resize(self.screen().availableSize().shrunkBy(self.contentsMargins() + 30).boundedTo(QSize(width, height)))

    def buttons(self, cancel: bool = True) -> QDialogButtonBox:
        box = QDialogButtonBox(self)
        box.addButton(self.confirm, QDialogButtonBox.ButtonRole.AcceptRole)
        if cancel:
            box.addButton(button("Cancel", name="dismiss"), QDialogButtonBox.ButtonRole.RejectRole)
        self.confirm.setDefault(True)
        box.accepted.connect(self.accept)
        box.rejected.connect(self.reject)
        return box


def _box(parent: QWidget, title: str, text: str, icon: QMessageBox.Icon) -> QMessageBox:
    box = QMessageBox(icon, title, text, parent=parent)
    box.setObjectName("message")
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    return box


def tell(parent: QWidget, title: str, text: str, icon: QMessageBox.Icon = QMessageBox.Icon.Warning) -> QDialog:
    box = _box(parent, title, text, icon)
    box.open()
    return box


def ask(parent: QWidget, title: str, text: str, answers: Answers) -> None:
    """The first answer is the usual one. What follows from an answer happens once the box has closed."""
    box = _box(parent, title, text, QMessageBox.Icon.NoIcon)
    buttons = {box.addButton(words, role): then for words, (role, then) in answers.items()}
    box.setDefaultButton(usual := next(iter(buttons)))
    set_role(usual, "primary")
    box.finished.connect(lambda: buttons.get(box.clickedButton(), lambda: None)())  # type: ignore[call-overload]
    box.open()


def _file_dialog(parent: QWidget, title: str, folder: Path | None, filters: str) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(folder or ""), filters)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for name, arrow in ARROWS.items():  # Qt's own dialog has black ones, even in the dark
        if tool := dialog.findChild(QToolButton, name):
            tool.setArrowType(arrow)
    return dialog


def ask_where(
    parent: QWidget, title: str, proposed: Path, formats: Mapping[str, str], then: Callable[[Path], None]
) -> None:
    """`proposed` has no ending; `formats` are described by their endings."""
    filters = {f"{words} (*.{ending})": ending for ending, words in formats.items()}
    dialog = _file_dialog(parent, title, proposed.parent, ";;".join(filters))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(next(iter(formats)))
    dialog.selectFile(f"{proposed.name}.{dialog.defaultSuffix()}")
    dialog.filterSelected.connect(lambda chosen: dialog.setDefaultSuffix(filters[chosen]))

    def chosen(name: str) -> None:
        path = Path(name)
        if path.suffix.lower().removeprefix(".") not in formats:
            path = Path(f"{name}.{dialog.defaultSuffix()}")
            if path.exists():  # the dialog has not asked about replacing this one
                tell(parent, title, f"{path.name} exists already. To replace it, type its whole name.")
                return
        then(path)

    dialog.fileSelected.connect(chosen)
    dialog.open()


def ask_for_files(parent: QWidget, title: str, folder: Path | None, then: Callable[[list[Path]], None]) -> None:
    dialog = _opening_dialog(parent, title, folder, TABLES, QFileDialog.FileMode.ExistingFiles)
    dialog.filesSelected.connect(lambda paths: then(list(map(Path, paths))))
    dialog.open()


def _opening_dialog(
    parent: QWidget, title: str, folder: Path | None, kinds: str, mode: QFileDialog.FileMode
) -> QFileDialog:
    dialog = _file_dialog(parent, title, folder, f"{kinds};;All files (*)")
    dialog.setFileMode(mode)
    dialog.setOption(QFileDialog.Option.HideNameFilterDetails)
    return dialog


def ask_for_file(
    parent: QWidget, title: str, folder: Path | None, then: Callable[[Path], None], kinds: str = TABLES
) -> None:
    dialog = _opening_dialog(parent, title, folder, kinds, QFileDialog.FileMode.ExistingFile)
    dialog.fileSelected.connect(lambda path: then(Path(path)))
    dialog.open()
