"""Tables, options and figures to a plan: the path that the command line and Python share."""

import json
from collections.abc import Mapping, Sequence

from cutline.errors import CutlineError
from cutline.options import Options, flag
from cutline.planning.answer import answer
from cutline.planning.design import checked_metric
from cutline.planning.pilot import pilot_of
from cutline.planning.plans import Plan
from cutline.run import TableLike, study_of
from cutline.vocabulary import Vocabulary
from cutline.work import Work

WITHOUT_DATA = "confidence", "auc_interval", "proportion_interval", "vocabulary"


def run_plan(
    question: str, metric: str | None, figures: Mapping[str, object], tables: Sequence[TableLike], options: Options
) -> Plan:
    checked_metric(question, metric)
    if options.reweigh:
        raise CutlineError("--reweigh does not apply to a plan, whose --prevalence is that of the planned study.")
    if tables:
        study, work = study_of(tables, options), Work()
        return answer(question, metric, figures, study.setup.method, pilot_of(study, work), study.words)
    if unused := [name for name in options.given if name not in WITHOUT_DATA]:
        raise CutlineError(f"{flag(unused[0])} is about data, and no file is named.")
    return answer(question, metric, figures, options.method(), words=Vocabulary(options.vocabulary or "model"))


def plan_as_json(plan: Plan) -> str:
    fields = {name: getattr(plan, name) for name in ("cases", "positives", "sentence", "notes", "criteria")}
    design = plan.design
    return json.dumps(
        {"question": design.question, "metric": design.metric, **fields, "assumed": design.figures}, indent=2
    )
