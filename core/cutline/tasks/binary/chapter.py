"""What a report says of a yes-or-no question."""

from typing import Any

from cutline.errors import CutlineError
from cutline.exhibits.chapter import Chapter
from cutline.exhibits.sheets import NO_HEAD
from cutline.metrics.binary import METRICS, SAME_ELSEWHERE
from cutline.metrics.definition import Metric
from cutline.notes import Note
from cutline.study.study import Study
from cutline.study.wording import with_interval
from cutline.tasks.binary.curve_figures import precision_recall, roc
from cutline.tasks.binary.cuts import Cut
from cutline.tasks.binary.fairness_exhibits import report_fairness
from cutline.tasks.binary.fitted_words import fitted_methods, report_fitted
from cutline.tasks.binary.gains_report import add_gains, money_methods
from cutline.tasks.binary.notes import risk_notes
from cutline.tasks.binary.reliability import benefit_sentence, has_curve
from cutline.tasks.binary.risk_faults import NEEDED, calibration_sentence
from cutline.tasks.binary.risk_figures import calibration_plot, decision_plot
from cutline.tasks.binary.score_figures import scores
from cutline.tasks.binary.sheets import at_one_threshold, counts_sheet, origins_sheet, zones_sheet
from cutline.tasks.binary.study import BinaryStudy
from cutline.tasks.binary.zones import zones_of
from cutline.text import counted, exact, level, listed, prevalence_text


class BinaryChapter(Chapter):
    study: BinaryStudy
    groups_are_judged = "Every group keeps the threshold of all cases."

    @property
    def title(self) -> str:
        return f"Yes or no: {self.study.cohort.classes.definition}" if self.study.whole else "Results"

    def sentence(self, subject: Cut, study: Study) -> str:
        if subject.unprintable:
            raise CutlineError(subject.unprintable)
        metrics, matrix, is_own = study.main_metrics[:3], subject.cases_behind, study is self.study
        weighted = "" if subject.sample.weight is None else "weighted "
        auc, sensitivity, specificity = (
            with_interval(metric, result, subject.sample.n, self.interval) if result.value is not None else ""
            for metric, result in zip(metrics, study.results(subject, metrics, self.work), strict=True)
        )
        deeds = []
        if sensitivity:
            positives = counted(matrix.positives, "positive case")
            deeds.append(f"finds {matrix.tp:,} of the {positives}, a {weighted}sensitivity of {sensitivity}")
        if specificity:
            negatives = counted(matrix.negatives, "negative case")
            deeds.append(f"wrongly flags {matrix.fp:,} of the {negatives}, a {weighted}specificity of {specificity}")
        how = subject.threshold.origin.value if is_own else "unchanged"
        who = (
            f"{subject.name} has a ROC AUC of {auc}. At scores {subject.condition} ({how}) it" if auc else subject.name
        )
        if subject.parts:
            chosen = " (with a threshold chosen on these data)" if not subject.is_fixed else ""
            who = f"{subject.name} flags a case when {subject.condition}{chosen}. It"
        text = f"{who} {', and '.join(deeds)}."
        if is_own and subject.model.gives_risks and subject.sample.has_both_classes:
            results = {key: study.result(subject, METRICS[key], self.work) for key in NEEDED}
            text += f" {calibration_sentence(subject.model, results, study.setup.method, self.work)}"
        return text

    def contests(self) -> dict[Metric, list[Any]]:
        contests, scored = super().contests(), [cut for cut in self.subjects if cut.model.has_scores]
        if self.study.reference in scored and not self.study.setup.method.partial:
            contests.setdefault(METRICS["roc_auc"], scored)  # a model that gives labels has no part in this one
        return contests

    def grouping(self, study: BinaryStudy, withheld: frozenset[str]) -> None:
        super().grouping(study, withheld)
        for name in study.subjects if study.setup.fairness else ():
            report_fairness(self.document, study.viewed(active=name), self.work, withheld)

    def notes(self) -> list[Note]:
        notes = [*super().notes(), *risk_notes(self.subjects)]
        if self.study.setup.method.prevalence:
            notes.append(Note(f"A predictive value at another prevalence: {SAME_ELSEWHERE}"))
        return notes

    def results(self) -> None:
        document, study, work, prevalence = self.document, self.study, self.work, METRICS["prevalence"]
        document.table(origins_sheet(study, work))
        share = with_interval(
            prevalence, study.result(study.reference, prevalence, work), study.cohort.sample.n, self.interval
        )
        has_weights = study.cohort.sample.weight is not None
        for is_weighted in [False, True] if has_weights else [False]:
            document.table(
                counts_sheet(study, is_weighted), f"The prevalence is {share}." if is_weighted == has_weights else ""
            )
        self.metric_tables(study.compared, self._threshold_metrics(), "Performance of each model")
        scored = [one for one in self.each_model() if one.active.model.has_scores]
        if scored and study.cohort.sample.has_both_classes:
            document.figures([roc(study, work), precision_recall(study, work)])
        document.figures([scores(one, work) for one in scored])

    def _threshold_metrics(self) -> list[Metric]:
        """Less those that stand elsewhere, those that no model allows, gains unasked for, and an F-beta that is F1."""
        elsewhere = {"prevalence", "f_beta"} if self.study.setup.method.beta == 1 else {"prevalence"}
        if not (self.study.cohort.rows.amount or self.study.setup.bands):
            elsewhere |= {"flagged_share", "lift", "ks", "gini"} - {
                self.study.deciding_metric.key,
                *self.study.setup.leading,
            }
        listed = (metric for metric in self.study.listed_metrics(self.subjects, False) if metric.key not in elsewhere)
        return [m for m in listed if m.requires != "risks" and not all(cut.lacks(m) for cut in self.subjects)]

    def further_results(self) -> None:
        document, study, work = self.document, self.study, self.work
        if (cuts := at_one_threshold(study)) and study.cohort.sample.has_both_classes:
            document.heading("Calibration and net benefit", 2)
            benefits = ((cut, study.result(cut, METRICS["net_benefit"], work)) for cut in cuts)
            document.bullets([f"{cut.name}. {benefit_sentence(cut, benefit)}" for cut, benefit in benefits])
            metrics = [metric for metric in METRICS.values() if metric.requires == "risks"]
            self.metric_tables(cuts, metrics, f"Calibration, and net benefit at {cuts[0].text}", NO_HEAD)
            document.figures([calibration_plot(study, work), decision_plot(study, work)])
        report_fitted(document, study, work)
        add_gains(document, self.each_model(), work)
        if zoned := [one for one in self.each_model() if zones_of(one, one.active.name)]:
            document.heading("Grey zone", 2)
        for one in zoned:
            document.table(zones_sheet(one, work))

    def forest_metric(self, study: Study) -> Metric:
        return METRICS["roc_auc" if study.active.model.has_scores else "sensitivity"]

    def new_data_metrics(self, new: Study) -> list[Metric]:
        return [metric for metric in super().new_data_metrics(new) if metric in self._threshold_metrics()]

    def methods(self) -> list[str]:
        return [*_methods(self.study), *fitted_methods(self.study), *money_methods(self.study)]


def _how_set(cut: Cut) -> str:
    if cut.threshold.rule:
        return f'chosen on these data by the rule "{cut.threshold.rule.words}"'
    return f"set to give the {cut.how_set}" if cut.leader else cut.how_set


def _methods(study: BinaryStudy) -> list[str]:
    method, cuts = study.setup.method, [cut for cut in study.single_cuts.values() if cut.model.has_scores]
    sentences = [f"A case was positive when {study.cohort.classes.definition}."]
    alike: dict[tuple[str, str], list[str]] = {}
    for cut in cuts:
        alike.setdefault((cut.condition, _how_set(cut)), []).append(cut.name)
    for (condition, how), names in alike.items():
        sentences.append(
            f"{listed(names, 99, quote=False)} flagged a case at a score {condition}; that threshold was {how}."
        )
    for pair in (cut for cut in study.cuts.values() if cut.parts):
        untested = "" if pair.is_fixed else " As these data set a threshold in it, its comparisons were not tested."
        sentences.append(f"{pair.name} flagged a case when {pair.condition}.{untested}")
    if any(cut.threshold.rule and cut.splits for cut in cuts) and method.resamples:
        sentences.append(
            "To estimate performance on new cases, the threshold was chosen again in each resample and judged on the "
            "cases left out of it."
        )
    if study.setup.zones.keys() & study.models.keys():
        sentences.append("A second threshold bounded a grey zone, and each zone got its likelihood ratio, PPV and NPV.")
    if cuts:
        sentences.append("Average precision was the area under the precision–recall curve drawn as steps.")
    if span := method.partial:
        sentences.append(f"The partial AUC covered {span.axis} from {level(span.low)} to {level(span.high)}.")
    if method.beta != 1:
        sentences.append(f"F-beta had β = {exact(method.beta)}.")
    if method.reweigh and method.prevalence:
        sentences.append(
            "The cases had been sampled by outcome, so each class was weighted to a prevalence of "
            f"{prevalence_text(method.prevalence)}, which was taken as known."
        )
    elif method.prevalence:
        sentences.append(
            f"Predictive values were also worked out for a prevalence of {prevalence_text(method.prevalence)}."
        )
    if any(cut.model.gives_risks for cut in cuts) and study.cohort.sample.has_both_classes:
        is_smoothed = any(cut.model.gives_risks and has_curve(cut.model) for cut in cuts)
        plotted = "by a local quadratic smoother" if is_smoothed else "in groups of cases"
        sentences.append(
            f"Calibration was assessed by logistic regression on the logit of the risk and {plotted}, "
            "and clinical usefulness by decision curves."
        )
    return sentences
