"""Where Onword stores things."""

import os
import sys
from pathlib import Path

import platformdirs

# A Snap or Flatpak editor has a data folder of its own, and so has a terminal inside it.
_ON_LINUX = (".local/share/onword", "snap/*/*/.local/share/onword", ".var/app/*/data/onword")


def data_folder() -> Path:
    return Path(os.environ.get("ONWORD_HOME") or platformdirs.user_data_dir("onword", appauthor=False)).expanduser()


def models_folder() -> Path:
    """Where larger models lie. They can be fetched again, and hold nothing of the user's."""
    cache = Path(platformdirs.user_cache_dir("onword", appauthor=False))
    return Path(os.environ.get("ONWORD_MODELS") or cache / "models").expanduser()


def all_data_folders() -> list[Path]:
    """This process's, and those that the same user's sandboxed editors have made."""
    folders = [data_folder()]
    if sys.platform == "linux" and not os.environ.get("ONWORD_HOME"):
        home = Path(os.environ.get("SNAP_REAL_HOME") or Path.home())
        folders += sorted(folder for pattern in _ON_LINUX for folder in home.glob(pattern))
    return list({os.path.realpath(folder): folder for folder in folders}.values())
