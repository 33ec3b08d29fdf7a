"""Pairing the rows of an added file with those of the first."""

from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from cutline.errors import CutlineError
from cutline.notes import Note
from cutline.statistics.tally import Array
from cutline.text import counted, listed, percent

MOST_DISAGREEMENT = 0.1  # of what pairing the rows at random would give


class Pairing(NamedTuple):
    partner: Array  # for each row of the first file, the position of its row in the added file, or -1
    unpaired: dict[str, Array]  # by cause, the positions of the first file's rows without a partner
    surplus: dict[str, Array]  # by cause, the positions of the added file's rows without a partner
    report: str


def by_id(first_ids: Any, added_ids: Any, first_name: str, added_name: str) -> Pairing:
    """An ID may repeat in the first file, as for a patient's lesions. In the added file that is ambiguous."""
    added_ids = added_ids.combine_chunks()
    tallied = pc.value_counts(added_ids.drop_null())
    repeated = tallied.field("values").filter(pc.greater(tallied.field("counts"), 1))
    partner = np.asarray(pc.index_in(first_ids, added_ids, skip_nulls=True).fill_null(-1))
    blank, ambiguous = np.asarray(first_ids.is_null()), np.asarray(pc.is_in(first_ids, repeated, skip_nulls=True))
    absent = (partner < 0) & ~blank
    partner = np.where(ambiguous, -1, partner)
    added_blank = np.asarray(added_ids.is_null())
    added_only = ~np.asarray(pc.is_in(added_ids, first_ids.combine_chunks(), skip_nulls=True)) & ~added_blank

    def some(ids: Any) -> str:
        return listed(pc.unique(ids)[:4].to_pylist(), most=4) + ("…" if len(pc.unique(ids)) > 4 else "")

    if (partner < 0).all():
        cause = (
            f"every ID that they share is repeated in {added_name}, such as {some(repeated)}"
            if ambiguous.any()
            else f"the first has IDs such as {some(first_ids.drop_null())}, the other {some(added_ids.drop_null())}"
        )
        raise CutlineError(f"No row of {first_name} can be paired with a row of {added_name}: {cause}.", field="id")
    facts = [f"{counted(int((partner >= 0).sum()), 'row')} matched"]
    for ids, which, name in ((first_ids, absent, first_name), (added_ids, added_only, added_name)):
        if which.any():
            facts.append(f"{which.sum():,} unmatched in {name} ({some(ids.filter(which))})")
    if blanks := int(blank.sum() + added_blank.sum()):
        facts.append(f"{blanks:,} with a blank ID")
    if len(repeated):
        facts.append(f"{counted(len(repeated), 'duplicate ID')} in {added_name} ({some(repeated)})")
    unpaired = {"the ID is blank": blank, f"the ID is not in {added_name}": absent}
    unpaired[f"the ID is in {added_name} more than once"] = ambiguous
    surplus = {"the ID is blank": added_blank, f"the ID is not in {first_name}": added_only}
    return Pairing(
        partner,
        {cause: np.flatnonzero(rows) for cause, rows in unpaired.items()},
        {cause: np.flatnonzero(rows) for cause, rows in surplus.items()},
        f"{added_name} was joined by ID: {'; '.join(facts)}.",
    )


def within(ids: Any, rounds: Any) -> Any:
    """IDs that also tell the repeat or the fold, as in "17 in Repeat2"."""
    text = pa.large_string()
    return pc.binary_join_element_wise(ids.cast(text), rounds.cast(text), pa.scalar(" in ", text))


def compare_outcomes(ours: Array, theirs: Array, our_name: str, their_name: str) -> list[Note]:
    """Of paired rows. A few slips get a caution; more mean that the rows are not the same cases, and are refused."""
    both = ~np.isnan(ours) & ~np.isnan(theirs)
    ours, theirs = ours[both], theirs[both]
    # One file may hold measured values with fewer digits.
    slack = 0.01 * float(np.std(ours[np.isfinite(ours)])) if (ours % 1).any() else 0
    if not (differing := int((~np.isclose(ours, theirs, 1e-6, slack)).sum())):
        return []
    fact = f'"{our_name}" differs from "{their_name}" in {differing:,} of the {len(ours):,} paired rows'
    at_random = (~np.isclose(ours, np.random.default_rng(0).permutation(theirs), 1e-6, slack)).sum()
    if differing > max(MOST_DISAGREEMENT * at_random, 2):
        raise CutlineError(
            f"{fact} ({percent(differing / len(ours), 0)}), so the files have different cases under the same IDs, "
            "or code the outcome differently. Mend the IDs, or the outcome.",
            field="id",
        )
    return [Note(f"{fact}. The first was used.", warns=True)]


def by_row_order(is_case: Array, added_rows: int, first_name: str, added_name: str) -> Pairing:
    if is_case.sum() != added_rows:
        raise CutlineError(
            f"{first_name} has {counted(int(is_case.sum()), 'row')} and {added_name} has {added_rows:,}, "
            "so they cannot be paired by row order. Join them by an ID column.",
            field="id",
        )
    partner = np.where(is_case, is_case.cumsum() - 1, -1)
    return Pairing(partner, {}, {}, f"{added_name} was paired with {first_name} by row order, as asked.")


class Gaps(NamedTuple):
    """A file's empty rows."""

    before_cases: Array  # how many, for each case
    at_the_end: bool

    def has_any(self, count_the_end: bool) -> bool:
        return bool(self.before_cases.any()) or (count_the_end and self.at_the_end)


def check_empty_rows(first: Gaps, added: Gaps, first_name: str, added_name: str, are_lone_columns: bool) -> None:
    """Empty rows are skipped. Where they are missing values, one in each file shifts the cases between the two.

    Those at the end of a file are usual, and likely to be missing values only where it has one column.
    """
    both_have_some = first.has_any(are_lone_columns) and added.has_any(are_lone_columns)
    if both_have_some and not np.array_equal(first.before_cases, added.before_cases):
        raise CutlineError(
            f"{first_name} and {added_name} have empty rows in different places, so they cannot be paired by row "
            "order. Write NA in those that are missing values, and delete the others.",
            field="id",
        )
