"""Write core/cutline/keywords.py from the options: `python packaging/build_keywords.py`."""

import textwrap
from dataclasses import Field
from pathlib import Path
from typing import Any

from cutline.inputs import ONE_COLUMN, SEVERAL_COLUMNS
from cutline.options import Options

TARGET = Path(__file__).parents[1] / "core" / "cutline" / "keywords.py"
HEAD = """\
\"""The options as keywords, for editors and type checkers. Written by packaging/build_keywords.py: do not edit.\"""

from collections.abc import Collection, Mapping
from typing import Any, Literal, Protocol, TypedDict


class Array(Protocol):
    def __array__(self) -> Any: ...


class ArrowStream(Protocol):
    def __arrow_c_stream__(self) -> Any: ...


Value = str | float
Values = Value | Collection[Any] | Mapping[Any, Any]  # one, several, or pairs
Column = str | int | Collection[Any] | Array | ArrowStream  # its name, or its values


class Keywords(TypedDict, total=False):
"""


def annotation(option: "Field[Any]") -> str:
    if option.name in (*ONE_COLUMN, *SEVERAL_COLUMNS, "class_scores"):
        return "Column"
    if choices := option.metadata["choices"]:
        return "Literal[{}]".format(", ".join(f'"{choice}"' for choice in choices))
    if option.default is False:
        return "bool"
    return "Values" if option.default == () or option.name == "class_order" else "Value"


def source() -> str:
    lines = []
    for name, option in Options.declared().items():
        if name != "validate":  # a parameter of its own, which takes tables
            about, default = option.metadata, f" Default: {option.default}." if option.default else ""
            form = f"{about['metavar']}: " if about["metavar"] else ""
            text = textwrap.fill(f"{form}{about['help']}.{default}", 108, subsequent_indent="    ")
            lines += [f"    {name}: {annotation(option)} | None", f'    """{text}"""']
    return HEAD + "\n".join(lines) + "\n"


if __name__ == "__main__":
    TARGET.write_text(source(), "utf-8")
