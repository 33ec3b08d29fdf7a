"""The format, size and resolution of a figure, with a preview of it."""

from typing import Any

from PySide6.QtCore import QSettings, QSignalBlocker, Qt
from PySide6.QtGui import QPixmap
from PySide6.QtWidgets import QCheckBox, QFormLayout, QLabel, QSpinBox, QWidget

from cutline.errors import CutlineError
from cutline.exhibits.figure import COLUMN_MM, PAGE_MM, Figure, Size
from cutline.export.printing import MM_PER_INCH, height_for, render, usual_size
from cutline.progress import Progress
from cutline_gui.dialogs.dialog import Dialog
from cutline_gui.jobs import BackgroundWork
from cutline_gui.widgets.basics import STRETCH, Choice, caption, column, label, named, row

KINDS = {"pdf": "PDF (vector)", "svg": "SVG (vector, editable)", "png": "PNG (pixels)"}
SLIDE = 250, 125
WIDTHS = {
    COLUMN_MM: "One column",
    120: "One and a half columns",
    PAGE_MM: "Full page width",
    SLIDE[0]: "Slide",
    0: "Other",
}
PREVIEW = 480, 460


def _preview(progress: Progress, figure: Figure, size: Size) -> bytes:
    return render(figure, "png", size)


class FigureDialog(Dialog):
    def __init__(self, parent: QWidget, figure: Figure, settings: QSettings) -> None:
        super().__init__(parent, f"Export figure: {figure.name}", "figure_dialog", "Export…")
        self._figure, self._settings = figure, settings
        self.work = BackgroundWork(self, forgetful=True)
        self.work.ready.connect(self._draw)
        self.kind, self.preset = Choice("figure_format", "", 20), Choice("figure_preset", "", 20)
        remembered: Any = settings.value("figure_format")
        self.kind.offer(KINDS, remembered if remembered in KINDS else "pdf")
        self.kind.on_choice(lambda _: self._draw())
        self.preset.on_choice(lambda width: self.across.setValue(width or self.across.value()))
        self.across, self.down = (self._number(name, 30, 1000, " mm") for name in ("figure_width", "figure_height"))
        self.dpi = self._number("figure_dpi", 72, 2400, " dpi")
        self.dpi.setValue(600)
        self.preview = named(QLabel("Drawing…", alignment=Qt.AlignmentFlag.AlignCenter), "figure_preview", "Preview")
        self.preview.setWordWrap(True)
        self.preview.setFixedSize(*PREVIEW)
        self.pixels, form = label(role="muted", wrap=True), QFormLayout()
        fields = self.kind, self.preset, self.across, self.down, self.dpi
        for text, field in zip(("&Format", "&Size", "&Width", "&Height", "&Resolution"), fields, strict=True):
            form.addRow(caption(text, field), field)
        self.legend = named(QCheckBox("&Legend"), "figure_legend")
        self.legend.setChecked(True)
        self.legend.clicked.connect(lambda: self._widened(self.across.value()))
        form.addRow("", self.legend)
        self.setLayout(row(self.preview, column(form, self.pixels, STRETCH, self.buttons()), spacing=16, margin=14))
        self.across.valueChanged.connect(self._widened)
        for field in (self.down, self.dpi):
            field.valueChanged.connect(self._draw)
        self.across.setValue(int(usual_size(figure).width))

    def _number(self, name: str, least: int, most: int, unit: str) -> QSpinBox:
        field = named(QSpinBox(minimum=least, maximum=most, suffix=unit), name)
        field.setKeyboardTracking(False)
        field.setCorrectionMode(QSpinBox.CorrectionMode.CorrectToNearestValue)
        return field

    @property
    def chosen_size(self) -> Size:
        return Size(self.across.value(), self.down.value(), self.dpi.value(), self.legend.isChecked())

    def _widened(self, width: int) -> None:
        """The height follows, until it is set itself."""
        self.preset.offer(WIDTHS, width if width in WIDTHS else 0)
        with QSignalBlocker(self.down):
            height = height_for(self._figure, Size(width, has_legend=self.legend.isChecked()))
            self.down.setValue(SLIDE[1] if width == SLIDE[0] and not self._figure.y.opposite else int(height))
        self._draw()

    def _draw(self) -> None:
        size, is_png, ratio = self.chosen_size, self.kind.value == "png", self.devicePixelRatio()
        self.dpi.setEnabled(is_png)
        self.confirm.setEnabled(True)
        across, down = (int(length * size.dpi / MM_PER_INCH) for length in (size.width, self.down.value()))
        self.pixels.setText(f"{across:,} × {down:,} pixels" if is_png else "Sharp at any size, with real text.")
        with self.work.drawing():
            try:
                dpi = ratio * MM_PER_INCH * min(PREVIEW[0] / size.width, PREVIEW[1] / self.down.value())
                picture = self.work.get(_preview, self._figure, size._replace(dpi=max(int(dpi), 10)))
            except CutlineError as error:
                picture = None
                self.preview.setText(error.cause)
                self.confirm.setEnabled(False)
        if picture:
            pixmap = QPixmap()
            pixmap.loadFromData(picture)
            pixmap.setDevicePixelRatio(ratio)
            self.preview.setPixmap(pixmap)

    def done(self, result: int) -> None:
        self.work.clear()
        if result:
            self._settings.setValue("figure_format", self.kind.value)
        super().done(result)
