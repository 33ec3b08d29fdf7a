"""What does a result mean for my patients? Predictive values at their prevalence, and a grey zone."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QCheckBox

from cutline.analysis.analysis import BinaryStudy
from cutline.analysis.population import expected_people
from cutline.study.results import Result
from cutline.analysis.wording import plain_sentence
from cutline.analysis.zones import ZONE_COUNTS, ZONES, Zones, zone_results, zones_of
from cutline.documents import sheets, threshold_figures
from cutline.errors import CutlineError
from cutline.metrics.catalogue import METRICS, SAME_ELSEWHERE, ZONE_METRICS
from cutline.metrics.definition import Metric
from cutline.text import level, parse_prevalence, percent, prevalence_text
from cutline_gui.pages.page import Page, as_is, looks_of
from cutline_gui.plots.score_plot import ScorePlot
from cutline_gui.state import State
from cutline_gui.widgets.basics import Card, caption, column, flow, holder, label, named, row
from cutline_gui.widgets.cells import Cell
from cutline_gui.widgets.export_button import Build
from cutline_gui.widgets.fields import NumberField, PresetField
from cutline_gui.widgets.grid import Grid
from cutline_gui.widgets.people import People
from cutline_gui.widgets.result_cells import name_cell, value_cell

AS_HERE = "As in these data"
PREVALENCES = (AS_HERE, "50%", "20%", "10%", "5%", "2%", "1%", "1 in 1,000", "1 in 10,000", "1 in 100,000")
NO_ZONE = "A second threshold leaves the scores between the two undecided, so that both ends can be acted on."


def _metrics(study: BinaryStudy) -> list[Metric]:
    keys = "sensitivity", "specificity", "ppv", "npv", "ppv_at_prevalence", "npv_at_prevalence"
    return [METRICS[key] for key in keys if METRICS[key].applies(study.setup.method)]


def _predictive_values(study: BinaryStudy) -> Build:
    columns = {study.active.name: study.active}
    return partial(sheets.metrics_sheet, study, columns=columns, metrics=_metrics(study))


class PracticePage(Page):
    title = "In practice"
    hint = "Pick or type the prevalence among your own patients. With a grey zone, both lines drag."

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.prevalence = PresetField("prevalence", "Prevalence", PREVALENCES, 14)
        self.prevalence.entered.connect(self._set_prevalence)
        self.prevalence.field.reverted.connect(self.redraw)
        self.values = Grid("predictive_values", "Predictive values here and in your population")
        self.values.setFixedHeight(round(7.5 * self.values.line))
        self.people, self.sentence = People(), named(label(wrap=True), "population_sentence")
        self.sentence.setMinimumHeight(3 * self.fontMetrics().lineSpacing())
        self._assumption = label(SAME_ELSEWHERE, "muted", 0.92, wrap=True)
        population = column(self.values, self.people, self.sentence, self._assumption, stretch=[0, 1])

        self.grey = named(QCheckBox("Add a grey zone"), "grey_zone")
        self.grey.clicked.connect(self._toggle_zone)
        self.second = NumberField("second_threshold", "Second threshold")
        self.second.setMaximumWidth(110)
        self.second.entered.connect(self._type_second)
        self.second.stepped.connect(
            lambda higher, held: state.step(higher * state.study.active.model.sweep.sign, held, True)
        )
        self.second.reverted.connect(self.redraw)
        self._second = holder(row(caption("Second threshold", self.second), self.second))
        self.plot = ScorePlot("zone_plot")
        self.wire(self.plot)
        self.first_focus = self.prevalence
        self.zones = Grid("zones", "Cases in each zone")
        self.zones.setFixedHeight(round(10.2 * self.zones.line))
        self.about_zones = named(label(role="muted", wrap=True), "about_zones")
        zone = column(self.plot, self.zones, self.about_zones, stretch=[1])
        left = Card("In my population", population, caption("Prevalence", self.prevalence), self.prevalence)
        right = Card("Grey zone", zone, self._second, self.grey)
        self.offer(left, "In my population", as_is(threshold_figures.people), _predictive_values)
        self.offer(right, "Grey zone", as_is(threshold_figures.scores), as_is(sheets.zones_sheet))
        self._both = row(left, right, stretch=[1, 1])
        self.setLayout(self._both)

    def arrange(self, narrow: bool) -> None:
        self._both.setDirection(flow(narrow))

    def _set_prevalence(self, text: str) -> None:
        setup = self.state.study.setup
        try:
            prevalence = None if text in (AS_HERE, "") else parse_prevalence(text)
        except CutlineError as error:
            self.refuse(self.sentence, error)
        else:
            self.state.rebuild(replace(setup, method=replace(setup.method, prevalence=prevalence)))

    def _toggle_zone(self, wanted: bool) -> None:
        self.state.change(lambda a: a.with_grey_zone() if wanted else a.with_second(a.active.model.name, None))

    def _type_second(self, text: str) -> None:
        try:
            self.state.change(lambda study: study.with_second_typed(text))
        except CutlineError as error:
            self.refuse(self.about_zones, error)

    def draw(self, study: BinaryStudy) -> None:
        self._draw_population(study)
        self._draw_zones(study)

    def _draw_population(self, study: BinaryStudy) -> None:
        cut, method, cases = study.active, study.setup.method, study.cohort.sample
        there, here = method.prevalence, cases.positives / cases.n
        self.prevalence.show_text(prevalence_text(there) if there else AS_HERE)
        results = {result.metric: result for result in study.results(cut, _metrics(study), self.state.work)}
        cells = {key: value_cell(METRICS[key], result, cut, method) for key, result in results.items()}
        rows = [
            [
                name_cell(METRICS[key]),
                cells[key],
                replace(cells[f"{key}_at_prevalence"], tint="right") if there else Cell(),
            ]
            for key in ("ppv", "npv")
        ]
        headings = [
            Cell(f"With {level(method.confidence)} intervals", look="muted", align="left"),
            Cell("In these data", f"prevalence {percent(here)}", "muted"),
            Cell(
                "In my population", f"prevalence {prevalence_text(there)}" if there else "pick a prevalence", "strong"
            ),
        ]
        self.values.fill(rows, [-1, -1, -1], [2.5, 2.5], headings, heading_height=2.4)
        look = looks_of(study)[cut.model.name]
        self.people.show_people(
            expected_people(cut.matrix, there or here) if cases.has_both_classes and not cut.unknown else None, look
        )
        sentence = plain_sentence(cut, study.cohort.classes, results["sensitivity"], results["specificity"], there)
        if not (cut.splits or cut.unknown):
            whom = "every" if cut.matrix.flagged else "no"
            sentence = f"This threshold flags {whom} case, so it decides nothing. {sentence}"
        self.say(self.sentence, sentence)
        self._assumption.setVisible(bool(there))

    def _draw_zones(self, study: BinaryStudy) -> None:
        cut, no_room = study.active, study.why_no_grey_zone
        zones, second = zones_of(study, cut.model.name), study.second_cut(cut.model.name)
        self.grey.setEnabled(zones is not None or not no_room)
        self.grey.setChecked(zones is not None)
        self._second.setVisible(zones is not None)
        self.zones.setVisible(zones is not None)
        first = (zones.rule_in if zones.rule_out == second else zones.rule_out) if zones else cut
        self.plot.show_cut(first, study.cohort.classes, looks_of(study)[cut.model.name], second, None)
        how = f"The dashed line is the second threshold: {second.how_set}." if second else no_room or NO_ZONE
        self.say(self.about_zones, how, "muted")
        if zones and second:
            self.second.show_text(second.text)
            self._fill_zones(study, zones)

    def _fill_zones(self, study: BinaryStudy, zones: Zones) -> None:
        method, classes = study.setup.method, study.cohort.classes
        results: dict[tuple[str | None, str], Result] = {
            (result.zone, result.metric): result for result in zone_results(zones, method, self.state.work)
        }
        rows = [
            [
                Cell(name, condition, "strong", "left"),
                *(Cell("?" if (count := results[zone, key].value) is None else f"{count:,}") for key in ZONE_COUNTS),
                *(
                    value_cell(metric, results[zone, key], zones.rule_in, method)
                    for key, metric in ZONE_METRICS.items()
                ),
            ]
            for (zone, name), condition in zip(ZONES.items(), zones.conditions, strict=True)
        ]
        headings = [Cell(), *(Cell(classes.name(positive), look="muted", wraps=True) for positive in (True, False))]
        headings += [
            Cell(metric.short, f"{level(method.confidence)} interval", "muted") for metric in ZONE_METRICS.values()
        ]
        self.zones.fill(rows, [-1.2, -0.9, -0.9, -1.1, -1.1], [2.5] * 3, headings, heading_height=2.5)
