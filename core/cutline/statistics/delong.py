"""DeLong's variance for one AUC and for the difference of two."""

import numpy as np

from cutline.statistics.ranking import doubled_placements
from cutline.statistics.tally import Array, Tally


def variance(tally: Tally) -> float:
    """Needs two cases of each class."""
    placements, weights = doubled_placements(tally).reshape(2, -1), tally.cells().reshape(2, -1)
    return _combined(tally, (placements[0], weights[0]), (placements[1], weights[1]))


def paired_variance(tallies: list[Tally], cells: list[Array], truth: Array, counts: Array | None) -> float:
    """`cells` gives each row's cell in each of the two tallies."""
    first, second = (doubled_placements(tally)[cell] for tally, cell in zip(tallies, cells, strict=True))
    change = second - first
    by_class = [(change.compress(rows), None if counts is None else counts.compress(rows)) for rows in (truth, ~truth)]
    return _combined(tallies[0], *by_class)


def _combined(tally: Tally, *classes: tuple[Array, Array | None]) -> float:
    sizes = float(tally.positives), float(tally.negatives)
    total = 0.0
    for (placements, weights), size, others in zip(classes, sizes, sizes[::-1], strict=True):
        # Shifting by a value that occurs makes equal placements give exactly zero.
        shifted = (placements - placements[0 if weights is None else weights.argmax()]).astype(float)
        weighted = shifted if weights is None else shifted * weights
        squares = np.einsum("i,i->", weighted, shifted) - weighted.sum() ** 2 / size
        total += max(float(squares), 0.0) / (size - 1) / size / (2 * others) ** 2
    return total
