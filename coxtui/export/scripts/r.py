"""The script for R's survival package."""

import re

import numpy as np

from coxtui.export.scripts.recipe import Recipe, Variable
from coxtui.export.scripts.terms import r_term
from coxtui.model.refusal import Refusal

_ENCODINGS = {"utf-8-sig": "UTF-8-BOM", "utf-16-le": "UTF-16LE", "utf-16-be": "UTF-16BE"}


def _string(text: str) -> str:
    """An R literal in plain ASCII."""
    return f'"{"".join(map(_character, text))}"'


def _character(character: str) -> str:
    if character in '"\\':
        return f"\\{character}"
    if character == "\t":
        return "\\t"
    return character if " " <= character <= "~" else f"\\U{{{ord(character):x}}}"


def _vector(texts: list[str]) -> str:
    return _string(texts[0]) if len(texts) == 1 else f"c({', '.join(map(_string, texts))})"


def _quoting(recipe: Recipe) -> str:
    """R takes a quote in the middle of a cell, as in 5" disk, to open a quoted text."""
    style = recipe.ledger.table.style
    text = recipe.path.read_text(style.encoding, errors="replace").split("\n", recipe.skipped_lines)[-1]
    unquoted = re.sub(rf'(?<![^{re.escape(style.delimiter)}\n]) *"(?:[^"]|"")*+"', "", text)
    if '"' not in unquoted:
        return ""
    if unquoted != text:
        raise Refusal('R misreads a file with both quoted cells and a bare ", so save it again with w in the app')
    return ', quote = ""'


def _read(recipe: Recipe) -> str:
    style, path, names = recipe.ledger.table.style, _string(str(recipe.path)), _vector(recipe.header)
    if recipe.is_workbook:
        extent = f"readxl::cell_limits(c({recipe.skipped_lines + 1}, 1), c(NA, {len(recipe.header)}))"
        return (
            f"raw <- readxl::read_excel({path}, sheet = {_string(recipe.ledger.table.sheet or '')},\n "
            f' range = {extent}, col_names = {names}, col_types = "text")'
        )
    encoding = style.encoding.lower()
    decoding = (
        'encoding = "UTF-8"'
        if encoding in ("ascii", "utf-8")
        else f"fileEncoding = {_string(_ENCODINGS.get(encoding, encoding.upper()))}"
    )
    return (
        f"raw <- read.csv({path},\n  sep = {_string('' if style.delimiter == ' ' else style.delimiter)}, "
        f"{decoding}{_quoting(recipe)}, skip = {recipe.skipped_lines}, header = FALSE, "
        f'colClasses = "character",\n  na.strings = NULL, check.names = FALSE, col.names = {names})'
    )


def _value(recipe: Recipe, variable: Variable) -> str:
    cells = f"raw[[{_string(recipe.header[variable.column])}]]"
    trimmed = f"trimws({cells})"
    if variable.is_text:
        return trimmed
    if variable.levels:
        spellings = [cell for ways in variable.levels.values() for cell in ways]
        labels = [label for label, ways in variable.levels.items() for _ in ways]
        renamed = f", labels = {_vector(labels)}" if labels != spellings else ""
        levels = f"factor({trimmed}, levels = {_vector(spellings)}{renamed})"
        return f'{levels} == "1"' if variable.name == "event" else levels
    if variable.date_format:
        if "%z" in variable.date_format:
            trimmed = f'sub("([-+]\\\\d\\\\d):(\\\\d\\\\d)$", "\\\\1\\\\2", sub("Z$", "+0000", {trimmed}))'
        form = _string(variable.date_format.replace("%S.%f", "%OS"))
        return f'as.numeric(as.POSIXct({trimmed}, format = {form}, tz = "UTC"))'
    if variable.missing:
        cells = f"replace({cells}, {trimmed} %in% {_vector(list(variable.missing))}, NA)"
    if variable.decimal:
        cells = (
            f'chartr("{variable.decimal}", ".", gsub("[^-+0-9eE{variable.decimal}]", '
            f'"", gsub("\\u2212", "-", {cells})))'
        )
    return f"suppressWarnings(as.numeric({cells}))"


def _from_dates(recipe: Recipe) -> list[str]:
    settings = recipe.ledger.settings
    lines = [
        f"as_of <- {'Inf' if recipe.as_of is None else repr(recipe.as_of)}  # seconds since 1970",
        "d$time <- round(pmin(d$closed, as_of, na.rm = TRUE) - d$opened, 6) / 86400",
    ]
    closed = "!is.na(d$closed) & d$closed <= as_of"
    if settings.event:
        lines.append("d <- d[!(d$event %in% TRUE & is.na(d$closed)), ]")
        lines.append(f"d$event <- ifelse(is.na(d$event), NA, d$event & {closed})")
    else:
        lines.append(f"d$event <- {closed}")
    if settings.assigned:
        lines.append("d$assigned <- round(d$assigned - d$opened, 6) / 86400")
    return [*lines, "d$closed <- NULL"]


def _assignment(recipe: Recipe) -> list[str]:
    settings = recipe.ledger.settings
    if (landmark := settings.landmark) is not None:
        return [f"d <- transform(d[d$time > {landmark!r}, ], assigned = as.numeric(assigned <= {landmark!r}))"]
    start = [] if settings.entry else ["d$start <- -1  # at risk at time 0 too"]
    return [
        *start,
        "d <- rbind(  # the time before the switch, and the time after it",
        "  transform(d, time = pmin(time, assigned), event = event & time <= assigned, assigned = 0),",
        "  transform(d, start = pmax(start, assigned), assigned = 1))",
        "d <- d[d$start < d$time, ]",
    ]


def _fit(recipe: Recipe) -> str:
    settings, cohort = recipe.ledger.settings, recipe.ledger.cohort
    terms = [
        r_term(each, recipe.names, recipe.covariates)
        for each in recipe.covariates
        if all(len(variable.levels) != 1 for variable in each.variables)
    ]
    if settings.assigned:
        terms.insert(0, "assigned")
    if settings.strata:
        terms.append(f"strata({', '.join(each.name for each in recipe.strata)})")
    outcome = "Surv(time, event)" if cohort.risk.entry is None else "Surv(start, time, event)"
    formula = f"{outcome} ~ {' + '.join(terms) or '1'}"
    sizes = [len(each.factors) for each in recipe.ledger.covariates]
    if sizes != sorted(sizes) and not settings.strata:  # R moves products to the end, and with strata it insists
        formula = f"terms({formula}, keep.order = TRUE)"
    arguments = [formula, "data = d", f'ties = "{cohort.ties}"']
    if recipe.robust:
        arguments.append("cluster = cluster")
    # R merges times within 1.5e-8 of each other, where coxtui keeps them apart down to 1e-12.
    times = np.unique(cohort.risk.time)
    if not recipe.near_ties and (np.diff(times) < 2e-8 * max(1.0, times[-1])).any():
        arguments.append("timefix = FALSE")
    return f"fit <- coxph({', '.join(arguments)})"


def r_script(recipe: Recipe) -> str:
    settings = recipe.ledger.settings
    columns = ",\n".join(f"  {each.name} = {_value(recipe, each)}" for each in recipe.variables)
    lines = [*recipe.comments, "library(survival)", "", _read(recipe), f"d <- data.frame(\n{columns}\n)"]
    if settings.opened:
        lines += _from_dates(recipe)
    if settings.assigned:
        lines.append("d$assigned[is.na(d$assigned)] <- Inf  # never")
    lines.append("d <- na.omit(d)")
    if settings.entry and settings.drop_incomplete:
        lines.append("d <- d[d$start < d$time, ]")
    lines.append(f"stopifnot(nrow(d) == {len(recipe.ledger.recorded.source)})  # the rows that coxtui used")
    if settings.assigned:
        lines += _assignment(recipe)
    events = len(recipe.ledger.cohort.risk.event_rows)
    lines += [
        f"stopifnot(sum(d$event) == {events})  # the events that coxtui counted",
        "",
        _fit(recipe),
        "print(summary(fit))",
    ]
    return "\n".join(lines) + "\n"
