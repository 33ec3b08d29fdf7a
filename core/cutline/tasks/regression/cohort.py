"""The cases and models of a measured value, and the yes-or-no question that a limit makes of them."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np

from cutline.data.cohort import Cohort, Model
from cutline.data.rows import RowFilter
from cutline.errors import CutlineError
from cutline.notes import Note
from cutline.reading.table import LeftOut
from cutline.remembering import lazy
from cutline.setup.columns import ModelColumn
from cutline.setup.setup import Limit
from cutline.statistics.decimals import widened
from cutline.statistics.residuals import mean_value
from cutline.statistics.tally import Array
from cutline.tasks.binary.classes import Classes
from cutline.tasks.binary.cohort import BinaryCohort
from cutline.tasks.binary.model import BinaryModel
from cutline.text import counted, exact
from cutline.vocabulary import joined, phrase

MEAN = "Always the mean"


@dataclass(frozen=True, eq=False)
class RegressionCohort(Cohort):
    _last_asked: dict[Limit, BinaryCohort] = field(default_factory=dict, init=False)

    @property
    def outcome(self) -> str:
        return "a measured value"

    def job(self, verb_ending: str) -> str:
        return joined(
            ", in ",
            [f'predict{verb_ending} the value of "{self.outcome_name}"', phrase(counted(self.sample.n, "case"))],
        )

    @lazy
    def baseline(self) -> Model:
        return Model(ModelColumn(MEAN), self.sample, np.broadcast_to(mean_value(self.sample), self.sample.truth.shape))

    def on_unknown_side(self, limit: Limit) -> Array:
        """The rows whose truth may lie on either side of the limit, as "<10" does for a limit of 5."""
        truth = self.dataset.numbers[self.dataset.request.truth]
        # Such a value is held as the float just beyond its number.
        below, above = (truth.values[own] for own in (truth.below, truth.above))
        rows = np.union1d(truth.below[below >= limit.value], truth.above[above <= limit.value])
        return rows if self.rows.kept is None else np.intersect1d(self.rows.kept, rows, True, True)[1]

    def asked(self, limit: Limit) -> BinaryCohort:
        """The same rows with a yes-or-no outcome: is the limit reached?"""
        if (found := self._last_asked.get(limit)) is None:
            self._last_asked.clear()
            found = self._last_asked[limit] = self._at_limit(limit)
        return found

    def _at_limit(self, limit: Limit) -> BinaryCohort:
        kept, sample, truth = self.rows, self.sample, self.dataset.request.truth
        rows: Any = slice(None)
        if len(unknown := self.on_unknown_side(limit)):
            if not len(rows := np.delete(np.arange(sample.rows), unknown)):
                raise CutlineError(f"For a limit of {exact(limit.value)}, every value could be on either side.")
            cause = f'"{self.outcome_name}" has a < or >, and may lie on either side of {exact(limit.value)}'
            numbers = self.dataset.rows[kept.in_dataset(unknown)].to_numpy()
            group = LeftOut(cause, self.dataset.files.tables[0].name, numbers, sample.take(unknown).n)
            kept = replace(kept, kept=kept.in_dataset(rows), left_out=(*kept.left_out, group))
            sample = sample.take(rows)
        asked = sample.with_outcome(reaches(sample.truth, limit))
        column = partial(ModelColumn, lower_is_positive=limit.lower_is_positive, not_risk=True)
        models = {
            name: BinaryModel(
                column(name, unit=model.column.unit),
                asked,
                model.predictions[rows],
                limit,
                bounds=kept.bounds_of(model.column.columns[0]),
            )
            for name, model in self.models.items()
        }
        return BinaryCohort(
            kept,
            asked,
            models,
            Classes(truth, limit.condition, (limit.opposite.condition,), by_limit=True, names=kept.names),
        )


def reaches(values: Array, limit: Limit) -> Array:
    return values <= limit.first_value if limit.lower_is_positive else values >= limit.first_value


def regression_cohort(rows: RowFilter, truth_name: str, shown: list[ModelColumn]) -> RegressionCohort:
    def finite(name: str) -> Array:
        values = widened(rows.numbers(name, "For classes, give --task multiclass."))
        numbers = rows.dataset.numbers[name]
        rows.remove(f'"{name}" is infinite', np.flatnonzero(np.isinf(values)))
        if bounded := len(numbers.below) + len(numbers.above):
            text = f'In RMSE, MAE and the like, a value with < or > in "{name}" is taken as that number'
            rows.notes.append(Note(f"{text} ({counted(bounded, 'row')} in the file). Its true error is unknown.", True))
        return values

    rows.remove_uncounted()
    truth, values = finite(truth_name), {model: finite(model.name) for model in shown}
    kept = rows.finish()
    sample = kept.sample(truth)
    return RegressionCohort(
        kept, sample, {one.name: Model(one, sample, kept.of_kept(own)) for one, own in values.items()}
    )
