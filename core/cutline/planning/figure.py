"""Precision or power against the size of the study."""

import numpy as np

from cutline.exhibits.figure import GUIDE, INK, Axis, Figure, Mark, Points, Ruler, Style, Trace
from cutline.planning.design import METRICS
from cutline.planning.plans import Plan

POINTS = 40
DASHES = (), (5, 2), (2, 2), (6, 2, 1, 2)


def plan_figure(plan: Plan) -> Figure:
    design, is_power, several = plan.design, plan.measure == "Power", len(plan.curves) > 1
    # Where the number of trials is all but fixed, every size is drawn, so that the saw-tooth shows.
    has_teeth = is_power and design.metric != "roc_auc" and design.share > 0.95 and plan.cases <= 400
    evenly = np.linspace(plan.cases / 8, 2 * plan.cases, 2 * plan.cases if has_teeth else POINTS)
    sizes = np.unique([*np.ceil(evenly), plan.cases]).astype(int)
    marks: list[Mark] = [Ruler(GUIDE, y=plan.goal), Ruler(GUIDE, x=plan.cases)]
    for at, (name, curve) in enumerate(plan.curves.items()):
        heights = np.array([curve(n) for n in sizes.tolist()])
        marks.append(Trace(sizes.astype(float), heights, Style(at, DASHES[at], 1.3), name if several else ""))
    reached = max(curve(plan.cases) for curve in plan.curves.values())
    marks.append(Points(np.array([float(plan.cases)]), np.array([reached]), INK._replace(marker="o")))
    is_plain = design.question == "precision" and design.metric == "roc_auc"
    measure = (
        f"{plan.measure} of the {METRICS[design.metric]} interval" if design.question == "precision" else plan.measure
    )
    return Figure(
        "Study plan",
        f"{design.words(f'{measure}, by the number of cases.')} {plan.sentence}",
        "",
        Axis(design.words("Cases in the study"), (0, 2.0 * plan.cases), zooms=False),
        Axis(
            plan.measure, (0, 1.03 if is_power else 2.43 * plan.goal), "plain" if is_plain else "percent", zooms=False
        ),
        marks,
        aspect=0.7,
        subject=measure,
        series=tuple(plan.curves) if several else (),
    )
