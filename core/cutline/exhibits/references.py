"""The sources of the methods. A text marks them with `cite`, and they are numbered in the order of reading."""

import re
from collections.abc import Sequence

from cutline.inference.result import Technique

_MARK = "\ufdd0"  # a non-character, which no text holds
_CITED = re.compile(f"(?: {_MARK}[a-z_]+{_MARK})+")

SOURCES = {
    "aalen": "Aalen OO, Johansen S. An empirical transition matrix for non-homogeneous Markov chains based on "
    "censored observations. Scand J Stat. 1978;5:141–150.",
    "austin": "Austin PC, Steyerberg EW. The Integrated Calibration Index (ICI) and related metrics for quantifying "
    "the calibration of logistic regression models. Stat Med. 2019;38:4051–4065.",
    "blanche": "Blanche P, Dartigues JF, Jacqmin-Gadda H. Estimating and comparing time-dependent areas under "
    "receiver operating characteristic curves for censored event times with competing risks. "
    "Stat Med. 2013;32:5381–5397.",
    "bland": "Bland JM, Altman DG. Statistical methods for assessing agreement between two methods of clinical "
    "measurement. Lancet. 1986;1:307–310.",
    "brier": "Brier GW. Verification of forecasts expressed in terms of probability. Mon Weather Rev. 1950;78:1–3.",
    "cleveland": "Cleveland WS. Robust locally weighted regression and smoothing scatterplots. "
    "J Am Stat Assoc. 1979;74:829–836.",
    "clopper": "Clopper CJ, Pearson ES. The use of confidence or fiducial limits illustrated in the case of the "
    "binomial. Biometrika. 1934;26:404–413.",
    "cohen": "Cohen J. A coefficient of agreement for nominal scales. Educ Psychol Meas. 1960;20:37–46.",
    "cox": "Cox DR. Two further applications of a model for binary regression. Biometrika. 1958;45:562–565.",
    "delong": "DeLong ER, DeLong DM, Clarke-Pearson DL. Comparing the areas under two or more correlated receiver "
    "operating characteristic curves: a nonparametric approach. Biometrics. 1988;44:837–845.",
    "efron": "Efron B. Bootstrap methods: another look at the jackknife. Ann Stat. 1979;7:1–26.",
    "efron_error": "Efron B. Estimating the error rate of a prediction rule: improvement on cross-validation. "
    "J Am Stat Assoc. 1983;78:316–331.",
    "oehlert": "Oehlert GW. A note on the delta method. Am Stat. 1992;46:27–29.",
    "yurdakul": "Yurdakul B, Naranjo J. Statistical properties of the population stability index. "
    "J Risk Model Valid. 2020;14:89–100.",
    "hand": "Hand DJ, Till RJ. A simple generalisation of the area under the ROC curve for multiple class "
    "classification problems. Mach Learn. 2001;45:171–186.",
    "harrell": "Harrell FE Jr, Califf RM, Pryor DB, Lee KL, Rosati RA. Evaluating the yield of medical tests. "
    "JAMA. 1982;247:2543–2546.",
    "holm": "Holm S. A simple sequentially rejective multiple test procedure. Scand J Stat. 1979;6:65–70.",
    "hsu": "Hsu JC. Constrained simultaneous confidence intervals for multiple comparisons with the best. "
    "Ann Stat. 1984;12:1136–1144.",
    "kaplan": "Kaplan EL, Meier P. Nonparametric estimation from incomplete observations. "
    "J Am Stat Assoc. 1958;53:457–481.",
    "kish": "Kish L. Survey Sampling. New York: Wiley; 1965.",
    "koopman": "Koopman PAR. Confidence intervals for the ratio of two binomial proportions. "
    "Biometrics. 1984;40:513–517.",
    "lin": "Lin LI. A concordance correlation coefficient to evaluate reproducibility. Biometrics. 1989;45:255–268.",
    "matthews": "Matthews BW. Comparison of the predicted and observed secondary structure of T4 phage lysozyme. "
    "Biochim Biophys Acta. 1975;405:442–451.",
    "mcclish": "McClish DK. Analyzing a portion of the ROC curve. Med Decis Making. 1989;9:190–195.",
    "mcnemar": "McNemar Q. Note on the sampling error of the difference between correlated proportions or "
    "percentages. Psychometrika. 1947;12:153–157.",
    "nadeau": "Nadeau C, Bengio Y. Inference for the generalization error. Mach Learn. 2003;52:239–281.",
    "newcombe_area": "Newcombe RG. Confidence intervals for an effect size measure based on the Mann-Whitney "
    "statistic. Part 2: asymptotic methods and evaluation. Stat Med. 2006;25:559–573.",
    "newcombe_sum": "Newcombe RG. Interval estimation for the difference between independent proportions: "
    "comparison of eleven methods. Stat Med. 1998;17:873–890.",
    "satterthwaite": "Satterthwaite FE. An approximate distribution of estimates of variance components. "
    "Biometrics Bull. 1946;2:110–114.",
    "simel": "Simel DL, Samsa GP, Matchar DB. Likelihood ratios with confidence: sample size estimation for "
    "diagnostic test studies. J Clin Epidemiol. 1991;44:763–770.",
    "stard": "Bossuyt PM, Reitsma JB, Bruns DE, et al. STARD 2015: an updated list of essential items for reporting "
    "diagnostic accuracy studies. BMJ. 2015;351:h5527.",
    "tripod": "Collins GS, Moons KGM, Dhiman P, et al. TRIPOD+AI statement: updated guidance for reporting clinical "
    "prediction models that use regression or machine learning methods. BMJ. 2024;385:e078378.",
    "uno": "Uno H, Cai T, Pencina MJ, D'Agostino RB, Wei LJ. On the C-statistics for evaluating overall adequacy of "
    "risk prediction procedures with censored survival data. Stat Med. 2011;30:1105–1117.",
    "vickers": "Vickers AJ, Elkin EB. Decision curve analysis: a novel method for evaluating prediction models. "
    "Med Decis Making. 2006;26:565–574.",
    "wilson": "Wilson EB. Probable inference, the law of succession, and statistical inference. "
    "J Am Stat Assoc. 1927;22:209–212.",
    "youden": "Youden WJ. Index for rating diagnostic tests. Cancer. 1950;3:32–35.",
    "zou": "Zou GY. Confidence interval estimation for the Bland–Altman limits of agreement with multiple "
    "observations per individual. Stat Methods Med Res. 2013;22:630–642.",
}

# The others are from the textbook, as the delta method is, or Cutline's own.
OF_TECHNIQUES = {
    Technique.WILSON: ("wilson",),
    Technique.CLOPPER_PEARSON: ("clopper",),
    Technique.LOG: ("simel",),
    Technique.KOOPMAN: ("koopman",),
    Technique.SQUARE_AND_ADD: ("newcombe_sum",),
    Technique.MAXIMUM: ("newcombe_sum",),
    Technique.DELONG: ("delong",),
    Technique.DELONG_LOGIT: ("delong",),
    Technique.DELONG_GUARDED: ("delong", "newcombe_area"),
    Technique.DELTA: ("oehlert",),
    Technique.PAIRED_DELTA: ("oehlert",),
    Technique.JACKKNIFE: ("satterthwaite",),
    Technique.PAIRED_DELONG: ("delong",),
    Technique.MCNEMAR: ("mcnemar",),
    Technique.PAIRED_JACKKNIFE: ("satterthwaite",),
    Technique.MOVER_GUARDED: ("zou",),
    Technique.CORRECTED_T: ("nadeau",),
}
OF_METRICS = {
    "brier": "brier",
    "concordance_correlation": "lin",
    "e90": "austin",
    "ici": "austin",
    "kappa": "cohen",
    "mcc": "matthews",
    "partial_auc_standardised": "mcclish",
    "roc_auc_hand_till": "hand",
    "youden": "youden",
}


def cite(*keys: str) -> str:
    """To follow a word, without a space."""
    assert SOURCES.keys() >= set(keys)
    return "".join(f" {_MARK}{key}{_MARK}" for key in keys)


def numbered(texts: Sequence[str]) -> tuple[list[str], list[str]]:
    """The texts with numbers for their marks, and the sources that those stand for."""
    numbers: dict[str, int] = {}

    def in_brackets(marks: re.Match[str]) -> str:
        keys = marks[0].replace(_MARK, "").split()
        if not SOURCES.keys() >= set(keys):
            return marks[0]
        own = sorted({numbers.setdefault(key, len(numbers) + 1) for key in keys})
        return f"\u00a0[{', '.join(map(str, own))}]"

    return [_CITED.sub(in_brackets, text) for text in texts], [SOURCES[key] for key in numbers]
