"""How often the intervals of calibration error and of agreement hold the truth, which is worked out here.

python tests/benchmarks/simulation_distances.py [STUDIES] [calibration|agreement]
"""

import sys

import numpy as np
from scipy.special import expit

from cutline.inference.single import interval_of
from cutline.metrics.method import Method
from cutline.progress import unwatched
from cutline.statistics.agreement import AgreementLimit, Concordance
from cutline.statistics.calibration import ScaledBrier
from cutline.statistics.follow_up import FollowUp
from cutline.statistics.sample import BinarySample, Sample
from cutline.statistics.smooth_curve import CalibrationError, SmoothCurve
from cutline.statistics.sweep import Sweep

MANY = 1_000_000
CURVES = {"right": (0, 1), "slightly off": (0.2, 1), "too high": (-0.7, 1), "too extreme": (0, 0.6)}
RISKS = {"60": (60, 0), "300": (300, -1), "2,000, rare": (2000, -4.5), "3,000": (3000, -1)}
RISKS |= {"300, weights": (300, -1), "60 IDs": (240, -1), "400, censored": (400, -1)}
ERRORS = {
    "normal": lambda random, n: random.normal(size=n),
    "t(5)": lambda random, n: random.standard_t(5, n),
    "gamma(4)": lambda random, n: random.gamma(4, 0.5, n) - 2,
    "exponential": lambda random, n: random.exponential(size=n) - 1,
    "log-normal": lambda random, n: random.lognormal(size=n) / 2 - 1,
}


def risks_of(random, n, centre, curve):
    spread = random.normal(0, 1.3, n)
    return expit(centre + spread), expit(centre + curve[0] + curve[1] * spread)


def risk_study(random, design, curve):
    (n, centre), weight, cluster = RISKS[design], None, None
    risks, true = risks_of(random, n, centre, curve)
    luck = random.random(n)
    if "IDs" in design:  # half of the rows share their ID's luck
        cluster = np.arange(n) // 4
        luck = np.where(random.random(n) < 0.5, random.random(n)[cluster], luck)
    if "weights" in design:
        weight = random.lognormal(0, 0.6, n)
    sample = BinarySample(luck < true, None, weight, cluster)
    if "censored" in design:
        times, ends = luck / true, random.exponential(2.5, n)
        sample = FollowUp((times <= ends).astype(np.int8), time=np.minimum(times, ends)).at(1)
    known = slice(None) if sample.mass is None else sample.mass > 0
    mass = None if sample.mass is None else sample.mass[known]
    smooth = SmoothCurve(sample, Sweep.of(sample.truth[known], risks[known], mass, False), risks)
    return ScaledBrier(sample, risks), *(CalibrationError(sample, risks, lambda: smooth, q) for q in (None, 0.9))


def value_study(random, design, errors):
    n = 120 if "IDs" in design else int(design.split(",")[0])
    truth, error, cluster = random.normal(0, 2, n), errors(random, n), None
    if "IDs" in design:
        cluster = np.arange(n) // 4
        error, truth = np.where(random.random(n) < 0.7, errors(random, n)[cluster], error), truth[cluster]
    sample = Sample(truth, None, random.lognormal(0, 0.6, n) if "weights" in design else None, cluster)
    return *(AgreementLimit(sample, truth + error, times) for times in (-1.96, 1.96)), Concordance(
        sample, truth + error
    )


def report(name, studies, truths):
    found = [[interval_of(unwatched, one, Method()) for one in study] for study in studies]
    held = [
        np.mean([own.low <= truth <= own.high for own in column if own.low is not None])
        for column, truth in zip(zip(*found, strict=True), truths, strict=True)
    ]
    print(f"| {name} |", " | ".join(f"{share:.1%}" for share in held), "|", flush=True)


def main(studies, which):
    random = np.random.default_rng(1)
    for design in RISKS if which != "agreement" else ():
        for name, curve in CURVES.items():
            risks, true = risks_of(random, MANY, RISKS[design][1], curve)
            brier, gaps = np.mean(true * (1 - true) + (true - risks) ** 2), np.abs(true - risks)
            truths = 1 - brier / (true.mean() * (1 - true.mean())), gaps.mean(), np.quantile(gaps, 0.9)
            report(f"{design}, {name}", (risk_study(random, design, curve) for _ in range(studies)), truths)
    for name, errors in ERRORS.items() if which != "calibration" else ():
        many = errors(random, MANY)
        truths = many.mean() - 1.96 * many.std(), many.mean() + 1.96 * many.std(), 8 / (8 + np.mean(many**2))
        for design in ("30", "100", "500", "100, weights", "30 IDs"):
            report(f"{design}, {name}", (value_study(random, design, errors) for _ in range(studies)), truths)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 500, sys.argv[2] if sys.argv[2:] else "")
