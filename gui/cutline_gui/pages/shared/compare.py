"""Comparing the models of any task."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QBoxLayout

from cutline.exhibits.catalogue import models_forest
from cutline.exhibits.sheet import Item
from cutline.exhibits.sheets import models_sheet
from cutline.study.folds import as_judged
from cutline.study.study import Study
from cutline_gui.pages.page import Page
from cutline_gui.pages.shared.comparison import Comparison, Table
from cutline_gui.state import State
from cutline_gui.views.sheet_view import Layout, SheetView
from cutline_gui.widgets.basics import Card, row


class ComparePage(Page):
    title = "Compare"
    hint = "All models are judged on the same cases. Hover a number to see how it was worked out."
    follows_the_view = True

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.all_metrics_box("compare_")
        self.comparison = Comparison(self, self.more_views())
        self.forest = SheetView(
            "compare_forest", self.words("The metric of the verdict, for each model"), Layout((-1, -2), 3.3, 2.4)
        )
        self._forest_card = Card("", self.forest)
        chosen = self.comparison.metric_choice
        self.offer(self._forest_card, "Each model", lambda study: partial(models_forest, study, metric=chosen.value))
        self._both = row(self._forest_card, self.comparison, stretch=[3, 7])
        self.first_focus = self.comparison.tabs
        self.setLayout(self._both)

    def more_views(self) -> dict[str, Table]:
        return {}

    def arrange(self, narrow: bool) -> None:
        self._both.setDirection(QBoxLayout.Direction.BottomToTop if narrow else QBoxLayout.Direction.LeftToRight)
        self.comparison.arrange(narrow)
        self.redraw()

    def draw(self, study: Study) -> None:
        self.comparison.draw(study)
        self._forest_card.setVisible(not self.comparison.is_ranking)  # which has a forest plot of its own
        if self.comparison.is_ranking:
            return
        metric = self.comparison.metric_choice.value
        judged = as_judged(study, self.state.work)
        table = models_sheet(judged, self.state.work, metric)
        names = [[Item(name, detail=one.text)] for name, one in zip(study.subjects, table.estimates, strict=True)]
        self.forest.show_sheet(replace(table, headings=[""], rows=names))
        what = "mean of folds" if judged.over_folds else f"with {table.interval}"
        self._forest_card.title.setText(self.words(f"{metric.short}, {what}"))
