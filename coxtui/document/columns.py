"""Long columns of numbers, written as `numbers` writes each one. Only the usual sizes are done in bulk."""

import math
from collections.abc import Callable

import numpy as np

from coxtui.document import numbers
from coxtui.model.arrays import Bools, Floats, Ints

type Bulk = tuple[Bools, str, Floats]  # which values, their format, and what is to be formatted


def _written(values: Floats, one: Callable[[float], str], *bulks: Bulk) -> list[str]:
    texts, rest = np.empty(len(values), dtype=object), np.ones(len(values), dtype=bool)
    for chosen, pattern, shown in bulks:
        if count := int(chosen.sum()):
            joined = "\n".join([pattern] * count).format(*shown[chosen].tolist())
            texts[chosen] = joined.replace("e-0", "e-").replace("e+0", "e").replace("-", "−").split("\n")
            rest &= ~chosen
    texts[rest] = list(map(one, values[rest].tolist()))
    return texts.tolist()


def counts(values: Ints) -> list[str]:
    distinct, places = np.unique(values, return_inverse=True)
    return np.array(list(map("{:,}".format, distinct.tolist())), dtype=object)[places].tolist()


def fixed(values: Floats) -> list[str]:
    size = np.abs(values)
    return _written(
        values, numbers.fixed, (size < 1e4, "{:z.3f}", values), ((size >= 1e4) & (size < 1e11), "{:,.1f}", values)
    )


def plain(values: Floats, below_1: Callable[[float], str]) -> list[str]:
    def one(value: float) -> str:
        return below_1(value) if value < 1 else numbers.plain(value)

    return _written(values, one, ((values >= 1) & (values < 999_999), "{:.6g}", values))


def from_log(logs: Floats) -> list[str]:
    values = np.exp(np.minimum(logs, 100))
    return _written(
        logs,
        numbers.from_log,
        ((logs >= math.log(0.001)) & (values < 1000), "{:.3f}", values),
        ((values >= 1000) & (logs < 11.5), "{:.1f}", values),
        ((logs > -9.2) & (logs < math.log(0.001)), "{:#.3g}", values),
        (((logs >= 11.5) & (logs < 20)) | ((logs <= -9.2) & (logs > -200)), "{:.2e}", values),
    )
