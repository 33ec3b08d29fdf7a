"""Composing the report, beside a preview. Each choice is a step of the study, and so is saved and can be undone."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt, QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFormLayout, QLineEdit, QListWidget, QListWidgetItem, QPlainTextEdit, QWidget

from cutline.errors import CutlineError
from cutline.exhibits.kinds import KIND_NAMES, in_words_of_its_kind, kind_of, section_name, usual_title
from cutline.exhibits.report import outline_of
from cutline.exhibits.sheets import for_print
from cutline.progress import Progress
from cutline.setup.composition import DECIMALS, Cautions, Composition, Kind, Section
from cutline.text import counted
from cutline.work import Work
from cutline_gui.dialogs.dialog import Dialog
from cutline_gui.dialogs.report_pages import PagesView, Proof, typeset
from cutline_gui.jobs import Errand
from cutline_gui.state import State
from cutline_gui.widgets.basics import STRETCH, Choice, button, caption, column, holder, label, named, row, set_role
from cutline_gui.widgets.ticks import TickList, key_of

TYPING_MS = 350
CAUTIONS = {Cautions.FIRST: "Before all else", Cautions.SUMMARY: "In the summary", Cautions.NOTES: "With the notes"}
PLACES = {None: "By the size of the study"} | {n: f"{0.73142:.{n}f} and {73.142:.{n - 2}f}%" for n in DECIMALS}
HINTS = {
    Section.NOTES: "The notes can be moved, and stay in the report.",
    Section.DOTS: "It shows each person's result, without a name.",
    Section.INTRODUCTION: "It appears once you write something.",
    Section.DISCUSSION: "It appears once you write something.",
}


class ReportDialog(Dialog):
    saving = Signal(str)  # the ending of the file

    def __init__(self, parent: QWidget, state: State, work_for: Callable[[Progress], Work]) -> None:
        super().__init__(parent, "Report", "report_dialog", "Save as PDF…")
        self._state, self._work_for = state, work_for
        self.errand, self.proof = Errand(self), Proof([], {}, {}, {})
        self.typing = QTimer(self, interval=TYPING_MS, singleShot=True)
        self._section, self._turns = Section.SUMMARY, False

        self.kind = Choice("report_kind", "Kind of study")
        self.title, self.authors = named(QLineEdit(), "report_title"), named(QLineEdit(), "report_authors")
        self.sections, self.metrics = TickList("report_sections", "Sections"), TickList("report_metrics", "Metrics")
        for ticks in (self.sections, self.metrics):
            ticks.setSpacing(2)
        self.sections.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.text = named(QPlainTextEdit(tabChangesFocus=True), "report_text", "Your own text in this section")
        self.text.setPlaceholderText("It opens the section. Each line is a paragraph.")
        self.decimals, self.mark = Choice("report_decimals", "Decimals"), Choice("report_mark", "Decimal mark", 6)
        self.cautions = Choice("report_cautions", "Where the cautions go")
        self._up = button("Move up", lambda: self._move(-1), name="report_up")
        self._down = button("Move down", lambda: self._move(1), name="report_down")
        self._word = button("Save for Word…", lambda: self._save("docx"), name="report_word")
        self._hint, self.status = label(role="muted", scale=0.92, wrap=True), label(role="muted", wrap=True)
        self._table = holder(column(caption("Metrics of its table", self.metrics), self.metrics, spacing=4))
        self.pages = PagesView()
        self._lay_out()
        self._show_choices()
        self._connect()
        self.fit_on_screen(1260, 900)

    def _lay_out(self) -> None:
        above, below = QFormLayout(), QFormLayout()
        for text, field in (("&Kind", self.kind), ("&Title", self.title), ("&Authors", self.authors)):
            above.addRow(caption(text, field), field)
        below.addRow(caption("&Decimals", self.decimals), row(self.decimals, self.mark, stretch=[3, 2]))
        below.addRow(caption("&Cautions", self.cautions), self.cautions)
        sections = column(caption("&Sections", self.sections), self.sections, row(self._up, self._down), spacing=4)
        own = column(caption("&Your own text in it", self.text), self.text, self._hint, spacing=4)
        middle = row(sections, column(self._table, own, stretch=[3, 2]), spacing=10, stretch=[1, 1])
        choices = holder(column(above, middle, below, spacing=12, stretch=[0, 1, 0]))
        choices.setFixedWidth(34 * self.fontMetrics().horizontalAdvance("00"))
        close = button("Close", self.reject, name="dismiss")
        foot = row(named(self.status, "report_status"), STRETCH, close, self._word, self.confirm, stretch=[1, 0])
        self.setLayout(column(row(choices, self.pages, spacing=14), foot, spacing=10, margin=12, stretch=[1, 0]))
        for one in (self._up, self._down, close, self._word, self.confirm):
            one.setAutoDefault(False)  # Enter ends a title, and must not press one

    def _connect(self) -> None:
        self.kind.on_choice(self._choose_kind)
        self.decimals.on_choice(lambda decimals: self._change(decimals=decimals))
        self.mark.on_choice(lambda mark: self._change(decimal_mark=mark))
        self.cautions.on_choice(lambda place: self._change(cautions=place))
        for signal in (self.title.textEdited, self.authors.textEdited, self.text.textChanged):
            signal.connect(lambda *_: self.typing.start())
        self.typing.timeout.connect(self._change)
        self.sections.itemChanged.connect(self._tick_section)
        self.sections.model().rowsMoved.connect(self._keep_sections)
        self.sections.currentItemChanged.connect(self._select)
        self.metrics.itemChanged.connect(self._keep_metrics)
        self.confirm.clicked.connect(lambda: self._save("pdf"))
        self.errand.changed.connect(self._show_progress)

    @property
    def _own(self) -> Composition:
        return self._state.study.setup.composition

    def _show_choices(self) -> None:
        study, own = in_words_of_its_kind(self._state.study), self._own
        outline = outline_of(study)
        self.kind.offer(KIND_NAMES, kind_of(study))
        self.title.setText(own.title)
        self.title.setPlaceholderText(usual_title(study))
        self.authors.setText(own.authors)
        self.decimals.offer(PLACES, own.decimals)
        self.mark.offer({".": "With a point", ",": "With a comma"}, own.decimal_mark)
        self.cautions.offer(CAUTIONS, own.cautions)
        with QSignalBlocker(self.sections):
            self.sections.clear()
            for section in outline.order:
                item = self.sections.add(section, section_name(section, study), section in outline.wanted)
                item.setHidden(section not in outline.possible)  # it keeps its place for when the study has it
            self._section = next(section for section in outline.order if section in outline.possible)
            self.sections.setCurrentRow(outline.order.index(self._section))
        self._show_section()

    def _show_section(self) -> None:
        study = in_words_of_its_kind(self._state.study)
        table = outline_of(study).tables.get(self._section)
        with QSignalBlocker(self.metrics), QSignalBlocker(self.text):
            self.metrics.clear()
            for metric in dict.fromkeys([*table.chosen, *table.offered] if table else ()):
                name = for_print(study.words(metric.short), study)
                self.metrics.add(metric.key, name, table is not None and metric in table.chosen)
            self.text.setPlainText(self._own.texts.get(self._section, ""))
        self._table.setVisible(table is not None)
        self._hint.setText(HINTS.get(self._section, ""))
        self._hint.setVisible(self._section in HINTS)

    def _change(self, **changes: Any) -> None:
        """With whatever has been typed since."""
        self.typing.stop()
        texts = {**self._own.texts, self._section: self.text.toPlainText()}
        typed: dict[str, Any] = {"title": self.title.text(), "authors": self.authors.text()}
        own = replace(self._own, texts={key: text for key, text in texts.items() if text}, **typed, **changes)
        if own != self._own:
            self._state.set(composition=own)
            self._typeset()

    def _choose_kind(self, kind: Kind) -> None:
        self._change(kind=kind, sections=None, metrics={})
        self._show_choices()

    def _select(self, item: QListWidgetItem | None) -> None:
        if item is not None:
            self._change()
            self._section, self._turns = Section(key_of(item)), True
            self._show_section()
            self._turn()

    def _turn(self) -> None:
        if self._section in self.proof.places:
            self.pages.turn_to(self.proof.places[self._section])
        self._turns = self.errand.job is not None  # again, once the pages are those of now

    def _tick_section(self, item: QListWidgetItem) -> None:
        with QSignalBlocker(self.sections):
            if key_of(item) == Section.NOTES:
                item.setCheckState(Qt.CheckState.Checked)
        self.sections.setCurrentItem(item)
        self._keep_sections()

    def _keep_sections(self) -> None:
        self._change(sections=tuple(map(Section, self.sections.ticked)))
        self._turn()

    def _move(self, step: int) -> None:
        at = self.sections.currentRow()
        beyond = range(at + step, self.sections.count() if step > 0 else -1, step)
        if (to := next((own for own in beyond if not self.sections.item(own).isHidden()), None)) is not None:
            with QSignalBlocker(self.sections):
                self.sections.insertItem(to, self.sections.takeItem(at))
                self.sections.setCurrentRow(to)
            self._keep_sections()

    def _keep_metrics(self, item: QListWidgetItem) -> None:
        if keys := self.metrics.ticked:
            self._change(metrics={**self._own.metrics, self._section: keys})
        else:  # a table keeps its last
            with QSignalBlocker(self.metrics):
                item.setCheckState(Qt.CheckState.Checked)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not event.spontaneous():
            self._typeset()

    def _typeset(self) -> None:
        given = self._state.study, self._work_for, self.proof, self.pages.pixels_across
        self.errand.start("Typesetting", lambda progress: typeset(progress, *given), self._show_proof, self._refuse)

    def _show_progress(self) -> None:
        if job := self.errand.job:
            self._say(f"Typesetting… {job.fraction:.0%}" if job.seconds > 1 else "Typesetting…")

    def _show_proof(self, proof: Proof) -> None:
        self.proof = proof
        self.pages.show_pages(proof.pictures)
        self._say(f"{counted(len(proof.pictures), 'page')}. Word sets the same content in its own type.")
        if self._turns:
            self._turn()

    def _refuse(self, error: CutlineError) -> None:
        self.pages.show_pages([])
        self._say(error.cause, is_refusal=True)

    def _say(self, text: str, is_refusal: bool = False) -> None:
        self.status.setText(text)
        set_role(self.status, "warning" if is_refusal else "muted")
        for one in (self._word, self.confirm):
            one.setEnabled(not is_refusal)

    def _save(self, ending: str) -> None:
        self._change()
        self.saving.emit(ending)

    def done(self, result: int) -> None:
        self._change()
        self.errand.cancel()
        super().done(result)
