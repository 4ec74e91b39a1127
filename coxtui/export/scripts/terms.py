"""The model's terms, as each language writes them. `names` has each variable's name in the script."""

from coxtui.model.terms import ORDERINGS, Covariate, Factor, Form, Variable

type Names = dict[Variable, str]


def _code(variable: Variable, level: float) -> int:
    """The scripts put the reference first."""
    return 0 if level == variable.reference else int(level) + (level < variable.reference)


def _condition(factor: Factor, value: str, is_among: str) -> str:
    if factor.sign in ORDERINGS:
        return f"{value} {factor.sign} {factor.against[0]!r}"
    variable = factor.variable
    listed = ", ".join(repr(_code(variable, each) if variable.levels else each) for each in factor.against)
    return is_among.format(value, listed)


def _in_r(factor: Factor, name: str) -> str:
    match factor.form:
        case Form.PLAIN:
            return name
        case Form.PER_UNIT:
            return f"I({name} / {factor.amount!r})"
        case Form.LOG:
            return f"log({name})"
        case Form.POWER:
            return f"I({name}^{factor.amount:g})"
        case Form.SPLINE:
            assert factor.spline
            low, *inner, high = factor.spline.knots
            return (
                f"splines::ns({name}, knots = c({', '.join(map(repr, inner))}), Boundary.knots = c({low!r}, {high!r}))"
            )
        case Form.CONDITION:
            value = f"(as.integer({name}) - 1)" if factor.variable.levels else name
            return f"as.numeric({'!' if factor.sign == '!=' else ''}({_condition(factor, value, '{} %in% c({})')}))"


def r_term(covariate: Covariate, names: Names, others: tuple[Covariate, ...]) -> str:
    """Without its parts beside it, R would give a product a term for the reference level too."""
    present = {frozenset(each.factors) for each in others}

    def written(factor: Factor) -> str:
        name = names[factor.variable]
        if factor.has_levels and covariate.form is None and frozenset(covariate.factors) - {factor} not in present:
            return f"model.matrix(~ {name})[, -1]"
        return _in_r(factor, name)

    return ":".join(map(written, covariate.factors))


def _in_python(factor: Factor, place: int, name: str) -> str:
    column = f"d[{name!a}]"
    match factor.form:
        case Form.PLAIN if factor.has_levels:
            return f"({column} == {place + 1}).astype(float)"
        case Form.PLAIN:
            return column
        case Form.PER_UNIT:
            return f"({column} / {factor.amount!r})"
        case Form.LOG:
            return f"np.log({column})"
        case Form.POWER:
            return f"{column} ** {factor.amount!r}"
        case Form.SPLINE:
            assert factor.spline
            by_power = [[piece[power] for piece in factor.spline.coefficients[place][1:-1]] for power in (3, 2, 1, 0)]
            return f"PPoly({by_power!r}, {list(factor.spline.knots)!r})({column})"
        case Form.CONDITION:
            return (
                f"({'~' if factor.sign == '!=' else ''}({_condition(factor, column, '{}.isin([{}])')})).astype(float)"
            )


def python_term(covariate: Covariate, term: int, names: Names) -> str:
    pairs = zip(covariate.factors, covariate.places(term), strict=True)
    return " * ".join(_in_python(factor, place, names[factor.variable]) for factor, place in pairs)
