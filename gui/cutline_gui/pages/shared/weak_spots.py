"""Where does the model do worst? A view of Subgroups that searches the other columns."""

from dataclasses import replace

from PySide6.QtWidgets import QCheckBox

from cutline.data.groups import Groups
from cutline.errors import CutlineError
from cutline.exhibits.sheet import Item
from cutline.exhibits.weak_spots import weak_spots_sheet
from cutline.notes import Note
from cutline.setup.grouping import Grouping
from cutline.study.cases import Selection
from cutline.study.study import Study
from cutline.study.weak_spots import WeakSpots, finding, search_notes, weak_spots_of
from cutline.work import Work
from cutline_gui.pages.page import Page, as_is
from cutline_gui.pages.shared.group_view import GroupView, Suggestion
from cutline_gui.state import State
from cutline_gui.views.sheet_view import Layout, SheetView
from cutline_gui.widgets.basics import STRETCH, Card, breakable, column, holder, label, named


class WeakSpotsView(GroupView):
    title = "Weak spots"
    needs_groups = False

    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self.reported = named(QCheckBox("In the report"), "weak_spots_reported", "Put weak spots in the report")
        self.reported.clicked.connect(lambda is_on: self.state.set(weak_spots=is_on))
        self.verdict = named(label(wrap=True), "weak_spots_verdict")
        self.table = SheetView("weak_spots", "Weak spots", Layout(row_height=2.4, heading_height=2.5))
        self.table.chosen.connect(self._open)
        self.notes = page.make_notes()
        self._space = holder(column(STRETCH))
        content = column(self.verdict, self.table, self.notes, self._space, stretch=[0, 1, 0, 1])
        self._card = page.offer(Card("", content, self.reported), "Weak spots", table=as_is(weak_spots_sheet))
        self.setLayout(column(self._card))

    @classmethod
    def applies(cls, study: Study) -> bool:
        dataset = study.cohort.dataset
        return study.setup.weak_spots or not dataset.request.names.issuperset(dataset.files.columns)

    @classmethod
    def suggestions(cls, study: Study, work: Work) -> list[Suggestion]:
        search = Suggestion(
            "Find weak spots", study.words("Search the other columns for the groups where the model does worst")
        )
        return [search] if cls.applies(study) and not study.cohort.dataset.files.is_stored else []

    @classmethod
    def asked_for(cls, state: State) -> None:
        state.set(weak_spots=True)  # the report follows the window

    def _open(self, wanted: Grouping | Selection) -> None:
        if isinstance(wanted, Grouping):
            self.page.open(wanted)
        else:
            self.page.cases_requested.emit(wanted)

    def draw(self, study: Study, groups: Groups) -> None:
        try:
            found = weak_spots_of(study, self.state.work)
        except CutlineError as error:  # the file has changed or gone since it was opened
            found = WeakSpots([], 0, {}, error.cause)
        self.reported.setChecked(study.setup.weak_spots)
        self._card.title.setText(f"Weak spots of {study.active.caption}")
        self.verdict.setText(breakable(finding(study, found) if found else "Searching the other columns…"))
        self.notes.show_notes([Note(text) for text in search_notes(study, found)] if found else [])
        self.table.setVisible(bool(found and found.spots))
        self._space.setVisible(self.table.isHidden())
        if not (found and found.spots):
            return
        table = weak_spots_sheet(study, self.state.work, found.spots)
        rows = [[*row, "", "", ""] for row in table.rows]
        for row, spot in zip(rows[::2], found.spots, strict=True):
            row[-2:] = (
                Item("Subgroup", action=Grouping(conditions=spot.conditions)),
                Item(study.words("Cases"), action=replace(study.all_cases, where=spot.conditions)),
            )
        widths = -3.7, *[-1.0] * (len(table.headings) - 1), -0.15, -1.0, -0.7
        self.table.arrangement = self.table.arrangement._replace(widths=widths)
        self.table.show_sheet(replace(table, headings=[*table.headings, "", "Open as", ""], rows=rows))
