"""Does the model treat the groups alike, and how does that change with the threshold?"""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox

from cutline.data.groups import Groups
from cutline.study.study import Study
from cutline.tasks.binary.fairness import CANNOT_ALL_BE_EQUAL, HOW_TESTED, fairness_of, fairness_sentence
from cutline.tasks.binary.fairness_exhibits import TOO_FEW, fairness_figure, fairness_sheet
from cutline.tasks.binary.score_figures import scores
from cutline.tasks.binary.study import BinaryStudy
from cutline_gui.pages.binary.dragging import drag, step
from cutline_gui.pages.binary.plots import ScorePlot
from cutline_gui.pages.page import Page, as_is
from cutline_gui.pages.shared.group_tables import MOST_TESTED_IN_A_DRAG
from cutline_gui.pages.shared.group_view import GroupView
from cutline_gui.views.sheet_view import Layout, SheetView
from cutline_gui.widgets.basics import STRETCH, Card, Choice, breakable, caption, column, holder, label, named, row

PLOT_HEIGHT = 234


class FairnessView(GroupView):
    title = "Fairness"

    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self.plot = ScorePlot("fairness_scores", page.words("Scores by outcome, with the threshold"), scores)
        page.wire(self.plot)
        self.plot.dragged.connect(partial(drag, self.state))
        self.plot.stepped.connect(partial(step, self.state))
        self.sentence = named(label(wrap=True), "fairness_sentence")
        self.in_report = named(QCheckBox("In the report"), "fairness_in_report")
        self.in_report.clicked.connect(lambda wanted: self.state.set(fairness=wanted))
        self.reference = Choice("fairness_reference", "Reference group", 11)
        self.reference.on_choice(self._choose_reference)
        self._against = holder(row(caption("Against", self.reference), self.reference))
        self.table = SheetView("fairness", "Gaps and ratios by group", Layout(row_height=2.3, heading_height=1.6))
        self._dragging = Card(page.words("Drag the threshold"), self.plot)
        words = column(self.sentence, label(page.words(CANNOT_ALL_BE_EQUAL), role="muted", wrap=True), STRETCH)
        self._meaning = Card("What it means", words)
        for card in (self._dragging, self._meaning):
            card.setFixedHeight(PLOT_HEIGHT)  # so that the table stays put while the sentence changes in a drag
        self._card = Card(
            "",
            column(self.table, label(HOW_TESTED, role="muted", wrap=True), stretch=[1]),
            self._against,
            self.in_report,
        )
        page.offer(self._card, "Fairness", as_is(fairness_figure), as_is(fairness_sheet))
        self.setLayout(column(row(self._dragging, self._meaning, stretch=[1, 1]), self._card, stretch=[0, 1]))

    @classmethod
    def applies(cls, study: Study) -> bool:
        return isinstance(study, BinaryStudy)

    def _choose_reference(self, name: str) -> None:
        if grouping := self.state.study.grouping:
            self.page.regroup(replace(grouping, reference=name))

    def draw(self, study: BinaryStudy, groups: Groups) -> None:
        work, cut = self.state.work, study.active
        self._dragging.setVisible(cut.model.has_scores)
        if cut.model.has_scores:
            self.plot.draw(study, work)
        if self.state.is_dragging and len(groups.groups) > MOST_TESTED_IN_A_DRAG:
            self.sentence.setText("With this many groups, the table follows when you let go.")
            return  # its title still names the threshold that it is for
        found = fairness_of(study, work)
        self.sentence.setText(breakable(fairness_sentence(study, found) if found else TOO_FEW))
        for widget in (self.table, self._against):
            widget.setVisible(found is not None)
        self.in_report.setChecked(study.setup.fairness)
        if found:
            self.table.show_sheet(table := fairness_sheet(study, work, found))
            self._card.title.setText(f"{cut.caption}, with {table.interval}")
            self.reference.offer({own.name: own.name for own in groups.groups}, found.reference.name)
