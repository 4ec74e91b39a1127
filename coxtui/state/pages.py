"""The six screens and their pages."""

SCREENS = {
    "Step": {"step": "Step"},
    "Fit": {"slope": "Peak", "newton": "Newton", "intervals": "Intervals", "tests": "Tests", "terms": "Terms"},
    "Censoring": {"curves": "Curves", "case": "One case", "mistakes": "Two mistakes", "assumption": "The assumption"},
    "Hazard ratio": {"horizon": "Against probability", "baseline": "The baseline cancels"},
    "Checks": {
        "proportional": "Proportional",
        "assignment": "Late assignment",
        "mix": "Case mix",
        "stability": "Stability",
        "later": "Later cases",
    },
    "Ledger": {"ledger": "Ledger"},
}

SCREEN_OF = {page: screen for screen, pages in SCREENS.items() for page in pages}
PAGES = tuple(SCREEN_OF)

# A bundled ledger on which each check has something to show.
EXAMPLES = {
    "assumption": "support-queue",
    "mistakes": "support-queue",
    "proportional": "queue-crossing",
    "assignment": "heart-waiting",
    "mix": "queue-severity",
    "stability": "support-queue",
    "later": "queue-march",
}
