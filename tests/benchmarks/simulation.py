"""How well intervals and tests hold their level, in seeded simulated studies. It prints the tables in docs/methods.md.

python tests/benchmarks/simulation.py [STUDIES [WORD]]    WORD picks the scenarios that have it in their name
python tests/benchmarks/simulation.py STUDIES weighted    those with weights or follow-up
python tests/benchmarks/simulation.py STUDIES negatives   the areas that a few negatives decide
"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

from cutline.setup.thresholds import Link
from support.levels import Tallies, simulate, simulate_assuring, simulate_choosing
from support.scenarios import AREAS, FEW_NEGATIVES, SCENARIOS, WEIGHTED, Binary

LOWEST, HIGHEST, MOST_FALSE = 0.93, 0.99, 0.07  # the promise
CHOOSING = {
    "80 cases": Binary(units=80),
    **{name: SCENARIOS[name] for name in ("rare", "tied", "60 IDs")},
    "300 cases, b weaker (power)": SCENARIOS["ordinary"],
}

Runs = dict[str, Tallies]


def table(*headings: str) -> None:
    print()
    row(*headings)
    print("|" + "---|" * len(headings))


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def extreme(pick, runs: Runs, measure: str, key: str) -> str:
    found = {name: own.means(measure)[key] for name, own in runs.items() if (measure, key) in own}
    if not found:
        return ""
    name = pick(found, key=found.get)
    return f"{found[name]:.1%} ({name.removeprefix('values, ').removeprefix('classes, ')})"


def worst_of_each_metric(title: str, runs: Runs) -> None:
    table(title, "Lowest coverage", "Highest", "Lowest coverage of a difference", "Most false positives")
    columns = (min, "coverage"), (max, "coverage"), (min, "coverage of differences"), (max, "false positives")
    for key in dict.fromkeys(key for own in runs.values() for key in own.means("coverage")):
        name, _, rest = key.partition(" ")
        row(f"`{name}` {rest}".strip(), *(extreme(pick, runs, measure, key) for pick, measure in columns))


def widths(runs: Runs) -> None:
    table("Scenario", "AUC", "Plain DeLong", "Sensitivity", "Wilson")
    for name, own in runs.items():
        if ("width", "roc_auc") in own:
            cells = (
                f"{own.means(f'{kind}width')[key]:.3f} ({own.means(f'{kind}coverage')[key]:.1%})"
                for key in ("roc_auc", "sensitivity")
                for kind in ("", "usual ")
            )
            row(name, *cells)


def misses(runs: Runs) -> None:
    table("Scenario", "Measure", "Outside the promise")
    limits = {
        "coverage": (LOWEST, HIGHEST),
        "coverage of differences": (LOWEST, 1),
        "false positives": (0, MOST_FALSE),
        "disagreements": (0, 0),
    }
    for name, own in runs.items():
        for measure, (low, high) in limits.items():
            if found := [
                f"`{key}` {share:.1%}" for key, share in own.means(measure).items() if not low <= share <= high
            ]:
                row(name, measure, ", ".join(found))


def warnings(runs: Runs) -> None:
    table("Scenario", "RMSE: a few cases are said to decide it", "Covered, or said so")
    for name, own in runs.items():
        if ("warned", "rmse") in own:
            row(name, *(f"{own.means(measure)['rmse']:.1%}" for measure in ("warned", "covered or warned")))


def choosing(studies: int, scenarios: dict[str, Binary]) -> None:
    keys = "sensitivity", "specificity", "youden", "f1"
    table("Differences found", "Thresholds", *(f"`{key}`" for key in keys))
    for link, words in ((Link.OWN, "Youden's optima"), (Link.SENSITIVITY, "Same sensitivity")):
        for name, scenario in scenarios.items():
            tallies = simulate_choosing(scenario, link, studies)
            found = tallies.means("false positives") | tallies.means("power")
            row(name, words, *(f"{found[key]:.1%}" if key in found else "" for key in keys))


def weighted(studies: int) -> None:
    runs = {}
    table("Scenario", "Lowest coverage", "Highest", "AUC", "Most false positives")
    for name, scenario in WEIGHTED.items():
        runs[name] = own = simulate(scenario, studies)
        covered, rejected = own.means("coverage"), own.means("false positives")
        figures = min(covered.values()), max(covered.values()), covered.get("roc_auc")
        row(name, *(f"{share:.1%}" if share else "" for share in (*figures, max(rejected.values(), default=0))))
    misses(runs)
    table("`assured-sensitivity=0.8`", "Refused", "Target missed")
    for name, scenario in WEIGHTED.items():
        if isinstance(scenario, Binary):
            row(name, *(f"{share:.1%}" for share in simulate_assuring(scenario, 0.8, studies)))
    choosing(studies, {name: WEIGHTED[name] for name in ("weights by outcome and score", "reweighed", "censored")})


def few_negatives(studies: int) -> None:
    runs = {}
    table("Scenario", *(f"`{key}`" for key in AREAS))
    for name, scenario in FEW_NEGATIVES.items():
        runs[name] = own = simulate(scenario, studies)
        row(name, *(f"{own.means('coverage')[key]:.1%} ({own.means('width')[key]:.3f})" for key in AREAS))
    misses(runs)


def main(studies: int, word: str) -> None:
    if word == "weighted":
        weighted(studies)
        return
    if word == "negatives":
        few_negatives(studies)
        return
    runs = {name: simulate(scenario, studies) for name, scenario in SCENARIOS.items() if word in name}
    promised = {name: own for name, own in runs.items() if SCENARIOS[name].is_promised}
    for task, title in (("binary", "Two classes"), ("multiclass", "Several classes"), ("regression", "Values")):
        worst_of_each_metric(title, {name: own for name, own in promised.items() if SCENARIOS[name].task == task})
    worst_of_each_metric("Too few for the promise", {name: runs[name] for name in runs if name not in promised})
    widths(runs)
    misses(runs)
    warnings(runs)
    if not word:
        choosing(studies, CHOOSING)


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 600, sys.argv[2] if len(sys.argv) > 2 else "")
