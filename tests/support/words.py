"""The words that each vocabulary must not use, and data to look for them in."""

import re

import numpy as np
import pandas as pd

# A logistic model is one in any vocabulary, and options keep their names.
_EITHER_WAY = re.compile(r"(?i)case-control|(logistic|risk|fitted|prediction) models?|--[a-z-]+")
FOREIGN = {
    "test": re.compile(r"(?i)\b(models?|thresholds?|(un)?flag(s|ged|ging)?|cases?)\b"),
    "model": re.compile(r"(?i)\b(patients?|participants?|treat(s|ed|ing|ments?)?|cut-offs?|diseases?)\b"),
}
NAMES = "Model A", "Flagged cases", "Threshold clinic", "case of flags"


def strays(texts, vocabulary):
    """The sentences with a word of the other vocabulary, outside the user's names."""

    def own(text):
        return _EITHER_WAY.sub("", re.sub("|".join(NAMES), "", text.replace("\u200b", "")))

    sentences = (one for text in texts for one in re.split(r"</?p>|\. ", text))
    return sorted({text for text in sentences if FOREIGN[vocabulary].search(own(text))})


def clinic(n=90):
    """Two markers and a risk, with a few missing, in two clinics."""
    random = np.random.default_rng(3)
    is_ill = np.arange(n) % 3 == 0
    first, second = (np.exp(random.normal(shift * is_ill)).round(2) for shift in (1.3, 0.7))
    return pd.DataFrame(
        {
            "diagnosis": np.where(is_ill, "ill", "well"),
            "troponin": np.where(np.arange(n) < 2, np.nan, first),
            "crp": second,
            "site": np.where(np.arange(n) % 2, "Threshold clinic", "North"),
            "seen": pd.date_range("2020-01-01", periods=n, freq="10D").strftime("%Y-%m-%d"),
        }
    )


OPTIONS = {"truth": "diagnosis", "positive": "ill", "score": ["troponin", "crp"], "resamples": 50}
NAMED = OPTIONS | {"name": {"troponin": "Model A", "crp": "Flagged cases"}, "class_name": {"ill": "case of flags"}}
