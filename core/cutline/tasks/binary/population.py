"""A thousand people from a population in which positives have a given prevalence."""

import math

from cutline.statistics.tally import Matrix

PEOPLE, PEOPLE_ACROSS = 1000, 40


def denominator(prevalence: float, sensitivity: float | None) -> int:
    """A round number of people, so large that rounding hides no class, and neither the found nor the missed."""
    base = PEOPLE
    while 0 < min(prevalence, 1 - prevalence) * base < 9.999:
        base *= 10
    cells = () if sensitivity is None else (sensitivity * prevalence, (1 - sensitivity) * prevalence)
    while any(0 < cell * base < 1.5 for cell in cells) and base < 100_000:
        base *= 10
    return base


def among(share: float, people: int) -> int:
    """The picture and the sentence both round so, and noise in the last bit must not part them at a half."""
    return math.floor(share * people + 0.5 + 1e-9)


def whole_people(matrix: Matrix, prevalence: float, people: int) -> Matrix:
    """Rounded so that they still add up. Needs cases of both classes."""
    ill = among(prevalence, people)
    found, alarms = among(matrix.tp / matrix.positives, ill), among(matrix.fp / matrix.negatives, people - ill)
    return Matrix(found, alarms, ill - found, people - ill - alarms)
