"""Figures with their intervals, as JSON."""

from coxtui.analysis.intervals import ByHorizon
from coxtui.model.uncertainty import Measured


def interval_json(figure: Measured) -> list[float] | None:
    return list(figure.interval) if figure.has_interval else None


def difference_json(found: ByHorizon) -> dict[str, object]:
    def figure(each: Measured) -> dict[str, object]:
        return {"estimate": each.estimate, "se": each.se, "interval": interval_json(each)}

    return {"probability": figure(found.probability), "restricted_mean": figure(found.restricted_mean)}
