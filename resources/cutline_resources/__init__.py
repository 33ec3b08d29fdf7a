"""Files that ship with Cutline."""

import tomllib
from pathlib import Path
from typing import Any, NamedTuple

FOLDER = Path(__file__).parent
ICON, TICK = FOLDER / "icon.svg", FOLDER / "tick.svg"
REPORT_TEMPLATE = FOLDER / "report.typ"


class SampleFile(NamedTuple):
    file: str
    title: str
    about: str
    source: str
    licence: str
    options: dict[str, Any]

    @property
    def path(self) -> Path:
        return FOLDER / "samples" / self.file


def samples() -> list[SampleFile]:
    described = tomllib.loads((FOLDER / "samples" / "samples.toml").read_text("utf-8"))
    return [SampleFile(**sample) for sample in described["sample"]]
