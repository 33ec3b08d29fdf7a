"""Tables with other columns to search, in which a model is equally good everywhere or fails in one known group."""

import numpy as np
import pandas as pd

BINARY = {"truth": "y", "score": "p"}
VALUES = {"truth": "y", "predicted": "p", "task": "regression"}
DESIGNS = {
    "scores": BINARY,
    "rare positives": BINARY,
    "a column goes with the outcome": BINARY,
    "the model uses the columns": BINARY,
    "predicted labels": {"truth": "y", "predicted": "p"},
    "IDs": BINARY | {"id": "id"},
    "weights": BINARY | {"weight": "w"},
    "counts": BINARY | {"count": "k"},
    "follow-up": BINARY | {"time": "t", "horizon": 1},
    "classes": {"truth": "y", "predicted": "p", "task": "multiclass"},
    "skewed errors": VALUES,
    "errors grow with the value": VALUES,
}


def is_planted(table):
    return ((table.site == "North") & (table.age >= 60)).to_numpy()


def table_of(design, rows, seed, planted=False, further=3):
    """The planted group is an eighth of the rows. In it the model knows nothing, or errs three times as much."""
    random = np.random.default_rng(seed)
    person = np.arange(rows) // (8 if design == "IDs" else 1)

    def normal():
        return random.normal(size=rows)

    table = pd.DataFrame(
        {
            "site": random.choice(["North", "South", "East"], rows)[person],
            "age": random.integers(20, 85, rows)[person],
            "sex": random.choice(["F", "M"], rows)[person],
        }
        | {f"x{at}": normal().round(3) for at in range(further)}
    )
    fails = is_planted(table) & planted
    if DESIGNS[design] is VALUES:
        value = np.exp(0.6 * table.x0 + 0.4 * normal())
        error = np.exp(1.5 * normal()) * random.choice([-1, 1], rows) if "skew" in design else 0.1 * value * normal()
        return table.assign(y=value, p=value + error * np.where(fails, 3, 1))
    if design == "classes":
        y = np.digitize(table.x0 + normal(), [-0.5, 1.5])
        is_right = (random.random(rows) < np.array([0.95, 0.8, 0.5])[y]) & ~fails
        names = np.array(list("abc"))
        return table.assign(y=names[y], p=names[np.where(is_right, y, random.integers(0, 3, rows))])
    if design == "the model uses the columns":
        risk = 1 / (1 + np.exp(2 - table.x0 - (table.sex == "M") - normal()))
        return table.assign(y=(random.random(rows) < risk) * 1, p=np.where(fails, random.permutation(risk), risk))
    share = {"rare positives": 0.03, "a column goes with the outcome": 1 / (1 + np.exp(1.5 - 1.5 * table.get("x0", 0)))}
    y = (random.random(rows) < share.get(design, 0.3))[person]
    score = 1.5 * np.where(fails, 0.3, y) + (normal()[person] + normal()) / 2**0.5
    table = table.assign(y=y * 1, p=(score > 1.5) * 1 if design == "predicted labels" else score)
    if design == "follow-up":
        event, lost = random.random(rows) + ~y * (1 + random.random(rows)), random.exponential(2 + (table.sex == "M"))
        return table.assign(y=(event <= lost) * 1, t=np.minimum(event, lost))
    if design == "counts":
        return _counted(table)
    return table.assign(**{"IDs": {"id": person}, "weights": {"w": np.exp(normal())}}.get(design, {}))


def _counted(table):
    """A count stands for cases that agree by chance, so the columns are made coarse and equal rows are counted."""
    coarse = table.assign(p=table.p.round(), age=table.age // 20 * 20)[["site", "age", "sex", "y", "p"]]
    return coarse.value_counts().rename("k").reset_index()
