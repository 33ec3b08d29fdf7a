"""A thousand people from a population in which positives have a given prevalence."""

import numpy as np

from cutline.statistics.tally import Matrix

PEOPLE = 1000


def expected_people(matrix: Matrix, prevalence: float) -> Matrix:
    """Needs cases of both classes. The numbers are not whole."""
    ill, well = PEOPLE * prevalence / matrix.positives, PEOPLE * (1 - prevalence) / matrix.negatives
    return Matrix(ill * matrix.tp, well * matrix.fp, ill * matrix.fn, well * matrix.tn)


def whole_people(expected: Matrix) -> Matrix:
    """Rounded so that they still add up."""
    whole = np.floor(np.array(expected) + 1e-9).astype(int)
    whole[np.argsort(whole - np.array(expected), kind="stable")[: PEOPLE - whole.sum()]] += 1
    return Matrix(*whole.tolist())
