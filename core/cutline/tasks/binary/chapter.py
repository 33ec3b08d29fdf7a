"""What a report says of a yes-or-no question."""

from typing import Any, cast

from cutline.exhibits.chapter import Chapter, Writers
from cutline.exhibits.references import cite
from cutline.exhibits.sheets import NO_HEAD
from cutline.metrics.binary import METRICS, SAME_ELSEWHERE
from cutline.metrics.definition import Metric
from cutline.notes import Note
from cutline.setup.composition import Kind, Section
from cutline.setup.thresholds import Origin
from cutline.study.study import Study
from cutline.tasks.binary.curve_figures import precision_recall, roc
from cutline.tasks.binary.cut_offs import cut_offs_sheet
from cutline.tasks.binary.cuts import Cut
from cutline.tasks.binary.data_notes import RARE
from cutline.tasks.binary.dots import MOST_DOTS, dots
from cutline.tasks.binary.fairness_exhibits import report_fairness
from cutline.tasks.binary.fitted_words import fitted_among, fitted_methods, fitted_sentences
from cutline.tasks.binary.flow import flow_figure
from cutline.tasks.binary.gains_report import add_gains, money_methods
from cutline.tasks.binary.notes import risk_notes
from cutline.tasks.binary.reliability import benefit_sentence
from cutline.tasks.binary.risk_figures import calibration_plot, decision_plot
from cutline.tasks.binary.score_figures import scores, sensitivity_and_specificity
from cutline.tasks.binary.sheets import at_one_threshold, counts_sheet, origins_sheet, zones_sheet
from cutline.tasks.binary.study import BinaryStudy
from cutline.tasks.binary.summary import (
    aim_in_words,
    aim_sentence,
    cases_sentence,
    decision_sentences,
    goal_of,
    model_sentence,
)
from cutline.tasks.binary.zones import zones_of
from cutline.text import exact, level, listed, prevalence_text

_AREAS = "roc_auc", "partial_auc", "concordance_harrell", "concordance_uno"
_RATES = "sensitivity", "specificity", "ppv", "npv", "ppv_at_prevalence", "npv_at_prevalence"
_OUT_OF_BAG = "sensitivity_out_of_bag", "specificity_out_of_bag"
_MONEY = "amount_found", "amount_found_share", "profit"
_REVIEWED = "flagged_share", "sensitivity", "ppv", "ppv_at_prevalence", "lift"
_PERFORMANCE = {
    Kind.DIAGNOSTIC: (*_RATES, "lr_positive", "lr_negative", *_AREAS, *_OUT_OF_BAG),
    Kind.VALIDATION: (*_AREAS, *_RATES, *_MONEY, *_OUT_OF_BAG),
    Kind.BUSINESS: (*_MONEY, *_REVIEWED, *_AREAS, "average_precision", "gini", "ks", "sensitivity_out_of_bag"),
}
_COMPARED = {
    Kind.DIAGNOSTIC: ("roc_auc", "partial_auc", "sensitivity", "specificity"),
    Kind.VALIDATION: ("roc_auc", "partial_auc", "concordance_harrell", "brier", "sensitivity", "specificity"),
    Kind.BUSINESS: ("profit", "roc_auc", "average_precision", "sensitivity", "ppv"),
}
_CALIBRATION = [
    "observed_expected",
    "calibration_intercept",
    "calibration_slope",
    "ici",
    "brier",
    "scaled_brier",
    "net_benefit",
]


class BinaryChapter(Chapter):
    study: BinaryStudy
    groups_are_judged = "Every group keeps the threshold of all cases."

    @property
    def title(self) -> str:
        return f"Yes or no: {self.study.cohort.classes.definition}" if self.study.whole else "Results"

    @property
    def has_rare_positives(self) -> bool:
        return bool(0 < self.study.cohort.sample.prevalence < RARE)

    def _scored(self) -> list[BinaryStudy]:
        return [one for one in self.each_model() if self.study.cuts[one.view.active].model.has_scores]

    def sections(self) -> Writers:
        study, setup, sample = self.study, self.study.setup, self.study.cohort.sample
        has_scores = any(cut.model.has_scores for cut in self.subjects)
        has_curves = has_scores and sample.has_both_classes
        wants_gains = setup.columns.amount or setup.bands or self.kind is Kind.BUSINESS
        possible = (
            (Section.FLOW, self._flow, True),
            (Section.ROC, self._roc, has_curves),
            (Section.PRECISION_RECALL, self._precision_recall, has_curves),
            (Section.DOTS, self._dots, has_curves and sample.n <= MOST_DOTS),
            (Section.SCORES, self._scores, has_scores),
            (Section.CUT_OFFS, self._cut_offs, has_curves),
            (Section.GREY_ZONE, self._grey_zone, setup.zones.keys() & study.models.keys()),
            (Section.CALIBRATION, self._calibration, at_one_threshold(study) and sample.has_both_classes),
            (Section.GAINS, self._gains, has_curves and wants_gains),
            (Section.FITTED, self._fitted, fitted_among(study.models.values())),
        )
        return super().sections() | {section: write for section, write, applies in possible if applies}

    def offered(self, section: Section) -> list[Metric]:
        """Less the prevalence, which stands below the counts, and those that no model allows."""
        offered = (m for m in super().offered(section) if not all(cut.lacks(m) for cut in self.subjects))
        return [
            m
            for m in offered
            if m.key != "prevalence" and (section is not Section.CALIBRATION or m.requires == "risks")
        ]

    def usual_keys(self, section: Section) -> list[str]:
        if section is Section.CALIBRATION:
            return _CALIBRATION
        if section in (Section.COMPARISON, Section.FOLDS):
            return list(_COMPARED[self.kind])
        aimed_at = goal.goal.figure if (goal := goal_of(self.study)) else None
        all_by_rule = all(cut.threshold.rule for cut in self.subjects)  # or some cells would be undefined
        usual = (key for key in _PERFORMANCE[self.kind] if all_by_rule or key not in _OUT_OF_BAG)
        return [*usual, *([aimed_at] if aimed_at else [])]

    def opening(self) -> None:
        self.document.paragraph("" if self.kind is Kind.BUSINESS else aim_sentence(self.study), *self.about_the_cases())

    def about_the_cases(self) -> list[str]:
        return [cases_sentence(self.study)]

    def decision(self) -> None:
        self.document.paragraph(*decision_sentences(self))

    def sentence(self, subject: Cut, study: Study) -> str:
        return model_sentence(self, subject, cast(BinaryStudy, study))

    def contests(self) -> dict[Metric, list[Any]]:
        contests, scored = super().contests(), [cut for cut in self.subjects if cut.model.has_scores]
        if self.study.reference in scored and not self.study.setup.method.partial:
            contests.setdefault(METRICS["roc_auc"], scored)  # a model that gives labels has no part in this one
        return contests

    def grouping(self, study: BinaryStudy, withheld: frozenset[str]) -> None:
        super().grouping(study, withheld)
        if study.setup.fairness:
            for name in study.subjects:
                report_fairness(self.document, study.viewed(active=name), self.work, withheld)

    def notes(self) -> list[Note]:
        notes = [*super().notes(), *risk_notes(self.subjects)]
        if self.study.setup.method.prevalence:
            notes.append(Note(self.words(f"A predictive value at another prevalence: {SAME_ELSEWHERE}")))
        return notes

    def results(self) -> None:
        document, study, work = self.document, self.study, self.work
        self.heading(Section.PERFORMANCE)
        caption = self.words.either(test="Diagnostic accuracy", model="Performance")
        whose = self.words("each model") if len(self.subjects) > 1 else self.subjects[0].name
        self.metric_tables(study.compared, self.chosen(Section.PERFORMANCE), f"{caption} of {whose}")
        share = self.figure_of(METRICS["prevalence"], study.reference)
        tables = [counts_sheet(study)]
        if study.cohort.sample.weight is not None:
            tables.append(counts_sheet(study, is_weighted=True))
        for table in tables:
            document.table(table, f"The prevalence is {share}." if table is tables[-1] else "")
        if study.setup.zones or any(cut.parts or not cut.is_fixed for cut in self.subjects):
            document.table(origins_sheet(study, work))

    def _flow(self) -> None:
        self.document.figures([flow_figure(self.study, self.work)])

    def _roc(self) -> None:
        self.document.figures([roc(self.study, self.work)])

    def _precision_recall(self) -> None:
        self.document.figures([precision_recall(self.study, self.work)])

    def _dots(self) -> None:
        self.document.figures([dots(one, self.work) for one in self._scored()])

    def _scores(self) -> None:
        self.document.figures([scores(one, self.work) for one in self._scored()])

    def _cut_offs(self) -> None:
        self.heading(Section.CUT_OFFS)
        for one in self._scored():
            self.document.table(cut_offs_sheet(one, self.work))
        self.document.figures([sensitivity_and_specificity(one, self.work) for one in self._scored()])

    def _grey_zone(self) -> None:
        self.heading(Section.GREY_ZONE)
        for one in (one for one in self.each_model() if zones_of(one, one.active.name)):
            self.document.table(zones_sheet(one, self.work))

    def _calibration(self) -> None:
        document, study, work, cuts = self.document, self.study, self.work, at_one_threshold(self.study)
        self.heading(Section.CALIBRATION)
        benefits = ((cut, study.result(cut, METRICS["net_benefit"], work)) for cut in cuts)
        document.bullets([f"{cut.name}. {benefit_sentence(cut, benefit)}" for cut, benefit in benefits])
        metrics = self.chosen(Section.CALIBRATION)
        benefit = f", and net benefit at {cuts[0].text}" if METRICS["net_benefit"] in metrics else ""
        self.metric_tables(cuts, metrics, f"Calibration{benefit}", NO_HEAD)
        document.figures([calibration_plot(study, work), decision_plot(study, work)])

    def _gains(self) -> None:
        setup = self.study.setup
        self.heading(Section.GAINS)
        banded = [one for one in self._scored() if setup.columns.amount or one.active.name in setup.bands]
        in_front = [one for one in self._scored() if one.active.name == self.study.active.name]
        add_gains(self.document, banded or in_front or self._scored()[:1], self.work)

    def _fitted(self) -> None:
        self.heading(Section.FITTED)
        self.document.bullets(fitted_sentences(self.study, self.work))

    def forest_metric(self, study: Study) -> Metric:
        return METRICS["roc_auc" if study.active.model.has_scores else "sensitivity"]

    def definition(self) -> list[str]:
        """Of a positive, for the methods."""
        lead = self.words.either(test="The target condition was present", model="A case was positive")
        return [f"{lead} when {self.study.cohort.classes.definition}."]

    def methods(self) -> list[str]:
        own = [*self.definition(), *_threshold_methods(self.study), *self._analyses()]
        return [*own, *fitted_methods(self.study), *money_methods(self.study)]

    def _analyses(self) -> list[str]:
        study, method, shown, sentences = self.study, self.study.setup.method, self.document.starts, []
        if Section.GREY_ZONE in shown:
            sentences.append(
                "A second threshold bounded a grey zone, and each zone got its likelihood ratio, PPV and NPV."
            )
        if self.shows("average_precision") or Section.PRECISION_RECALL in shown:
            sentences.append("Average precision was the area under the precision–recall curve drawn as steps.")
        if span := method.partial:
            sentences.append(f"The partial AUC covered {span.axis} from {level(span.low)} to {level(span.high)}.")
        if self.shows("f_beta"):
            sentences.append(f"F-beta had β = {exact(method.beta)}.")
        if method.reweigh and method.prevalence:
            there = f"a prevalence of {prevalence_text(method.prevalence)}"
            sentences.append(
                f"The cases had been sampled by outcome, so the first set and the held-out rows were together weighted "
                f"to {there}. Each set kept those weights, which were taken as known."
                if study.cohort.shares_its_factors
                else f"The cases had been sampled by outcome, so each class was weighted to {there}, which was taken "
                "as known."
            )
        elif method.prevalence:
            sentences.append(
                f"Predictive values were also worked out for a prevalence of {prevalence_text(method.prevalence)}."
            )
        if (risks := at_one_threshold(study)) and study.cohort.sample.has_both_classes:
            is_smoothed = any(cut.model.has_curve for cut in risks)
            plotted = f"by a local quadratic smoother{cite('cleveland')}" if is_smoothed else "in groups of cases"
            sentences.append(
                f"Calibration was assessed by logistic regression on the logit of the risk{cite('cox')} and {plotted}."
            )
        if Section.CALIBRATION in shown or self.shows("net_benefit"):
            sentences.append(f"Usefulness was assessed by net benefit, as in decision curves{cite('vickers')}.")
        return [self.words(sentence) for sentence in sentences]


def _how_set(cut: Cut, study: BinaryStudy) -> str:
    if rule := cut.threshold.rule:
        source = cite("youden") if rule.goal.key == "youden" else ""
        return f"chosen on these data to {aim_in_words(study, rule)}{source}"
    if cut.threshold.origin is Origin.GIVEN:
        return "supplied by the authors"
    return ("set to give the " if cut.leader else "") + study.words.of(cut.how_set)


def _threshold_methods(study: BinaryStudy) -> list[str]:
    words, cuts = study.words, [cut for cut in study.single_cuts.values() if cut.model.has_scores]
    alike: dict[str, dict[str, list[str]]] = {}
    are_risks = all(cut.model.derives_its_risk for cut in cuts)
    for cut in cuts:
        name = f"the risk from {cut.name}" if cut.model.derives_its_risk and not are_risks else cut.name
        alike.setdefault(_how_set(cut, study), {}).setdefault(cut.condition, []).append(name)
    lead, sentences = words.either(test="A result was positive at", model="A case was flagged at a score"), []
    if are_risks:
        lead = words.either(test="A result was positive at a risk", model="A case was flagged at a risk")
    for how, own in alike.items():
        each = (f"{condition} for {listed(names, 99, quote=False)}" for condition, names in own.items())
        those = words("those thresholds were" if len(own) > 1 else "that threshold was")
        sentences.append(f"{lead} {listed(each, 99, quote=False)}; {those} {how}.")
    for pair in (cut for cut in study.cuts.values() if cut.parts):
        untested = "" if pair.is_fixed else " As these data set a threshold in it, its comparisons were not tested."
        flagged = words.either(test="was positive", model="flagged a case")
        sentences.append(f"{pair.name} {flagged} when {pair.condition}.{words(untested)}")
    if any(cut.threshold.rule and cut.splits for cut in cuts) and study.setup.method.resamples:
        text = (
            "To estimate performance on new cases, the threshold was chosen again in each bootstrap resample and "
            f"judged on the cases left out of it (out of bag){cite('efron_error')}."
        )
        sentences.append(words(text))
    return sentences
