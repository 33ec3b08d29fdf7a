"""Build the tables that `resources/cutline_resources/samples/samples.toml` describes. Needs scikit-learn."""

from pathlib import Path

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

FOLDER = Path(__file__).resolve().parent.parent / "resources" / "cutline_resources" / "samples"


def breast_cancer() -> pd.DataFrame:
    """Each prediction comes from a model that did not see that case. Different inputs keep the three curves apart."""
    data = load_breast_cancer(as_frame=True)
    features, malignant = data.data, data.target == 0
    models = {
        "Size and texture": (make_pipeline(StandardScaler(), LogisticRegression()), ["radius", "texture"]),
        "Shape": (
            RandomForestClassifier(300, min_samples_leaf=5, random_state=0),
            ["compactness", "symmetry", "smoothness"],
        ),
        "Texture only": (GaussianNB(), ["texture"]),
    }
    table = pd.DataFrame({"id": range(1, len(features) + 1), "diagnosis": np.where(malignant, "Malignant", "Benign")})
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    for name, (model, measures) in models.items():
        inputs = features[[f"mean {measure}" for measure in measures]]
        risks = cross_val_predict(model, inputs, malignant, cv=folds, method="predict_proba")[:, 1]
        table[name] = risks.clip(1e-5, 1 - 1e-5).round(5)  # 0 and 1 have no logit, and so could not be recalibrated
    return table.assign(radius=features["mean radius"])


def synthetic_screening() -> pd.DataFrame:
    """Made-up people. The first model's matrix at 0.5 is set by construction: TP 85, FN 15, FP 200, TN 9,700."""
    random = np.random.default_rng(0)
    cancer = np.arange(10_000) < 100

    def risks(people: int, flagged: int, spread: float) -> list[float]:
        logits = np.sort(random.normal(0, spread, people))
        logits -= logits[-flagged - 1 : people - flagged + 1].mean()
        chances = 1 / (1 + np.exp(-logits))
        return list(np.where(logits > 0, chances.clip(0.5001, 0.9999), chances.clip(0.0001, 0.4999)))

    table = pd.DataFrame(
        {
            "outcome": np.where(cancer, "Cancer", "No cancer"),
            "Screening model": risks(100, 85, 1.5) + risks(9_900, 200, 1.5),
            "Timid model": (1 / (1 + np.exp(-random.normal(-4.8 + 0.6 * cancer, 0.8)))).clip(0.0001, 0.4999),
            "sex": random.choice(["Female", "Male"], len(cancer)),
            "age": random.normal(60 + 5 * cancer, 7).clip(45, 80).astype(int),
        }
    )
    table = table.iloc[random.permutation(len(table))].round(4)
    table.insert(0, "id", [f"P{number:05}" for number in range(1, len(table) + 1)])
    return table


def synthetic_drinking_water() -> pd.DataFrame:
    """Made-up wells. The second model is close as a rule, but far off for a few; the third runs low."""
    random, wells = np.random.default_rng(0), 480
    land = random.choice(["Arable", "Forest", "Pasture", "Town"], wells, p=[0.35, 0.2, 0.3, 0.15])
    level = pd.Series(land).map({"Arable": 3.6, "Forest": 2.0, "Pasture": 3.0, "Town": 3.2}).to_numpy()
    nitrate = np.exp(random.normal(level, 0.5))

    def predicted(noise: float | NDArray[np.float64], factor: float = 1) -> NDArray[np.float64]:
        return np.asarray(factor * nitrate * np.exp(random.normal(0, noise, wells)))

    table = {
        "well": [f"W{number:03}" for number in range(1, wells + 1)],
        "land use": land,
        "measured nitrate (mg/L)": nitrate,
        "Random forest": predicted(0.17),
        "Sensor model": predicted(0.1) + random.uniform(40, 90, wells) * (random.random(wells) < 0.015),
        "Linear model": predicted(0.25, 0.88),
    }
    return pd.DataFrame(table).round(1)


def synthetic_water_quality() -> pd.DataFrame:
    """Made-up rivers in five ordered classes. One model gives probabilities; the other never answers the rarest."""
    random, sites, classes = np.random.default_rng(1), 600, np.array(["High", "Good", "Moderate", "Poor", "Bad"])
    shares = np.array([0.14, 0.36, 0.29, 0.15, 0.06])
    true = random.choice(len(classes), sites, p=shares)
    likelihoods = shares * np.exp(-((random.normal(true, 0.5)[:, None] - np.arange(len(classes))) ** 2) / 0.5)
    chances = (likelihoods / likelihoods.sum(axis=1, keepdims=True)).round(4).clip(0.0001)
    table = {
        "site": [f"R{number:03}" for number in range(1, sites + 1)],
        "region": random.choice(["Lowland", "Upland"], sites),
        "observed class": classes[true],
        **{f"Forest: {name}": chances[:, at] for at, name in enumerate(classes)},
        "Index rule": classes[random.normal(true, 0.7).round().clip(0, 3).astype(int)],
    }
    return pd.DataFrame(table)


def synthetic_relapse() -> pd.DataFrame:
    """Made-up patients. Both models' five-year risks are calibrated. The marker tells most about early relapse."""
    random, patients = np.random.default_rng(2), 900
    stage, marker = random.normal(size=(2, patients))

    def hazards(marker: NDArray[np.float64]) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """For each year of the first two, and for each later one."""
        return 0.06 * np.exp(0.7 * stage + 1.1 * marker), 0.07 * np.exp(0.7 * stage + 0.2 * marker)

    def risk(marker: NDArray[np.float64]) -> NDArray[np.float64]:
        early, late = hazards(marker)
        return np.asarray(1 - np.exp(-2 * early - 3 * late))

    (early, late), endured = hazards(marker), random.exponential(size=patients)
    relapse = np.where(endured < 2 * early, endured / early, 2 + (endured - 2 * early) / late)
    last_seen = np.minimum(random.uniform(3, 10.5, patients), random.exponential(30, patients))
    table = {
        "patient": [f"F{number:03}" for number in range(1, patients + 1)],
        "years": np.minimum(relapse, last_seen).round(2).clip(0.01),
        "status": np.where(relapse <= last_seen, "Relapse", "Censored"),
        "Stage and marker": risk(marker).round(4).clip(0.0001, 0.9999),
        "Stage only": risk(random.normal(size=(4000, 1))).mean(axis=0).round(4),
        "centre": random.choice(["North", "South"], patients),
    }
    return pd.DataFrame(table)


if __name__ == "__main__":
    builds = breast_cancer, synthetic_screening, synthetic_drinking_water, synthetic_water_quality, synthetic_relapse
    for build in builds:
        build().to_csv(FOLDER / f"{build.__name__}.csv", index=False, lineterminator="\n")
