"""`--require`: limits that every model's results must meet, for a pipeline to fail on."""

import math
import operator
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cutline.errors import CutlineError
from cutline.inference.result import MEAN_OF_FOLDS, Result
from cutline.progress import unwatched
from cutline.study.study import Study
from cutline.study.summary import NEW_DATA, Summary, summarise
from cutline.text import exact, typed_number

_SIGNS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
_WHERE = {NEW_DATA: f"in the {NEW_DATA}", MEAN_OF_FOLDS: f"as the {MEAN_OF_FOLDS}", None: "on all rows"}


class Requirement(NamedTuple):
    key: str
    sign: str
    limit: float

    @classmethod
    def typed(cls, text: object) -> "Requirement":
        plain = str(text).replace("≥", ">=").replace("≤", "<=")
        if not (parts := re.fullmatch(r"\s*(\w+)\s*([<>]=?)([^=<>]+)", plain)):
            raise CutlineError(f'--require is like "roc_auc>=0.8", in quotes, with >=, <=, > or <; not "{text}".')
        return cls(parts[1], parts[2], typed_number(parts[3]))

    def __str__(self) -> str:
        return f"{self.key} {self.sign} {exact(self.limit)}"

    def is_met_by(self, value: float | None) -> bool:
        if value is None:
            return False
        is_equal = math.isclose(value, self.limit, rel_tol=1e-14)  # but for the rounding in a formula
        return bool(_SIGNS[self.sign](self.limit if is_equal else value, self.limit))


class Findings(NamedTuple):
    """As sentences."""

    met: list[str]
    failed: list[str]


def check(study: Study, summary: Summary, requirements: Sequence[Requirement]) -> Findings:
    """Results that `summary` lacks are worked out."""
    keys = list(dict.fromkeys(one.key for one in requirements))
    if not {result.metric for section in summary for result in section.results}.issuperset(keys):
        summary = summarise(unwatched, study, keys)
    findings = Findings([], [])
    for requirement in requirements:
        group, held = _held_to(requirement.key, study, summary)
        failures = [f"Failed: {requirement} {_WHERE[group]}. {what}" for what in _failures(requirement, study, held)]
        findings.failed.extend(failures)
        if not failures:
            findings.met.append(f"{study.words('Met by every model')}: {requirement} {_WHERE[group]}.")
    return findings


def _held_to(key: str, study: Study, summary: Summary) -> tuple[str | None, list[Result]]:
    """The results that owe least to the data that set the thresholds. Those of each class, where no other exists."""
    sections = [[r for r in one.results if r.metric == key and not (r.versus or r.zone)] for one in summary]
    overall = ([result for result in own if result.of_class is None] for own in sections)
    results = next(filter(None, overall), sections[0])
    group = MEAN_OF_FOLDS if any(result.group == MEAN_OF_FOLDS for result in results) else None
    group = NEW_DATA if study.new_files or study.setup.split else group
    return group, [result for result in results if result.group == group]


def _failures(requirement: Requirement, study: Study, held: list[Result]) -> Iterator[str]:
    for name in study.subjects:
        if not (own := [result for result in held if result.model == name]):
            yield f"{name} has no such result."
        for result in (result for result in own if not requirement.is_met_by(result.value)):
            who = name if result.of_class is None else f"{name}, class {result.of_class},"
            if result.value is None:
                yield f"For {who} it is undefined, because {study.words.of(result.reason)}."
            else:
                short = float(f"{result.value:.4g}")  # unless that would seem to meet it
                yield f"{who} has {exact(result.value if requirement.is_met_by(short) else short)}."
