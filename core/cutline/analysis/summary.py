"""All results and notes of an analysis, as the command line and `cutline.evaluate()` give them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from cutline.analysis import notes, subgroups, validation
from cutline.analysis.agreement import agreement
from cutline.analysis.analysis import Analysis
from cutline.analysis.cuts import Cut
from cutline.analysis.differences import differences
from cutline.analysis.expectation import expectation
from cutline.analysis.results import Result, applicable, model_results
from cutline.analysis.risk_faults import NEEDED, calibration_sentence
from cutline.analysis.study import Study
from cutline.analysis.tasks.analysis import parts_of
from cutline.analysis.tasks.results import catalogue_for
from cutline.analysis.tasks.summary import task_keys, task_summary
from cutline.analysis.verdict import crossing_notes, verdict
from cutline.analysis.work import Work
from cutline.analysis.zones import zone_results, zones_of
from cutline.errors import CutlineError
from cutline.metrics.catalogue import COUNTS, METRICS, ZONE_METRICS
from cutline.metrics.definition import Metric
from cutline.metrics.multiclass import CLASS_METRICS
from cutline.progress import Progress
from cutline.text import listed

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
ZONE_KEYS = ("positives", "negatives", *ZONE_METRICS)
BINARY_KEYS = tuple(dict.fromkeys((*COUNTS, *METRICS, *ZONE_KEYS, *AGREEMENT_COUNTS)))


@dataclass(frozen=True)
class Section:
    """The results of the task as a whole, or of a yes-or-no question."""

    study: Study
    results: list[Result]
    statements: list[str]  # what is predicted, and each model's rule
    notes: list[str]

    def metric_of(self, result: Result) -> Metric | None:
        """None for a count."""
        if isinstance(self.study, Analysis):
            return METRICS.get(result.metric) or ZONE_METRICS.get(result.metric)
        return (CLASS_METRICS if result.of_class is not None else catalogue_for(self.study.active)).get(result.metric)

    @property
    def verdict(self) -> str:
        compared: dict[Metric, list[Result]] = {}
        for result in self.results:
            metric, is_overall = self.metric_of(result), result.group is None and result.of_class is None
            if result.versus and is_overall and metric and metric.better:
                compared.setdefault(metric, []).append(result)
        if not compared:
            return ""
        metric = self.study.deciding_metric if self.study.deciding_metric in compared else next(iter(compared))
        return verdict(metric, compared[metric], self.study.cohort.cases.n, self.study.setup.method)


Summary = list[Section]


def summarise(progress: Progress, study: Study, keys: Sequence[str] = ()) -> Summary:
    """`keys` limits the results; by default, all that apply are given."""
    (whole, question), sections = parts_of(study), []
    known = list(dict.fromkeys([*(task_keys(whole) if whole else ()), *(BINARY_KEYS if question else ())]))
    for key in keys:
        if key not in known:
            raise CutlineError(f'There is no metric "{key}". The metrics are {listed(known, 99, quote=False)}.')
        if question and key in METRICS and not METRICS[key].applies(study.setup.method):
            raise CutlineError(f"{key} needs {'--prevalence' if 'prevalence' in key else '--partial'}.")
    if whole:
        results, texts = task_summary(progress, whole, keys)
        sections.append(Section(whole, results, [f"{whole.cohort.statement}."], texts))
    if question:
        section = _of_question(progress, question, keys)
        if whole:  # what both parts have to say is said once
            results = [result for result in section.results if result.metric not in ("n", "n_excluded")]
            section = replace(section, results=results, notes=[note for note in section.notes if note not in texts])
        sections.append(section)
    return sections


def _of_question(progress: Progress, analysis: Analysis, keys: Sequence[str]) -> Section:
    method, work, cuts = analysis.setup.method, Work(progress), list(analysis.cuts.values())
    keys = keys or [*COUNTS, *(metric.key for metric in applicable(cuts, method)), *ZONE_KEYS, *AGREEMENT_COUNTS]
    metrics = [METRICS[key] for key in keys if key in METRICS]
    analysis.prepare(work, metrics, metrics)
    results = _results(analysis, analysis.compared, analysis.reference, keys, work)
    texts = [
        note.text + (f" If so, {_flip_advice(analysis, note.flip)}." if note.flip else "")
        for note in [*notes.all_notes(analysis, cuts), *crossing_notes(analysis)]
    ]
    for cut in cuts:
        own = {result.metric: result for result in results if result.model == cut.model.name and not result.versus}
        if cut.model.gives_risks and {"calibration_intercept", "calibration_slope"} & own.keys():
            texts += [note.text for note in notes.risk_notes([cut])]
        if cut.model.gives_risks and cut.cases.has_both_classes and own.keys() >= set(NEEDED):
            texts += filter(None, [calibration_sentence(cut.model, own, method, work)])
        if zones := zones_of(analysis, cut.model.name):
            results += [result for result in zone_results(zones, method, work) if result.metric in keys]
    elsewhere = [key for key in keys if key not in METRICS or METRICS[key].requires != "rule"]
    for more_results, more_notes in (more(progress, analysis, elsewhere) for more in (_in_subgroups, _on_new_data)):
        results += more_results
        texts += more_notes
    return Section(analysis, results, notes.statements(analysis), texts)


def _in_subgroups(progress: Progress, analysis: Analysis, keys: list[str]) -> tuple[list[Result], list[str]]:
    if analysis.setup.grouping is None:
        return [], []
    split, results = subgroups.split(progress, analysis.cohort, analysis.setup.grouping), []
    keys = [key for key in keys if key not in ("n_excluded", "threshold")]
    for group in split.groups:
        kept = analysis.within(group.models)
        found = _results(analysis, list(kept.values()), kept[analysis.reference.model.name], keys, Work(progress))
        results += [replace(result, group=group.name) for result in found]
    return results, split.notes


def _on_new_data(progress: Progress, analysis: Analysis, keys: list[str]) -> tuple[list[Result], list[str]]:
    if (new := validation.new_data_of(analysis, Work(progress))) is None:
        return [], []
    cuts = new.cuts(analysis)
    found = _results(
        replace(analysis, cohort=new.cohort),
        list(cuts.values()),
        cuts[analysis.reference.model.name],
        keys,
        Work(progress),
    )
    cautions = [*new.notes, *notes.by_hand_notes(analysis.cuts.values())]
    about = f'The group "{validation.GROUP}" is {new.name}, judged at the thresholds of the other data.'
    return [replace(result, group=validation.GROUP) for result in found], [about, *(note.text for note in cautions)]


def _flip_advice(analysis: Analysis, name: str) -> str:
    return f"{'leave out' if analysis.models[name].column.lower_is_positive else 'give'} --lower-is-positive {name}"


def _results(analysis: Analysis, cuts: list[Cut], reference: Cut, keys: Sequence[str], work: Work) -> list[Result]:
    method, metrics = analysis.setup.method, [METRICS[key] for key in keys if key in METRICS]
    results = []
    for cut in cuts:
        for result in (result for result in _counts(cut, analysis.cohort.excluded) if result.metric in keys):
            chosen = result.metric == "threshold" and cut.threshold.rule and method.resamples
            if chosen and (expected := expectation(cut, method, work)):
                range_by = "; range of the choices by " + expected.threshold.method if expected.threshold.method else ""
                result = result.with_interval(expected.threshold._replace(method=cut.how_set + range_by))
            results.append(result)
        results += model_results(cut, metrics, method, work)
    models = cuts[: len(analysis.models)]  # the baseline is a yardstick, not a rival to test
    results += differences(reference, models, metrics, method, work)
    for cut in models:
        if (
            cut is not reference
            and AGREEMENT_COUNTS.keys() & keys
            and not (cut.unknown or reference.unknown)
            and (counts := agreement(reference, cut, work))
        ):
            named = zip(AGREEMENT_COUNTS, (*counts.positives, *counts.negatives), strict=True)
            results += [Result(cut.model.name, key, n, versus=reference.model.name) for key, n in named if key in keys]
    return results


def _counts(cut: Cut, excluded: int) -> list[Result]:
    name, matrix = cut.model.name, cut.matrix
    values = {"n": matrix.n, "positives": matrix.positives, "n_excluded": excluded, **matrix._asdict()}
    if not cut.model.has_scores:
        threshold = Result(name, "threshold", reason="predicted labels have no threshold")
    elif math.isinf(cut.value):
        threshold = Result(name, "threshold", method=cut.how_set, reason="it is infinite, like the score that it meets")
    else:
        threshold = Result(name, "threshold", cut.value, method=cut.how_set)
    results = {key: Result(name, key, value) for key, value in values.items()} | {"threshold": threshold}
    if cut.unknown:
        results |= {key: Result(name, key, reason=cut.unknown) for key in matrix._fields}
    return [results[key] for key in COUNTS]
