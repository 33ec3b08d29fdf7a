"""Populations to draw studies from, each with two models. Nothing here uses Cutline."""

from dataclasses import dataclass, replace
from typing import ClassVar, NamedTuple

import numpy as np
from scipy.special import expit, logit, ndtri, softmax
from scipy.stats import rankdata

SHARED = 0.5  # of the variance of the two models' noise


class Draw(NamedTuple):
    truth: np.ndarray
    a: np.ndarray
    b: np.ndarray
    ids: np.ndarray | None
    weight: np.ndarray | None = None
    time: np.ndarray | None = None  # the horizon is 1
    ending: np.ndarray | None = None  # 0 for censored, 1 for the event, 2 for a competing one


@dataclass(frozen=True, kw_only=True)
class Scenario:
    units: int  # cases, or IDs
    rows: tuple[int, ...] = (1,)  # of an ID, each size as likely as another
    alike: float = 0.0  # the correlation of the noise within an ID
    weaker: float = 1.0  # the strength of b, as a share of a's
    only: tuple[str, ...] = ()  # the metrics to look at, if not all
    is_promised: bool = True  # it has 15 cases of each class, or 30 IDs
    weights: str = ""  # what they depend on. A unit of weight w, from 1 to 10, is sampled with a chance of 1 / w

    task: ClassVar[str]

    def draw(self, random: np.random.Generator, units: int | None = None) -> Draw:
        units = units or self.units
        if self.weights:
            return self._sampled(random, units)
        ids = np.arange(units).repeat(random.choice(self.rows, units))
        return Draw(*self._columns(random, ids), ids if len(ids) > units else None)

    def _sampled(self, random, units):
        drawn = replace(self, weights="").draw(random, 15 * units)
        ids = np.arange(15 * units) if drawn.ids is None else drawn.ids
        first = np.unique(ids, return_index=True)[1]
        weight = self._weights(random, drawn.truth[first], drawn.a[first])
        kept = np.flatnonzero(random.random(len(first)) < 1 / weight)[:units]
        rows = np.isin(ids, kept)
        drawn = drawn._replace(ids=None if drawn.ids is None else kept.searchsorted(ids), weight=weight[ids])
        return Draw(*(None if column is None else column[rows] for column in drawn))

    def _weights(self, random, truth, a):
        score = rankdata(a if a.ndim == 1 else a[:, 0]) / len(a)
        is_low = truth < np.median(truth) if truth.dtype.kind == "f" else truth == 0
        shares = {
            "nothing": random.random(len(a)),
            "outcome": is_low,
            "score": score < 0.5,  # as where few of those who screen negative are verified
            "high score": score > 0.6,
            "outcome and score": (is_low + 2 * (1 - score)) / 3,
        }
        return 1.0 + 9 * shares[self.weights]

    def are_equal_on(self, key: str) -> bool:
        return self.weaker == 1

    def _columns(self, random, ids):
        raise NotImplementedError

    def _normal(self, random, ids, *shape):
        of_id, of_row = random.normal(size=(ids[-1] + 1, *shape)), random.normal(size=(len(ids), *shape))
        return self.alike**0.5 * of_id[ids] + (1 - self.alike) ** 0.5 * of_row

    def _noises(self, random, ids, *shape):
        shared = SHARED**0.5 * self._normal(random, ids, *shape)
        return [shared + (1 - SHARED) ** 0.5 * self._normal(random, ids, *shape) for _ in "ab"]


@dataclass(frozen=True, kw_only=True)
class Binary(Scenario):
    """Risks, with a threshold at the prevalence. They are right where the markers are normal with one variance."""

    prevalence: float = 0.3
    shift: float = 1.5  # of the positives' markers
    spread: float = 1.0  # of the positives' markers
    step: float = 0.0  # markers are rounded to it
    is_skewed: bool = False
    as_labels: bool = False
    shares_outcome: bool = True  # the rows of an ID
    is_reweighed: bool = False  # the prevalence is given in place of the weights

    task = "binary"

    def _columns(self, random, ids):
        truth = random.random(len(ids)) < self.prevalence
        truth = truth[ids] if self.shares_outcome else truth
        columns = []
        for noise, shift in zip(self._noises(random, ids), (self.shift, self.weaker * self.shift), strict=True):
            noise = np.expm1(0.6 * noise) / 0.6 if self.is_skewed else noise
            marker = np.where(truth, shift + self.spread * noise, noise) - shift / 2
            marker = (np.floor(marker / self.step) + 0.5) * self.step if self.step else marker
            risk = expit((logit(self.prevalence) + shift * marker).clip(-25, 25))
            columns.append((marker >= 0).astype(float) if self.as_labels else risk)
        return truth, *columns


@dataclass(frozen=True, kw_only=True)
class Followed(Binary):
    """The positives have the event by time 1, and sooner where both models' risks are high."""

    last_censoring: float = 1.7  # censoring is even up to here, which hides about half of the outcomes
    competing: float = 0.0  # the share of the negatives
    visits: int = 0  # times are rounded up to so many

    def draw(self, random, units=None):
        drawn = super().draw(random, units)
        if self.weights:
            return drawn
        size, haste = len(drawn.truth), np.exp(0.2 * (logit(drawn.a) + logit(drawn.b)).clip(-9, 9))
        ending = np.where(drawn.truth, 1, 2 * (random.random(size) < self.competing))
        time = np.choose(ending, [2, random.random(size) ** haste, random.random(size)])
        censoring = self.last_censoring * (1 - random.random(size))
        censoring = censoring if drawn.ids is None else censoring[drawn.ids]
        if self.visits:
            time, censoring = (np.ceil(own * self.visits) / self.visits for own in (time, censoring))
        return drawn._replace(time=np.minimum(time, censoring), ending=ending * (time <= censoring))


@dataclass(frozen=True, kw_only=True)
class Classes(Scenario):
    """A probability for each class."""

    shares: tuple[float, ...] = (0.4, 0.35, 0.25)
    shift: float = 1.5
    step: float = 0.0

    task = "multiclass"

    def _columns(self, random, ids):
        classes = len(self.shares)
        truth, columns = random.choice(classes, len(ids), p=self.shares)[ids], []
        for noise, shift in zip(self._noises(random, ids, classes), (1, self.weaker), strict=True):
            markers = noise + shift * self.shift * np.eye(classes)[truth]
            markers = (markers / self.step).round() * self.step if self.step else markers
            columns.append(softmax(np.log(self.shares) + shift * self.shift * markers, axis=1).round(12))
        return truth, *columns


@dataclass(frozen=True, kw_only=True)
class Values(Scenario):
    errors: str = "normal"

    task = "regression"

    def are_equal_on(self, key: str) -> bool:
        return key in ("rmse", "mse", "r2", "bias") if self.errors == "outliers in one" else self.weaker == 1

    def _columns(self, random, ids):
        level, (a, b) = self._normal(random, ids), self._noises(random, ids)
        truth, b = 50 + 8 * level, b / self.weaker
        match self.errors:
            case "log-normal":
                truth = np.exp(level)
                return truth, truth * np.exp(0.3 * a), truth * np.exp(0.3 * b)
            case "skewed":
                a, b = np.expm1(0.5 * a) / 0.5, np.expm1(0.5 * b) / 0.5
            case "growing":
                a, b = a * np.exp(0.3 * level), b * np.exp(0.3 * level)
            case "rounded":
                return truth.round(), (truth + 4 * a).round(), (truth + 4 * b).round()
            case "outliers":
                a, b = (own + 50 * (random.random(len(ids)) < 0.01) for own in (a, b))
            case "outliers in one":  # with the same mean square as the other
                a = a * np.where(random.random(len(ids)) < 0.05, 5, 1) / (0.95 + 0.05 * 25) ** 0.5
        return truth, truth + 4 * a, truth + 4 * b


UNEVEN = (1, 2, 3, 4, 10)
LEADING = ("sensitivity", "specificity", "f1", "roc_auc", "average_precision")
SCENARIOS: dict[str, Scenario] = {
    "small": Binary(units=40, prevalence=0.5),
    "ordinary": Binary(units=300, weaker=0.7),
    "rare": Binary(units=1000, prevalence=0.02, shift=1.8),
    "strong": Binary(units=100, prevalence=0.2, shift=2.7),
    "unequal variances": Binary(units=100, prevalence=0.25, shift=2.5, spread=2),
    "tied": Binary(units=100, step=1),
    "skewed": Binary(units=100, is_skewed=True),
    "30 IDs": Binary(units=30, prevalence=0.5, rows=UNEVEN, alike=0.6),
    "60 IDs": Binary(units=60, rows=(5,), alike=0.8),
    "30 IDs, mixed outcomes": Binary(units=30, rows=(6,), alike=0.3, shares_outcome=False),
    "labels, 12 positives": Binary(units=100, prevalence=0.12, as_labels=True, is_promised=False),
    "10 IDs with a positive": Binary(units=70, prevalence=1 / 7, rows=(5,), alike=0.6, only=LEADING, is_promised=False),
    "12 IDs": Binary(units=12, prevalence=0.5, rows=(5,), alike=0.6, only=LEADING, is_promised=False),
    "classes, small": Classes(units=60),
    "classes, rare": Classes(units=400, shares=(0.6, 0.25, 0.1, 0.05), weaker=0.7),
    "classes, strong and tied": Classes(units=90, shift=2.5, step=1),
    "classes, 45 IDs": Classes(units=45, rows=UNEVEN, alike=0.6),
    "values, 30 cases": Values(units=30),
    "values, rounded": Values(units=200, errors="rounded", weaker=0.8),
    "values, growing errors": Values(units=100, errors="growing", weaker=0.6),
    "values, 30 IDs": Values(units=30, rows=UNEVEN, alike=0.6),
    "values, 60 IDs": Values(units=60, rows=(5,), alike=0.8),
    "values, skewed errors": Values(units=100, errors="skewed"),
    "values, log-normal": Values(units=100, errors="log-normal"),
    "values, outliers": Values(units=200, errors="outliers"),
    "values, outliers in one": Values(units=200, errors="outliers in one"),
}
# The areas here rest on a few negatives that rank high. In a name, the number is the AUC.
AREAS = ("average_precision", "partial_auc")
FEW_NEGATIVES: dict[str, Scenario] = {
    f"{negatives} negatives in {units:,}, {auc}{', scattered' * (spread < 1)}": Binary(
        units=units,
        prevalence=1 - negatives / units,
        shift=float(ndtri(auc) * np.hypot(1, spread)),
        spread=spread,
        only=AREAS,
    )
    for negatives, units in ((20, 40), (20, 150), (20, 1000), (100, 200))
    for auc, spread in ((0.6, 1), (0.8, 1), (0.95, 1), (0.8, 0.5), (0.95, 0.5))
}
FEW_NEGATIVES["18 negatives in 120, tied"] = Binary(
    units=120, prevalence=0.85, shift=1.2, spread=0.6, step=0.7, only=AREAS
)
WEIGHTED: dict[str, Scenario] = {
    "weights": Binary(units=100, weights="nothing"),
    "weights, strong": Binary(units=200, prevalence=0.8, shift=2.6, weights="nothing"),
    "weights by outcome and score": Binary(units=200, prevalence=0.2, weights="outcome and score"),
    "weights by score": Binary(units=400, weights="score"),
    "weights by score, small": Binary(units=200, weights="score"),
    "weights by high score": Binary(units=150, prevalence=0.6, shift=1.2, weights="high score"),
    "weights, 60 IDs": Binary(units=60, rows=UNEVEN, alike=0.6, weights="outcome and score"),
    "down-sampled": Binary(units=150, prevalence=0.04, weights="outcome"),
    "reweighed": Binary(units=150, prevalence=0.04, weights="outcome", is_reweighed=True),
    "censored": Followed(units=150),
    "censored, competing": Followed(units=300, competing=0.3, last_censoring=1.5, weaker=0.7),
    "censored, tied": Followed(units=200, visits=5, step=1, last_censoring=1.35),
    "censored, strong": Followed(units=200, prevalence=0.15, shift=2.7),
    "censored, weights": Followed(units=300, last_censoring=1.2, weights="outcome and score"),
    "censored, 80 IDs": Followed(units=80, rows=UNEVEN, alike=0.6),
    "classes, weights": Classes(units=120, weights="nothing"),
    "classes, weights by outcome and score": Classes(units=150, weights="outcome and score"),
    "values, weights": Values(units=80, weights="nothing"),
    "values, weights by outcome and score": Values(units=150, errors="growing", weights="outcome and score"),
}
