"""The ledgers that come with coxtui."""

from pathlib import Path

DEFAULT = "support-queue"

_PACKAGE = Path(__file__).resolve().parent.parent
# A wheel has them inside the package; a checkout has them beside it.
FOLDER = _PACKAGE / "ledgers" if (_PACKAGE / "ledgers").is_dir() else _PACKAGE.parent / "ledgers"


def bundled_ledgers() -> dict[str, Path]:
    """By name, the default one first."""
    paths = sorted(FOLDER.glob("*.csv"), key=lambda path: (path.stem != DEFAULT, path.stem))
    return {path.stem: path for path in paths}
