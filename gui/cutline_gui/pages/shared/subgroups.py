"""For whom does the model work? The page chooses the groups, and its views show them."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QGridLayout, QStackedWidget

from cutline.data.groups import Groups, suggested_cut
from cutline.errors import CutlineError
from cutline.setup.grouping import Grouping
from cutline.study.slices import groups_of
from cutline.study.study import Study
from cutline.text import shortened
from cutline_gui.pages.page import Page
from cutline_gui.pages.shared.group_factor import FactorFields
from cutline_gui.pages.shared.group_tables import GroupTables
from cutline_gui.pages.shared.group_view import GroupView, Suggestion
from cutline_gui.pages.shared.over_time import OverTimeView
from cutline_gui.pages.shared.weak_spots import WeakSpotsView
from cutline_gui.state import State
from cutline_gui.widgets.basics import (
    STRETCH,
    Card,
    Choice,
    ElidedLabel,
    breakable,
    button,
    caption,
    column,
    holder,
    label,
    literal,
    named,
    row,
)

VIEWS: list[type[GroupView]] = [OverTimeView, GroupTables, WeakSpotsView]

INVITATION = "Pick a column above, such as sex, site or age, to see how the model does in each group."
SAVED_COLUMNS = " A project holds only the columns that were in use; File > Reload source brings back the rest."


class SubgroupsPage(Page):
    title = "Subgroups"
    hint = "Every group is judged like the whole, at the same threshold if there is one. Select a model on the left."
    follows_the_view = True

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self._typing_problem = ""
        self._adding_to: tuple[Grouping, ...] | None = None  # the kept groupings, while another is being chosen
        self._wanted: tuple[type[GroupView], Any] | None = None  # a view and its aspect
        self._views: dict[type[GroupView], GroupView] = {}
        self._suggested: list[tuple[type[GroupView], Suggestion]] = []
        self.first, self.second = FactorFields("group", "Split by"), FactorFields("crossed", "and by")
        self.first_focus = self.first.column
        self.first.column.on_choice(self._choose_column)
        self.second.column.on_choice(self._choose_crossed)
        self.first.cuts_typed.connect(lambda cuts: self._change(cuts=cuts))
        self.second.cuts_typed.connect(self._cut_crossed)
        self.first.period.on_choice(lambda period: self._change(period=period))
        self.second.period.on_choice(lambda own: self._change(crossed=Grouping(self.second.column.value, period=own)))
        for fields in (self.first, self.second):
            fields.refused.connect(self._refuse_typing)
        self.subject = Choice("group_subject", "Show", 20)
        self.subject.on_choice(self._show)
        for choice in (self.first.column, self.second.column, self.subject):
            choice.setMinimumWidth(70)  # they give way in a narrow window
        self._showing = holder(row(caption("Show", self.subject), self.subject))
        self.kept = Choice("group_kept", "Grouping in view", 20)
        self.kept.on_choice(self._choose_kept)
        self.remove = button("Remove", lambda: self.regroup(None), name="group_remove")
        self._keeping = holder(row(caption("Kept for the report", self.kept), self.kept, self.remove, STRETCH))
        self.add = button("Add another", self._add, name="group_add")
        self.add.setAccessibleName("Add another grouping")
        self.add.setToolTip("Keep these groups for the report, and split in another way too.")
        self.message = named(label(role="muted", wrap=True), "group_message")
        self.answer = self.make_answer_button()
        self._suggestions = QGridLayout()
        self._suggestions.setColumnStretch(1, 1)
        self._suggestions.setHorizontalSpacing(12)
        self._opening = Card(self.words("For whom does the model work?"), column(self._suggestions, STRETCH))
        self._stack = QStackedWidget()
        self._stack.addWidget(self._opening)
        controls = row(self.first, self.second, self.add, STRETCH, self._showing)
        saying = row(self.message, self.answer, stretch=[1])
        self.setLayout(column(self._keeping, controls, saying, self._stack, stretch=[0, 0, 0, 1]))
        if OverTimeView.applies(state.study):
            self._view(OverTimeView)  # to build its three plots in a drawing would be a stall

    # For its views

    @property
    def aspect(self) -> Any:
        """Which of the `titles` of the view is shown."""
        return self.subject.value[1]

    def open(self, grouping: Grouping | None, view: type[GroupView] | None = None) -> None:
        """Show a view, by default the first. The grouping joins those that are kept."""
        self._wanted = (view, None) if view else None
        kept = self.state.study.setup.groupings
        if grouping is None:
            self._show(self._wanted)
        elif grouping in kept:
            self._choose_kept(kept.index(grouping))
        else:
            self._keep((*kept, grouping), len(kept))

    def regroup(self, grouping: Grouping | None) -> None:
        """In place of the one in view."""
        kept, now = list(self.state.study.setup.groupings), self._in_view(self.state.study)
        at = kept.index(now) if now else len(kept)
        kept[at : at + 1] = [grouping] if grouping else []
        distinct = tuple(dict.fromkeys(kept))
        self._keep(distinct, distinct.index(grouping) if grouping else max(at - 1, 0))

    # What the user does

    def _take_suggestion(self, grouping: Grouping | None, view: type[GroupView]) -> None:
        self.first.column.setFocus()  # as the button goes away
        self.open(grouping, view)

    def _keep(self, groupings: tuple[Grouping, ...], at: int) -> None:
        self._typing_problem, self._adding_to = "", None
        self.first.cuts.setModified(False)
        self.second.cuts.setModified(False)
        self.state.commit(self.state.settled.changed(groupings=groupings).viewed(grouping=at))

    def _in_view(self, study: Study) -> Grouping | None:
        return None if self._adding_to == study.setup.groupings else study.grouping

    def _factor(self, name: str) -> Grouping:
        study = self.state.study
        if own := next(filter(None, (view.grouping_by(study, name) for view in VIEWS)), None):
            return own
        cut = suggested_cut(study.cohort.dataset.files.preview(name))
        return Grouping(name, () if cut is None else (cut,))

    def _change(self, **changes: Any) -> None:
        if grouping := self._in_view(self.state.study):
            self.regroup(replace(grouping, reference=None, **changes))

    def _choose_column(self, name: str | None) -> None:
        crossed = (now := self._in_view(self.state.study)) and now.crossed
        crossed = crossed if crossed and crossed.column != name else None
        factor = self._factor(name) if name else None
        if factor and factor.period:
            self._wanted = None  # dates open on their line
        self.regroup(factor and replace(factor, crossed=crossed))

    def _choose_crossed(self, name: str | None) -> None:
        self._change(crossed=self._factor(name) if name else None)

    def _cut_crossed(self, cuts: tuple[float, ...]) -> None:
        self._change(crossed=Grouping(self.second.column.value, cuts))

    def _refuse_typing(self, cause: str) -> None:
        self._typing_problem = cause
        self.redraw()

    def _show(self, wanted: tuple[type[GroupView], Any] | None) -> None:
        self._wanted = wanted
        if wanted:
            wanted[0].asked_for(self.state)
        self.redraw()

    def _add(self) -> None:
        self._adding_to, self._wanted = self.state.study.setup.groupings, None
        self.first.column.setFocus()
        self.redraw()

    def _choose_kept(self, at: int | None) -> None:
        if at is not None:
            self._adding_to = None
            self.state.view(grouping=at)
            self.redraw()

    # Drawing

    def draw(self, study: Study) -> None:
        grouping = self._in_view(study)
        self._draw_controls(study, grouping)
        study = study if grouping else study.changed(groupings=())
        titles = {
            (view, key): text for view in VIEWS if view.applies(study) for key, text in view.titles(study).items()
        }
        wanted = (key for key in titles if self._wanted in (key, (key[0], None)))
        self.subject.offer(titles, next(wanted, next(iter(titles))))
        view = self.subject.value[0]
        self._showing.setVisible(bool(grouping) or not view.needs_groups)
        groups, message = self._groups(study) if view.needs_groups else (Groups([], []), "")
        self.message.setText(breakable(self._typing_problem or message))
        self.message.setVisible(bool(self.message.text()))
        if groups is None:
            self._suggest(study)
            self._stack.setCurrentWidget(self._opening)
            return
        self._stack.setCurrentWidget(shown := self._view(view))
        shown.draw(study, groups)

    def _view(self, kind: type[GroupView]) -> GroupView:
        if kind not in self._views:
            self._views[kind] = kind(self)
            self._stack.addWidget(self._views[kind])
        return self._views[kind]

    def _draw_controls(self, study: Study, grouping: Grouping | None) -> None:
        kept, names = study.setup.groupings, study.setup.columns.names
        factors = iter(grouping.factors if grouping else ())
        first, second = next(factors, None), next(factors, None)
        self.first.show_factor(study, first, "(choose a column)")
        self.second.show_factor(study, second, "(nothing)", but=first.column if first else "")
        self.second.setVisible(first is not None)
        self.add.setVisible(grouping is not None)
        titles: dict[int | None, str] = {at: own.title(names) for at, own in enumerate(kept)}
        titles |= {} if grouping else {None: "(another)"}
        self.kept.offer(titles, kept.index(grouping) if grouping else None)
        self.remove.setEnabled(grouping is not None)
        self._keeping.setVisible(len(titles) > 1 or bool(grouping and grouping.conditions))
        self.answer.offer_for(None)

    def _groups(self, study: Study) -> tuple[Groups | None, str]:
        """Or else, why there are none."""
        if study.grouping is None:
            return None, self.words(INVITATION) + (SAVED_COLUMNS if study.cohort.dataset.files.is_stored else "")
        try:
            groups = groups_of(study, self.state.work)
        except CutlineError as error:
            self.answer.offer_for(error)
            needs_cuts = error.field == "group" and not all(own.cuts for own in study.grouping.factors)
            return None, f"{error.cause} Type where to cut it." if needs_cuts else error.cause
        return groups, "" if groups else "Reading the groups…"

    def _suggest(self, study: Study) -> None:
        kept, views = self.state.study.setup.groupings, () if study.grouping else VIEWS
        each = ((view, own) for view in views for own in view.suggestions(study, self.state.work))
        if (suggested := [(view, own) for view, own in each if own.grouping not in kept]) == self._suggested:
            return
        self._suggested = suggested
        while (item := self._suggestions.takeAt(0)) and (widget := item.widget()):
            widget.setObjectName("")
            widget.hide()
            widget.deleteLater()
        for at, (view, own) in enumerate(suggested):
            if own.grouping and own.grouping.period:
                self.state.steps.take_later(partial(self._view, view))
            opens = partial(self._take_suggestion, own.grouping, view)
            self._suggestions.addWidget(button(literal(shortened(own.text, 40)), opens, name=f"suggestion_{at}"), at, 0)
            self._suggestions.addWidget(ElidedLabel(own.detail), at, 1)
