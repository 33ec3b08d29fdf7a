"""How the user wants figures to look."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Styles:
    pass
