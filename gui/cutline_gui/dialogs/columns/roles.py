"""The roles that one column can have besides the outcome and the models. The draft and the form follow this list."""

from typing import NamedTuple

from cutline.setup.columns import Role


class ColumnRole(NamedTuple):
    name: str  # of its field in `Columns` or `Timing`, of its `Ruling`, and of its control
    caption: str
    if_none: str
    tip: str
    is_folded: bool = True  # until it is in use, or the user asks for more
    needs: Role | None = None  # of the task
    keeps_its_question: bool = False  # in view while it is in use, as it changes what is estimated

    def suits(self, roles: frozenset[Role]) -> bool:
        return self.needs is None or self.needs in roles


TIME = ColumnRole(
    "time",
    "&Follow-up time",
    "(choose a column)",
    "How long each case was followed, to the event or to the last contact. With a start date, the date of that.",
    is_folded=False,
    needs=Role.FOLLOW_UP,
    keeps_its_question=True,
)
START = ColumnRole(
    "start",
    "&Start date",
    "(none: the time is a duration)",
    "Where the file has dates, the one on which follow-up began.",
    needs=Role.FOLLOW_UP,
)
OF_CASES = (
    ColumnRole(
        "id",
        "Case &ID",
        "(none)",
        "Names the cases, and joins files. Where an ID repeats, intervals allow for it.",
        is_folded=False,
    ),
    ColumnRole("count", "Cases per &row", "One", "For a table in which each row stands for several cases."),
    ColumnRole(
        "weight",
        "Sampling &weight",
        "(none)",
        "For a sample in which some kinds of case were more likely to be drawn. Intervals still reflect the rows.",
        keeps_its_question=True,
    ),
    ColumnRole(
        "amount",
        "Amo&unt at stake",
        "(none)",
        "What finding a positive case is worth, such as the size of a loan. Adds the amount found, and profit.",
        needs=Role.POSITIVE_CLASS,
    ),
    ColumnRole("repeat", "R&epeat", "(none)", "In repeated cross-validation, the round that each row belongs to."),
    ColumnRole("fold", "F&old", "(none)", "In cross-validation, the fold in which each row was held out."),
)
COLUMN_ROLES = {role.name: role for role in (TIME, START, *OF_CASES)}
