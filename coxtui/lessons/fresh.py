"""A lesson's opening state, on fresh numbers."""

from dataclasses import replace

import numpy as np

from coxtui.files import samples
from coxtui.model.refusal import Refusal
from coxtui.session.state import State
from coxtui.topics.lab.view import LabView

_KEPT = 0.75


def fresh(opening: State, random: np.random.Generator) -> State:
    """Raises Refusal or LedgerError if this draw will not do."""
    ledger = opening.ledger
    drawn = samples.redrawn(ledger, random) if samples.can_be_redrawn(ledger) else samples.part(ledger, _KEPT, random)
    state = State.of(drawn, opening.analysis.later)
    if not state.analysis.fit().converged:
        raise Refusal("it has no estimate")
    return replace(state, locked=opening.locked).with_own(LabView, seed=int(random.integers(2, 10**6)))
