"""What a report says of predicted values."""

from cutline.exhibits.chapter import Chapter, Writers
from cutline.exhibits.references import cite
from cutline.metrics.definition import Metric
from cutline.metrics.regression import REGRESSION_METRICS
from cutline.notes import Note
from cutline.setup.composition import Section
from cutline.tasks.regression.agreement import agreement_notes, agreement_sentence, why_no_ratios
from cutline.tasks.regression.exhibits import bland_altman_plot, scatter_plot, spread_plot
from cutline.tasks.regression.scatter import Scatter
from cutline.text import counted

_ERRORS = "rmse", "mae", "r2", "bias"
_AGREEMENT = "limit_of_agreement_low", "limit_of_agreement_high", "mean_ratio", "ratio_limit_low", "ratio_limit_high"


class RegressionChapter(Chapter):
    title = "Predicted values"

    def sections(self) -> Writers:
        return super().sections() | {Section.AGREEMENT: self._agreement}

    def usual_keys(self, section: Section) -> list[str]:
        is_a_contest = section in (Section.COMPARISON, Section.FOLDS)
        return list(_ERRORS) if is_a_contest else [*_ERRORS, *_AGREEMENT, "concordance_correlation"]

    def sentence_metric(self) -> Metric:
        return REGRESSION_METRICS["mae"]

    def notes(self) -> list[Note]:
        return [*super().notes(), *(note for one in self.each_model() for note in agreement_notes(one, self.work))]

    def results(self) -> None:
        work, caption = self.work, self.words("Errors of each model, and of always predicting the mean")
        self.metric_tables(self.subjects, self.chosen(Section.PERFORMANCE), caption, with_baseline=True)
        kinds = Scatter.AGREEMENT, Scatter.RESIDUALS
        scatters = (scatter_plot(one, work, kind) for one in self.each_model() for kind in kinds)
        self.document.figures([*filter(None, scatters)])
        self.document.figures([*filter(None, (spread_plot(one, work) for one in self.each_model()))])

    def _agreement(self) -> None:
        work, each, as_ratios = self.work, list(self.each_model()), self.study.setup.method.agreement_ratios
        self.heading(Section.AGREEMENT)
        for one in each:
            self.document.paragraph(agreement_sentence(one, work))
        plotted = (one for one in each if not (as_ratios and why_no_ratios(one.active, work)))
        self.document.figures([*filter(None, (bland_altman_plot(one, work) for one in plotted))])

    def methods(self) -> list[str]:
        setup, cohort = self.study.setup, self.study.cohort
        sentences = [
            "An error was the predicted minus the observed value, and R² was 1 minus the ratio of the squared errors "
            "to those of predicting the mean."
        ]
        if setup.limit and len(unknown := cohort.on_unknown_side(setup.limit)):
            sentences.append(
                f"The errors were those of all {counted(cohort.sample.n, self.words('case'))}, including the "
                f"{cohort.sample.take(unknown).n:,} that may lie on either side of the limit."
            )
        if Section.AGREEMENT in self.wanted or self.shows(*_AGREEMENT):
            sentences.append(f"The limits of agreement were the mean error ± 1.96 standard deviations{cite('bland')}.")
            if setup.method.agreement_ratios:
                sentences.append("Those of ratios were found on logarithms.")
        return sentences
