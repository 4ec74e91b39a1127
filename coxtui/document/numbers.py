"""Numbers as people read them."""

import math

from coxtui.model.distributions import ChiSquared, Unreliable


def _signed(text: str) -> str:
    return text.replace("-", "−")


def scientific(value: float, digits: int = 3) -> str:
    mantissa, power = f"{value:.{digits - 1}e}".split("e")
    return _signed(f"{mantissa}e{int(power)}")


def fixed(value: float, places: int = 3) -> str:
    if math.isnan(value):
        return "–"
    if math.isinf(value):
        return "∞" if value > 0 else "−∞"
    if abs(value) >= 1e11 or (places > 7 and 0 < abs(value) < 1e-4):
        return scientific(value)
    return _signed(f"{value:z,.{min(places, 1)}f}" if abs(value) >= 1e4 else f"{value:z.{min(places, 12)}f}")


def signed(value: float, places: int = 3) -> str:
    text = fixed(value, places)
    return f"+{text}" if value > 0 and text.strip("0.") else text


def plain(value: float, digits: int = 6) -> str:
    """A time or a covariate: no more digits than it needs."""
    if not math.isfinite(value):
        return fixed(value)
    return _signed(f"{value + 0:.0f}" if 10**digits <= abs(value) < 1e12 else f"{value + 0:.{digits}g}")


def rounded(value: float) -> str:
    """To three figures, or to a whole number if it has more."""
    places = max(0, 2 - math.floor(math.log10(abs(value)))) if 0 < abs(value) < math.inf else 0
    return fixed(value) if abs(value) >= 1e11 or places > 7 else _signed(f"{value:z,.{places}f}")


def from_log(log_value: float, small: float = 0.001) -> str:
    """exp(log_value) to three decimals, or to three figures if it is below `small` or too large for a float."""
    if math.log(small) <= log_value < 11.5:
        value = math.exp(log_value)
        return f"{value:.3f}" if value < 1000 else f"{value:.1f}"
    if not math.isfinite(log_value):
        return fixed(math.exp(log_value), 0)
    if -9.2 < log_value < 0:
        return f"{math.exp(log_value):#.3g}"
    power = math.floor(log_value / math.log(10))
    mantissa = 10 ** (log_value / math.log(10) % 1)
    if mantissa >= 9.995:
        mantissa, power = 1.0, power + 1
    return _signed(f"{mantissa:.2f}e{power}" if abs(power) < 1000 else f"{mantissa:.0f}e{power}")


def product(log_value: float) -> str:
    return from_log(log_value, small=0.1)


def ratio(log_value: float, places: int = 2) -> str:
    """A hazard ratio, from its logarithm."""
    if not -3 <= log_value < 11.5:
        return f"{math.exp(log_value):#.2g}" if -9.2 < log_value < 0 else from_log(log_value)
    value = math.exp(log_value)
    if value < 10:
        return f"{value:.{min(places, 14)}f}"
    return f"{value:.1f}" if value < 100 else f"{value:.0f}"


def places_to_tell_apart(log_values: tuple[float, float], places: int = 2) -> int:
    """More, if two ratios would otherwise look the same, or one would look like 1."""
    values = {*log_values, 0.0}
    while places < 6 and len({ratio(value, places) for value in values}) < len(values):
        places += 1
    return places


def ratio_range(interval: tuple[float, float], places: int = 2) -> str:
    places = places_to_tell_apart(interval, places)
    return f"{ratio(interval[0], places)} to {ratio(interval[1], places)}"


def percent(probability: float) -> str:
    """Only a certainty is shown as 0% or 100%."""
    if math.isnan(probability):
        return "–"
    if 0 < probability < 0.001:
        return "<0.1%"
    if 0.999 < probability < 1:
        return ">99.9%"
    if 0 < probability < 0.0095 or 0.9905 < probability < 1:
        return f"{probability:.1%}"
    return f"{probability:.0%}"


def p_value(p: float) -> str:
    if math.isnan(p):
        return "–"
    if p < 1e-300:
        return "<1e−300"
    return scientific(p, 2) if p < 0.001 else f"{p:#.2g}"


def p_equals(p: float) -> str:
    return f"p = {p_value(p)}".replace("= <", "< ").replace(" ", "\xa0")


def test_result(test: ChiSquared) -> str:
    if math.isnan(test.statistic):
        return "cannot be computed here"
    if isinstance(test, Unreliable):
        return f"χ² = {fixed(test.statistic, 2)} on {test.df} df: too few clusters"
    return f"χ² = {fixed(test.statistic, 2)} on {test.df} df, {p_equals(test.p)}"
