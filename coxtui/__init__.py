"""Cox regression, one risk set at a time. `coxtui.api` has the names for use from Python."""
