"""The results of a yes-or-no question as one long list, with its counts, zones and disagreements."""

import csv
import io
import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from cutline.errors import CutlineError
from cutline.inference.bands import roc_band
from cutline.inference.result import Reason, Result
from cutline.inference.single import why_too_few_ids
from cutline.metrics.aims import OUT_OF_BAG_KEYS, aim_of
from cutline.metrics.binary import COUNTS
from cutline.metrics.definition import Metric
from cutline.metrics.fairness import RATIO_BY_KEY
from cutline.metrics.zones import OF_A_BAND, OF_A_ZONE, ZONE_METRICS
from cutline.progress import unwatched
from cutline.remembering import lazy
from cutline.setup.names import Names
from cutline.statistics.ranking import sensitivity_at
from cutline.study.tabulation import Tabulation
from cutline.tasks.binary.added_value import ADDED_METRICS, added_results, has_added_value
from cutline.tasks.binary.bands import bands_of
from cutline.tasks.binary.cuts import Cut
from cutline.tasks.binary.fairness import fairness_results
from cutline.tasks.binary.fitted_words import fitted_sentences
from cutline.tasks.binary.notes import risk_notes
from cutline.tasks.binary.pairs import PairCut
from cutline.tasks.binary.resampling import expectation
from cutline.tasks.binary.risk_faults import NEEDED, calibration_sentence
from cutline.tasks.binary.second_test import SECOND_TEST, second_test_share
from cutline.tasks.binary.study import BinaryStudy
from cutline.tasks.binary.zones import ZONES, Zone, offered, zones_of
from cutline.text import as_spreadsheet_text, listed
from cutline.vocabulary import phrase
from cutline.work import Work

AGREEMENT_COUNTS = {
    f"{kind}_{cell}": f"{kind.capitalize()}: {words}"
    for kind in ("positives", "negatives")
    for cell, words in (
        ("both_right", "both right"),
        ("only_reference_right", "only the reference right"),
        ("only_model_right", "only this model right"),
        ("both_wrong", "both wrong"),
    )
}


class BinaryTabulation(Tabulation):
    COUNTS = COUNTS | {"negatives": "Negatives"} | AGREEMENT_COUNTS
    OTHER_LABELS = "Negative"
    study: BinaryStudy

    @property
    def keys(self) -> list[str]:
        return [
            *COUNTS,
            *self.study.task.metrics,
            *(ADDED_METRICS if any(map(has_added_value, self.study.models.values())) else ()),
            *OUT_OF_BAG_KEYS,
            "negatives",
            *ZONE_METRICS,
            *AGREEMENT_COUNTS,
            SECOND_TEST.key,
        ]

    def metric_of(self, result: Result) -> Metric | None:
        if result.metric == SECOND_TEST.key:
            return SECOND_TEST
        if result.metric in OUT_OF_BAG_KEYS and (aim := aim_of(self.study.cuts[result.model].threshold.rule)):
            return aim.out_of_bag
        if result.metric in ADDED_METRICS:
            return ADDED_METRICS[result.metric]
        return super().metric_of(result) or ZONE_METRICS.get(result.metric) or RATIO_BY_KEY.get(result.metric)

    @property
    def keys_across_groups(self) -> list[str]:
        return [*super().keys_across_groups, *(RATIO_BY_KEY if self.study.setup.fairness else ())]

    def across_groups(self, asked: Sequence[str], work: Work) -> tuple[list[Result], list[str]]:
        results, sentences = super().across_groups(asked, work)
        ratios, on_fairness = fairness_results(self.study, asked, work) if self.study.setup.fairness else ([], [])
        return results + ratios, sentences + on_fairness

    def results(self, keys: Sequence[str], work: Work) -> list[Result]:
        results = super().results(keys, work) + added_results(self.study, keys, work)
        study = self.study
        for name, cut in study.cuts.items():
            if (aim := aim_of(cut.threshold.rule)) and aim.out_of_bag.key in keys and study.setup.method.resamples:
                results.append(study.result(cut, aim.out_of_bag, work))
            if zones := zones_of(study, name):
                results += self._of_zones(zones.each, OF_A_ZONE, keys, work)
            if name in study.setup.bands and cut.model.has_scores:
                results += self._of_zones(bands_of(study, name).values(), OF_A_BAND, keys, work)
        return results

    def estimates(self, subject: Cut, keys: Sequence[str], work: Work) -> list[Result]:
        results = super().estimates(subject, keys, work)
        if isinstance(subject, PairCut) and SECOND_TEST.key in keys and not self.study.over_folds:
            results.append(second_test_share(subject, self.study.setup.method, work))
        return results

    def _of_zones(
        self, zones: Iterable[Zone], metrics: Iterable[Metric], keys: Sequence[str], work: Work
    ) -> list[Result]:
        results, wanted = list[Result](), [metric for metric in offered(self.study, metrics) if metric.key in keys]
        for zone in zones:
            reason = Reason(zone.unknown) if zone.unknown else None
            counts = ((key, count) for key, count in zone.counts.items() if key in keys)
            results += [Result(zone.name, key, count, zone=zone.key, reason=reason) for key, count in counts]
            results += self.study.results(zone, wanted, work)
        return results

    def counts(self, subject: Cut, keys: Sequence[str], work: Work) -> list[Result]:
        name, matrix = subject.name, subject.matrix
        values = {"n": subject.sample.n, "positives": matrix.positives, "n_excluded": self.study.cohort.rows.excluded}
        if subject.sample.weight is not None:
            values["n_effective"] = subject.sample.effective_n
        results = {key: Result(name, key, value) for key, value in (values | matrix._asdict()).items()}
        if unknown := subject.unknown or subject.sample.why_unknown:
            weighted = ["positives"] if subject.sample.why_unknown else []
            results |= {key: Result(name, key, reason=Reason(unknown)) for key in (*matrix._fields, *weighted)}
        if "threshold" in keys:
            results["threshold"] = self._threshold(subject, work)
        return [results[key] for key in COUNTS if key in results]

    def _threshold(self, cut: Cut, work: Work) -> Result:
        if not cut.model.has_scores:
            why = "each of its parts has its own" if cut.parts else phrase("predicted labels have no threshold")
            return Result(cut.name, "threshold", reason=Reason(why))
        found = Result(cut.name, "threshold", cut.value, origin=cut.how_set)
        if math.isinf(cut.value):
            found = found._replace(value=None, reason=Reason("it is infinite, like the score that it meets"))
        expected = expectation(cut, self.study.setup.method, work)
        return found.with_interval(expected.threshold) if expected else found

    def differences(self, keys: Sequence[str], work: Work) -> list[Result]:
        study, reference = self.study, self.study.reference.name
        results = study.differences([metric for metric in self._metrics(keys) if metric.better], work)
        for name in (name for name in study.cuts if name != reference and AGREEMENT_COUNTS.keys() & keys):
            counts = [count for own in study.agreement(study.cuts[name], work) for count in own.counts or ()]
            named = zip(AGREEMENT_COUNTS, counts, strict=False)
            results += [Result(name, key, count, versus=reference) for key, count in named if key in keys]
        return results

    def statements(self) -> list[str]:
        cohort, words = self.study.cohort, self.study.words
        negatives = listed(cohort.classes.shown(*cohort.classes.negatives), quote=False) or "none"
        lines = [*map(words.of, cohort.rows.biases), f"{self.study.statement}. {self.OTHER_LABELS}: {negatives}."]
        for name, cut in self.study.cuts.items():
            risks = " Its scores lie within 0 to 1 and are taken as risks." if cut.model.gives_risks else ""
            when = (
                f"its {'risk' if cut.model.derives_its_risk else 'score'} is {cut.condition} ({words.of(cut.how_set)})"
                if cut.model.has_scores
                else "its label is the positive one"
            )
            if cut.parts:
                when = f"{cut.condition} ({words.of(cut.how_set)})"
            lines.append(f"{name} {words('flags a case when')} {when}.{risks}")
        return lines

    def findings(self, work: Work) -> list[str]:
        return fitted_sentences(self.study, work)

    def remarks(self, results: Sequence[Result], is_complete: bool, work: Work) -> list[str]:
        texts = []
        for cut in (cut for cut in self.study.cuts.values() if cut.model.gives_risks):
            own = {result.metric: result for result in results if result.model == cut.name and not result.versus}
            if {"calibration_intercept", "calibration_slope"} & own.keys():
                texts += [note.text for note in risk_notes([cut])]
            if cut.sample.has_both_classes and own.keys() >= set(NEEDED):
                texts += filter(None, [calibration_sentence(cut.model, own, self.study.setup.method, work)])
        return texts

    @lazy
    def _conditions(self) -> dict[str, str]:
        return {cut.name: cut.condition for cut in self.study.compared}

    def _condition(self, result: Result) -> str:
        if result.zone and result.zone not in ZONES:
            return next(text for text, band in bands_of(self.study, result.model).items() if band.key == result.zone)
        if result.zone and (zones := zones_of(self.study, result.model)):
            return zones.conditions[list(ZONES).index(result.zone)]
        return self._conditions.get(result.model, "")  # a hidden model has only its rank

    def about(self, result: Result) -> dict[str, str | None]:
        positive = replace(self.study.cohort.classes, names=Names()).positives_text
        of_class = f"{positive} against the rest" if self.study.setup.one_class else None
        return {"positive": positive, "flagged_when": self._condition(result), "class": of_class}

    def subtitle(self, result: Result) -> str:
        if not result.zone:
            return ""
        return f"{ZONES.get(result.zone, result.zone.replace('_', ' ')).lower()}, {self._condition(result)}"


def roc_bands_as_csv(study: BinaryStudy) -> str:
    models = [model for model in study.models.values() if model.has_scores]
    if not (models and study.cohort.sample.has_both_classes):
        raise CutlineError("--roc-band needs scores, and cases of both classes.")
    if lack := why_too_few_ids(study.cohort.sample):
        raise CutlineError(f"There is no band, because {lack}.")
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["model", "fpr", "sensitivity", "low", "high"])
    for model in models:
        fpr, low, high = roc_band(unwatched, model.roc_area, study.setup.method)
        points = np.stack([fpr, sensitivity_at(model.sweep.tally, fpr), low, high], axis=1).round(12)
        writer.writerows([as_spreadsheet_text(model.name), *point] for point in points.tolist())
    return text.getvalue()
