"""The script for R's survival package."""

import numpy as np

from coxtui.explain.scripts.recipe import Recipe, Variable

_ENCODINGS = {"utf-8-sig": "UTF-8-BOM", "utf-16-le": "UTF-16LE", "utf-16-be": "UTF-16BE"}


def _string(text: str) -> str:
    """An R literal in plain ASCII."""
    return (
        '"'
        + "".join(
            f"\\{c}" if c in '"\\' else c if " " <= c <= "~" else "\\t" if c == "\t" else f"\\U{{{ord(c):x}}}"
            for c in text
        )
        + '"'
    )


def _vector(texts: list[str]) -> str:
    return _string(texts[0]) if len(texts) == 1 else f"c({', '.join(map(_string, texts))})"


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
        f"{decoding}, skip = {recipe.skipped_lines}, header = FALSE, "
        f'colClasses = "character",\n  check.names = FALSE, col.names = {names})'
    )


def _value(recipe: Recipe, variable: Variable) -> str:
    cells = f"raw[[{_string(recipe.header[variable.column])}]]"
    if variable.levels:
        spellings = [cell for cells in variable.levels.values() for cell in cells]
        labels = [label for label, cells in variable.levels.items() for _ in cells]
        renamed = f", labels = {_vector(labels)}" * (labels != spellings)
        levels = f"factor(trimws({cells}), levels = {_vector(spellings)}{renamed})"
        return f'{levels} == "1"' if variable.name == "event" else levels
    if variable.date_format:
        cells = (
            f'sub("([-+]\\\\d\\\\d):(\\\\d\\\\d)$", "\\\\1\\\\2", sub("Z$", "+0000", trimws({cells})))'
            if "%z" in variable.date_format
            else f"trimws({cells})"
        )
        return (
            f"as.numeric(as.POSIXct({cells}, format = "
            f'{_string(variable.date_format.replace("%S.%f", "%OS"))}, tz = "UTC"))'
        )
    if variable.decimal:
        cells = (
            f'chartr("{variable.decimal}", ".", gsub("[^-+0-9eE{variable.decimal}]", '
            f'"", gsub("\\u2212", "-", {cells})))'
        )
    return f"suppressWarnings(as.numeric({cells}))"


def r_script(recipe: Recipe) -> str:
    ledger, settings = recipe.ledger, recipe.ledger.settings
    columns = ",\n".join(f"  {each.name} = {_value(recipe, each)}" for each in recipe.variables)
    lines = [f"# {recipe.expected}", "library(survival)", "", _read(recipe), f"d <- data.frame(\n{columns}\n)"]
    if settings.opened:
        as_of = "Inf" if recipe.as_of is None else repr(recipe.as_of)
        lines += [
            f"as_of <- {as_of}  # seconds since 1970",
            "d$time <- (pmin(d$closed, as_of, na.rm = TRUE) - d$opened) / 86400",
        ]
        lines += ["d <- d[!(d$event %in% TRUE & is.na(d$closed)), ]"] * bool(settings.event)
        lines.append(
            f"d$event <- {'ifelse(is.na(d$event), NA, d$event & ' * bool(settings.event)}!is.na(d$closed) "
            f"& d$closed <= as_of{')' * bool(settings.event)}"
        )
        lines += ["d$assigned <- (d$assigned - d$opened) / 86400"] * bool(settings.assigned) + ["d$closed <- NULL"]
    lines += ["d$assigned[is.na(d$assigned)] <- Inf  # never"] * bool(settings.assigned) + ["d <- na.omit(d)"]
    has_start = bool(settings.entry)
    if settings.assigned and settings.landmark is not None:
        lines += [
            (
                f"d <- transform(d[d$time > {settings.landmark!r}, ], "
                f"assigned = as.numeric(assigned <= {settings.landmark!r}))"
            )
        ]
    elif settings.assigned:
        lines += ["d$start <- -1  # at risk at time 0 too"] * (not has_start) + [
            "d <- rbind(  # the time before the switch, and the time after it",
            "  transform(d, time = pmin(time, assigned), event = event & time <= assigned, assigned = 0),",
            "  transform(d, start = pmax(start, assigned), assigned = 1))",
            "d <- d[d$start < d$time, ]",
        ]
        has_start = True
    usable = [each.name for each in recipe.covariates if len(each.levels) != 1]
    terms = ["assigned"] * bool(settings.assigned) + usable + ["strata(stratum)"] * bool(settings.strata)
    times = np.unique(ledger.cohort.risk.time)
    # R merges times within 1.5e-8 of each other, where coxtui keeps them apart down to 1e-12.
    close = not recipe.near_ties and (np.diff(times) < 2e-8 * max(1.0, times[-1])).any()
    formula = f"Surv({'start, ' * has_start}time, event) ~ {' + '.join(terms) or '1'}"
    lines += [
        f"stopifnot(sum(d$event) == {len(ledger.cohort.risk.event_rows)})  # the events that coxtui counted",
        "",
        f'fit <- coxph({formula}, data = d, ties = "{ledger.cohort.ties}"{", timefix = FALSE" * bool(close)})',
        "print(summary(fit))",
    ]
    return "\n".join(lines) + "\n"
