"""What a report says of an event in follow-up."""

from cutline.exhibits.chapter import Writers
from cutline.exhibits.references import cite
from cutline.metrics.binary import METRICS
from cutline.metrics.follow_up import CONCORDANCES
from cutline.setup.composition import Section
from cutline.study.study import Study
from cutline.tasks.binary.chapter import BinaryChapter
from cutline.tasks.binary.cuts import Cut
from cutline.tasks.follow_up.figures import incidence_plot, over_time_plot
from cutline.tasks.follow_up.over_time import why_no_areas
from cutline.tasks.follow_up.study import FollowUpStudy
from cutline.text import listed


class FollowUpChapter(BinaryChapter):
    study: FollowUpStudy
    groups_are_judged = "Every group keeps the threshold of all cases, and has its own estimate of the censoring."

    @property
    def _by_when(self) -> str:
        return self.study.cohort.classes.by_when

    @property
    def title(self) -> str:
        return f"Results at {self._by_when}"

    def sections(self) -> Writers:
        return super().sections() | {Section.INCIDENCE: self._over_time}

    def sentence(self, subject: Cut, study: Study) -> str:
        harrell = self.figure_of(CONCORDANCES["concordance_harrell"], subject, study)
        text = super().sentence(subject, study) + (f" Harrell's C is {harrell}." if harrell else "")
        if text.startswith("At ") and not text.startswith(subject.name):
            text = "at " + text.removeprefix("At ")
        return f"For the event by {self._by_when}, {text}"

    def about_the_cases(self) -> list[str]:
        risk = self.figure_of(METRICS["prevalence"], self.study.reference)
        return [*super().about_the_cases(), risk and f"The estimated risk of the event by {self._by_when} is {risk}."]

    def _over_time(self) -> None:
        document, study, work = self.document, self.study, self.work
        self.heading(Section.INCIDENCE)
        document.figures([incidence_plot(one, work) for one in self.each_model()])
        if reason := why_no_areas(study):
            document.paragraph(reason)
        elif figure := over_time_plot(study, work):
            document.figures([figure])

    def definition(self) -> list[str]:
        study, timing = self.study, self.study.cohort.timing
        source = f'ran from "{timing.start}" to "{timing.time}"' if timing.start else f'was given in "{timing.time}"'
        censoring = (
            "A case was negative when it was followed to that horizon without the event, or censored exactly there. "
            "Cases censored earlier had no weight. The others were weighted by the inverse of the Kaplan–Meier "
            f"probability of being uncensored just before their event or the horizon{cite('blanche')}, with events "
            "before censorings at a tie; the intervals allowed for that probability being estimated. "
            "Censoring was assumed to be independent of the scores and of the event."
        )
        sentences = [f"Follow-up {source}.", *super().definition(), self.words(censoring)]
        if study.follow_up.has_competing_events:
            sentences.append(
                f"A competing event ({listed(timing.competing, last='or')}) by the horizon made a {self.words('case')} "
                f"negative, and cumulative incidence was estimated by the Aalen–Johansen method{cite('aalen')}."
            )
        else:
            sentences.append(f"Cumulative incidence was one minus the Kaplan–Meier estimate{cite('kaplan')}.")
            if any(model.has_scores for model in study.models.values()):
                uno = f" and Uno's{cite('uno')}" if self.shows("concordance_uno") else ""
                sentences.append(
                    f"Harrell's{cite('harrell')}{uno} concordance (C) counted the events up to the horizon."
                )
        own = study.cohort.as_read.horizon
        if study.horizon != own and any(model.is_risk for model in study.models.values()):
            sentences.append(f"The risks were made for {timing.moment(own)}, so their calibration was not assessed.")
        return sentences
