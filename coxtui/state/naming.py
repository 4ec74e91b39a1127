"""Names for the terms that a fit could not estimate."""

from coxtui.files.ledger import Ledger
from coxtui.model.fit import Fit


def unbounded_names(ledger: Ledger, fit: Fit) -> list[str]:
    return list(dict.fromkeys(ledger.covariate_of(term).name for term in fit.unbounded))


def aliased_names(ledger: Ledger, fit: Fit) -> list[str]:
    """The column, or just the term where other levels of its column could be fitted."""
    names = []
    for term in fit.aliased:
        covariate = ledger.covariate_of(term)
        names.append(covariate.name if set(covariate.terms) <= set(fit.aliased) else covariate.term_name(term))
    return list(dict.fromkeys(names))
