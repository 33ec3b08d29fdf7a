"""Can the risks be trusted, and is acting on them worthwhile?"""

from dataclasses import replace

from PySide6.QtCore import Qt

from cutline.exhibits.sheet import Sheet
from cutline.exhibits.sheets import metric_item
from cutline.inference.result import Result
from cutline.inference.single import why_too_few_ids
from cutline.metrics.binary import METRICS
from cutline.notes import Note
from cutline.study.study import Study
from cutline.tasks.binary.notes import risk_notes
from cutline.tasks.binary.proposed_parts import may_recalibrate
from cutline.tasks.binary.reliability import benefit_sentence, why_not_risks
from cutline.tasks.binary.risk_faults import calibration_sentence, risks_are_off
from cutline.tasks.binary.risk_figures import calibration_plot, decision_plot
from cutline.tasks.binary.sheets import at_one_threshold, risks_sheet
from cutline.tasks.binary.study import BinaryStudy
from cutline.text import level
from cutline_gui.pages.binary.page import BinaryPage
from cutline_gui.pages.binary.plots import ScorePlot
from cutline_gui.pages.page import Request, as_is
from cutline_gui.state import State
from cutline_gui.views.figure_view import FigureView
from cutline_gui.views.sheet_view import Layout, SheetView, cautions
from cutline_gui.widgets.basics import (
    STRETCH,
    Card,
    breakable,
    button,
    column,
    flow,
    holder,
    label,
    named,
    row,
    tooltip,
)
from cutline_gui.widgets.legend import Legend
from cutline_gui.widgets.notes import meaning_card

CALIBRATION, DECISION = "Calibration", "Decision curve"
NAMES_COLUMN, SHORTEST_COLUMN = 17, 13  # in characters
MOST_SQUEEZE = 1.07  # that still leaves a gap between two intervals
SPARED = "e90", "log_loss", "scaled_brier"  # in this order, while the table is too wide; its export has them all
NEEDS_RISKS = "Calibration and net benefit ask whether predicted risks come true, so they need probabilities."


def _parts_of_plot(study: BinaryStudy) -> str:
    method = study.setup.method
    if not study.active.model.has_curve:
        return "groups of cases"
    if not why_too_few_ids(study.cohort.sample):
        return f"smooth curve, {level(method.confidence)} band, and groups of cases"
    return "smooth curve, and groups of cases"


def _characters(table: Sheet, is_rare: bool) -> dict[str, int]:
    """What each metric's column needs for its intervals. Net benefit's does not follow them, as they move in a drag."""
    needs = dict.fromkeys((one.metric.key for one in table.estimates), SHORTEST_COLUMN)
    for one in table.estimates:
        needs[one.metric.key] = max(needs[one.metric.key], len(one.interval) + 2)
    return needs | {"net_benefit": 22 if is_rare else 16}


class CalibrationPage(BinaryPage):
    title = "Calibration & benefit"
    hint = "A well calibrated model follows the diagonal. It helps where its net benefit is above both grey lines."

    def __init__(self, state: State) -> None:
        super().__init__(state)
        self.plot = FigureView("calibration_plot", CALIBRATION)
        self.decision, self._legend = ScorePlot("decision_plot", DECISION, decision_plot), Legend()
        self.wire(self.plot)
        self.wire_threshold(self.decision)
        self.first_focus = self.decision
        self.table = SheetView(
            "risk_metrics",
            self.words("Calibration and benefit of each model"),
            Layout(heading_height=2.3),
        )
        self.table.setMinimumHeight(round(8 * self.table.line))
        self.table.widened.connect(self.redraw)
        self.sentence, self.notes = named(label(wrap=True), "calibration_sentence"), self.make_notes()
        self.message = named(label(role="muted", scale=1.1, wrap=True), "not_risks")
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._plot_card = Card(CALIBRATION, self.plot)
        self._table_card = Card("", self.table)
        meaning = meaning_card(self.sentence, self.notes)
        decision = Card(DECISION, self.decision, self._legend)
        self.offer(self._plot_card, CALIBRATION, as_is(calibration_plot))
        self.offer(decision, DECISION, as_is(decision_plot))
        self.offer(self._table_card, "Measures", table=as_is(risks_sheet))
        plots = row(self._plot_card, decision, stretch=[1, 1])
        meaning.setMinimumHeight(140)
        self._lower = row(self._table_card, meaning, stretch=[3, 1])
        self._content = holder(column(plots, self._lower, stretch=[8, 5]))
        self._recalibrate = button("Recalibrate…", self._add_risks, "link", "recalibrate")
        self._plot_card.header.insertWidget(1, self._recalibrate)
        self._to_risk = button("Turn into a risk…", self._add_risks, name="turn_into_risk")
        self._in_percent = button(
            "They are risks in percent", lambda: self.requested.emit(Request.PERCENT), name="risks_in_percent"
        )
        self._in_percent.setToolTip(
            tooltip("Divides the scores by 100 and judges them as they are. Nothing is fitted.")
        )
        offers = row(STRETCH, self._in_percent, self._to_risk, STRETCH)
        self._no_risks = holder(column(STRETCH, self.message, offers, STRETCH, spacing=14))
        self.setLayout(column(self._content, self._no_risks))

    def _add_risks(self) -> None:
        self.requested.emit(Request.RECALIBRATION)

    @classmethod
    def applies(cls, study: Study) -> bool:
        return super().applies(study) and study.setup.limit is None

    def arrange(self, narrow: bool) -> None:
        self._lower.setDirection(flow(narrow))

    def draw(self, study: BinaryStudy) -> None:
        active, work = study.active, self.state.work
        cuts = at_one_threshold(study)
        self._content.setVisible(active.model.gives_risks)
        self._no_risks.setVisible(not active.model.gives_risks)
        may_fit = may_recalibrate(study)
        self._to_risk.setVisible(may_fit)
        self._in_percent.setVisible(active.model.could_be_in_percent)
        if not active.model.gives_risks:
            other = f"\nSelect {cuts[0].model.name} on the left to see its risks." if cuts else ""
            needs = "" if active.model.is_risk and active.model.other_horizon else f"\n{NEEDS_RISKS}"
            self.message.setText(breakable(f"{why_not_risks(active.model)}{needs}{other}"))
            return
        self.show_figure(self.plot, calibration_plot, study, [active.model])
        self._plot_card.title.setText(self.words(f"{CALIBRATION}: {_parts_of_plot(study)}"))
        self.decision.draw(study, work)
        self._legend.show_keys(self.decision.keys)
        table = risks_sheet(study, work).transposed("")
        own = {one.metric.key: one.result for one in table.estimates if one.subject.name == active.name}
        self._draw_table(study, table)
        self.sentence.setText(breakable(self._meaning(study, own)))
        self._recalibrate.setVisible(may_fit and risks_are_off(active.model, own, study.setup.method, work))
        absent = [Note(why_not_risks(model)) for model in study.models.values() if not model.gives_risks]
        self.notes.show_notes([*risk_notes(cuts), *absent, *cautions(table)])

    def _draw_table(self, study: BinaryStudy, table: Sheet) -> None:
        needs = _characters(table, is_rare=study.cohort.sample.prevalence < 0.02)
        room = MOST_SQUEEZE * self.table.room_for_columns / self.table.painter.character - NAMES_COLUMN
        more = ""
        for key in SPARED:
            if sum(needs.values()) > room:
                table, more = table.without_column(1 + list(needs).index(key)), ". The export has more"
                del needs[key]
        names = (metric_item(study, METRICS[key], is_short=True) for key in needs)
        self.table.arrangement = self.table.arrangement._replace(widths=[-n for n in (NAMES_COLUMN, *needs.values())])
        self.table.show_sheet(replace(table, headings=["", *names]))
        self._table_card.title.setText(f"Measures, with {table.interval}. Net benefit at {study.active.text}{more}")

    def _meaning(self, study: BinaryStudy, results: dict[str, Result]) -> str:
        active = study.active
        benefit = benefit_sentence(active, results["net_benefit"])
        if not active.sample.has_both_classes:
            return benefit
        faults = calibration_sentence(active.model, results, study.setup.method, self.state.work)
        return f"{self.words.of(faults)}\n\n{benefit}" if faults else "Working it out…"
