"""What a report says of an event in follow-up."""

from cutline.metrics.binary import METRICS
from cutline.metrics.follow_up import CONCORDANCES
from cutline.study.study import Study
from cutline.study.wording import with_interval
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

    def sentence(self, subject: Cut, study: Study) -> str:
        text, harrell = super().sentence(subject, study), CONCORDANCES["concordance_harrell"]
        if (found := study.result(subject, harrell, self.work)).value is not None:
            text += f" Harrell's C is {with_interval(harrell, found, subject.sample.n, self.interval)}."
        return f"For the event by {self._by_when}, {text}"

    def summary(self) -> None:
        super().summary()
        study, risk = self.study, METRICS["prevalence"]
        found = study.result(study.reference, risk, self.work)
        share = with_interval(risk, found, study.cohort.sample.n, self.interval)
        competing = ", or had a competing event first" if study.follow_up.has_competing_events else ""
        self.document.paragraph(
            "" if found.value is None else f"The estimated risk of the event by {self._by_when} is {share}.",
            f"A positive case had the event by then. A negative one was followed that long without it{competing}.",
            "Their weights make up for the cases that were censored earlier." if study.cohort.sample.censored else "",
        )

    def further_results(self) -> None:
        document, study, work = self.document, self.study, self.work
        document.heading("Over time", 2)
        document.figures([incidence_plot(one, work) for one in self.each_model()])
        if reason := why_no_areas(study):
            document.paragraph(reason)
        elif figure := over_time_plot(study, work):
            document.figures([figure])
        super().further_results()

    def methods(self) -> list[str]:
        study, timing = self.study, self.study.cohort.timing
        definition, *others = super().methods()
        source = f'ran from "{timing.start}" to "{timing.time}"' if timing.start else f'was given in "{timing.time}"'
        sentences = [
            f"Follow-up {source}.",
            definition,
            "It was negative when it was followed to that horizon without the event, or censored exactly there.",
            "Cases censored earlier had no weight. The others were weighted by the inverse of the Kaplan–Meier "
            "probability of being uncensored just before their event or the horizon, with events before censorings "
            "at a tie; the intervals allowed for that probability being estimated.",
            "Censoring was assumed to be independent of the scores and of the event.",
        ]
        if study.follow_up.has_competing_events:
            sentences.append(
                f"A competing event ({listed(timing.competing, last='or')}) by the horizon made a case negative, and "
                "cumulative incidence was estimated by the Aalen–Johansen method."
            )
        else:
            sentences.append("Cumulative incidence was one minus the Kaplan–Meier estimate.")
            if any(model.has_scores for model in study.models.values()):
                sentences.append("Harrell's and Uno's concordance (C) counted the events up to the horizon.")
        own = study.cohort.as_read.horizon
        if study.horizon != own and any(model.is_risk for model in study.models.values()):
            sentences.append(f"The risks were made for {timing.moment(own)}, so their calibration was not assessed.")
        return [*sentences, *others]
