"""One simulated study as a ledger."""

from dataclasses import replace

import numpy as np

from coxtui.document import numbers
from coxtui.files.ledger import Ledger, Origin
from coxtui.files.reading import Draft
from coxtui.files.settings import Settings
from coxtui.files.sidecar import About
from coxtui.files.table import Column, Table
from coxtui.model.refusal import Refusal
from coxtui.model.simulation import TICKS_A_DAY, Flaw
from coxtui.topics.lab.findings import Design, Study, study

_AS_RECORDED = Settings(id="case_id", time="day", event="resolved", covariates=("priority",))
REMEDIES = {
    Flaw.CASE_MIX: Settings(strata=("severe",)),
    Flaw.LATE_ASSIGNMENT: Settings(covariates=(), assigned="priority_from"),
}


def columns(one: Study) -> dict[str, list[str]]:
    """Named so that the file opens without flags."""
    drawn = one.drawn

    def days(ticks: list[float]) -> list[str]:
        return [f"{tick / TICKS_A_DAY:.2f}" if np.isfinite(tick) else "" for tick in ticks]

    def flags(values: list[bool]) -> list[str]:
        return [str(int(value)) for value in values]

    cells = {
        "case_id": [f"C{number}" for number in range(1, one.truth.cases + 1)],
        "day": days(drawn.time[0].tolist()),
        "resolved": flags(drawn.event[0].tolist()),
        "priority": flags(drawn.priority[0].tolist()),
    }
    if drawn.severe is not None:
        cells["severe"] = flags(drawn.severe[0].tolist())
    if drawn.priority_from is not None:
        cells["priority_from"] = days(drawn.priority_from[0].tolist())
    return cells


def as_ledger(design: Design, index: int) -> Ledger:
    one, truth = study(design, index), design.truth
    if not len(one.winners):
        raise Refusal("this study has no events, so there is nothing to open")
    name, settings = f"study-{index + 1}", _AS_RECORDED
    if design.remedy:
        settings = REMEDIES[truth.flaw].over(settings)
    about = About(
        title=f"Simulated study {index + 1}",
        description=f"Simulated, with a true hazard ratio of {numbers.plain(truth.hr)} for priority.",
        words={"origin": "the case's creation"},
        labels={"priority": {"0": "standard", "1": "priority"}},
    )
    if truth.flaw is not Flaw.NONE:
        about = replace(about, description=f"{about.description} Its flaw is {truth.flaw.replace('-', ' ')}.")
    table = Table(name, tuple(Column.of(*item) for item in columns(one).items()), np.arange(truth.cases) + 2)
    return Draft(Origin(name, None, False, settings, is_simulated=True), table, settings, about).build()
