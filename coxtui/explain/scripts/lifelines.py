"""The script for lifelines."""

from coxtui.explain.scripts.recipe import Recipe, Variable


def _read(recipe: Recipe) -> str:
    table, path = recipe.ledger.table, ascii(str(recipe.path))
    common = (
        f"skiprows={recipe.skipped_lines}, header=None, dtype=str, "
        f"keep_default_na=False,\n    names={recipe.header!a},\n)"
    )
    if recipe.is_workbook:
        return f"raw = pd.read_excel(\n    {path},\n    sheet_name={table.sheet!a}, {common}"
    return (
        f"raw = pd.read_csv(\n    {path},\n    sep={table.style.delimiter!a}, "
        f"encoding={table.style.encoding!a}, skipinitialspace=True, {common}"
    )


def _value(recipe: Recipe, variable: Variable) -> str:
    cells = f"raw[{recipe.header[variable.column]!a}].str.strip()"
    if variable.levels:
        return (
            f"{cells}.map({ {cell: code for code, cells in enumerate(variable.levels.values()) for cell in cells}!a})"
        )
    if variable.date_format:
        return (
            f"(pd.to_datetime({cells}, format={variable.date_format!a}, utc=True, "
            "errors='coerce') - pd.Timestamp(0, tz='UTC')).dt.total_seconds()"
        )
    if variable.decimal:
        cells += (
            f".str.replace('\\u2212', '-').str.replace('[^-+0-9eE{variable.decimal}]', "
            "'', regex=True).str.replace(',', '.')"
        )
    return f"pd.to_numeric({cells}, errors='coerce')"


def _terms(recipe: Recipe) -> tuple[list[str], list[str]]:
    """The lines that make a 0/1 column for each level, and the names of the terms that can be fitted."""
    lines, names = [], ["assigned"] * bool(recipe.ledger.settings.assigned)
    for variable in recipe.covariates:
        labels = list(variable.levels)
        for code, label in enumerate(labels[1:], 1):
            names.append(f"{variable.name}={label}")
            lines.append(f"d[{names[-1]!a}] = (d[{variable.name!a}] == {code}).astype(float)")
        names += [variable.name] * (len(labels) < 2)
    return lines, [name for term, name in enumerate(names) if term not in recipe.fit.aliased]


def lifelines_script(recipe: Recipe) -> str:
    cohort, settings = recipe.ledger.cohort, recipe.ledger.settings
    if cohort.ties == "breslow" and cohort.risk.tied:
        raise ValueError(
            "lifelines cannot fit this model: it has only Efron's method for ties; use --ties efron, or --for r"
        )
    if not recipe.fit.converged:
        raise ValueError(f"lifelines cannot fit this model, whose status is '{recipe.fit.status}'; see coxtui fit")
    dummies, terms = _terms(recipe)
    if not terms:
        raise ValueError("lifelines cannot fit this model: every term is aliased")
    switching = bool(settings.assigned) and settings.landmark is None
    fitter = "CoxTimeVaryingFitter" if settings.entry or switching else "CoxPHFitter"
    columns = "".join(f"    {each.name!a}: {_value(recipe, each)},\n" for each in recipe.variables)
    lines = [
        f"# {recipe.expected}",
        "import pandas as pd",
        f"from lifelines import {fitter}",
        "",
        _read(recipe),
        f"d = pd.DataFrame({{\n{columns}}})",
    ]
    if settings.opened:
        lines += [f"as_of = {recipe.as_of if recipe.as_of is not None else 1e18!r}  # seconds since 1970"]
        lines += ["d = d[~((d['event'] == 1) & d['closed'].isna())].copy()"] * bool(settings.event)
        lines += ["d['time'] = (d['closed'].fillna(as_of).clip(upper=as_of) - d['opened']) / 86400"]
        lines += ["d['event'] = " + "d['event'] * " * bool(settings.event) + "(d.pop('closed') <= as_of)"]
        lines += ["d['assigned'] = (d['assigned'] - d['opened']) / 86400"] * bool(settings.assigned)
    lines += ["d['assigned'] = d['assigned'].fillna(float('inf'))  # never"] * bool(settings.assigned)
    lines += ["d = d.dropna().astype({'event': bool})", *dummies]
    lines += [
        "d['time'] = [float(f'{time:.12g}') for time in d['time']]  # merges times that differ by rounding"
    ] * recipe.near_ties
    if switching:
        lines += ["d['start'] = -1.0  # at risk at time 0 too"] * (not settings.entry) + [
            "d = pd.concat([  # the time before the switch, and the time after it",
            (
                "    d.assign(time=d[['time', 'assigned']].min(axis=1), "
                "event=d['event'] & (d['time'] <= d['assigned']), assigned=0),"
            ),
            "    d.assign(start=d[['start', 'assigned']].max(axis=1), assigned=1),",
            "], ignore_index=True).query('start < time')",
        ]
    elif settings.assigned:
        lines.append(
            f"d = d.assign(assigned=(d['assigned'] <= {settings.landmark!r}) "
            f"* 1.0).query('time > {settings.landmark!r}')"
        )
    roles = {"start_col": "start", "stop_col": "time"} if fitter == "CoxTimeVaryingFitter" else {"duration_col": "time"}
    roles |= {"event_col": "event"} | ({"strata": "stratum"} if settings.strata else {})
    arguments = ", ".join(f"{role}={[name] if role == 'strata' else name!a}" for role, name in roles.items())
    lines += [
        f"assert d['event'].sum() == {len(cohort.risk.event_rows)}  # the events that coxtui counted",
        "",
        (
            f"fit = {fitter}().fit(\n    d[{[*roles.values(), *terms]!a}],\n    {arguments}, "
            f"fit_options={{'precision': 1e-10, 'r_precision': 1e-14}},\n)"
        ),
        "fit.print_summary(decimals=6)",
    ]
    return "\n".join(lines) + "\n"
