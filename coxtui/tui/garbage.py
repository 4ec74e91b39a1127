"""Keeps Python's collector off the path of a key. A search of everything that is loaded takes thirty keys' time."""

import gc

_YOUNG_OBJECTS = 2000


def exempt_what_is_loaded() -> None:
    gc.freeze()
    gc.set_threshold(_YOUNG_OBJECTS)


def collect_all() -> None:
    """For when a large ledger has been replaced, as it may be among what was exempt."""
    gc.unfreeze()
    gc.collect()
    gc.freeze()
