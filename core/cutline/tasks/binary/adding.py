"""Where a cohort gains the models that the user added, and loses the parts that are hidden."""

from dataclasses import replace
from typing import TypeVar

from cutline.setup.setup import Setup
from cutline.tasks.binary.cohort import BinaryCohort
from cutline.tasks.binary.fitted import FittedModel, fitted_model
from cutline.tasks.binary.model import BinaryModel

C = TypeVar("C", bound=BinaryCohort)


def with_added(cohort: C, setup: Setup) -> C:
    """`cohort` has its final weights and horizon, and the models of the columns that were read."""
    if not setup.shown_added:
        return cohort
    known, key = cohort.last_added, (setup.shown_added, setup.hidden, setup.method.seed)
    if (found := known.get(key)) is None:
        fits = {
            (own, setup.method.seed): known.get((own, setup.method.seed))
            or fitted_model(own, [cohort.models[name] for name in own.parts], setup.method.seed)
            for own in setup.shown_added
            if own.is_fitted
        }
        found = _showing(cohort, {model.name: model for model in fits.values()}, setup.hidden)
        known.clear()  # only the last is kept, so that another edit does not fit again
        known.update({**fits, key: found})
    return found


def carried_over(first: BinaryCohort, new: C) -> C:
    """New data get the fit on the whole first set."""
    fitted = [model for model in first.models.values() if isinstance(model, FittedModel)]
    if not (fitted or first.hidden_parts):
        return new
    added = {own.name: own.applied_to([new.models[name] for name in own.added.parts]) for own in fitted}
    return _showing(new, dict(added), frozenset(first.hidden_parts))


def _showing(cohort: C, added: dict[str, BinaryModel], hidden: frozenset[str]) -> C:
    shown = {name: model for name, model in cohort.models.items() if name not in hidden}
    parts = {name: model for name, model in cohort.models.items() if name in hidden}
    return replace(cohort, models=shown | added, hidden_parts=parts, made_from=cohort.as_read)
