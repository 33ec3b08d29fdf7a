"""A combination or a recalibration, as a model like any other."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from cutline.errors import CutlineError
from cutline.inference.fitting import Allowance, allowance
from cutline.progress import Progress
from cutline.remembering import lazy
from cutline.setup.added import AddedModel
from cutline.setup.columns import ModelColumn
from cutline.statistics.cross_fitting import FOLDS, Dealt, deal, fit_without
from cutline.statistics.logistic import Fault, Fit, Problem, Unfit, logits_of, risk_of
from cutline.statistics.sample import BinarySample
from cutline.statistics.tally import Array
from cutline.tasks.binary.model import BinaryModel
from cutline.tasks.binary.terms import Term, terms_of, values_of
from cutline.text import listed
from cutline.vocabulary import joined, phrase

FEWEST = 8  # in the smaller class, and at least two for each coefficient
SMALL_ROW = 0.05  # of its class. A row with a greater count cannot be held out without distorting the rest
FEWEST_FOR_A_TABLE = 25  # for each coefficient, in the smaller class, where nothing can be held out


@dataclass(frozen=True, eq=False)
class Fitting:
    """A logistic model of some terms, on all rows and without each fold."""

    sample: BinarySample
    values: Array  # shape (terms, rows)
    dealt: Dealt
    free_slope: bool

    @property
    def slopes(self) -> int:
        return len(self.values) if self.free_slope else 0

    @lazy
    def is_cross_fitted(self) -> bool:
        counts, truth = self.sample.frequency, self.sample.truth
        if counts is None or self.sample.cluster is not None:
            return True
        sizes = np.where(truth, self.sample.positives, self.sample.negatives)
        return bool((counts <= np.maximum(SMALL_ROW * sizes, 1)).all())

    @lazy
    def mass(self) -> Array:
        """In cases, and in the order of `problem`."""
        sample = self.sample
        return np.ones(sample.rows) if sample.mass is None else sample.mass[self.dealt.order] / sample.unit

    @lazy
    def problem(self) -> Problem:
        values, truth = self.values.take(self.dealt.order, axis=1), self.sample.truth[self.dealt.order]
        return Problem(values, truth) if self.free_slope else Problem(values[:0], truth, values[0])

    @lazy
    def whole(self) -> Fit:
        return self.problem.fit(self.mass)

    @lazy
    def deviance(self) -> float:
        return self.problem.deviance(self.whole.coefficients, self.mass)

    @lazy
    def coefficients(self) -> Array:
        """The intercept, and one for each term."""
        return self._as_given(self.whole)

    def _as_given(self, fit: Fit) -> Array:
        return self.problem.as_given(fit) if self.free_slope else np.r_[self.problem.as_given(fit), 1]

    def risks(self, progress: Progress) -> Array:
        if not self.is_cross_fitted:
            return risk_of(logits_of(self.coefficients, self.values))
        (fold, order), logits = self.dealt, np.empty(self.sample.rows)
        truth, in_order = self.sample.truth[order], fold[order]
        for number in range(FOLDS):
            progress(number / FOLDS)
            fit = fit_without(self.problem, self.whole, truth, self.mass, in_order == number)
            rows = np.flatnonzero(fold == number)
            logits[rows] = logits_of(self._as_given(fit), self.values.take(rows, axis=1))
        return _rounded(risk_of(logits))

    @lazy
    def allowance(self) -> Allowance:
        sample, share = self.sample, self.sample.prevalence
        knowing_nothing = -2 * self.mass.sum() * (share * math.log(share) + (1 - share) * math.log1p(-share))
        chi_square = (knowing_nothing - self.deviance) * sample.clusters / sample.n
        return allowance(chi_square, self.slopes, self.is_cross_fitted)


def _rounded(risks: Array) -> Array:
    """Further digits are the folds' noise. Within 0.001 of 0 or 1, six digits of that distance keep risks apart."""
    rounded = risks.round(6)
    tails = np.flatnonzero(np.abs(risks - 0.5) >= 0.499)
    extreme = risks[tails]
    least = np.where(extreme < 0.5, 1e-300, 1e-10)  # a float near 1 has only 15 places
    distance = np.maximum(np.minimum(extreme, 1 - extreme), least)
    scale = 10 ** (5 - np.floor(np.log10(distance)))
    rounded[tails] = (extreme * scale).round() / scale
    return rounded


@dataclass(frozen=True, eq=False, kw_only=True)
class FittedModel(BinaryModel):
    """Its predictions come from fits that did not see their rows."""

    added: AddedModel
    terms: tuple[Term, ...]
    fitting: Fitting
    is_carried: bool = False  # to new data

    @property
    def allowance(self) -> Allowance:
        return Allowance() if self.is_carried else self.fitting.allowance

    @property
    def origin(self) -> str:
        if self.is_carried:
            return "fitted on the first set"
        return "cross-fitted" if self.fitting.is_cross_fitted else "fitted on all rows"

    @property
    def was_fitted_here(self) -> bool:
        return self.sample is self.fitting.sample

    @property
    def reverses_its_part(self) -> bool:
        """Whether it is a recalibration whose slope runs against the direction in which its part is judged."""
        return len(self.terms) == 1 and bool(self.fitting.coefficients[1] < 0) != self.terms[0].lower_is_positive

    @property
    def ranks_like(self) -> str:
        return self.added.parts[0] if len(self.terms) == 1 and not self.reverses_its_part else self.name

    def predict(self, scores: Mapping[str, Array], bounds: Mapping[str, Array | None]) -> Array:
        """By the fit on all rows."""
        values = np.array([term.of(scores[term.name], bounds[term.name]) for term in self.terms])
        return risk_of(logits_of(self.fitting.coefficients, values))

    def applied_to(self, parts: Sequence[BinaryModel]) -> "FittedModel":
        risks = risk_of(logits_of(self.fitting.coefficients, values_of(self.terms, parts)))
        return replace(self, sample=parts[0].sample, predictions=risks, presorted=None, is_carried=True)


def fitted_model(
    progress: Progress,
    added: AddedModel,
    parts: Sequence[BinaryModel],
    seed: int,
    others: Callable[[], Iterable[Array]],
) -> FittedModel:
    """Refuses, with the cause, what cannot be fitted. `others` gives further columns, to tell tied rows apart."""
    sample, terms = parts[0].sample, terms_of(added, parts)
    values = values_of(terms, parts)
    fitting = Fitting(sample, values, deal(sample, values, seed, others), added.free_slope)
    progress(0.0)
    return model_of_fitting(progress, added, terms, fitting)


def model_of_fitting(progress: Progress, added: AddedModel, terms: tuple[Term, ...], fitting: Fitting) -> FittedModel:
    where = ""
    try:
        if cause := fitting.sample.why_unknown or _why_too_few(fitting):
            raise _refusal(added, cause)
        _ = fitting.whole
        where = phrase("once a tenth of the cases is held out to judge it, ")
        risks = fitting.risks(progress)
    except Unfit as unfit:
        names = listed(terms[at].name for at in unfit.terms)
        cause = {
            Fault.CONSTANT: phrase("{names} is the same for every case", names=names),
            Fault.COLLINEAR: f"{names} are collinear: one follows from the rest. Leave one out",
            Fault.SEPARATED: phrase(
                "the scores separate the classes, wholly or at one end, so a coefficient has no limit. "
                "That takes more cases, or fewer scores"
            ),
        }[unfit.fault]
        raise _refusal(added, joined("", [where, cause])) from None
    return FittedModel(ModelColumn(added.name), fitting.sample, risks, added=added, terms=terms, fitting=fitting)


def _refusal(added: AddedModel, cause: str) -> CutlineError:
    return CutlineError(phrase("{name} cannot be fitted: {cause}.", name=added.name, cause=cause), field="models")


def _why_too_few(fitting: Fitting) -> str:
    sample, coefficients = fitting.sample, fitting.slopes + 1
    fewest, needed = min(sample.clusters_by_class), max(FEWEST, 2 * coefficients)
    if fewest < needed:
        units = "cases" if sample.cluster is None else "IDs"
        return phrase(f"there are too few events. It takes {needed} {units} of each class, and one class has {fewest}")
    if not fitting.is_cross_fitted and fewest < (needed := FEWEST_FOR_A_TABLE * coefficients):
        cause = f"rows with large counts cannot be held out, so it takes {needed} cases of each class"
        return phrase(f"{cause}, and one class has {fewest}. Give the file a row for each case")
    return ""


def equation(model: FittedModel, digits: int = 4) -> str:
    """Of the fit on all rows, as in "logit(risk) = −1.2 + 0.53 × log(s100b) + 0.02 × age"."""
    intercept, *slopes = model.fitting.coefficients.tolist()
    text = f"logit(risk) = {'−' if intercept < 0 else ''}{abs(intercept):.{digits}g}"
    for slope, term in zip(slopes, model.terms, strict=True):
        factor = f"{abs(slope):.{digits}g} × " if model.added.free_slope else ""
        text += f" {'−' if slope < 0 else '+'} {factor}{term.text}"
    return text
