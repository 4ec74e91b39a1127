"""The groups of cases that curves compare."""

from dataclasses import dataclass

import numpy as np

from coxtui.files.ledger import Covariate
from coxtui.model.arrays import Floats, Ints, few_values
from coxtui.model.cohort import Cohort

MOST_VALUES = 8  # a number with more is continuous


@dataclass(frozen=True, eq=False)
class Groups:
    """A continuous covariate is split at `cut`, its median; the model is then asked about its quartiles."""

    covariate: Covariate
    labels: list[str]
    values: Floats  # for each group, the covariate's terms
    of_row: Ints
    cut: float | None = None

    def __len__(self) -> int:
        return len(self.labels)

    def pair(self, term: int) -> tuple[int, int]:
        """The group that this term's hazard ratio is about, and the one that it is compared with."""
        if self.covariate.levels:
            return self.covariate.level_of(term), self.covariate.reference
        return len(self) - 1, 0

    def gap(self, term: int) -> float:
        """How far apart that pair is in the term."""
        group, base = self.pair(term)
        return float((self.values[group] - self.values[base])[term - self.covariate.terms.start])


def groups_of(cohort: Cohort, covariate: Covariate) -> Groups:
    if covariate.levels:
        coding = covariate.coding(np.arange(len(covariate.levels))).T
        return Groups(covariate, list(covariate.levels), coding, covariate.codes(cohort.x))
    x = cohort.x[covariate.terms.start]
    if (values := few_values(x, MOST_VALUES)) is not None:
        return Groups(covariate, [f"{value + 0:.15g}" for value in values], values[:, None], np.searchsorted(values, x))
    # A case with several rows counts once, unless its value changes.
    each = x if cohort.owner is None or cohort.changes(x) else x[cohort.cases.first_rows]
    # The quartiles. np.quantile would import numpy.ma, which takes longer than a small fit.
    low, cut, high = np.interp(np.array([0.25, 0.5, 0.75]) * (len(each) - 1), np.arange(len(each)), np.sort(each))
    if cut == x.max():
        cut = x[x < cut].max()
    if low == high:
        low, high = np.median(each[each <= cut]), np.median(each[each > cut])
    labels = [f"up to {cut:.10g}", f"above {cut:.10g}"]
    return Groups(covariate, labels, np.array([[low], [high]]), (x > cut).astype(np.intp), float(cut))
