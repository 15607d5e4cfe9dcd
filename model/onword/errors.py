"""The one error that is meant for users, and a safe way to log the others."""

import traceback
from pathlib import PurePath


class OnwordError(Exception):
    """A problem that the user can fix. The message is complete, so it is shown without a traceback."""


def describe(error: BaseException) -> str:
    """An error's type and place. Its message is left out, as it may quote the user's text."""
    places = (f"{PurePath(frame.filename).name}:{frame.lineno}" for frame in traceback.extract_tb(error.__traceback__))
    return f"{type(error).__name__} at {' > '.join(places)}"
