"""Where a cohort gains the models that the user added, and loses the parts that are hidden."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

from cutline.data.unlabelled import Unlabelled
from cutline.setup.added import AddedModel
from cutline.setup.setup import Setup
from cutline.statistics.tally import Array
from cutline.tasks.binary.cohort import BinaryCohort
from cutline.tasks.binary.fitted import FittedModel, fitted_model
from cutline.tasks.binary.model import BinaryModel
from cutline.tasks.binary.pairs import PairModel

C = TypeVar("C", bound=BinaryCohort)


def with_added(cohort: C, setup: Setup) -> C:
    """`cohort` has its final weights and horizon, and the models of the columns that were read."""
    if not setup.shown_added:
        return cohort
    known, key = cohort.last_added, (setup.shown_added, setup.hidden, setup.method.seed)

    def others() -> Iterator[Array]:
        return (cohort.rows.of_kept(own.values) for _, own in sorted(cohort.dataset.numbers.items()))

    if (found := known.get(key)) is None:
        fits = {
            (own, setup.method.seed): known.get((own, setup.method.seed))
            or fitted_model(own, [cohort.models[name] for name in own.parts], setup.method.seed, others)
            for own in setup.shown_added
            if own.is_fitted
        }
        added = {own.name: fits.get((own, setup.method.seed)) or _pair(own, cohort) for own in setup.shown_added}
        found = _showing(cohort, added, setup.hidden)
        known.clear()  # only the last is kept, so that another edit does not fit again
        known.update(fits)
        known[key] = found
    return found


def carried_over(first: BinaryCohort, new: C) -> C:
    """New data get the fit on the whole first set."""
    made = [model for model in first.models.values() if isinstance(model, FittedModel | PairModel)]
    if not (made or first.hidden_parts):
        return new
    added = {
        own.name: _pair(own.added, new)
        if isinstance(own, PairModel)
        else own.applied_to([new.models[name] for name in own.added.parts])
        for own in made
    }
    return _showing(new, dict(added), frozenset(first.hidden_parts))


def _pair(added: AddedModel, cohort: BinaryCohort) -> PairModel:
    return PairModel(added, [cohort.models[name] for name in added.parts])


def predicted_for(first: BinaryCohort, cases: Unlabelled) -> Unlabelled:
    fitted = [model for model in first.models.values() if isinstance(model, FittedModel)]
    risks = {model.name: model.predict(cases.predictions, cases.bounds) for model in fitted}
    return replace(cases, predictions={**cases.predictions, **risks}, bounds={**cases.bounds, **dict.fromkeys(risks)})


def _showing(cohort: C, added: dict[str, BinaryModel], hidden: frozenset[str]) -> C:
    shown = {name: model for name, model in cohort.models.items() if name not in hidden}
    parts = {name: model for name, model in cohort.models.items() if name in hidden}
    return replace(cohort, models=shown | added, hidden_parts=parts, made_from=cohort.as_read)
