"""A model at its threshold as a rule that others can apply: in words, as JSON and as SQL."""

import json
import math
import re
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

from cutline.text import exact, listed, printable
from cutline.vocabulary import joined, phrase


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def number(value: float) -> str:
    """With an exponent, which makes it a float and not a decimal that would be converted with another rounding."""
    text = repr(max(min(float(value), sys.float_info.max), -sys.float_info.max))
    return text if "e" in text else f"{text.removesuffix('.0')}e0"


def as_text_in_sql(column: str) -> str:
    return f"TRIM(CAST({identifier(column)} AS VARCHAR))"


def among(column: str, labels: Iterable[str], by_case: bool = False) -> str:
    """Whether the column holds one of the labels. A whole number may have been stored as a float."""
    spellings = []
    for text in map(str.strip, labels):
        spellings.append(text)
        if re.fullmatch(r"-?\d+", text):
            spellings.append(f"{text}.0")
    if by_case:
        return f"{as_text_in_sql(column)} IN ({', '.join(map(literal, spellings))})"
    # Databases differ in how they lower other letters, so each does that itself.
    lowered = (literal(text.lower()) if text.isascii() else f"LOWER({literal(text)})" for text in spellings)
    return f"LOWER({as_text_in_sql(column)}) IN ({', '.join(dict.fromkeys(lowered))})"


def as_comments(lines: Iterable[str]) -> str:
    """A line break in a name would end the comment."""
    return "".join(f"-- {printable(' '.join(line.splitlines()))}\n" for line in lines)


class Side(NamedTuple):
    """Cells whose score is not worked out, but known to lie at one end, or missing."""

    sql: str  # a condition
    score: float  # -inf, inf or NaN
    bound: str = ""  # for a cell such as "<10": the SQL of the score that it stays within


@dataclass(frozen=True)
class Expression:
    """How a row gives its score. A model with an equation supplies its own."""

    words: str
    sql: str  # NULL where there is no score
    described: Mapping[str, Any]  # for JSON
    sides: Sequence[Side] = ()  # tried in order, before `sql`
    remarks: Sequence[str] = ()
    boundary: Callable[[float], float] = float  # what SQL compares with, for a threshold
    levels: Mapping[str, float] = field(default_factory=dict)  # where the scores stand for labels: each one's
    by_case: bool = False  # those labels differ in letter case alone


class Band(NamedTuple):
    """The answer for scores that reach a threshold, and no earlier band's."""

    threshold: float
    answer: int | str


def _written(answer: int | str) -> str:
    return literal(answer) if isinstance(answer, str) else str(answer)


@dataclass(frozen=True)
class Decision:
    model: str
    positive: str  # what a flag predicts
    score: Expression
    lower_is_positive: bool
    threshold: float
    how_set: str  # empty for predicted labels, which have no threshold
    zone: tuple[float, float] | None = None  # the thresholds to rule in and to rule out

    @property
    def sign(self) -> str:
        return "<=" if self.lower_is_positive else ">="

    def reaches(self, score: float, threshold: float) -> bool:
        return score <= threshold if self.lower_is_positive else score >= threshold

    def labels(self, flagged: bool) -> list[str]:
        return [name for name, score in self.score.levels.items() if self.reaches(score, self.threshold) == flagged]

    def sentences(self) -> list[str]:
        score = self.score
        sign, beyond = ("≤", ">") if self.lower_is_positive else ("≥", "<")
        lines = [f"{self.model} predicts: {self.positive}."]

        def when(verb: str, condition: str) -> str:
            return phrase(verb + " a case when {score} is {condition}.", score=score.words, condition=condition)

        if score.levels:
            for verb, labels in (("Flag", self.labels(True)), ("Do not flag", self.labels(False))):
                if labels:
                    lines.append(when(verb, listed(labels, 999, last="or")))
        else:
            lines.append(when("Flag", f"{sign} {exact(self.threshold)}"))
        if self.how_set:
            lines.append(phrase("Threshold: {how}.", how=self.how_set))
        if self.zone:
            rule_in, rule_out = map(exact, self.zone)
            lines.append(f"Rule in at {sign} {rule_in}, and rule out at {beyond} {rule_out}. Between is the grey zone.")
            if score.levels:
                lines.append(f"The grades count as {', '.join(f'{k} = {v:g}' for k, v in score.levels.items())}.")
        lacking = "another label, or none," if score.levels else "no score"
        return [*lines, *score.remarks, phrase(f"A case with {lacking} gets no answer.")]

    def described(self) -> dict[str, Any]:
        def finite(value: float) -> float | str:
            return value if math.isfinite(value) else exact(value)

        found: dict[str, Any] = {"model": self.model, "positive": self.positive, "score": dict(self.score.described)}
        if self.how_set:
            found |= {"operator": self.sign, "threshold": finite(self.threshold), "how_set": self.how_set}
        if self.score.levels:
            found |= {"flagged": self.labels(True), "not_flagged": self.labels(False)}
        if self.zone:
            found["grey_zone"] = {
                "rule_in": {"operator": self.sign, "threshold": finite(self.zone[0])},
                "rule_out": {"operator": ">" if self.lower_is_positive else "<", "threshold": finite(self.zone[1])},
            }
        return found | {"if_missing": None}

    def sql(self, prefix: str) -> str:
        """Items for a SELECT."""
        items = {"flagged": self.case([Band(self.threshold, 1)], 0)}
        if self.zone:
            items["zone"] = self.case([Band(self.zone[0], "rule_in"), Band(self.zone[1], "grey")], "rule_out")
        comments = as_comments(self.sentences())
        return comments + ",\n".join(f"{case} AS {identifier(prefix + name)}" for name, case in items.items())

    def case(self, bands: list[Band], otherwise: int | str) -> str:
        def answer(score: float) -> str:
            found = next((band.answer for band in bands if self.reaches(score, band.threshold)), otherwise)
            return "NULL" if math.isnan(score) else _written(found)

        score, branches, ends = self.score, [], [band.threshold for band in bands]
        for side in score.sides:
            then = answer(side.score)
            if side.bound:
                within = f"<= {number(min(ends))}" if side.score < 0 else f">= {number(max(ends))}"
                then = f"CASE WHEN {side.bound} {within} THEN {then} END"
            branches.append((side.sql, then))
        if score.levels:
            alike: dict[str, list[str]] = {}
            for label, value in score.levels.items():
                alike.setdefault(answer(value), []).append(label)
            branches += [(among(score.described["column"], own, score.by_case), then) for then, own in alike.items()]
        else:
            limits = [number(score.boundary(end)) for end in ends]
            branches += [(f"{score.sql} {self.sign} {at}", answer(end)) for at, end in zip(limits, ends, strict=True)]
            branches.append((f"{score.sql} {'>' if self.lower_is_positive else '<'} {limits[-1]}", _written(otherwise)))
        return "\n".join(["CASE", *(f"  WHEN {when} THEN {then}" for when, then in branches), "END"])


class Writable(Protocol):
    @property
    def model(self) -> str: ...
    def sentences(self) -> list[str]: ...
    def described(self) -> dict[str, Any]: ...
    def sql(self, prefix: str) -> str: ...


def _as_text(decisions: Sequence[Writable]) -> str:
    return joined("\n", (joined("\n", [*one.sentences(), ""]) for one in decisions))


def _as_json(decisions: Sequence[Writable]) -> str:
    return json.dumps({"rules": [one.described() for one in decisions]}, indent=1, ensure_ascii=False) + "\n"


def _as_sql(decisions: Sequence[Writable]) -> str:
    return ",\n".join(one.sql(f"{one.model} " if len(decisions) > 1 else "") for one in decisions) + "\n"


WRITERS = {"text": _as_text, "json": _as_json, "sql": _as_sql}
