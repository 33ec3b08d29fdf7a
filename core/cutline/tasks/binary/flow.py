"""The flow of participants, as STARD asks: those left out, each result, and its true outcomes."""

import textwrap
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from cutline.errors import CutlineError
from cutline.exhibits.figure import INK, Axis, Figure, Mark, Patch, Trace, Words
from cutline.statistics.tally import Matrix
from cutline.tasks.binary.cuts import Cut
from cutline.tasks.binary.study import BinaryStudy
from cutline.tasks.binary.zones import ZONES, zones_of
from cutline.text import shortened
from cutline.work import Work

# In millimetres, at the width of a page. The origin is at the top left.
WIDTH, LINE, PADDING, GAP, CHARACTER = 160, 3.6, 1.8, 8, 1.5
PEN = INK._replace(width=0.6)


class Box(NamedTuple):
    middle: float
    top: float
    width: float
    texts: Sequence[str]

    @property
    def lines(self) -> list[str]:
        most = min(int((self.width - PADDING) / CHARACTER), 40)
        return [line for text in self.texts for line in textwrap.wrap(shortened(text, 3 * most), most)]

    @property
    def bottom(self) -> float:
        return self.top + 2 * PADDING + LINE * len(self.lines)

    def marks(self) -> list[Mark]:
        x = self.middle + self.width / 2 * np.array([-1, 1, 1, -1, -1])
        frame = Trace(x, np.array([self.top, self.top, self.bottom, self.bottom, self.top]), PEN)
        first = self.top + PADDING + LINE / 2
        return [frame, *(Words(self.middle, first + LINE * at, line, (0.5, 0.5)) for at, line in enumerate(self.lines))]


def _arrow(*corners: tuple[float, float]) -> list[Mark]:
    path = np.array(corners)
    along = np.sign(path[-1] - path[-2])
    head = path[-1] - np.array([[0, 0], 1.6 * along + 0.7 * along[::-1], 1.6 * along - 0.7 * along[::-1]])
    return [Trace(path[:, 0], path[:, 1], PEN), Patch(head[:, 0], head[:, 1], PEN)]


def _down(source: Box, target: Box) -> list[Mark]:
    fork = target.top - GAP / 2
    return _arrow(
        (source.middle, source.bottom), (source.middle, fork), (target.middle, fork), (target.middle, target.top)
    )


def _not_analysed(study: BinaryStudy) -> dict[str, int]:
    """By cause, the cases of the first table that have no part in the results."""
    rows, causes = study.cohort.rows, dict[str, int]()
    if rows.filtered:
        causes["outside the filter"] = rows.filtered.cases_failing
    for group in rows.left_out:
        if not rows.is_unmatched(group):
            causes[group.cause] = causes.get(group.cause, 0) + group.cases
    if rows.split:
        causes["in the other set"] = rows.cases_read - study.cohort.sample.n - sum(causes.values())
    return {cause: cases for cause, cases in causes.items() if cases}


def _results(study: BinaryStudy) -> dict[tuple[str, str], tuple[int, int, int]]:
    """By each result's name and scores: its positives, negatives and censored."""
    active, sample = study.active, study.cohort.sample
    if zones := zones_of(study, active.name):
        cuts, names = [zones.rule_in, zones.rule_out], list(zip(ZONES.values(), zones.conditions, strict=True))
    else:
        flagged = study.words.either(test="Positive result", model="Flagged")
        cleared = study.words.either(test="Negative result", model="Not flagged")
        cuts, names = [active], [(flagged, active.condition if active.model.has_scores else ""), (cleared, "")]

    def flagged_by(cut: Cut) -> tuple[int, int, int]:
        if cut.unknown:
            raise CutlineError(cut.unprintable)
        matrix: Matrix = cut.cases_behind
        return int(matrix.tp), int(matrix.fp), int(cut.censored[0]) if sample.censored else 0

    reached = [(0, 0, 0), *map(flagged_by, cuts), (sample.positives, sample.negatives, sample.censored)]
    return {
        name: (after[0] - before[0], after[1] - before[1], after[2] - before[2])
        for name, (before, after) in zip(names, pairwise(reached), strict=True)
    }


def flow_figure(study: BinaryStudy, work: Work) -> Figure:
    sample, classes, name, say = study.cohort.sample, study.cohort.classes, study.active.name, study.words
    causes, results, middle = _not_analysed(study), _results(study), WIDTH / 2
    boxes, arrows, top = list[Box](), list[Mark](), 1.0
    if causes:
        boxes.append(
            read := Box(middle, top, 50, [say("Cases in the data"), f"n = {sample.n + sum(causes.values()):,}"])
        )
        reasons = [f"{cause[0].upper()}{cause[1:]}: {cases:,}" for cause, cases in causes.items()]
        boxes.append(out := Box(WIDTH - 32, read.bottom + 3, 62, [f"Excluded, n = {sum(causes.values()):,}", *reasons]))
        level, top = (out.top + out.bottom) / 2, out.bottom + 3
        arrows += _arrow((middle, level), (out.middle - out.width / 2, level))
        arrows += _arrow((middle, read.bottom), (middle, top))
    boxes.append(analysed := Box(middle, top, 62, [f"Analysed, with {name}", f"n = {sample.n:,}"]))

    share, outcomes = WIDTH / len(results), [classes.positive_name, classes.negative_name]
    outcomes += ["Censored"] if sample.censored else []
    row = [
        Box(
            (at + 0.5) * share,
            analysed.bottom + GAP,
            48,
            [f"{result} ({scores})" if scores else result, f"n = {sum(counts):,}"],
        )
        for at, ((result, scores), counts) in enumerate(results.items())
    ]
    step, top = share / len(outcomes), max(box.bottom for box in row) + GAP
    for result, counts in zip(row, results.values(), strict=True):
        arrows += _down(analysed, result)
        for at, (outcome, count) in enumerate(zip(outcomes, counts, strict=False)):
            boxes.append(Box(result.middle + (at + 0.5) * step - share / 2, top, step - 3, [outcome, f"n = {count:,}"]))
            arrows += _down(result, boxes[-1])
    height = max(box.bottom for box in boxes) + 1
    marks = [*arrows, *(mark for box in (*boxes, *row) for mark in box.marks())]
    caption = say("Flow of cases: the result of {name}, and then the true outcome.", name=name)
    if sample.weight is not None:
        caption += " The numbers are not weighted."
    x, y = Axis("", (0, WIDTH), "none"), Axis("", (height, 0), "none")
    return Figure("Flow", caption, study.cohort.statement, x, y, marks, height / WIDTH, is_wide=True)
