"""The view of Subgroups that lays the groups' curves over each other."""

from typing import Any

from PySide6.QtWidgets import QGridLayout

from cutline.data.groups import Groups
from cutline.exhibits.figure import model_style
from cutline.setup.setup import MOST_SHOWN
from cutline.study.study import Study
from cutline.tasks.binary.group_figures import calibration_by_group, drawn_groups, roc_by_group
from cutline.tasks.binary.study import BinaryStudy
from cutline.text import counted, shortened
from cutline_gui.pages.page import Page, as_is
from cutline_gui.pages.shared.group_view import GroupView
from cutline_gui.views.figure_view import FigureView
from cutline_gui.views.marks import color_of, dashes_of
from cutline_gui.widgets.basics import Card, column, label, row
from cutline_gui.widgets.legend import Key, Legend

KEYS_ACROSS = 4


class GroupCurves(GroupView):
    title = "Curves by group"

    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self.roc = FigureView("group_roc", "ROC curves by group")
        self.calibration = FigureView("group_calibration", "Calibration by group")
        self._cards = Card("", self.roc), Card("", self.calibration)
        page.offer(self._cards[0], "ROC curves by group", as_is(roc_by_group))
        page.offer(self._cards[1], "Calibration by group", as_is(calibration_by_group))
        for plot in (self.roc, self.calibration):
            page.wire(plot)
        self._legends, keys = [Legend() for _ in range(MOST_SHOWN // KEYS_ACROSS)], QGridLayout()
        for at, legend in enumerate(self._legends):
            keys.addWidget(legend, at, 0)
        self.remark = label(role="muted", wrap=True)
        self.setLayout(column(row(*self._cards, stretch=[1, 1]), keys, self.remark, stretch=[1]))

    @classmethod
    def applies(cls, study: Study) -> bool:
        return isinstance(study, BinaryStudy) and study.cohort.sample.has_both_classes

    def draw(self, study: Any, groups: Groups) -> None:
        cut, drawn = study.active, drawn_groups(study, self.state.work)
        self._cards[0].title.setText(f"ROC curves: {cut.caption}")
        self._cards[1].title.setText(f"Calibration: {cut.name}")
        self._cards[1].setVisible(cut.model.gives_risks)
        self.page.show_figure(self.roc, roc_by_group, study, [groups])
        if cut.model.gives_risks:
            self.page.show_figure(self.calibration, calibration_by_group, study, [groups])
        styles = (model_style(number) for number in range(len(drawn)))
        keys = [
            Key(f"{shortened(own.name, 26)} (n = {own.cohort.sample.n:,})", color_of(style).name(), dashes_of(style))
            for own, style in zip(drawn, styles, strict=True)
        ]
        for at, legend in enumerate(self._legends):
            legend.show_keys(own := keys[at * KEYS_ACROSS : (at + 1) * KEYS_ACROSS])
            legend.setVisible(bool(own))
        left = len(groups.groups) - len(drawn)
        others = f" Not drawn: {counted(left, 'group')} with one class only, or beyond the {MOST_SHOWN} largest."
        self.remark.setText(
            study.words("Here a colour is a group. Its marker is at the common threshold.") + (others if left else "")
        )
