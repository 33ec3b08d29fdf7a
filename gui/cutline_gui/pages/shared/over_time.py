"""Has the model got worse, and since when?"""

from functools import partial
from itertools import islice

from cutline.data.cohort import Cohort
from cutline.data.groups import Groups
from cutline.data.periods import may_give_periods, proposed_period
from cutline.exhibits.over_time import HOW_TESTED, metric_over_time, outcome_over_time, periods_sheet, shift_over_time
from cutline.exhibits.sheets import interval_name
from cutline.progress import Progress, unwatched
from cutline.setup.grouping import Grouping
from cutline.study.group_suggestions import MOST_LOOKED_AT
from cutline.study.study import Study
from cutline.study.trend import is_by_period, periods_of, trend_sentences, usual_metric
from cutline.work import Work
from cutline_gui.pages.page import Page, as_is
from cutline_gui.pages.shared.group_view import GroupView, Suggestion
from cutline_gui.views.figure_view import FigureView
from cutline_gui.widgets.basics import Card, Choice, breakable, caption, column, label, named, row, tooltip


def _by_dates(progress: Progress, cohort: Cohort) -> list[Grouping]:
    """For the first two columns of dates."""
    files = cohort.dataset.files
    dated = (name for name in islice(files.columns, MOST_LOOKED_AT) if may_give_periods(files, name))
    return [Grouping(name, period=proposed_period(progress, cohort, name)) for name in islice(dated, 2)]


class OverTimeView(GroupView):
    title = "Over time"

    def __init__(self, page: Page) -> None:
        super().__init__(page)
        self.plotted = Choice("time_metric", "Metric over time", 17)
        self.plotted.on_choice(lambda _: page.redraw())
        self.sentence = named(label(wrap=True), "time_sentence")
        self.sentence.setToolTip(tooltip(page.words(HOW_TESTED)))
        self.line = FigureView("time_plot", "The metric over time")
        self.outcome = FigureView("time_outcome", "The outcome over time")
        self.shift = FigureView("time_shift", "The shift in predictions over time")
        self.notes = page.make_notes()
        self._main = Card(
            "", column(self.sentence, self.line, stretch=[0, 1]), caption("Plot", self.plotted), self.plotted
        )
        self._outcome, self._shift = Card("", self.outcome), Card("Shift in predictions (dashed: chance)", self.shift)
        page.offer(
            self._main,
            "Over time",
            lambda study: partial(metric_over_time, study, metric=self.plotted.value),
            lambda study: partial(periods_sheet, study, metric=self.plotted.value),
        )
        page.offer(self._outcome, "Outcome over time", as_is(outcome_over_time))
        page.offer(self._shift, "Shift over time", as_is(shift_over_time))
        below = row(self._outcome, self._shift, stretch=[1, 1])
        self.setLayout(column(self._main, below, self.notes, stretch=[4, 3]))

    @classmethod
    def applies(cls, study: Study) -> bool:
        return is_by_period(study)

    @classmethod
    def grouping_by(cls, study: Study, column: str) -> Grouping | None:
        if not may_give_periods(study.cohort.dataset.files, column):
            return None
        return Grouping(column, period=proposed_period(unwatched, study.cohort, column))

    @classmethod
    def suggestions(cls, study: Study, work: Work) -> list[Suggestion]:
        names, found = study.setup.columns.names, work.get(_by_dates, study.source) or ()
        return [
            Suggestion(f"Over time: {own.title(names)}", f"By {own.period}: has it got worse?", own) for own in found
        ]

    def draw(self, study: Study, groups: Groups) -> None:
        work, subject = self.state.work, study.active
        offered = [own for own in study.metrics([subject]) if own.requires != "rule" and not subject.lacks(own)]
        metric = self.plotted.value if self.plotted.value in offered else usual_metric(study)
        self.plotted.offer({own: study.words(own.short) for own in offered or [metric]}, metric)
        self.sentence.setText(breakable(trend_sentences(study, periods_of(study, work), metric, work) or "Testing…"))
        self._main.title.setText(f"{subject.caption}, with each period's {interval_name(study)}")
        self._outcome.setVisible(study.outcome_measure is not None)
        if study.outcome_measure:
            self._outcome.title.setText(study.outcome_measure[1].short)
        self.line.show_figure(lambda _: metric_over_time(study, work, metric), [groups])
        self.outcome.show_figure(lambda _: outcome_over_time(study, work), [groups])
        self.shift.show_figure(lambda _: shift_over_time(study, work), [groups])
        self.notes.show_notes(groups.notes)
