"""Means over a random number of cases, and the smallest size that meets a goal."""

import math
from collections.abc import Callable

import numpy as np

from cutline.errors import CutlineError
from cutline.statistics.tally import Array
from cutline.vocabulary import phrase

FEWEST_CASES, MOST_CASES = 10, 10_000_000
NODES = 5


def binomial(n: int, share: float, stride: int = 1) -> tuple[Array, Array]:
    """The counts that can well occur, and their chances."""
    from scipy.special import gammaln, xlog1py, xlogy

    if share >= 1:
        return np.array([n]), np.ones(1)
    reach = 5 * math.sqrt(n * share * (1 - share)) + 4
    counts = np.arange(max(int(n * share - reach), 0), min(int(n * share + reach), n) + 1, stride)
    logs = xlogy(counts, share) + xlog1py(n - counts, -share) - gammaln(counts + 1) - gammaln(n - counts + 1)
    chances = np.exp(logs - logs.max())
    return counts, chances / chances.sum()


def mean_over_binomial(smooth: Callable[[float], float], n: float, share: float) -> float:
    """By Gauss's quadrature for the binomial, whose nodes are not whole; term by term where few counts can occur."""
    if n * share * (1 - share) < 4:
        counts, chances = binomial(round(n), share)
        counts = np.minimum(counts * (n / max(round(n), 1)), n)
    else:
        k = np.arange(NODES)  # Golub and Welsch's method, with the recurrence of Krawtchouk's polynomials
        beside = np.sqrt(k[1:] * (n - k[1:] + 1) * share * (1 - share))
        counts, vectors = np.linalg.eigh(np.diag(share * (n - k) + k * (1 - share)) + np.diag(beside, -1))
        chances = vectors[0] ** 2
    pairs = zip(counts.tolist(), chances.tolist(), strict=True)
    return float(sum(chance * smooth(count) for count, chance in pairs if chance > 1e-7))


def smallest(is_enough: Callable[[int], bool], cause: str, start: int = FEWEST_CASES) -> int:
    """For a goal that more cases bring nearer. `cause` says why it would take too many."""
    low, high = start - 1, start
    while not is_enough(high):
        if high >= MOST_CASES:
            raise CutlineError(phrase(f"It would take more than {MOST_CASES:,} cases: {cause}."))
        low, high = high, min(start + 4 * (high - start + 1), MOST_CASES)
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (low, middle) if is_enough(middle) else (middle, high)
    return high


def smallest_lasting(is_enough: Callable[[int], bool], cause: str, share: float, tooth: float) -> int:
    """The power of a test on counts falls back each time its critical count steps up, about every `tooth` trials.

    This is the size from which it stays enough. A `share` of the cases are trials, and their number blurs the teeth.
    """
    size = at = smallest(is_enough, cause)
    trials = size * share
    step = max(int(math.sqrt(trials * (1 - share)) / share / 4), 1)
    ahead = (3 * tooth + 4 * math.sqrt(trials)) / share
    while at < min(size + ahead, MOST_CASES):
        at += step
        if not is_enough(at):
            size = at = smallest(is_enough, cause, at)
    return size
