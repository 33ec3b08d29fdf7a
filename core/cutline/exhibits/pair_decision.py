"""The rule of either or both of two tests, made of the rules of its parts."""

from dataclasses import dataclass
from typing import Any

from cutline.exhibits.decision import Band, Decision, as_comments, identifier


@dataclass(frozen=True)
class PairDecision:
    model: str
    needs_both: bool
    parts: tuple[Decision, ...]  # without grey zones

    def sentences(self) -> list[str]:
        first, second = (part.model for part in self.parts)
        when = f"both {first} and {second} flag it" if self.needs_both else f"{first} or {second} flags it, or both do"
        lines = [f"{self.model} predicts: {self.parts[0].positive}.", f"Flag a case when {when}."]
        for part in self.parts:
            lines += [f"{part.model}: {line}" for line in part.sentences()[1:]]
        settles = "does not flag" if self.needs_both else "flags"
        return [*lines, f"Where one part gives no answer, the case gets one only if the other {settles} it."]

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
        one, each = (
            word.join(f"({case}) = {answer}" for case in cases)
            for word, answer in ((" OR ", settling), (" AND ", 1 - settling))
        )
        case = f"CASE\n  WHEN {one} THEN {settling}\n  WHEN {each} THEN {1 - settling}\nEND"
        return f"{as_comments(self.sentences())}{case} AS {identifier(prefix + 'flagged')}"
