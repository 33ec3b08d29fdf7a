"""Threshold and Compare, each with a plot that can show time."""

from typing import Any

from PySide6.QtWidgets import QWidget

from cutline.study.study import Study
from cutline.tasks.follow_up.figures import INCIDENCE, incidence_plot, over_time_plot
from cutline.tasks.follow_up.over_time import TITLE, over_time_sheet
from cutline.tasks.follow_up.study import FollowUpStudy
from cutline_gui.pages.binary.compare import CompareCurvesPage
from cutline_gui.pages.binary.threshold import ThresholdPage
from cutline_gui.pages.follow_up.plots import OneOfSeveral, TimeCard
from cutline_gui.pages.page import as_is
from cutline_gui.widgets.basics import Card


class FollowUpThresholdPage(ThresholdPage):
    hint = "Drag a line or the point on any plot. Along time, the line is the horizon. Click a cell to list its cases."

    @classmethod
    def applies(cls, study: Study) -> bool:
        return isinstance(study, FollowUpStudy)

    def third_plot(self, scores_card: Card) -> QWidget:
        incidence = TimeCard(self, "incidence_plot", INCIDENCE, incidence_plot)
        areas = TimeCard(self, "over_time_plot", TITLE, over_time_plot, as_is(over_time_sheet))
        self._views = OneOfSeveral(self, "third_plot", [incidence, areas, scores_card])
        return self._views

    def draw_third_plot(self, study: Any) -> None:
        if isinstance(card := self._views.currentWidget(), TimeCard):
            card.draw(study, self.state.work)
        else:
            super().draw_third_plot(study)


class FollowUpComparePage(CompareCurvesPage):
    @classmethod
    def applies(cls, study: Study) -> bool:
        return isinstance(study, FollowUpStudy)

    def second_plot(self) -> QWidget:
        areas = TimeCard(self, "compare_over_time_plot", TITLE, over_time_plot, as_is(over_time_sheet))
        self._views = OneOfSeveral(self, "compare_second_plot", [self.pr_card, areas])
        return self._views

    def draw(self, study: Any) -> None:
        super().draw(study)
        if isinstance(card := self._views.currentWidget(), TimeCard):
            card.draw(study, self.state.work)
