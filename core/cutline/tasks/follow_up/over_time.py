"""The AUC at one horizon after another."""

from cutline.errors import CutlineError
from cutline.exhibits.sheet import Entry, Estimate, Item, Sheet
from cutline.exhibits.sheets import interval_name
from cutline.inference import subjects as inference
from cutline.inference.result import Result
from cutline.metrics.binary import METRICS
from cutline.metrics.method import Method
from cutline.progress import Progress, part
from cutline.remembering import remembered
from cutline.tasks.follow_up.cohort import FollowUpCohort
from cutline.tasks.follow_up.study import FollowUpStudy
from cutline.tasks.follow_up.times import FEWEST_CASES, firm_horizons
from cutline.text import exact
from cutline.work import Work

AUC, TITLE = METRICS["roc_auc"], "AUC over time"
Areas = dict[float, dict[str, Result]]  # by horizon and model


@remembered
def _so_far(cohort: FollowUpCohort, method: Method) -> Areas:
    """Kept with the cohort as it was read, since the window drops its pieces of work when the horizon moves."""
    return {}


def _areas(progress: Progress, cohort: FollowUpCohort, method: Method) -> Areas:
    follow_up, areas = cohort.sample.follow_up, _so_far(cohort, method)
    horizons = firm_horizons(follow_up)
    for done, horizon in enumerate(horizons):
        if horizon not in areas:
            sample, work = follow_up.at(horizon), Work(part(progress, done, len(horizons)))
            scored = (model.on(sample) for model in cohort.models.values() if model.has_scores)
            areas[horizon] = {model.name: inference.result(model, AUC, method, work) for model in scored}
    return areas


def followed_over_time(study: FollowUpStudy) -> list[str]:
    """The shown models with scores of their own. One that is fitted to a horizon belongs to that alone."""
    return [name for name, model in study.cohort.as_read.models.items() if model.has_scores and name in study.models]


def why_no_areas(study: FollowUpStudy) -> str:
    """Empty where there is an AUC over time."""
    if not any(model.has_scores for model in study.models.values()):
        return study.words("Predicted labels do not rank the cases, so they have no AUC over time.")
    if not followed_over_time(study):
        return study.words(
            "A model that is fitted for one horizon has no AUC over time. Show the models that it is made of."
        )
    if len(firm_horizons(study.follow_up)) < 2:
        return study.words(
            f"The AUC over time takes a stretch of time with {FEWEST_CASES} events before it and as many cases after."
        )
    return ""


def areas_over_time(study: FollowUpStudy, work: Work) -> Areas | None:
    """Of the models with scores. None until all are ready."""
    if reason := why_no_areas(study):
        raise CutlineError(reason)
    cohort, method = study.cohort.as_read, study.setup.method.for_intervals
    areas = _so_far(cohort, method)
    return areas if len(areas) == len(firm_horizons(study.follow_up)) else work.get(_areas, cohort, method)


def over_time_sheet(study: FollowUpStudy, work: Work) -> Sheet:
    names = followed_over_time(study)
    rows: list[list[Entry]] = [
        [
            Item(exact(horizon), horizon),
            *(Estimate(AUC, results[name], study.models[name], study.setup.method) for name in names),
        ]
        for horizon, results in (areas_over_time(study, work) or {}).items()
    ]
    headings, context = [study.time_label("Horizon"), *names], {"Event": study.event}
    caption, decimals = "ROC AUC for the event by each horizon.", study.setup.composition.decimals
    return Sheet(TITLE, caption, context, interval_name(study), headings, rows, decimals=decimals)
