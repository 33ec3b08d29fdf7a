"""How each file was read, with a way to correct it, and how several files are paired."""

import re
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from cutline.questions import Answer, Ruling
from cutline.reading.encoding import all_encodings
from cutline.reading.source import SEPARATORS, Layout
from cutline.reading.stored import StoredTable
from cutline_gui.dialogs.columns.draft import Draft, Outcome
from cutline_gui.widgets.basics import STRETCH, Choice, button, caption, column, holder, named, row, tooltip
from cutline_gui.widgets.fields import WholeNumber

BY_ROW_ORDER = 0  # a value that no column's name can be


def _is_a_missing_code(answer: Answer) -> bool:
    return answer.ruling is Ruling.MISSING and answer.column is None


class FileFields(QWidget):
    edited = Signal()
    add_requested = Signal()

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self._draft = draft
        self.shown = len(draft.sources) - 1  # an added file is the one with a choice to make
        self.file = Choice("file", "File to show", 22)
        self.file.on_choice(self._show_file)
        self.pairing = Choice("pairing", "Pair rows by", 16)
        self.pairing.on_choice(self._pair)
        self._pairing = holder(row(caption("Pair rows by", self.pairing), self.pairing))
        self._remove = button("Remove this file", self._remove_file, "link", "remove_file")
        add = button(draft.words("Add models from another file…"), self.add_requested.emit, "link", "add_file")
        self.header_row = WholeNumber("header_row", 0, 1000)
        self.header_row.setSpecialValueText("none")
        self.header_row.valueChanged.connect(lambda number: self._set("header_row", number))
        self._choices = {
            "sheet": Choice("sheet", "Sheet", 16),
            "separator": Choice("separator", "Separator", 7),
            "decimal": Choice("decimal", "Decimal mark", 8),
            "encoding": Choice("encoding", "Encoding", 10),
        }
        for name, choice in self._choices.items():
            choice.on_choice(lambda value, name=name: self._set(name, value))  # type: ignore[misc]
        self.header_row.setAccessibleName("Header row")
        self.missing = named(QLineEdit(placeholderText="e.g. 999"), "missing_codes", "Missing codes")
        self.missing.setMaximumWidth(110)
        self.missing.setToolTip(
            tooltip(draft.words("What stands for no value in the outcome and the models, as in 999; -1."))
        )
        self.missing.textEdited.connect(self._codes_typed)
        fields: dict[str, QWidget] = {**self._choices, "header_row": self.header_row}
        self._fields = {
            name: holder(row(caption(field.accessibleName(), field), field, spacing=5))
            for name, field in fields.items()
        }
        files = row(caption("File", self.file), self.file, self._pairing, self._remove, STRETCH, add)
        self.setLayout(
            column(
                files,
                row(
                    *self._fields.values(),
                    row(caption("Missing codes", self.missing), self.missing, spacing=5),
                    STRETCH,
                    spacing=12,
                ),
                spacing=6,
            )
        )

    def _show_file(self, at: int) -> None:
        self.shown = at
        self.edited.emit()

    def _remove_file(self) -> None:
        del self._draft.sources[self.shown]
        others = ((at, key) for at, key in self._draft.keys.items() if at != self.shown)
        self._draft.keys = {at - 1 if at > self.shown else at: key for at, key in others}
        self._show_file(0)

    def _pair(self, key: Any) -> None:
        self._draft.by_row_order = key == BY_ROW_ORDER
        if key != BY_ROW_ORDER:
            self._draft.keys[self.shown] = key
        self.edited.emit()

    def _codes_typed(self, text: str) -> None:
        codes = [code.strip() for code in re.split(r";|,\s|(?<=\d)[,\s](?=[-−]?\d)", text)]
        others = [answer for answer in self._draft.answers if not _is_a_missing_code(answer)]
        self._draft.answers = (*others, *(Answer(Ruling.MISSING, value=code) for code in codes if code))
        self.edited.emit()

    def _set(self, name: str, value: Any) -> None:
        source = self._draft.sources[self.shown]
        layout = (
            Layout(value, decimal=source.layout.decimal) if name == "sheet" else replace(source.layout, **{name: value})
        )
        # Files that are each a model are all read in one way.
        for at in range(len(self._draft.sources)) if self._draft.shaping.is_stacked else [self.shown]:
            self._draft.sources[at] = replace(self._draft.sources[at], layout=layout)
        self.edited.emit()

    def draw(self, outcome: Outcome) -> None:
        draft = self._draft
        self.file.offer({at: source.name for at, source in enumerate(draft.sources)}, self.shown)
        self._remove.setVisible(self.shown > 0)
        self._pairing.setVisible(self.shown > 0 and not draft.shaping.is_stacked)
        asked = draft.sources[self.shown].layout
        if not self.missing.hasFocus():
            self.missing.setText("; ".join(answer.value for answer in filter(_is_a_missing_code, draft.answers)))
        table = outcome.tables[self.shown] if self.shown < len(outcome.tables) else None
        self.missing.setEnabled(not isinstance(table, StoredTable))
        self.pairing.setEnabled(not isinstance(table, StoredTable))
        if table and self.shown:
            keys: dict[Any, str] = {None: f'"{draft.id}" in both files' if draft.id else "(choose an ID column)"}
            keys |= {name: f'"{draft.id}" = "{name}"' for name in table.names if draft.id and name != draft.id}
            self.pairing.offer(
                keys | {BY_ROW_ORDER: "Row order"}, BY_ROW_ORDER if draft.by_row_order else draft.keys.get(self.shown)
            )
        if table:
            self._choices["sheet"].offer({name: name for name in table.sheets}, table.layout.sheet)
        used = table.layout if table else asked
        is_unsettled = bool(outcome.problem and outcome.problem.field == "layout" and asked.decimal is None)
        encodings = all_encodings() | {name: name for name in [used.encoding] if name and name not in all_encodings()}
        self._choices["separator"].offer({name: name.capitalize() for name in SEPARATORS}, used.separator)
        self._choices["decimal"].offer({".": "Point: 0.5", ",": "Comma: 0,5"}, None if is_unsettled else used.decimal)
        self._choices["encoding"].offer(encodings, used.encoding)
        with QSignalBlocker(self.header_row):
            self.header_row.setValue(1 if used.header_row is None else used.header_row)
        if table or self._fields["sheet"].isHidden() or not self._choices["sheet"].count():
            for name, field in self._fields.items():
                field.setVisible(getattr(used, name) is not None if table else name != "sheet")
