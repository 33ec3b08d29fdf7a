"""The ranking of all models as a table with a forest plot, and its part of the report."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum

from cutline.exhibits.document import Document
from cutline.exhibits.figure import Figure
from cutline.exhibits.forest import forest_figure
from cutline.exhibits.forest_axis import forest_axis
from cutline.exhibits.sheet import Entry, Estimate, Forest, ForestLine, Item, Sheet
from cutline.exhibits.sheets import model_item, sheet
from cutline.metrics.definition import Unit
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
    label = metric.short + (", mean of folds" if ranking.folds else "")
    caption = f"All {len(rows)} models, ranked by {metric.in_sentence}"
    caption += f": the mean of {ranking.folds}." if ranking.folds else "."
    better, key = "better →" if metric.better > 0 else "← better", "A hollow marker is a model that cannot be the best"
    forest = Forest(label, better, caption, ranking.statement, axis, lines, "The best value", key)
    return replace(sheet(study, "Ranking", caption, ["Rank", "Model", label, "Could be best"], rows), forest=forest)


def ranking_figure(study: Study, ranking: Ranking) -> Figure:
    """Of as many as a page can take, from the top."""
    figure = forest_figure(ranking_sheet(study, ranking, Order.RANK), range(min(len(ranking.standings), MOST_PLOTTED)))
    if len(ranking.standings) <= MOST_PLOTTED:
        return figure
    return replace(figure, caption=figure.caption.replace("All", f"The first {MOST_PLOTTED} of", 1))


def reported_ranking(study: Study, work: Work) -> Ranking | None:
    """Two models need none, unless it was asked for."""
    models, asked = len(study.setup.model_names), asked_metric(study)
    return ranking_of(study, asked or study.ranking_metric, work) if models > (1 if asked else 2) else None


def summarise_ranking(document: Document, study: Study, work: Work) -> None:
    if ranking := reported_ranking(study, work):
        shown, models = len(study.subjects), len(ranking.standings)
        others = f"The other results are for {shown} of the {models}, and their tests take no account of the rest."
        others = others if shown < models else ""
        document.paragraph(ranking_sentence(ranking, study.setup.method.confidence, study.cohort.sample.n), others)


def report_ranking(document: Document, study: Study, work: Work) -> None:
    if (ranking := reported_ranking(study, work)) is None or not ranking.standings[0].rank:
        return
    method = study.setup.method
    basis = "the folds' values, with the corrected variance" if ranking.folds else "the cases' influences"
    how = (
        f"The models that could be the best were found by Hsu's comparisons with the best, from {basis} and simulated "
        f"critical values (seed {method.seed}). Such a set holds the truly best model in {level(method.confidence)} "
        "of studies."
    )
    document.heading("Ranking", 2)
    document.table(ranking_sheet(study, ranking, Order.RANK), "" if ranking.no_set else how)
    document.figures([ranking_figure(study, ranking)])
