"""The rule of either or both of two tests, made of the rules of its parts."""

from dataclasses import dataclass
from typing import Any

from cutline.exhibits.decision import Band, Decision, as_comments, identifier
from cutline.vocabulary import either, joined, phrase


@dataclass(frozen=True)
class PairDecision:
    model: str
    needs_both: bool
    parts: tuple[Decision, ...]  # without grey zones

    def sentences(self) -> list[str]:
        first, second = (part.model for part in self.parts)
        when = either(test="{a} or {b} is positive, or both are", model="{a} or {b} flags it, or both do")
        settles = either(test="is positive", model="flags it")
        if self.needs_both:
            when = either(test="both {a} and {b} are positive", model="both {a} and {b} flag it")
            settles = either(test="is negative", model="does not flag it")
        rule = phrase("Flag a case when {when}.", when=phrase(when, a=first, b=second))
        lines = [f"{self.model} predicts: {self.parts[0].positive}.", rule]
        for part in self.parts:
            lines += [joined(": ", [part.model, line]) for line in part.sentences()[1:]]
        last = "Where one part gives no answer, the case gets one only if the other {settles}."
        return [*lines, phrase(last, settles=settles)]

    def described(self) -> dict[str, Any]:
        parts = [part.described() for part in self.parts]
        return {
            "model": self.model,
            "positive": self.parts[0].positive,
            "all_of" if self.needs_both else "any_of": parts,
        }

    def sql(self, prefix: str) -> str:
        cases = [part.case([Band(part.threshold, 1)], 0) for part in self.parts]
        settling = 0 if self.needs_both else 1
        one = " OR ".join(f"({case}) = {settling}" for case in cases)
        each = " AND ".join(f"({case}) = {1 - settling}" for case in cases)
        case = f"CASE\n  WHEN {one} THEN {settling}\n  WHEN {each} THEN {1 - settling}\nEND"
        return f"{as_comments(self.sentences())}{case} AS {identifier(prefix + 'flagged')}"
