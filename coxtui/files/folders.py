"""Where coxtui keeps what belongs to the user."""

from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    return user_data_path("coxtui", appauthor=False)
