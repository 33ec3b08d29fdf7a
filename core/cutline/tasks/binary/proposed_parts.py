"""What to offer for the parts of an added model."""

import numpy as np

from cutline.setup.columns import ModelColumn, Role
from cutline.statistics.tally import Array
from cutline.study.study import Study

LOOKED_AT = 20_000
SKEWED = 1.0


def can_add(study: Study) -> bool:
    """A limit or one class allows only pairs, and those take two models."""
    models = study.setup.columns.models
    has_scores = not all(model.predicts_labels for model in models)
    return has_scores and (can_fit(study) or (study.whole is not None and len(models) > 1))


def can_fit(study: Study) -> bool:
    return Role.POSITIVE_CLASS in study.setup.columns.task.roles


def may_recalibrate(study: Study) -> bool:
    """The active model is a column of scores, and has no recalibration yet."""
    name, setup = study.active.name, study.setup
    is_scores = any(model.name == name and not model.predicts_labels for model in setup.columns.models)
    is_done = any(own.kind == "recalibrated" and own.parts == (name,) for own in setup.added)
    return can_fit(study) and is_scores and not is_done and study.active.sample.has_both_classes


def _some_values(study: Study, model: ModelColumn) -> Array:
    values = study.cohort.dataset.numbers[model.as_read.name].values
    return np.asarray(values[:: len(values) // LOOKED_AT + 1], dtype=float)


def is_marker(study: Study, model: ModelColumn) -> bool:
    """Its scores are numbers that are no risks, so it may enter a fit by its logarithm."""
    if model.predicts_labels or model.grades:
        return False
    values = study.cohort.dataset.numbers[model.as_read.name].values
    is_confidence = study.setup.columns.labels_beside(model.as_read) is not None
    return model.not_risk or (not is_confidence and bool(np.fmin.reduce(values) < 0 or np.fmax.reduce(values) > 1))


def wants_a_log(study: Study, model: ModelColumn) -> bool:
    """A positive marker with a long upper tail that the logarithm shortens. The outcome has no part in this."""
    if not is_marker(study, model):
        return False
    values = _some_values(study, model)
    values = values[np.isfinite(values)]
    if len(values) < 3 or values.min() <= 0 or np.ptp(np.log(values)) == 0:
        return False
    as_it_is = _skewness(values / values.max())
    return as_it_is > SKEWED and abs(_skewness(np.log(values))) < as_it_is


def _skewness(values: Array) -> float:
    centred = values - values.mean()
    return float((centred**3).mean() / (centred**2).mean() ** 1.5)
