"""A thousand people from a population in which positives have a given prevalence."""

import math

from cutline.statistics.tally import Matrix

PEOPLE, PEOPLE_ACROSS = 1000, 40


def expected_people(matrix: Matrix, prevalence: float) -> Matrix:
    """Needs cases of both classes. The numbers are not whole."""
    ill, well = PEOPLE * prevalence / matrix.positives, PEOPLE * (1 - prevalence) / matrix.negatives
    return Matrix(ill * matrix.tp, well * matrix.fp, ill * matrix.fn, well * matrix.tn)


def among(share: float, people: int) -> int:
    """The picture and the sentence both round so, and noise in the last bit must not part them at a half."""
    return math.floor(share * people + 0.5 + 1e-9)


def whole_people(expected: Matrix) -> Matrix:
    """Rounded so that they still add up."""
    ill = among(expected.positives / PEOPLE, PEOPLE)
    found, alarms = among(expected.tp / expected.positives, ill), among(expected.fp / expected.negatives, PEOPLE - ill)
    return Matrix(found, alarms, ill - found, PEOPLE - ill - alarms)
