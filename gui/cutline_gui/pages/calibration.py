"""Can the risks be trusted, and is acting on them worthwhile?"""

from functools import partial

from PySide6.QtCore import Qt

from cutline.analysis.analysis import BinaryStudy
from cutline.study.cuts import Cut
from cutline.analysis.expectation import plausible_range
from cutline.analysis.notes import Note, risk_notes
from cutline.analysis.reliability import benefit_sentence, calibration, has_curve, why_not_risks
from cutline.analysis.resampling import why_too_few_ids
from cutline.study.results import Result, model_results
from cutline.analysis.risk_faults import calibration_sentence
from cutline.analysis.study import Study
from cutline.documents import sheets, threshold_figures
from cutline.metrics.catalogue import METRICS
from cutline.text import level
from cutline_gui.pages.page import Page, as_is, looks_of
from cutline_gui.plots.risk_plots import CalibrationPlot, DecisionPlot
from cutline_gui.state import State
from cutline_gui.widgets.basics import Card, breakable, column, flow, holder, label, named, row
from cutline_gui.widgets.cells import Cell
from cutline_gui.widgets.export_button import Build
from cutline_gui.widgets.grid import Grid
from cutline_gui.widgets.legend import Legend
from cutline_gui.widgets.notes import meaning_card
from cutline_gui.widgets.result_cells import name_cell, value_cell

SHOWN = [metric for metric in METRICS.values() if metric.requires == "risks"]
NEEDS_RISKS = "Calibration and net benefit ask whether predicted risks come true, so they need probabilities."


def _at_one_threshold(study: BinaryStudy) -> list[Cut]:
    """Net benefits compare only at one threshold, so every model is judged at the active one's."""
    return [study.active.kept_for(model) for model in study.models.values() if model.gives_risks]


def _measures(study: BinaryStudy) -> Build:
    columns = {cut.name: cut for cut in _at_one_threshold(study)}
    caption = f"Calibration, and net benefit at {study.active.text}."
    return partial(sheets.metrics_sheet, study, columns=columns, metrics=SHOWN, caption=caption, with_counts=False)


def _parts_of_plot(study: BinaryStudy) -> str:
    method = study.setup.method
    if not has_curve(study.active.model):
        return "groups of cases"
    if method.resamples and not why_too_few_ids(study.cohort.sample):
        return f"smooth curve, {level(method.confidence)} band, and groups of cases"
    return "smooth curve, and groups of cases"


class CalibrationPage(Page):
    title = "Calibration & benefit"
    hint = "A well calibrated model follows the diagonal. It helps where its net benefit is above both grey lines."

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.plot, self.decision, self._legend = CalibrationPlot(), DecisionPlot(), Legend()
        self.wire(self.decision)
        self.first_focus = self.decision
        self.table = Grid("risk_metrics", "Calibration and benefit of each model")
        self.table.setMinimumHeight(round(8 * self.table.line))
        self.sentence, self.notes = named(label(wrap=True), "calibration_sentence"), self.make_notes()
        self.message = named(label(role="muted", scale=1.1, wrap=True), "not_risks")
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._plot_card = Card(CalibrationPlot.TITLE, self.plot)
        self._table_card = Card("", self.table)
        meaning = meaning_card(self.sentence, self.notes)
        decision = Card(DecisionPlot.TITLE, self.decision, self._legend)
        self.offer(self._plot_card, CalibrationPlot.TITLE, as_is(threshold_figures.calibration_plot))
        self.offer(decision, DecisionPlot.TITLE, as_is(threshold_figures.decision_plot))
        self.offer(self._table_card, "Measures", table=_measures)
        plots = row(self._plot_card, decision, stretch=[1, 1])
        meaning.setMinimumHeight(140)
        self._lower = row(self._table_card, meaning, stretch=[7, 3])
        self._content = holder(column(plots, self._lower, stretch=[8, 5]))
        self.setLayout(column(self._content, self.message))

    @staticmethod
    def applies(study: Study) -> bool:
        return study.setup.limit is None

    def arrange(self, narrow: bool) -> None:
        self._lower.setDirection(flow(narrow))

    def draw(self, study: BinaryStudy) -> None:
        active, method, work, looks = study.active, study.setup.method, self.state.work, looks_of(study)
        cuts = _at_one_threshold(study)
        self._content.setVisible(active.model.gives_risks)
        self.message.setVisible(not active.model.gives_risks)
        if not active.model.gives_risks:
            other = f"\nSelect {cuts[0].model.name} on the left to see its risks." if cuts else ""
            self.message.setText(breakable(f"{why_not_risks(active.model)}\n{NEEDS_RISKS}{other}"))
            return
        curves = {
            cut.model: found for cut in cuts if (found := work.get(calibration, cut.model, method.without_threshold))
        }
        self.plot.show_curves(curves, active.model, looks)
        self._plot_card.title.setText(f"{CalibrationPlot.TITLE}: {_parts_of_plot(study)}")
        self._legend.show_keys(self.decision.show_cuts(cuts, active, looks, plausible_range(active, method, work)))
        results = {cut: model_results(cut, SHOWN, method, work) for cut in cuts}
        self._fill(study, results)
        own = {result.metric: result for result in results[active.kept_for(active.model)]}
        self.sentence.setText(breakable(self._meaning(study, own)))
        absent = [Note(why_not_risks(model)) for model in study.models.values() if not model.gives_risks]
        self.notes.show_notes([*risk_notes(cuts), *absent])

    def _meaning(self, study: BinaryStudy, results: dict[str, Result]) -> str:
        active = study.active
        benefit = benefit_sentence(active, results["net_benefit"])
        if not active.sample.has_both_classes:
            return benefit
        faults = calibration_sentence(active.model, results, study.setup.method, self.state.work)
        return f"{faults}\n\n{benefit}" if faults else "Working it out…"

    def _fill(self, study: BinaryStudy, results: dict[Cut, list[Result]]) -> None:
        method, looks = study.setup.method, looks_of(study)
        rows = [
            [
                Cell(cut.model.name, align="left", wraps=True, marker=looks[cut.model.name]),
                *(value_cell(metric, result, cut, method) for metric, result in zip(SHOWN, found, strict=True)),
            ]
            for cut, found in results.items()
        ]
        headings = [Cell(), *(Cell(m.short, look="muted", wraps=True, tip=name_cell(m).tip) for m in SHOWN)]
        self._table_card.title.setText(
            f"Measures, with {level(method.confidence)} intervals. Net benefit at {study.active.text}"
        )
        self.table.fill(rows, [-1.5] + [-1] * len(SHOWN), [2.3] * len(rows), headings, heading_height=2.3)
