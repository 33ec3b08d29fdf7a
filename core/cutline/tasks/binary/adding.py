"""Where a cohort gains the models that the user added, and loses the parts that are hidden."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar, cast

import numpy as np

from cutline.data.unlabelled import Unlabelled
from cutline.progress import Progress, part
from cutline.setup.added import AddedModel
from cutline.setup.setup import Setup
from cutline.statistics.tally import Array
from cutline.tasks.binary.cohort import BinaryCohort
from cutline.tasks.binary.fitted import FittedModel, fitted_model
from cutline.tasks.binary.model import BinaryModel
from cutline.tasks.binary.pairs import PairModel

C = TypeVar("C", bound=BinaryCohort)


def with_added(progress: Progress, cohort: C, setup: Setup) -> C:
    """`cohort` has its final weights and horizon, and the models of the columns that were read."""
    if not setup.shown_added:
        return cohort
    seed, last = setup.method.seed, cohort.last_added
    if (found := last.get((setup.shown_added, setup.hidden, seed))) is not None:
        return cast(C, found)

    def others() -> Iterator[Array]:
        for name, column in sorted(cohort.dataset.numbers.items()):
            values = cohort.rows.of_kept(column.values)
            # Weights count by their order, so that multiplying them all by one number moves no row to another fold.
            yield np.unique(values, return_inverse=True)[1] if name == cohort.rows.weight else values

    added, fits = dict[str, BinaryModel](), {}
    for at, own in enumerate(setup.shown_added):
        if own.is_fitted:
            parts = [cohort.models[name] for name in own.parts]
            fitting = part(progress, at, len(setup.shown_added))
            added[own.name] = fits[own, seed] = last.get((own, seed)) or fitted_model(fitting, own, parts, seed, others)
        else:
            added[own.name] = _pair(own, cohort)
    made = _showing(cohort, added, setup.hidden)
    last.clear()  # only the last cohort and its fits are kept, so that another edit does not fit again
    last.update(fits)
    last[setup.shown_added, setup.hidden, seed] = made
    return made


def carried_over(first: BinaryCohort, new: C) -> C:
    """New data get the fit on the whole first set."""
    added: dict[str, BinaryModel] = {}
    for name, model in first.models.items():
        if isinstance(model, PairModel):
            added[name] = _pair(model.added, new)
        elif isinstance(model, FittedModel):
            added[name] = model.applied_to([new.models[one] for one in model.added.parts])
    return _showing(new, added, frozenset(first.hidden_parts)) if added or first.hidden_parts else new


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
