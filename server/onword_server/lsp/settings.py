"""The server's settings, checked one by one so that a bad one costs only itself, and never a guard."""

import difflib
import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any

from onword.options import DEVICES, EAGERNESS
from onword.text import formats

MAX_LIST_SIZE = 50


@dataclass(frozen=True)
class Settings:
    enabled: bool = True
    disabled_languages: list[str] = field(default_factory=list)
    languages: dict[str, str] = field(default_factory=dict)
    ghost_text: bool = True
    eagerness: str = "balanced"
    list_size: int = 8
    list_on_space: bool = False
    workspace: bool = True
    exclude: list[str] = field(default_factory=list)
    memory: bool = True
    model: str = ""
    device: str = "auto"


def _is_texts(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, str) for item in value)


def _is_language_map(value: Any) -> bool:
    return isinstance(value, dict) and all(isinstance(to, str) and formats.for_language(to) for to in value.values())


_SWITCHES_THAT_GUARD = ("enabled", "workspace", "memory")  # a bad value must not turn one on
_SWITCH = ("true or false", lambda value: isinstance(value, bool))
_RULES: dict[str, tuple[str, Callable[[Any], bool]]] = {
    "disabled_languages": ("a list of language ids", _is_texts),
    "languages": ("a map from language ids to ids that Onword knows", _is_language_map),
    "eagerness": (f"one of {', '.join(EAGERNESS)}", lambda value: value in EAGERNESS),
    "list_size": (f"a whole number from 1 to {MAX_LIST_SIZE}", lambda n: type(n) is int and 1 <= n <= MAX_LIST_SIZE),
    "exclude": ("a list of .gitignore patterns", _is_texts),
    "model": ("a folder's path", lambda value: isinstance(value, str)),
    "device": (f"one of {', '.join(DEVICES)}", lambda value: value in DEVICES),
}
# Clients send camelCase.
NAMES = {re.sub("_(.)", lambda match: match[1].upper(), setting.name): setting.name for setting in fields(Settings)}


def section(given: Any) -> dict[str, Any] | None:
    """Our settings out of what a client sent, with or without the `onword` key around them. None if it has none."""
    if not isinstance(given, dict):
        return None
    if "onword" not in given:
        return given if given.keys() & NAMES.keys() else None
    inner = given["onword"]
    return inner if isinstance(inner, dict) else {} if inner == [] else None  # Lua has one empty table


def parse(layers: Sequence[Mapping[str, Any]], last: Settings, warn: Callable[[str], None]) -> Settings:
    """Later layers lie on top of earlier ones. `last` is what is in force."""
    values: dict[str, Any] = {}
    for key, value in (item for layer in layers for item in layer.items() if item[1] is not None):
        if (name := NAMES.get(key)) is None:
            # Clients have settings of their own in the same section, so only a near miss is reported.
            for meant in difflib.get_close_matches(key, NAMES, 1, 0.8):
                warn(f"Onword has no setting {key}. Did you mean {meant}?")
            continue
        expected, is_valid = _RULES.get(name, _SWITCH)
        default = getattr(Settings(), name)
        if value in ([], {}) and default in ([], {}):
            value = default
        values[name], earlier = [value] if isinstance(value, str) and default == [] else value, values.get(name)
        if not is_valid(values[name]):
            if name in _SWITCHES_THAT_GUARD:
                values[name] = False
            elif default == []:
                values[name] = list(dict.fromkeys([*getattr(last, name), *(earlier or ()), *_texts_in(value)]))
            else:
                values[name] = default
            warn(f"The setting {key} must be {expected}, not {json.dumps(value)}. Using {json.dumps(values[name])}.")
    return Settings(**values)


def _texts_in(value: Any) -> list[str]:
    """Whatever a malformed list may have been meant to name."""
    if isinstance(value, dict | list):
        return [text for item in value for text in _texts_in(item)]
    return [value] if isinstance(value, str) else []
