"""The values that options take. Front ends read them here without loading a model."""

from collections.abc import Collection

from onword.errors import OnwordError

DEVICES = ("auto", "cpu", "cuda", "mps")
EAGERNESS = ("quiet", "balanced", "eager")


def check_choice(name: str, value: object, allowed: Collection[str]) -> None:
    if value not in allowed:
        raise OnwordError(f"{name} must be one of {', '.join(allowed)}, not {value!r}.")
