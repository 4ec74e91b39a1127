"""Imported by the process that learners are forked from, so that they share what it loads."""

import gc
from importlib import import_module

from coxtui.topics.pages import PAGES

for _module in (
    "coxtui.classroom.learner_process",
    "coxtui.tui.flows",
    "coxtui.tui.tutor",
    "textual.drivers.linux_driver",
):
    import_module(_module)
for _entry in PAGES.values():
    _ = _entry.page
gc.freeze()  # or each learner's collector would write to those pages, and copy them
