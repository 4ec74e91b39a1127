"""Every page, in the order of the tabs. Each line names a module of this package that declares a PAGE."""

from importlib import import_module

from coxtui.topics.shared.page import Page

_MODULES = (
    "step.page",
    "fit.peak",
    "fit.newton",
    "fit.intervals",
    "fit.tests",
    "fit.terms",
    "curves.page",
    "one_case.page",
    "mistakes.page",
    "assumption.page",
    "competing.page",
    "horizon.page",
    "baseline.page",
    "proportional.page",
    "assignment.page",
    "mix.page",
    "stability.page",
    "later.page",
    "ledger.page",
)

PAGES: dict[str, Page] = {
    page.name: page for page in (import_module(f"coxtui.topics.{name}").PAGE for name in _MODULES)
}
