"""Which side of a time a case falls on, when it falls exactly on it."""

import numpy as np
import pytest

from coxtui import api
from coxtui.model.kaplan_meier import kaplan_meier
from tests.support import write


@pytest.mark.parametrize(("time", "at_risk"), [(0, 2), (2, 2), (2.5, 2), (3, 2), (3.5, 1), (4, 1), (4.5, 0)])
def test_a_case_is_at_risk_after_its_entry_and_up_to_its_time(time, at_risk):
    ledger = api.load(write("entry,time,event,x\n0,2,1,0\n0,3,0,1\n2,4,1,1\n"))
    assert kaplan_meier(ledger.cohort.risk).at_risk(time) == at_risk


def test_a_landmark_drops_those_that_end_on_it_and_counts_those_assigned_on_it():
    path = write("id,time,event,when\nA,5,1,1\nB,6,1,5\nC,7,1,5.5\nD,8,0,\n")
    ledger = api.load(path, assigned="when", landmark=5)
    kept = [ledger.row_id(row) for row in ledger.cohort.source]
    assert dict(zip(kept, ledger.cohort.x[0], strict=True)) == {"B": 1, "C": 0, "D": 0}


def test_a_case_closed_on_the_as_of_date_is_an_event_and_one_closed_after_it_is_censored():
    path = write("opened,closed,x\n2026-01-01,2026-01-10,1\n2026-01-02,2026-01-11,0\n2026-01-10,,0\n")
    risk = api.load(path, as_of="2026-01-10").cohort.risk
    assert list(zip(risk.time, risk.event, strict=True)) == [(0, False), (8, False), (9, True)]


def test_calibration_groups_run_from_the_lowest_predictions_to_the_highest(cli):
    groups = cli("check", "queue-march", "--json").json["calibration"]["groups"]
    for figure in ("predicted", "observed"):
        assert groups[0][figure] < groups[-1][figure]
    assert (np.diff([group["predicted"] for group in groups]) > 0).all()
