"""Groups later cases by what a model predicts for them, to set that beside what happened."""

import numpy as np

from coxtui.model.arrays import Bools, Floats


def prediction_groups(predicted: Floats, counted: Bools) -> list[Bools]:
    """The rows of each quartile of the `counted` rows' predictions, from the lowest to the highest."""
    each = predicted[counted]
    cuts = np.unique(each)
    if len(cuts) > 4:
        cuts = np.unique(np.quantile(each, [0.25, 0.5, 0.75, 1], method="lower"))
    group = np.searchsorted(cuts, predicted)
    return [group == index for index in range(len(cuts))]
