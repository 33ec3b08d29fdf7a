"""The cases that are analysed, with each model's predictions for them. A task adds what is its own."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from cutline.data.rows import KeptRows, RowFilter
from cutline.inference.subjects import Subject
from cutline.notes import Note
from cutline.reading.dataset import Dataset
from cutline.setup.columns import Columns, ModelColumn
from cutline.setup.setup import Setup
from cutline.statistics.decimals import widened
from cutline.statistics.sample import Sample
from cutline.statistics.tally import Array
from cutline.text import counted
from cutline.vocabulary import joined, phrase

if TYPE_CHECKING:
    from cutline.data.unlabelled import Unlabelled

FEW_CASES = 30


@dataclass(frozen=True, eq=False)
class Model(Subject):
    column: ModelColumn
    sample: Sample
    predictions: Array  # shape (rows,)

    @property
    def name(self) -> str:
        return self.column.name

    @property
    def model(self) -> Self:
        return self

    @property
    def nbytes(self) -> int:
        return int(self.predictions.nbytes)

    def prepare(self) -> None:
        """Make the pass over the rows that nearly every result needs."""

    def take(self, sample: Any, rows: Array) -> Self:
        """`sample` holds these rows."""
        return replace(self, sample=sample, predictions=self.predictions[rows])

    @property
    def owner(self) -> Self:
        """The model whose rows a subject is taken from."""
        return self

    def kept_for(self, model: "Model") -> Subject:
        """The subject that this is on other rows."""
        return model

    def predictions_among(self, known: Mapping[str, Array]) -> Array:
        """For new cases, whose predictions are known by the models' names."""
        return known[self.name]

    def standing_for(self, known: Self) -> Self:
        """For new data, where its column may be spelt otherwise."""
        return replace(self, column=known.column)


@dataclass(frozen=True, eq=False)
class Cohort:
    rows: KeptRows
    sample: Sample
    models: Mapping[str, Model]  # those that are shown

    @property
    def dataset(self) -> Dataset:
        return self.rows.dataset

    @property
    def as_read(self) -> "Cohort":
        """Before a setup weighted its cases anew."""
        return self

    @property
    def outcome_name(self) -> str:
        return self.rows.names.of(self.dataset.request.truth)

    @property
    def class_labels(self) -> tuple[str, ...]:
        """As the file has them."""
        return ()

    def named(self, columns: Sequence[ModelColumn]) -> Self:
        """Just after it was read, with the names that people see. There is a column for each model."""
        shown = {column.as_read.name: column for column in columns}
        models = (
            own if own.column == shown[name] else replace(own, column=shown[name]) for name, own in self.models.items()
        )
        return replace(self, models={model.name: model for model in models})

    @property
    def weighting(self) -> str:
        """A clause for the statement; empty where all cases count the same."""
        return f"; weighted, with an effective size of {self.sample.effective_n:,.0f}" if self.rows.weight else ""

    @property
    def outcome(self) -> str:
        """What is predicted, to follow the name of its column."""
        return ""

    @property
    def statement(self) -> str:
        parts = [self.outcome_name, self.outcome, phrase(counted(self.sample.n, "case"))]
        return joined("", ["Outcome: ", joined(", ", filter(None, parts)), self.rows.side, self.weighting])

    @property
    def context(self) -> dict[str, str]:
        """What a table must state, to be read on its own."""
        return {"Outcome": self.outcome_name} | self.rows.context

    def job(self, verb_ending: str) -> str:
        """What the models do, as in "predicts the value of…"."""
        return joined(", in ", [f'predict{verb_ending} "{self.outcome_name}"', phrase(counted(self.sample.n, "case"))])

    @property
    def sizes(self) -> dict[str, int]:
        return {phrase("Cases"): self.sample.n}

    @property
    def measures(self) -> dict[str, Array]:
        """What a list of cases tells of each row besides its outcome, by heading."""
        name = self.rows.weight
        return {name: self.rows.of_kept(self.dataset.numbers[name].values)} if name else {}

    @property
    def strata(self) -> dict[str, Array]:
        """The rows of each kind that the flow of rows should count."""
        return {}

    @property
    def why_small(self) -> str:
        """Empty for a subgroup that is large enough to say something."""
        return phrase(f"fewer than {FEW_CASES} cases") if self.sample.n < FEW_CASES else ""

    def notes(self) -> list[Note]:
        """On the cases, whatever the models."""
        few = Note(
            phrase(f"With only {counted(self.sample.n, 'case')}, no answer is firm: read the intervals."), warns=True
        )
        return [*([few] if self.sample.n < FEW_CASES else []), *self.rows.notes_for(self.sample)]

    def doubts_about(self, new: Self) -> list[Note]:
        """Signs that new data are not what they should be."""
        ours, theirs = ([one.sample.truth, *(m.predictions for m in one.models.values())] for one in (self, new))
        same = Note("Both sets hold the same outcomes and predictions, so they are probably the same data.", warns=True)
        return [same] if all(map(np.array_equal, ours, theirs)) else []

    def predictions_in(self, rows: RowFilter, columns: Columns, model: ModelColumn) -> Array:
        """For each row of other data, which need have no outcome. Rows without a prediction are taken out."""
        values = widened(rows.numbers(model.name))
        rows.remove(f'"{model.name}" is infinite', np.flatnonzero(np.isinf(values)))
        return values

    def with_added_of(self, first: "Cohort") -> Self:
        """New data, with the models that were added to the first set."""
        return self

    def added_to(self, cases: "Unlabelled") -> "Unlabelled":
        """Likewise, for new cases without an outcome."""
        return cases

    def settled(self, columns: Columns) -> Columns:
        """With what was worked out from these data spelt out, so that other data are read the same way."""
        return columns

    def fitting(self, setup: Setup) -> Setup:
        """Without the choices that went with a model or its rows."""
        return setup

    def take(self, rows: Array) -> Self:
        sample = self.sample.take(rows)
        models = {name: model.take(sample, rows) for name, model in self.models.items()}
        return replace(self, rows=self.rows.take(rows), sample=sample, models=models)
