"""What a summary adds for new data, beyond their own metrics: how they differ from the first set."""

from collections.abc import Collection, Sequence

from cutline.inference.result import Reason, Result
from cutline.metrics.without_outcome import WITHOUT_OUTCOME
from cutline.study.both_sets import set_differences, set_verdict
from cutline.study.drift import drift_results, drift_sentence, drifts
from cutline.study.slices import new_data_of, unlabelled_of
from cutline.study.study import Study
from cutline.work import Work

HAVE_AN_OUTCOME = Reason("it is given only for new data without an outcome, and these have one")


def against_the_first_set(study: Study, keys: Sequence[str], asked: Collection[str], work: Work) -> list[Result]:
    """`asked` are the keys that the user named, if any."""
    if new := new_data_of(study, work):
        metrics = (study.task.metrics[key] for key in keys if key in study.task.metrics)
        compared = (metric for metric in metrics if metric.requires != "rule")
        results = [result for metric in compared for result in set_differences(study, new.study, metric, work)]
        lacking = [key for key in asked if key in WITHOUT_OUTCOME and study.whole is None]
        return results + [Result(name, key, reason=HAVE_AN_OUTCOME) for name in study.subjects for key in lacking]
    if (cases := unlabelled_of(study, work)) and (found := drifts(study, cases, work)):
        counts = {"n": cases.sample.n, "n_excluded": cases.rows.excluded}
        results = [Result(name, key, count) for name in found for key, count in counts.items()] + drift_results(found)
        return [result for result in results if not asked or result.metric in asked]
    return []


def new_data_remarks(study: Study, work: Work) -> list[str]:
    """A verdict on each model."""
    if new := new_data_of(study, work):
        return [*filter(None, (set_verdict(study, new.study, name, work) for name in study.subjects))]
    if (cases := unlabelled_of(study, work)) and (found := drifts(study, cases, work)):
        sentences = (drift_sentence(study, name, drift, cases) for name, drift in found.items())
        return [f"The new data are {cases.name}.", *(note.text for note in cases.notes), *filter(None, sentences)]
    return []
