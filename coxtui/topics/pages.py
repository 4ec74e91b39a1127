"""Every page, by its name for --page and lessons, in the order of the tabs."""

from enum import Enum
from functools import cache
from importlib import import_module
from typing import NamedTuple

from coxtui.topics.shared.page import Page


class Screen(Enum):
    """In the order of their keys, each with its name and a shorter one."""

    STEP = ("Step", "Step")
    FIT = ("Fit", "Fit")
    CENSORING = ("Censoring", "Censor")
    HAZARD_RATIO = ("Hazard ratio", "HR")
    CHECKS = ("Checks", "Checks")
    LEDGER = ("Ledger", "Ledger")
    LAB = ("Lab", "Lab")

    def __init__(self, title: str, short_title: str) -> None:
        self.title = title
        self.short_title = short_title


class Entry(NamedTuple):
    screen: Screen
    module: str  # in this package; it declares a PAGE

    @property
    def page(self) -> Page:
        """Imported on first use, to keep the first frame quick."""
        return _page_in(self.module)


@cache
def _page_in(module: str) -> Page:
    return import_module(f"coxtui.topics.{module}").PAGE


PAGES = {
    "step": Entry(Screen.STEP, "step.page"),
    "primer": Entry(Screen.STEP, "primer.page"),
    "slope": Entry(Screen.FIT, "fit.peak"),
    "newton": Entry(Screen.FIT, "fit.newton"),
    "intervals": Entry(Screen.FIT, "fit.intervals"),
    "tests": Entry(Screen.FIT, "fit.tests"),
    "terms": Entry(Screen.FIT, "fit.terms"),
    "curves": Entry(Screen.CENSORING, "curves.page"),
    "case": Entry(Screen.CENSORING, "one_case.page"),
    "mistakes": Entry(Screen.CENSORING, "mistakes.page"),
    "assumption": Entry(Screen.CENSORING, "assumption.page"),
    "competing": Entry(Screen.CENSORING, "competing.page"),
    "horizon": Entry(Screen.HAZARD_RATIO, "horizon.page"),
    "baseline": Entry(Screen.HAZARD_RATIO, "baseline.page"),
    "compare": Entry(Screen.HAZARD_RATIO, "compare.page"),
    "strata": Entry(Screen.HAZARD_RATIO, "strata.page"),
    "report": Entry(Screen.HAZARD_RATIO, "report.page"),
    "checks": Entry(Screen.CHECKS, "checks.page"),
    "proportional": Entry(Screen.CHECKS, "proportional.page"),
    "log-log": Entry(Screen.CHECKS, "log_log.page"),
    "assignment": Entry(Screen.CHECKS, "assignment.page"),
    "mix": Entry(Screen.CHECKS, "mix.page"),
    "stability": Entry(Screen.CHECKS, "stability.page"),
    "later": Entry(Screen.CHECKS, "later.page"),
    "groups": Entry(Screen.CHECKS, "by_group.page"),
    "leave-out": Entry(Screen.CHECKS, "leave_out.page"),
    "shape": Entry(Screen.CHECKS, "shape.page"),
    "ledger": Entry(Screen.LEDGER, "ledger.page"),
    "lab": Entry(Screen.LAB, "lab.one_study"),
    "studies": Entry(Screen.LAB, "lab.many_studies"),
    "power": Entry(Screen.LAB, "lab.power"),
    "drop": Entry(Screen.LAB, "lab.drop"),
}
