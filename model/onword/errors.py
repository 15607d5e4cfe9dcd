"""The one error that is meant for users."""


class OnwordError(Exception):
    """A problem that the user can fix. The message is complete, so it is shown without a traceback."""
