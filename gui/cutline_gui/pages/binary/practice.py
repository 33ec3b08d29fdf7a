"""What does a result mean in my population? Predictive values at their prevalence, and a grey zone."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox

from cutline.errors import CutlineError
from cutline.metrics.binary import SAME_ELSEWHERE
from cutline.setup.columns import Role
from cutline.tasks.binary.score_figures import people, scores
from cutline.tasks.binary.sheets import predictive_values_sheet, zones_sheet
from cutline.tasks.binary.study import BinaryStudy
from cutline.tasks.binary.wording import plain_sentence
from cutline.tasks.binary.zones import zones_of
from cutline.text import parse_prevalence, prevalence_text
from cutline.vocabulary import either
from cutline_gui.pages.binary.dragging import step_value
from cutline_gui.pages.binary.page import BinaryPage
from cutline_gui.pages.binary.people import People
from cutline_gui.pages.binary.plots import ScorePlot
from cutline_gui.pages.page import as_is
from cutline_gui.state import State
from cutline_gui.views.sheet_view import Layout, SheetView
from cutline_gui.widgets.basics import Card, caption, column, flow, holder, label, named, row, tooltip
from cutline_gui.widgets.fields import NumberField, PresetField

AS_HERE = "As in these data"
PREVALENCES = (AS_HERE, "50%", "20%", "10%", "5%", "2%", "1%", "1 in 1,000", "1 in 10,000", "1 in 100,000")
ZONES_LAYOUT = Layout((-1.3, -0.8, -0.8, -1.1, -1.15, -1, -1), 2.5, 2.5, names_intervals=True)
REWEIGH = (
    "As in a case-control study, or where most negatives were dropped. Every result is then weighted to this "
    "prevalence, calibration and net benefit included. Held-out rows and the first set reach it together."
)
NO_ZONE = "A second threshold leaves the scores between the two undecided, so that both ends can be acted on."


class PracticePage(BinaryPage):
    title = "In practice"
    hint = either(
        test="Pick or type the prevalence among your own patients. With a grey zone, both lines drag.",
        model="Pick or type the prevalence where the model will be used. With a grey zone, both lines drag.",
    )

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.prevalence = PresetField("prevalence", "Prevalence", PREVALENCES, 14)
        self.prevalence.entered.connect(self._set_prevalence)
        self.prevalence.field.reverted.connect(self.redraw)
        self.values = SheetView(
            "predictive_values", "Predictive values here and in your population", Layout((-1, -1, -1), 2.5, 2.4)
        )
        self.values.setFixedHeight(round(7.5 * self.values.line))
        self.people, self.sentence = People(), named(label(wrap=True), "population_sentence")
        self.sentence.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self._assumption = label(self.words(SAME_ELSEWHERE), "muted", 0.92, wrap=True)
        self.reweigh = named(QCheckBox("These data were sampled by outcome"), "reweigh")
        self.reweigh.setToolTip(tooltip(REWEIGH))
        self.reweigh.clicked.connect(self._set_reweighing)
        population = column(self.reweigh, self.values, self.people, self.sentence, self._assumption, stretch=[0, 0, 1])

        self.grey = named(QCheckBox("Add a grey zone"), "grey_zone")
        self.grey.clicked.connect(self._toggle_zone)
        self.second = NumberField("second_threshold", self.words("Second threshold"))
        self.second.setMaximumWidth(110)
        self.second.entered.connect(self._type_second)
        self.second.stepped.connect(partial(step_value, state, second=True))
        self.second.reverted.connect(self.redraw)
        self._second = holder(row(caption(self.words("Second threshold"), self.second), self.second))
        self.plot = ScorePlot("zone_plot", "Scores by outcome", scores)
        self.wire_threshold(self.plot)
        self.first_focus = self.prevalence
        self.zones = SheetView("zones", self.words("Cases in each zone"), ZONES_LAYOUT)
        self.zones.setFixedHeight(round(10.2 * self.zones.line))
        self.about_zones = named(label(role="muted", wrap=True), "about_zones")
        zone = column(self.plot, self.zones, self.about_zones, stretch=[1])
        left = Card("In my population", population, caption("Prevalence", self.prevalence), self.prevalence)
        right = Card("Grey zone", zone, self._second, self.grey)
        self.offer(left, "In my population", as_is(people), as_is(predictive_values_sheet))
        self.offer(right, "Grey zone", as_is(scores), as_is(zones_sheet))
        self._both = row(left, right, stretch=[1, 1])
        self.setLayout(self._both)

    def arrange(self, narrow: bool) -> None:
        self._both.setDirection(flow(narrow))

    def _set_prevalence(self, text: str) -> None:
        setup = self.state.study.setup
        try:
            prevalence = None if text in (AS_HERE, "") else parse_prevalence(text)
            method = replace(setup.method, prevalence=prevalence, reweigh=setup.method.reweigh and bool(prevalence))
        except CutlineError as error:
            self.refuse(self.sentence, error)
        else:
            self.state.rebuild(replace(setup, method=method))

    def _set_reweighing(self, wanted: bool) -> None:
        setup = self.state.study.setup
        self.state.rebuild(replace(setup, method=replace(setup.method, reweigh=wanted)))

    def _toggle_zone(self, wanted: bool) -> None:
        self.state.change(
            lambda study: study.with_grey_zone() if wanted else study.with_second(study.active.model.name, None)
        )

    def _type_second(self, text: str) -> None:
        try:
            self.state.change(lambda study: study.with_second_typed(text))
        except CutlineError as error:
            self.refuse(self.about_zones, error)

    def draw(self, study: BinaryStudy) -> None:
        self._draw_population(study)
        self._draw_zones(study)

    def _draw_population(self, study: BinaryStudy) -> None:
        cut, there, work = study.active, study.setup.method.prevalence, self.state.work
        self.prevalence.show_text(prevalence_text(there) if there else AS_HERE)
        self.reweigh.setVisible(bool(there) and Role.REWEIGHING in study.setup.columns.task.roles)
        self.reweigh.setChecked(study.setup.method.reweigh)
        self.values.show_sheet(predictive_values_sheet(study, work))
        self.people.show_figure(people(study, work) if cut.sample.has_both_classes and not cut.unknown else None)
        sensitivity, specificity = study.results(cut, study.carried_metrics, work)
        sentence = plain_sentence(cut, study.cohort.classes, sensitivity, specificity, there)
        if not (cut.splits or cut.unknown):
            whom = "every" if cut.matrix.flagged else "no"
            sentence = self.words(f"This threshold flags {whom} case, so it decides nothing. {{rest}}", rest=sentence)
        self.say(self.sentence, sentence)
        self._assumption.setVisible(bool(there))

    def _draw_zones(self, study: BinaryStudy) -> None:
        cut, no_room = study.active, study.why_no_grey_zone
        zones, second = zones_of(study, cut.model.name), study.second_cut(cut.model.name)
        self.grey.setEnabled(zones is not None or not no_room)
        self.grey.setChecked(zones is not None)
        self._second.setVisible(zones is not None)
        self.zones.setVisible(zones is not None)
        self.plot.draw(study, self.state.work)
        how = no_room or self.words(NO_ZONE)
        if second:
            how = self.words("The dashed line is the second threshold: {how}.", how=second.how_set)
        self.say(self.about_zones, how, "muted")
        if zones and second:
            self.second.show_text(second.text)
            self.zones.show_sheet(zones_sheet(study, self.state.work))
