"""Every row that was left out, with its place in the file and its cause."""

from collections.abc import Callable

import numpy as np
from PySide6.QtWidgets import QHeaderView, QWidget

from cutline.data.rows import KeptRows
from cutline.exhibits.long_sheets import left_out_sheet
from cutline.statistics.tally import Array
from cutline.text import counted
from cutline_gui.dialogs.dialog import Dialog
from cutline_gui.widgets.basics import breakable, column, label, row
from cutline_gui.widgets.export_button import Export, ExportButton
from cutline_gui.widgets.long_table import LongTable

MOST_CAUSES = 6


class LeftOutDialog(Dialog):
    def __init__(self, parent: QWidget, kept: KeptRows, export: Callable[[Export], None] | None = None) -> None:
        super().__init__(parent, f"{counted(kept.rows_left_out, 'row')} left out", "left_out_dialog", "Close")
        groups = kept.left_out
        starts = np.cumsum([0, *(len(group.row_numbers) for group in groups)])
        headings = ["Row", "Cause"]
        if any(group.texts is not None and (group.texts != "").any() for group in groups):
            headings.append("Value")
        if len(kept.dataset.files.tables) > 1:
            headings.insert(0, "File")

        def texts(at: int, rows: Array) -> list[str]:
            shown = []
            for position, owner in zip(rows, starts.searchsorted(rows, "right") - 1, strict=True):
                group, within = groups[owner], position - starts[owner]
                value = "" if group.texts is None else group.texts.iloc[within]
                cells = {
                    "File": group.file,
                    "Row": str(group.row_numbers[within]),
                    "Cause": group.cause,
                    "Value": value,
                }
                shown.append(cells[headings[at]])
            return shown

        self.table = LongTable("left_out_rows", "Rows left out")
        self.table.fill(headings, int(starts[-1]), texts)
        for at, heading in enumerate(headings):
            if heading != "Cause":
                self.table.horizontalHeader().setSectionResizeMode(at, QHeaderView.ResizeMode.Interactive)
                self.table.setColumnWidth(at, 80 if heading == "Row" else 150)
        about = label(
            "Rows are numbered as a spreadsheet shows them. A row with several faults is listed under the first.",
            "muted",
            wrap=True,
        )
        header = row(about, stretch=[1])
        if export:
            exports = ExportButton("Rows left out", self, table=lambda: lambda work: left_out_sheet(kept))
            header.addWidget(exports)
            exports.requested.connect(export)
        totals = [f"{counted(len(group.row_numbers), 'row')}: {group.cause}" for group in groups[:MOST_CAUSES]]
        causes = label(breakable("\n".join([*totals, "…"] if len(groups) > MOST_CAUSES else totals)), wrap=True)
        self.setLayout(column(causes, header, self.table, self.buttons(cancel=False), margin=14))
        self.fit_on_screen(720, 460)
