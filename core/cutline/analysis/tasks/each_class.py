"""Results for each class against the rest, by the very methods of a yes-or-no question."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from cutline.analysis.cuts import Cut
from cutline.analysis.differences import differences
from cutline.analysis.model import Outcomes
from cutline.analysis.results import Result, model_results
from cutline.analysis.tasks.predictions import Predictions
from cutline.analysis.work import Work
from cutline.metrics.definition import Method, Metric
from cutline.progress import Progress, part
from cutline.setup import Origin, Threshold
from cutline.statistics.bootstrap import totals_by_code

ANSWERED = Threshold(1.0, Origin.DEFAULT)


def results(
    progress: Progress, judged: Sequence[Predictions], metrics: Sequence[Metric], by_score: bool, method: Method
) -> list[Result]:
    """Of one model, or of the second less the first."""
    judged = judged if by_score or judged[0].cases.ids is not None else _counted(judged)
    outcomes, classes, found = judged[0].cases, judged[0].classes, []
    for number, name in enumerate(classes):
        work, cases = Work(part(progress, number, len(classes))), outcomes.as_cases(outcomes.truth == number)
        progress(number / len(classes))
        cuts = [Cut(model.for_class(number, cases, by_score), ANSWERED) for model in judged]
        own = (
            model_results(cuts[0], metrics, method, work)
            if len(cuts) == 1
            else differences(cuts[0], cuts, metrics, method, work)
        )
        found += [replace(result, of_class=name) for result in own]
    return found


def _counted(judged: Sequence[Predictions]) -> list[Predictions]:
    """Rows with the same truth and answers as one counted row, so that each class takes no pass over all of them."""
    cases, shape = judged[0].cases, [len(judged[0].classes)] * (1 + len(judged))
    codes = np.ravel_multi_index([cases.truth, *(model.values for model in judged)], shape)
    kinds, counts = totals_by_code(codes, cases.counts, int(np.prod(shape)))
    truth, *answers = np.unravel_index(kinds, shape)
    counted = Outcomes(truth, counts)
    return [Predictions(m.column, counted, values, m.classes) for m, values in zip(judged, answers, strict=True)]
