"""Stoer and Wagner's search for a light cut of a graph."""

import numpy as np

from cutline.statistics.tally import Array


def light_cut(weights: Array, limit: float) -> list[int] | None:
    """The nodes on one side of a cut that weighs less than `limit`. `weights`: a connected graph, of shape (n, n)."""
    weights, members = weights.astype(float), [[node] for node in range(len(weights))]
    while len(members) > 1:
        np.fill_diagonal(weights, 0)
        if weights[lightest := int(weights.sum(axis=1).argmin())].sum() < limit:
            return members[lightest]
        ties, before, last = weights[0].copy(), 0, 0  # each node's weight to those that are taken
        for _ in members[1:]:
            ties[last] = -np.inf
            before, last = last, int(ties.argmax())
            ties += weights[last]
        weights[before] += weights[last]
        weights[:, before] += weights[:, last]
        members[before] += members[last]
        del members[last]
        weights = np.delete(np.delete(weights, last, axis=0), last, axis=1)
    return None
