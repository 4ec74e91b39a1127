"""Codes the levels of covariates, strata and clusters for the model."""

from dataclasses import dataclass

import numpy as np

from coxtui.files.cells.levels import Levels
from coxtui.files.faults import Fault, LedgerError, listed, quoted
from coxtui.files.ledger import Ledger
from coxtui.files.settings import Setting, Settings
from coxtui.files.table import Table
from coxtui.files.values import Values
from coxtui.model.arrays import Ints


@dataclass(frozen=True, eq=False)
class Design:
    """With `like`, levels and strata are coded as in that ledger, so that its model applies to this one."""

    table: Table
    settings: Settings
    values: Values
    rows: Ints
    like: Ledger | None

    def strata(self) -> Levels | None:
        """One for each combination of the columns' levels that occurs."""
        if not self.values.strata:
            return None
        combined, *others = (levels.among(self.rows) for levels in self.values.strata)
        for levels in others:
            size = len(levels.labels)
            pairs, codes = np.unique(combined.codes * size + levels.codes, return_inverse=True)
            labels = [f"{combined.labels[pair // size]}, {levels.labels[pair % size]}" for pair in pairs.tolist()]
            combined = Levels(labels, codes)
        return self.as_known(
            " and ".join(self.settings.strata or ()), combined, self.like.strata if self.like else None
        )

    def clusters(self) -> Ints | None:
        """The column that is named for it, or else the ids if any has several events."""
        values, rows = self.values, self.rows
        if values.cluster:
            clusters = values.cluster.among(rows)
            if len(clusters.labels) == 1:
                problem = f"every row is in the one cluster {quoted(clusters.labels[0])}"
                raise self._error(
                    Fault(problem, "a robust variance needs several", None, self.settings.cluster, (Setting.CLUSTER,))
                )
            return clusters.codes
        if values.owner is not None and np.bincount(values.owner[rows], values.follow_up.event[rows]).max() > 1:
            return values.owner[rows]
        return None

    def _error(self, fault: Fault) -> LedgerError:
        return LedgerError(self.table.file, fault)

    def as_known(self, name: str, levels: Levels, known: tuple[str, ...] | None) -> Levels:
        if known is None:
            return levels
        place = [Levels(list(known), levels.codes).find(label) for label in levels.labels]
        if None in place:
            new = place.index(None)
            problem = f"{quoted(levels.labels[new])} is not in the first ledger, so the model has nothing for it"
            raise self._error(
                Fault(problem, line=int(self.table.lines[self.rows[(levels.codes == new).argmax()]]), column=name)
            )
        return Levels(list(known), np.array(place)[levels.codes])

    def reference(self, name: str, every: Levels, used: Levels) -> int:
        """The first level, unless another is named."""
        order = () if self.like else self.settings.order.get(name, ())
        wanted = self.settings.reference.get(name)
        for flag, value, among in (*(("--order", each, every) for each in order), ("--reference", wanted, used)):
            if value is not None and among.find(value) is None:
                problem = f"{flag} {quoted(value)} is none of its values: {listed(among.labels)}"
                raise self._error(Fault(problem, column=name, settled_by=(Setting.ORDER,)))
        return 0 if wanted is None else used.find(wanted) or 0
