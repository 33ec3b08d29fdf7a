"""What the window, the command line and Python all ask for."""

from collections.abc import Mapping
from dataclasses import replace

from cutline.metrics.method import Method
from cutline.planning.design import checked_metric, design_of
from cutline.planning.pilot import Pilot
from cutline.planning.plans import Plan, plan_for
from cutline.vocabulary import Vocabulary


def answer(
    question: str,
    metric: str | None,
    given: Mapping[str, object],
    method: Method,
    pilot: Pilot | None = None,
    words: Vocabulary = Vocabulary.MODEL,
) -> Plan:
    """What is given takes the place of the pilot's figure."""
    metric, given = checked_metric(question, metric), {name: one for name, one in given.items() if one is not None}
    if pilot is None:
        return plan_for(replace(design_of(question, metric, given, method), words=words))
    figures = {**pilot.figures_for(question, metric), **given}
    design = design_of(question, metric, figures, method, pilot.spread_for(question, metric))
    plan = plan_for(replace(design, words=words))
    return replace(plan, details=(*pilot.notes_for(question, metric, words), *plan.details))
