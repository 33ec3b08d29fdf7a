"""The search for groups with a high loss. Each half of the cases looks for them, and the other half tests them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import NamedTuple

import numpy as np

from cutline.progress import Progress, part
from cutline.statistics.losses import Losses, p_of_weakness
from cutline.statistics.tally import Array

LEVEL = 0.05
MOST_SPOTS, DEEPEST = 4, 3
FEWEST_CASES, FEWEST_OF_A_CLASS, LARGEST_SHARE = 10, 4, 0.8  # in the half that searches
MOST_PAIRED = 40  # columns, of which all pairs are tried
BEAM = 12  # pairs of conditions that get a third
TRIED = 6  # groups, of which the first that passes in its own half goes to the other
COST_OF_A_CONDITION = 9.0  # in z², about what the best of the useless conditions adds

Path = tuple[tuple[int, int], ...]  # for each condition: its column, and its row in that column's `members`
Scored = tuple[float, Path]


class Binned(NamedTuple):
    codes: Array  # shape (rows,), of bytes: each row's bin
    members: Array  # shape (conditions, bins): whether the bin meets the condition


class Spot(NamedTuple):
    path: Path
    p: float
    p_adjusted: float


def rows_of(columns: Sequence[Binned], path: Path) -> Array:
    inside = np.ones(len(columns[0].codes), bool)
    for column, condition in path:
        inside &= columns[column].members[condition].take(columns[column].codes)
    return inside


def search(progress: Progress, losses: Losses, columns: Sequence[Binned], deepest: int = DEEPEST) -> list[Spot]:
    """The confirmed groups, the clearest first. No two share over half of the smaller one."""
    first = _cases_in_first_half(losses, columns)
    halves = replace(losses, cases=first), replace(losses, cases=losses.cases - first)
    found = [
        spot for at in (0, 1) for spot in _in_turn(part(progress, at, 2), halves[at], halves[1 - at], columns, deepest)
    ]
    if not found:
        return []
    whole = _Scorer(losses, columns, losses.cases > 0)
    kept: list[tuple[Spot, Array]] = []
    for spot in sorted(found, key=lambda spot: -whole.score(spot.path)):
        rows = rows_of(columns, spot.path)
        sizes = ((losses.cases @ (rows & other), min(losses.cases @ rows, losses.cases @ other)) for _, other in kept)
        if all(2 * shared <= smaller for shared, smaller in sizes):
            kept.append((spot, rows))
    return [spot for spot, _ in kept[:MOST_SPOTS]]


def _cases_in_first_half(losses: Losses, columns: Sequence[Binned]) -> Array:
    """At random, but the same for any order of the rows. An ID stays whole, and a count is divided."""
    random = np.random.default_rng(0)
    if losses.cluster is not None:
        return np.asarray(losses.cases * (random.permutation(int(losses.cluster.max()) + 1) % 2)[losses.cluster])
    key = np.zeros(len(losses.loss), np.uint64)
    held = losses.loss.astype(np.float32).round(5) + np.float32(0), losses.weight.astype(np.float32)
    for own in (*(one.view(np.uint32) for one in held), losses.cases, losses.stratum, *(one.codes for one in columns)):
        key = key * np.uint64(0x9E3779B97F4A7C15) + own.astype(np.uint64)
    order, first = key.argsort(), np.empty(len(key))
    first[order] = random.binomial(losses.cases[order].astype(np.int64), 0.5)
    return first


def _in_turn(
    progress: Progress, finding: Losses, testing: Losses, columns: Sequence[Binned], deepest: int
) -> list[Spot]:
    """Each group is sought and tested outside the earlier ones. Stopping at the first failure keeps the level."""
    spots, left, highest = list[Spot](), np.ones(len(finding.loss), bool), 0.0
    for turn in range(MOST_SPOTS):
        here, there = (left & (own.cases > 0) for own in (finding, testing))
        if not (here.any() and there.any()):
            break
        scorer = _Scorer(finding, columns, here)
        if not (paths := scorer.best(part(progress, turn, MOST_SPOTS), deepest)):
            break
        passing = (one for one in paths if p_of_weakness(scorer.losses, rows_of(scorer.columns, one)) < LEVEL)
        inside = rows_of(columns, path := next(passing, paths[0]))
        p = p_of_weakness(testing.take(there), inside[there])
        highest = max(highest, 2 * p)  # either half may find something
        if highest >= LEVEL:
            break
        spots.append(Spot(path, p, highest))
        left &= ~inside
    return spots


class _Scorer:
    """Scores all conditions on a column, or on a pair of columns, from the sums in their bins."""

    def __init__(self, losses: Losses, columns: Sequence[Binned], chosen: Array) -> None:
        rows = np.flatnonzero(chosen)
        self.losses = own = losses.take(rows)
        self.columns = [Binned(column.codes.take(rows), column.members) for column in columns]
        mass = own.mass
        self._amounts: list[Array | None] = [mass * own.loss, None if (mass == 1).all() else mass]
        if (own.weight != 1).any():
            self._amounts += [mass * own.weight, own.cases]
        self._totals = self._sums(own.stratum, 1, slice(None))[..., 0]
        masses = self._totals[1].clip(1e-300)
        squares = np.bincount(own.stratum, mass * own.loss**2, own.strata) / masses
        self._spread = (squares - (self._totals[0] / masses) ** 2).clip(1e-12)

    def _sums(self, cells: Array, bins: int, rows: Array | slice) -> Array:
        """Shape (4, strata, bins): of the loss, the mass, the squared weights and the cases."""
        size = self.losses.strata * bins
        sums = [np.bincount(cells, None if own is None else own[rows], size) for own in self._amounts]
        return np.array(sums if len(sums) == 4 else [*sums, sums[1], sums[1]], dtype=float).reshape(4, -1, bins)

    def _scores(self, sums: Array, conditions: int) -> Array:
        """Signed z² less the cost of the conditions, for `sums` of shape (4, strata, groups)."""
        rest = self._totals[..., None] - sums
        with np.errstate(divide="ignore", invalid="ignore"):
            excess = sums[0] / sums[1] - rest[0] / rest[1]
            variance = self._spread @ (sums[2] / sums[1] ** 2 + rest[2] / rest[1] ** 2)
            effect = (excess + excess.clip(max=0)).sum(axis=0)  # a class that gains tells of a shift in all scores
            scores = effect * np.abs(effect) / variance - COST_OF_A_CONDITION * conditions
        cases = sums[3].sum(axis=0)
        is_fit = (np.minimum(sums[3], rest[3]).min(axis=0) >= FEWEST_OF_A_CLASS) & (cases >= FEWEST_CASES)
        return np.where(is_fit & (cases <= LARGEST_SHARE * self._totals[3].sum()) & (effect > 0), scores, -np.inf)

    def score(self, path: Path) -> float:
        rows = np.flatnonzero(rows_of(self.columns, path))
        return float(self._scores(self._sums(self.losses.stratum[rows], 1, rows), len(path))[0])

    def _extended(self, path: Path) -> list[Scored]:
        """With the best further condition on each column."""
        rows = np.flatnonzero(rows_of(self.columns, path)) if path else slice(None)
        stratum, found = self.losses.stratum[rows].astype(np.intp), []
        for at, (codes, members) in enumerate(self.columns):
            if any(column == at for column, _ in path) and self._goes_with_the_score(at):
                continue
            bins = members.shape[1]
            scores = self._scores(self._sums(stratum * bins + codes[rows], bins, rows) @ members.T, len(path) + 1)
            best = int(scores.argmax())
            needed = [one for one in path if one[0] != at or (members[best] > members[one[1]]).any()]
            saved = COST_OF_A_CONDITION * (len(path) - len(needed))
            found.append((float(scores[best]) + saved, tuple(sorted([*needed, (at, best)]))))
        return found

    def _goes_with_the_score(self, column: int) -> bool:
        """A range of such a column holds the borderline cases, which are hard for any model."""
        if self.losses.steps is None:
            return False
        codes, cases = self.columns[column].codes, self.losses.cases
        centred = self.losses.steps - np.average(self.losses.steps, weights=cases)
        sizes = np.bincount(codes, cases)
        between = (np.bincount(codes, cases * centred) ** 2 / sizes.clip(1)).sum()
        return bool(between > (0.02 + len(sizes) / sizes.sum()) * (cases @ centred**2))

    def _pairs(self, progress: Progress, chosen: Sequence[int]) -> list[Scored]:
        """The best of all pairs of conditions, for each pair of these columns."""
        pairs, found = list(combinations(sorted(chosen), 2)), list[Scored]()
        stratum = self.losses.stratum.astype(np.uint16)
        for done, (a, b) in enumerate(pairs):
            progress(done / len(pairs))
            first, second = self.columns[a], self.columns[b]
            down, across = first.members.shape[1], second.members.shape[1]
            cells = ((stratum * down + first.codes) * across + second.codes).astype(np.intp)
            sums = self._sums(cells, down * across, slice(None)).reshape(4, -1, down, across)
            sums = first.members.astype(float) @ sums @ second.members.T.astype(float)
            scores = self._scores(sums.reshape(4, self.losses.strata, -1), 2)
            one, other = divmod(int(scores.argmax()), len(second.members))
            found.append((float(scores.max()), ((a, one), (b, other))))
        return found

    def best(self, progress: Progress, deepest: int) -> list[Path]:
        found = _ranked(singles := self._extended(()))
        if deepest > 1:
            chosen = [path[0][0] for _, path in sorted(singles, reverse=True)[:MOST_PAIRED]]
            # Extending a single condition also gives ranges of one column.
            pairs = self._pairs(progress, chosen) + [one for _, path in found[:3] for one in self._extended(path)]
            pairs = _ranked(pairs)
            found += pairs
            if deepest > 2:
                for _, path in pairs[:BEAM]:
                    progress(1.0)
                    found += self._extended(path)
            for _, path in _ranked(found)[:1]:  # each of its cuts may lie better, now that the others are known
                found += [one for others in combinations(path, len(path) - 1) for one in self._extended(others)]
        return [path for _, path in _ranked(found)[:TRIED]]


def _ranked(found: list[Scored]) -> list[Scored]:
    scores = {path: round(score, 6) for score, path in sorted(found) if score > -np.inf}
    return sorted(((score, path) for path, score in scores.items()), key=lambda one: (-one[0], one[1]))
