"""Which subgroups a report leaves out, so that neither they nor a subtraction from all cases expose anyone."""

from collections.abc import Sequence

import numpy as np

from cutline.data.groups import Group, Groups

FEWEST_PEOPLE = 5


def withheld_groups(splits: Sequence[Groups]) -> frozenset[str]:
    """`splits` are the same groups in each part of the report. What one part withholds, all do."""
    withheld = {
        group.name for split in splits for group in split.groups if group.cohort.sample.clusters < FEWEST_PEOPLE
    }
    while shown := next((others for split in splits if (others := _shown_beside_too_few(split, withheld))), None):
        withheld.add(min(shown, key=lambda group: group.cohort.sample.clusters).name)
    return frozenset(withheld)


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
