"""Bootstrap counts: how often each kind of case is drawn when n cases are drawn from n."""

import math
from functools import cache

import numpy as np

from cutline.statistics.tally import Array

FEW_KINDS = 400
TABULATED = 12  # Poisson means below this come from a table


class Multinomial:
    """Draws with each kind's chance in proportion to its size.

    numpy's sampler costs about 40 ns a kind. For many kinds this takes independent Poisson counts from a table, with
    means a little too low, and then draws the missing cases one by one. Given their total, Poisson counts are
    multinomial, so the result is the same distribution (to the table's 16 bits) at a tenth of the cost.
    """

    def __init__(self, sizes: Array) -> None:
        self._sizes = sizes
        self._total = int(sizes.sum())
        self._dtype = np.int32 if self._total < 2**30 else np.int64
        self._occurring = np.flatnonzero(sizes)
        self._by_table = len(self._occurring) > FEW_KINDS and self._total < 200 * len(self._occurring)
        if self._by_table:
            self._rate = math.floor(256 * (1 - 3 / math.sqrt(self._total))) / 256
            self._large = np.flatnonzero(sizes >= TABULATED)
            self._table_starts = np.where(sizes < TABULATED, sizes, 0) << 16
            self._kind_of_case = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)

    def draw(self, random: np.random.Generator, resamples: int) -> Array:
        if not self._by_table:
            counts = np.zeros((resamples, len(self._sizes)), dtype=self._dtype)
            chances = self._sizes[self._occurring] / self._total
            counts[:, self._occurring] = random.multinomial(self._total, chances, size=resamples)
            return counts
        counts = self._poisson(random, resamples)
        while (missing := self._total - counts.sum(axis=1, dtype=self._dtype)).min() < 0:
            counts[missing < 0] = self._poisson(random, int((missing < 0).sum()))
        kinds = self._kind_of_case[random.integers(self._total, size=missing.sum())]
        np.add.at(counts.ravel(), np.repeat(np.arange(resamples) * len(self._sizes), missing) + kinds, self._dtype(1))
        return counts

    def _poisson(self, random: np.random.Generator, resamples: int) -> Array:
        size = resamples * len(self._sizes)
        uniform = random.bit_generator.random_raw(size // 4 + 1).view(np.uint16)[:size].reshape(resamples, -1)
        counts: Array = _poisson_table(self._rate).take(uniform + self._table_starts, mode="wrap").astype(self._dtype)
        counts[:, self._large] = random.poisson(self._rate * self._sizes[self._large], (resamples, len(self._large)))
        return counts


@cache
def _poisson_table(rate: float) -> Array:
    """For each size, the 65,536 quantiles of the Poisson distribution with mean `rate * size`."""
    counts = np.arange(64, dtype=np.uint8)
    table = []
    for mean in rate * np.arange(TABULATED):
        chances = np.cumprod([math.exp(-mean), *(mean / counts[1:])])
        table.append(counts.repeat(np.diff(np.rint(chances.cumsum() * 2**16), prepend=0).astype(int)))
    return np.concatenate(table)
