"""New cases whose outcome is not known yet: only their predictions."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from cutline.data.cohort import Cohort
from cutline.data.rows import KeptRows, RowFilter
from cutline.notes import Note
from cutline.setup.columns import Columns
from cutline.statistics.sample import Sample
from cutline.statistics.tally import Array
from cutline.vocabulary import phrase


@dataclass(frozen=True, eq=False)
class Unlabelled:
    name: str
    rows: KeptRows
    sample: Sample  # its truth is 0 throughout, and means nothing
    predictions: Mapping[str, Array]  # by the name of each shown model
    bounds: Mapping[str, Array | None]  # likewise: -1 for a cell such as <10, 1 for >50
    why: str  # there is no outcome

    @property
    def nbytes(self) -> int:
        return sum(own.nbytes for own in self.predictions.values())

    @property
    def notes(self) -> list[Note]:
        text = "The new data have no outcome ({why}), so nothing here shows whether a model is right."
        lack = Note(phrase(text, why=self.why), warns=True)
        return [lack, *(note.after("New data.") for note in self.rows.notes_for(self.sample))]


def unlabelled(name: str, first: Cohort, rows: RowFilter, columns: Columns, why: str) -> Unlabelled:
    """`columns` has the models of `first`, in its order, as the new data name them."""
    if columns.weight:
        rows.weigh_by(columns.weight)
    rows.remove_uncounted()
    read = [first.predictions_in(rows, columns.as_read, model.as_read) for model in columns.models]
    kept = rows.finish()
    predictions = dict(zip(first.models, map(kept.of_kept, read), strict=True))
    bounds = {name: kept.bounds_of(own.columns[0]) for name, own in zip(first.models, columns.models, strict=True)}
    return Unlabelled(name, kept, kept.sample(np.zeros(len(rows.dataset.rows))), predictions, bounds, why)
