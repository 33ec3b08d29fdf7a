"""The empty window: ways to get a table in."""

from pathlib import Path

from PySide6.QtCore import QSettings, QSize, Qt, Signal
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QLabel, QWidget

from cutline_gui.recent import recent_files
from cutline_gui.widgets.basics import (
    STRETCH,
    Card,
    breakable,
    button,
    column,
    holder,
    label,
    literal,
    named,
    row,
    tooltip,
)
from cutline_resources import ICON, SampleFile, samples

WIDTH = 1080
FORMATS = "CSV, Excel, OpenDocument, SPSS, Stata, SAS, Parquet or JSON. Nothing leaves this computer."


class StartPage(QWidget):
    browse_requested = Signal()
    paste_requested = Signal()
    counts_requested = Signal()
    plan_requested = Signal()
    restore_requested = Signal()
    discard_requested = Signal()
    sample_chosen = Signal(object)
    path_chosen = Signal(object)

    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self._settings = settings
        icon = QLabel(pixmap=QIcon(str(ICON)).pixmap(QSize(52, 52), self.devicePixelRatio()))
        name = column(
            label("Cutline", scale=2, bold=True), label("Choose a threshold. Compare models.", "muted"), spacing=0
        )
        self.open_button = button("Open a file…", self.browse_requested.emit, "primary", "open")
        invitation = [
            label("Drop a table here", scale=1.3, bold=True),
            label("One row for each case, with its true outcome and one or more scores or predictions.", wrap=True),
            label(FORMATS, "muted", wrap=True),
        ]
        for line in invitation:
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = row(
            STRETCH,
            self.open_button,
            button("Paste cells", self.paste_requested.emit, name="paste"),
            button("Type in counts…", self.counts_requested.emit, name="type_counts"),
            STRETCH,
        )
        self._drop = named(QFrame(), "drop_zone")
        self._drop.setProperty("role", "drop")
        self._drop.setLayout(column(*invitation[:2], buttons, invitation[2], spacing=12, margin=18))
        cards = [self._sample_card(sample) for sample in samples()]
        self._recent_title, self._recent = label("Recent files", bold=True), column(spacing=0)
        self._interrupted = named(label(wrap=True), "interrupted")
        restore = button("Restore", self.restore_requested.emit, "primary", "restore")
        discard = button("Discard", self.discard_requested.emit, name="discard")
        self._recovery = Card("Cutline did not close properly", self._interrupted, restore, discard)
        self._recovery.hide()
        plan = button("No data yet? Plan a study…", self.plan_requested.emit, "link", "plan_study")
        content = holder(
            column(
                row(icon, name, STRETCH, plan, spacing=14),
                self._recovery,
                self._drop,
                label("Or try a sample", bold=True),
                *(row(*own, spacing=12, stretch=[1] * len(own)) for own in (cards[:2], cards[2:])),
                self._recent_title,
                self._recent,
                spacing=12,
            )
        )
        content.setMaximumWidth(WIDTH)
        self.setLayout(column(STRETCH, row(STRETCH, content, STRETCH, stretch=[1, 100, 1]), STRETCH, margin=16))
        self.setTabOrder(self._drop.findChildren(QWidget, "type_counts")[0], plan)  # opening a file comes first
        self._listed: list[Path] | None = None
        self.show_recent()

    def _sample_card(self, sample: SampleFile) -> Card:
        choose = button("Open", lambda: self.sample_chosen.emit(sample), name=f"sample_{sample.path.stem}")
        choose.setAccessibleName(f"Open the sample: {sample.title}")
        credit = label(f"{sample.source}. {sample.licence}.", "muted", 0.85, wrap=True)
        return Card(sample.title, column(label(sample.about, wrap=True), credit, STRETCH, spacing=6), choose)

    def offer_recovery(self, name: str | None, was_pasted: bool = False) -> None:
        self._recovery.setVisible(name is not None)
        again = " The cells themselves were not: copy them again before you restore." if was_pasted else ""
        self._interrupted.setText(breakable(f"Your columns, thresholds and other choices for {name} were kept.{again}"))

    def show_recent(self) -> None:
        if (paths := recent_files(self._settings)) == self._listed:
            return
        self._listed = paths
        while item := self._recent.takeAt(0):
            if widget := item.widget():
                widget.hide()
                widget.deleteLater()
        self._recent_title.setVisible(bool(paths))
        for path in paths[:4]:
            name = self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, WIDTH - 100)
            link = button(literal(name), lambda path=path: self.path_chosen.emit(path), "link", "recent")  # type: ignore[misc]
            link.setToolTip(tooltip(str(path)))
            self._recent.addWidget(link, alignment=Qt.AlignmentFlag.AlignLeft)

    def set_ready_for_drop(self, ready: bool) -> None:
        self._drop.setProperty("ready", ready)
        self._drop.style().polish(self._drop)
