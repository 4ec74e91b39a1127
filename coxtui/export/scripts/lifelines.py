"""The script for lifelines."""

from coxtui.export.scripts.recipe import Recipe, Variable
from coxtui.export.scripts.terms import python_term
from coxtui.model.refusal import Refusal
from coxtui.model.risk import SAME_TIME
from coxtui.model.terms import Form


def _read(recipe: Recipe) -> str:
    table, path = recipe.ledger.table, ascii(str(recipe.path))
    common = f"header=None, dtype=str, keep_default_na=False,\n    names={recipe.header!a},\n)"
    if recipe.is_workbook:
        return (
            f"raw = pd.read_excel(\n    {path},\n    sheet_name={table.sheet!a}, skiprows={recipe.skipped_lines}, "
            f"{common}"
        )
    return (
        f"file = open({path}, encoding={table.style.encoding!a}, newline='')\n"
        f"for _ in range({recipe.skipped_lines}):  # the header, and any lines above it\n    file.readline()\n"
        f"raw = pd.read_csv(\n    file, sep={table.style.delimiter!a}, skipinitialspace=True, {common}\n"
        "file.close()"
    )


def _value(recipe: Recipe, variable: Variable) -> str:
    cells = f"raw[{recipe.header[variable.column]!a}].str.strip()"
    if variable.is_text:
        return cells
    if variable.levels:
        codes = {cell: code for code, spellings in enumerate(variable.levels.values()) for cell in spellings}
        return f"{cells}.map({codes!a})"
    if variable.date_format:
        return (
            f"(pd.to_datetime({cells}, format={variable.date_format!a}, utc=True, "
            "errors='coerce') - pd.Timestamp(0, tz='UTC')).dt.total_seconds()"
        )
    if variable.missing:
        cells += f".replace({list(variable.missing)!a}, '')"
    if variable.decimal:
        cells += (
            f".str.replace('\\u2212', '-').str.replace('[^-+0-9eE{variable.decimal}]', "
            "'', regex=True).str.replace(',', '.')"
        )
    return f"pd.to_numeric({cells}, errors='coerce')"


def _terms(recipe: Recipe) -> tuple[list[str], list[str]]:
    """The lines that make a column for each term that is not one already, and the names of those that can be fitted."""
    lines = []
    names = ["assigned"] if recipe.ledger.settings.assigned else []
    for covariate in recipe.covariates:
        for term in covariate.terms:
            if covariate.form is Form.PLAIN and not covariate.levels:
                names.append(recipe.names[covariate.factors[0].variable])
            else:
                names.append(recipe.ledger.term_names[term])
                lines.append(f"d[{names[-1]!a}] = {python_term(covariate, term, recipe.names)}")
    return lines, [name for term, name in enumerate(names) if term not in recipe.fit.aliased]


def _check(recipe: Recipe, terms: list[str]) -> None:
    cohort = recipe.ledger.cohort
    if cohort.ties == "breslow" and cohort.risk.tied:
        problem = "it has only Efron's method for ties; use --ties efron, or --for r"
    elif recipe.robust and cohort.risk.entry is not None:
        problem = "it has no robust variance for start–stop rows; use --for r"
    elif not recipe.fit.converged:
        problem = f"its status is '{recipe.fit.status}'; see coxtui fit"
    elif not terms:
        problem = "every term is aliased"
    else:
        return
    raise Refusal(f"lifelines cannot fit this model: {problem}")


def _from_dates(recipe: Recipe) -> list[str]:
    settings = recipe.ledger.settings
    lines = [f"as_of = {1e18 if recipe.as_of is None else recipe.as_of!r}  # seconds since 1970"]
    closed = "(d.pop('closed') <= as_of)"
    if settings.event:
        lines.append("d = d[~((d['event'] == 1) & d['closed'].isna())].copy()")
        closed = f"d['event'] * {closed}"
    lines += [
        "d['time'] = (d['closed'].fillna(as_of).clip(upper=as_of) - d['opened']).round(6) / 86400",
        f"d['event'] = {closed}",
    ]
    if settings.assigned:
        lines.append("d['assigned'] = (d['assigned'] - d['opened']).round(6) / 86400")
    return lines


def _merging_near_ties(recipe: Recipe) -> list[str]:
    columns = ["time", "start"] if recipe.ledger.settings.entry else ["time"]
    return [
        f"times = np.unique(d[{columns!a}])  # those that differ only by rounding are merged",
        f"times = times[np.append(True, np.diff(times) > {SAME_TIME!r} * times[-1])]",
        f"d[{columns!a}] = times[np.searchsorted(times, d[{columns!a}], 'right') - 1]",
    ]


def _assignment(recipe: Recipe) -> list[str]:
    settings = recipe.ledger.settings
    if (landmark := settings.landmark) is not None:
        return [f"d = d.assign(assigned=(d['assigned'] <= {landmark!r}) * 1.0).query('time > {landmark!r}')"]
    start = [] if settings.entry else ["d['start'] = -1.0  # at risk at time 0 too"]
    return [
        *start,
        "d = pd.concat([  # the time before the switch, and the time after it",
        "    d.assign(time=d[['time', 'assigned']].min(axis=1), "
        "event=d['event'] & (d['time'] <= d['assigned']), assigned=0),",
        "    d.assign(start=d[['start', 'assigned']].max(axis=1), assigned=1),",
        "], ignore_index=True).query('start < time')",
    ]


def _fit(recipe: Recipe, fitter: str, terms: list[str]) -> list[str]:
    cohort, lines = recipe.ledger.cohort, []
    roles = {"duration_col": "time"} if cohort.risk.entry is None else {"start_col": "start", "stop_col": "time"}
    if len(recipe.strata) > 1:
        lines.append(f"d['stratum'] = d.groupby({[each.name for each in recipe.strata]!a}).ngroup()")
    roles["event_col"] = "event"
    if recipe.ledger.settings.strata:
        roles["strata"] = "stratum"
    if recipe.robust:
        roles["cluster_col"] = "cluster"
        if cohort.risk.tied:
            lines.append(
                "# lifelines' robust variance takes no account of ties, so its se differs from coxtui's and R's."
            )
    arguments = ", ".join(f"{role}={[name] if role == 'strata' else name!a}" for role, name in roles.items())
    return [
        *lines,
        f"fit = {fitter}().fit(\n    d[{[*roles.values(), *terms]!a}],\n    {arguments}, "
        f"fit_options={{'precision': 1e-10, 'r_precision': 1e-14}},\n)",
        "fit.print_summary(decimals=6)",
    ]


def lifelines_script(recipe: Recipe) -> str:
    cohort, settings = recipe.ledger.cohort, recipe.ledger.settings
    dummies, terms = _terms(recipe)
    _check(recipe, terms)
    fitter = "CoxPHFitter" if cohort.risk.entry is None else "CoxTimeVaryingFitter"
    columns = "".join(f"    {each.name!a}: {_value(recipe, each)},\n" for each in recipe.variables)
    lines = [*recipe.comments, "import numpy as np", "import pandas as pd", f"from lifelines import {fitter}"]
    if any(factor.spline for each in recipe.covariates for factor in each.factors):
        lines.append("from scipy.interpolate import PPoly  # a spline's cubic pieces")
    lines += ["", _read(recipe), f"d = pd.DataFrame({{\n{columns}}})"]
    if settings.opened:
        lines += _from_dates(recipe)
    if settings.assigned:
        lines.append("d['assigned'] = d['assigned'].fillna(float('inf'))  # never")
    lines += ["d = d.dropna().astype({'event': bool})", *dummies]
    if settings.entry and settings.drop_incomplete:
        lines.append("d = d.query('start < time').copy()")
    lines.append(f"assert len(d) == {len(recipe.ledger.recorded.source)}  # the rows that coxtui used")
    if recipe.near_ties or any(
        (times % 1).any() for times in (cohort.risk.time, cohort.risk.entry) if times is not None
    ):
        lines += _merging_near_ties(recipe)
    if settings.assigned:
        lines += _assignment(recipe)
    lines += [f"assert d['event'].sum() == {len(cohort.risk.event_rows)}  # the events that coxtui counted", ""]
    return "\n".join([*lines, *_fit(recipe, fitter, terms)]) + "\n"
