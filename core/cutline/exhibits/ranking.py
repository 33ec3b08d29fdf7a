"""The ranking of all models as a table with a forest plot, and its part of the report."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum

from cutline.exhibits.document import Document
from cutline.exhibits.figure import Figure
from cutline.exhibits.forest import forest_figure
from cutline.exhibits.forest_axis import forest_axis
from cutline.exhibits.references import cite
from cutline.exhibits.sheet import Entry, Estimate, Forest, ForestLine, Item, Sheet
from cutline.exhibits.sheets import model_item, sheet
from cutline.metrics.definition import Unit
from cutline.notes import Note
from cutline.study.ranking import Ranking, Standing, asked_metric, ranking_of
from cutline.study.ranking_words import ranking_sentence
from cutline.study.study import Study
from cutline.text import level
from cutline.work import Work

MOST_PLOTTED = 30  # in print


class Order(Enum):
    RANK, NAME, CONTENDERS = range(3)


def _sorted(study: Study, ranking: Ranking, order: Order) -> list[Standing]:
    keys: dict[Order, Callable[[Standing], str | bool]] = {
        Order.RANK: lambda own: False,
        Order.NAME: lambda own: model_item(study, own.name).text.casefold(),
        Order.CONTENDERS: lambda own: not own.could_be_best,
    }
    return sorted(ranking.standings, key=keys[order])


def ranking_sheet(study: Study, ranking: Ranking, order: Order = Order.CONTENDERS, backwards: bool = False) -> Sheet:
    metric, results = ranking.metric, [own.result for own in ranking.standings]
    axis = forest_axis(results, results[0].value, metric.unit is Unit.PERCENT)
    standings, rows, lines = _sorted(study, ranking, order), list[list[Entry]](), []
    answers = {True: Item("yes", is_strong=True), False: Item("no"), None: Item("unknown")}
    for own in reversed(standings) if backwards else standings:
        estimate, name = Estimate(metric, own.result, own, study.setup.method), model_item(study, own.name)
        rank = Item(f"{own.rank}", own.rank, is_strong=own.rank == 1) if own.rank else ""
        rows.append([rank, name, estimate, answers[own.could_be_best]])
        lines.append(ForestLine(name.text, estimate, name.model, axis, is_hollow=own.could_be_best is False))
    label = study.words(metric.short) + (", mean of folds" if ranking.folds else "")
    caption = study.words(f"All {len(rows)} models, ranked by {metric.in_sentence}")
    caption += f": the mean of {ranking.folds}." if ranking.folds else "."
    better = "better →" if metric.better > 0 else "← better"
    key = study.words("A hollow marker is a model that cannot be the best")
    forest = Forest(label, better, caption, ranking.statement, axis, lines, "The best value", key)
    return replace(
        sheet(study, "Ranking", caption, ["Rank", study.words("Model"), label, "Could be best"], rows), forest=forest
    )


def ranking_figure(study: Study, ranking: Ranking) -> Figure:
    """Of as many as a page can take, from the top."""
    figure = forest_figure(ranking_sheet(study, ranking, Order.RANK), range(min(len(ranking.standings), MOST_PLOTTED)))
    if len(ranking.standings) <= MOST_PLOTTED:
        return figure
    return replace(figure, caption=figure.caption.replace("All", f"The first {MOST_PLOTTED} of", 1))


def is_ranked(study: Study) -> bool:
    """In a report. Two models need no ranking, unless it was asked for."""
    return len(study.setup.model_names) > (1 if asked_metric(study) else 2)


def reported_ranking(study: Study, work: Work) -> Ranking | None:
    return ranking_of(study, asked_metric(study) or study.ranking_metric, work) if is_ranked(study) else None


def summarise_ranking(document: Document, study: Study, work: Work) -> None:
    if ranking := reported_ranking(study, work):
        document.paragraph(ranking_sentence(ranking, study.setup.method.confidence, study.cohort.sample.n, study.words))


def ranking_notes(study: Study) -> list[Note]:
    shown, models = len(study.subjects), len(study.model_names)
    text = (
        f"The detailed results are for {shown} of the {models} models, and their p-values take no account of the rest."
    )
    return [Note(study.words(text), warns=True)] if is_ranked(study) and shown < models else []


def report_ranking(document: Document, study: Study, work: Work) -> None:
    if (ranking := reported_ranking(study, work)) and ranking.standings[0].rank:
        document.heading("Ranking", 2)
        document.table(ranking_sheet(study, ranking, Order.RANK))
        document.figures([ranking_figure(study, ranking)])


def ranking_methods(study: Study, work: Work) -> list[str]:
    if (ranking := reported_ranking(study, work)) is None or not ranking.standings[0].rank or ranking.no_set:
        return []
    method = study.setup.method
    basis = "the folds' values, with the corrected variance" if ranking.folds else "the cases' influences"
    text = (
        f"The models that could be the best were found by Hsu's comparisons with the best{cite('hsu')}, from {basis} "
        f"and simulated critical values (seed {method.seed}). Such a set holds the truly best model in "
        f"{level(method.confidence)} of studies."
    )
    return [study.words(text)]
