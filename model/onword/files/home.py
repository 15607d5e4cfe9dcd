"""Where Onword stores things."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    return Path(os.environ.get("ONWORD_HOME") or platformdirs.user_data_dir("onword", appauthor=False)).expanduser()
