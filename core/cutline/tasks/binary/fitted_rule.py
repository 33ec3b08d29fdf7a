"""A fitted model's equation, for the rule that is handed on."""

import math
from collections.abc import Sequence

from cutline.exhibits.decision import Expression, Side, among, number
from cutline.tasks.binary.fitted import FittedModel, equation
from cutline.tasks.binary.terms import Term

# True of a score alone. In an equation, a number stands in for such a value.
ABOUT_RANGES = "A value such as <10 gets an answer only where its whole range lies on one side."


def _in_place_of(side: Side, term: Term) -> str:
    if math.isnan(side.score):
        return "NULL"
    if side.score > 0:
        return side.bound or number(term.most)
    return f"{number(term.share_of_limit)} * {side.bound or number(term.least)}"


def fitted_expression(model: FittedModel, parts: Sequence[Expression]) -> Expression:
    """`parts` say how each term's score is read from a row."""
    intercept, *slopes = model.fitting.coefficients.tolist()
    sums, sides, described = [number(intercept)], list[Side](), []
    remarks = [f"{equation(model, 12)}, where a logit is the log of the odds, and all logs are natural."]
    for slope, term, part in zip(slopes, model.terms, parts, strict=True):
        ways = [f"WHEN {side.sql} THEN {_in_place_of(side, term)}" for side in part.sides]
        value = f"(CASE {' '.join(ways)} ELSE {part.sql} END)" if ways else f"({part.sql})"
        if term.has_limits:
            remarks.append(term.about_limits)
        remarks += [remark for remark in part.remarks if remark != ABOUT_RANGES]
        if part.levels:
            column = part.described["column"]
            ways = [f"WHEN {among(column, [k], part.by_case)} THEN {number(v)}" for k, v in part.levels.items()]
            value = f"(CASE {' '.join(ways)} END)"
            remarks.append(f"{term.name} counts {', '.join(f'{k} as {v:g}' for k, v in part.levels.items())}.")
        elif part.words != f'"{term.name}"':
            remarks.append(f"{'The ' if term.is_converted else ''}{term.words} is {part.words}.")
        if term.transform == "logit":
            low, high = map(number, term.for_certainty)
            value = f"(CASE {value} WHEN 0 THEN {low} WHEN 1 THEN {high} ELSE {value} END)"
        outside = {"": [], "log": [f"{value} <= 0"], "logit": [f"{value} <= 0 OR {value} >= 1"]}[term.transform]
        sides += [Side(when, math.nan) for when in outside]
        entered = {"": value, "log": f"LN({value})", "logit": f"LN({value} / (1e0 - {value}))"}[term.transform]
        sums.append(f"{number(slope)} * {entered}")
        score = {**part.described, **({"levels": dict(part.levels)} if part.levels else {})}
        described.append({"coefficient": slope, "transform": term.transform or None, "score": score})
        if term.has_limits:
            share = term.share_of_limit
            described[-1] |= {"share_of_lower_limit": share, "lowest_as": share * term.least, "highest_as": term.most}
        if term.transform == "logit":
            described[-1] |= dict(zip(("zero_as", "one_as"), term.for_certainty, strict=True))
    remarks.append("A value that has no log or logit gives no score.")
    if model.fitting.is_cross_fitted:
        remarks.append(
            "This is the fit on all rows. The results were cross-fitted, so its counts can differ from them."
        )
    logit = " + ".join(sums)
    formula = {"link": "logit", "intercept": intercept, "terms": described}
    return Expression("its risk", f"1e0 / (1e0 + EXP(-({logit})))", formula, sides, remarks)
