"""Which subgroups a report leaves out, so that neither they nor a subtraction from all cases expose anyone."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np

from cutline.data.groups import Group, Groups
from cutline.statistics.graphs import light_cut
from cutline.statistics.sample import Sample
from cutline.statistics.tally import Array
from cutline.study.slices import groups_of
from cutline.study.study import Study
from cutline.work import Work

FEWEST_PEOPLE = 5
Place = tuple[int, Group]  # a group, after the number of its grouping


def withheld_by_grouping(study: Study, work: Work) -> list[frozenset[str]]:
    """For each of its groupings. What one part of the report withholds, all do."""
    parts = [
        (part.cohort.sample, [groups_of(own, work) or Groups([], []) for own in part.by_grouping])
        for part in study.parts
    ]
    withheld = [set(withheld_groups(splits)) for splits in zip(*(splits for _, splits in parts), strict=True)]
    while telling := next((own for part in parts for own in _telling(*part, withheld) if own), None):
        at, group = min(telling, key=lambda place: place[1].cohort.sample.clusters)
        withheld[at].add(group.name)
    return list(map(frozenset, withheld))


def withheld_groups(splits: Sequence[Groups]) -> frozenset[str]:
    """Of one grouping taken alone. `splits` are its groups in each part of the report."""
    withheld = {
        group.name for split in splits for group in split.groups if group.cohort.sample.clusters < FEWEST_PEOPLE
    }
    while shown := next((others for split in splits if (others := _shown_beside_too_few(split, withheld))), None):
        withheld.add(min(shown, key=lambda group: group.cohort.sample.clusters).name)
    return frozenset(withheld)


def exposes(sample: Sample, splits: Sequence[Groups], withheld: list[set[str]]) -> bool:
    """Whether the groups that are not withheld leave only a few people, by sums and differences."""
    return any(_telling(sample, splits, withheld))


def _telling(sample: Sample, splits: Sequence[Groups], withheld: list[set[str]]) -> Iterator[list[Place]]:
    """Sets of shown groups whose sums and differences leave only a few people. One of each set must go."""
    for at, split in enumerate(splits):
        yield [(at, group) for group in _shown_beside_too_few(split, withheld[at])]
    shown = [[(at, own) for own in split.groups if own.name not in withheld[at]] for at, split in enumerate(splits)]
    for first, second in combinations(range(len(splits)), 2):
        for third in ([], *(own for at, own in enumerate(shown) if at not in (first, second))):
            yield _across(sample, shown[first], shown[second], third)


def _across(sample: Sample, first: list[Place], second: list[Place], third: list[Place]) -> list[Place]:
    """Each row joins its group in the first grouping to that in the second, or to all that either withholds.

    Some groups of one less some of the other leave the rows of a cut of that graph, so no cut may be light. A group
    of the `third` that lies within one edge, as a cell of their crossing does, can be taken off that edge.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    places, ends = [*first, *second], np.empty((2, sample.rows), np.int64)
    nodes = len(places) + 2
    ends[0], ends[1] = nodes - 2, nodes - 1
    for node, (_, group) in enumerate(places):
        ends[0 if node < len(first) else 1, group.rows] = node
    edge_of_row, is_left = ends[0] * nodes + ends[1], np.ones(sample.rows, bool)
    cells = [place for place in third if np.ptp(edge_of_row[place[1].rows]) == 0]
    for _, group in cells:
        is_left[group.rows] = False
    edges, weights = _weighed(sample, edge_of_row, np.flatnonzero(is_left))
    tails, heads = np.divmod(edges, nodes)

    def joined(by: Array) -> Array:
        graph = coo_array((np.ones(by.sum()), (tails[by], heads[by])), shape=(nodes, nodes))
        return np.asarray(connected_components(graph, directed=False)[1])

    lump, component = joined(weights >= FEWEST_PEOPLE), joined(weights > 0)
    between = np.zeros((lump.max() + 1,) * 2)
    np.add.at(between, (lump[tails], lump[heads]), weights)
    between += between.T
    for own in np.unique(component):
        lumps = np.unique(lump[component == own])
        if side := light_cut(between[np.ix_(lumps, lumps)], FEWEST_PEOPLE - 1e-9):
            inside = np.isin(lump, lumps[side])
            for half in sorted((inside, (component == own) & ~inside), key=np.count_nonzero):
                found = [place for place in cells if half[ends[:, place[1].rows[0]]].any()]
                if found := found or [place for node, place in enumerate(places) if half[node]]:
                    return found
    return []


def _weighed(sample: Sample, edge_of_row: Array, rows: Array) -> tuple[Array, Array]:
    """The edges of these rows, and their people. Someone on several light edges is shared out among those."""
    edges, edge = np.unique(edge_of_row[rows], return_inverse=True)
    if sample.cluster is None:
        return edges, np.bincount(edge, None if sample.frequency is None else sample.frequency[rows])
    edge, person = np.divmod(np.unique(edge * sample.clusters + sample.cluster[rows]), sample.clusters)
    is_light = (np.bincount(edge) < FEWEST_PEOPLE)[edge]
    light_edges = np.bincount(person, is_light)[person]
    return edges, np.bincount(edge, 1 / np.where(is_light, light_edges, 1))


def _shown_beside_too_few(split: Groups, withheld: set[str]) -> list[Group]:
    """The groups that are shown, if taking them from all cases leaves only a few people; else none."""
    hidden = [group for group in split.groups if group.name in withheld]
    if not hidden or _people_in(hidden) >= FEWEST_PEOPLE:
        return []
    return [group for group in split.groups if group.name not in withheld]


def _people_in(groups: list[Group]) -> int:
    """One person can be in several groups."""
    if groups[0].people is None:
        return sum(group.cohort.sample.n for group in groups)
    return len(np.unique(np.concatenate([group.people for group in groups])))
