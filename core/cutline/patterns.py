"""Options that name several models at once, as `--score "p_*"` does."""

import re
from collections.abc import Collection
from dataclasses import replace

from cutline.errors import CutlineError
from cutline.options import Options, flag, possible_columns
from cutline.text import label_key, listed

_ABOUT_A_MODEL = "lower_is_positive", "not_risk"  # these name a column, and give it no role


def without_patterns(options: Options, columns: Collection[str]) -> Options:
    """Each pattern becomes the columns that it matches and that have no other role, in the table's order."""
    keys, taken = set(map(label_key, columns)), set(map(label_key, _with_a_role(options)))

    def expanded(option: str) -> tuple[str, ...]:
        names = []
        for given in getattr(options, option):
            if "*" not in given or label_key(given) in keys:
                names.append(given)
                continue
            if not (matched := _matching(given, columns)):
                raise CutlineError(
                    f'{flag(option)} "{given}" matches no column. The columns are {listed(columns, most=40)}.',
                    field="models",
                )
            if not (free := [name for name in matched if label_key(name) not in taken]):
                raise CutlineError(
                    f'{flag(option)} "{given}" matches only what is already in use: {listed(matched)}.', field="models"
                )
            names += free
            taken.update(map(label_key, free))
        return tuple(names)

    return replace(options, score=expanded("score"), predicted=expanded("predicted"))


def _matching(pattern: str, columns: Collection[str]) -> list[str]:
    """Only * is special, so that "p[*]" means a list's elements. Case counts, unless nothing would match."""
    *leading, last = map(re.escape, pattern.split("*"))
    regex = leading[0] + "".join(f"(?>.*?{part})" for part in leading[1:]) + f".*{last}"
    exact = [name for name in columns if re.fullmatch(regex, name)]
    return exact or [name for name in columns if re.fullmatch(regex, name, re.IGNORECASE)]


def _with_a_role(options: Options) -> list[str]:
    names = [name for given in options.class_scores for name in possible_columns(given)]
    for option, field in Options.declared().items():
        if (
            field.metadata["metavar"] == "COL"
            and field.metadata["section"] != "answers"
            and option not in _ABOUT_A_MODEL
        ):
            value = getattr(options, option)
            names += [value] if isinstance(value, str) else value or []
    names += [text.partition("=")[2] for text in options.score_for]
    return [*names, *re.split("[=<>!]", options.split or "")[:1]]
