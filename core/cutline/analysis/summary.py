"""All results and notes of an analysis, as the command line and `cutline.evaluate()` give them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from cutline.analysis import notes, subgroups
from cutline.analysis.agreement import agreement
from cutline.analysis.analysis import Analysis
from cutline.analysis.cuts import Cut
from cutline.analysis.differences import differences
from cutline.analysis.results import Result, model_results
from cutline.analysis.verdict import crossing_notes, deciding_metric, verdict
from cutline.analysis.work import Work
from cutline.metrics.catalogue import COUNTS, METRICS, applicable
from cutline.progress import unwatched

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
RESULT_KEYS = (*COUNTS, *METRICS, *AGREEMENT_COUNTS)


@dataclass(frozen=True)
class Summary:
    analysis: Analysis
    results: list[Result]
    statements: list[str]  # what is positive, and each model's rule
    verdict: str
    notes: list[str]


def summarise(analysis: Analysis, keys: Sequence[str] = ()) -> Summary:
    """`keys` limits the results; by default, all that apply are given."""
    method, work, cuts = analysis.setup.method, Work(), list(analysis.cuts.values())
    keys = keys or [*COUNTS, *(metric.key for metric in applicable(method)), *AGREEMENT_COUNTS]
    results = _results(analysis, analysis.compared, analysis.reference, keys, work)
    texts = [
        note.text + (f" If so, {_flip_advice(analysis, note.flip)}." if note.flip else "")
        for note in [*notes.all_notes(analysis, cuts), *crossing_notes(analysis)]
    ]
    compared = list(dict.fromkeys(result.metric for result in results if result.versus and result.metric in METRICS))
    sentence = ""
    if compared:
        metric = deciding_metric(analysis) if deciding_metric(analysis).key in compared else METRICS[compared[0]]
        family = [result for result in results if result.versus and result.metric == metric.key]
        sentence = verdict(metric, family, analysis.cohort.cases.n, method)
    if analysis.setup.grouping:
        split = subgroups.split(unwatched, analysis.cohort, analysis.setup.grouping)
        texts += split.notes
        for group in split.groups:
            kept = {name: cut.kept_for(group.models[name]) for name, cut in analysis.cuts.items()}
            in_group = [key for key in keys if key not in ("n_excluded", "threshold")]
            found = _results(analysis, list(kept.values()), kept[analysis.reference.model.name], in_group, Work())
            results += [replace(result, group=group.name) for result in found]
    return Summary(analysis, results, notes.statements(analysis), sentence, texts)


def _flip_advice(analysis: Analysis, name: str) -> str:
    return f"{'leave out' if analysis.models[name].column.lower_is_positive else 'give'} --lower-is-positive {name}"


def _results(analysis: Analysis, cuts: list[Cut], reference: Cut, keys: Sequence[str], work: Work) -> list[Result]:
    method, metrics = analysis.setup.method, [METRICS[key] for key in keys if key in METRICS]
    results = []
    for cut in cuts:
        results += [result for result in _counts(cut, analysis.cohort.excluded) if result.metric in keys]
        results += model_results(cut, metrics, method, work)
    models = cuts[: len(analysis.models)]  # the baseline is a yardstick, not a rival to test
    results += differences(reference, models, metrics, method, work)
    for cut in models:
        if cut is not reference and AGREEMENT_COUNTS.keys() & keys and (counts := agreement(reference, cut, work)):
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
    return [threshold if key == "threshold" else Result(name, key, values[key]) for key in COUNTS]
