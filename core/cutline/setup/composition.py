"""What the user wants in the report."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Composition:
    pass
