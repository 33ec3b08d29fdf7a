"""The pages, in the order of their tabs. Of two that apply and have one title, the first is shown."""

from cutline_gui.pages.binary.calibration import CalibrationPage
from cutline_gui.pages.binary.choose import ChoosePage
from cutline_gui.pages.binary.compare import CompareCurvesPage
from cutline_gui.pages.binary.fairness import FairnessView
from cutline_gui.pages.binary.group_curves import GroupCurves
from cutline_gui.pages.binary.practice import PracticePage
from cutline_gui.pages.binary.threshold import ThresholdPage
from cutline_gui.pages.follow_up.pages import FollowUpComparePage, FollowUpThresholdPage
from cutline_gui.pages.multiclass.classes import ClassesPage
from cutline_gui.pages.multiclass.compare import CompareClassesPage
from cutline_gui.pages.page import Page
from cutline_gui.pages.regression.errors import ErrorsPage
from cutline_gui.pages.shared.cases import CasesPage
from cutline_gui.pages.shared.compare import ComparePage
from cutline_gui.pages.shared.new_data import NewDataPage
from cutline_gui.pages.shared.subgroups import VIEWS, SubgroupsPage

VIEWS.extend([GroupCurves, FairnessView])  # a shared page may not import a task's own view

PAGES: tuple[type[Page], ...] = (
    ClassesPage,
    ErrorsPage,
    FollowUpThresholdPage,
    ThresholdPage,
    ChoosePage,
    PracticePage,
    FollowUpComparePage,
    CompareCurvesPage,
    CompareClassesPage,
    ComparePage,
    CalibrationPage,
    SubgroupsPage,
    CasesPage,
    NewDataPage,
)
