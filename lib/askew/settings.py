"""Values that are checked against their type annotations: in settings, specs and parameters."""

import hashlib
import json
import math
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from functools import cache, cached_property, lru_cache
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    TypeVar,
    Union,
    cast,
    get_args,
    get_origin,
    get_type_hints,
)

from askew.errors import InputError

T = TypeVar("T")


@dataclass(frozen=True)
class Range:
    """Bounds on a number, both included."""

    low: float
    high: float = math.inf

    def __str__(self) -> str:
        return (
            f"of {self.low} or more" if self.high == math.inf else f"from {self.low} to {self.high}"
        )


@dataclass(frozen=True)
class Hint:
    """What a text may be, where only the code that uses it can check that."""

    words: str


Count = Annotated[int, Range(1)]
Index = Annotated[int, Range(0)]
Amount = Annotated[float, Range(0)]
Share = Annotated[float, Range(0, 1)]

_WORDS = {int: "a whole number", float: "a number", bool: "true or false", str: "text"}


def describe(annotation: Any) -> str:
    """The allowed values, in words."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated and isinstance(arguments[1], Hint):
        return arguments[1].words
    if origin is Annotated:
        return f"{describe(arguments[0])} {arguments[1]}"
    if origin is Literal:
        return "one of " + ", ".join(arguments)
    if origin is list:
        return f"a comma-separated list without repeats, each {describe(arguments[0])}"
    if origin in (Union, UnionType):
        return " or ".join(describe(each) for each in arguments if each is not NoneType)
    return _WORDS.get(annotation) or f"a {annotation.__name__}"


def checked(name: str, value: Any, annotation: Any) -> Any:
    """The value, with 1 as 1.0 where a float is due, or an error that says what is allowed."""
    try:
        return _conform(value, annotation, from_text=False)
    except ValueError:
        raise InputError(f"{name} must be {describe(annotation)}, not {value!r}.") from None


def parsed(name: str, text: str, annotation: Any) -> Any:
    """Like `checked`, for a value as it is typed on a command line."""
    try:
        return _conform(text, annotation, from_text=True)
    except ValueError:
        raise InputError(f"{name} must be {describe(annotation)}, not {text!r}.") from None


def as_typed(value: Any) -> str:
    """A value in the form that `-p` takes."""
    if isinstance(value, list):
        return ",".join(map(as_typed, value))
    return value if isinstance(value, str) else str(value).lower()


def _conform(value: Any, annotation: Any, from_text: bool) -> Any:
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin in (Union, UnionType):
        if NoneType in arguments and (value.lower() == "none" if from_text else value is None):
            return None
        for inner in arguments:
            with suppress(ValueError):
                if inner is not NoneType:
                    return _conform(value, inner, from_text)
        raise ValueError(value)
    if origin is Annotated:
        value = _conform(value, arguments[0], from_text)
        rule = arguments[1]
        valid = bool(value) if isinstance(rule, Hint) else rule.low <= value <= rule.high
    elif origin is Literal:
        valid = value in arguments
    elif origin is list:
        if from_text:
            value = [item.strip() for item in value.removeprefix("[").removesuffix("]").split(",")]
        if not isinstance(value, list):
            raise ValueError(value)
        value = [_conform(item, arguments[0], from_text) for item in value]
        valid = 0 < len(value) == len(set(value))
    elif annotation is bool:
        value = {"true": True, "false": False}.get(value.lower()) if from_text else value
        valid = isinstance(value, bool)
    else:
        if from_text or (annotation is float and type(value) is int):
            value = annotation(value)
        valid = isinstance(value, annotation) and not isinstance(value, bool)
        valid = valid and (annotation is not float or math.isfinite(value))
    if not valid:
        raise ValueError(value)
    return value


def optional(usual: T) -> T:
    """A field that stays out of the name while it has this value.

    Declare every new field so, with the value that keeps the old behaviour, and never
    change that value: then published names hold.
    """
    return field(default=usual, metadata={"optional": True})


def overridden(defaults: T, given: object) -> T:
    """A dataclass, with each field that `given` also has, and not as None, taken from there."""
    dataclass_: Any = defaults
    values = {each.name: getattr(given, each.name, None) for each in fields(dataclass_)}
    changes = {name: value for name, value in values.items() if value is not None}
    return cast(T, replace(dataclass_, **changes))


@cache
def _annotations(cls: type) -> dict[str, Any]:
    return get_type_hints(cls, include_extras=True)


@lru_cache(4096, typed=True)
def _checked_scalar(cls: type, name: str, value: object) -> Any:
    """A book's thousands of specs hold few different values."""
    return checked(name, value, _annotations(cls)[name])


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Values that are checked against their annotations and have one form in JSON."""

    def __post_init__(self) -> None:
        cls: type = type(self)
        annotations = _annotations(cls)
        for each in fields(self):
            value = getattr(self, each.name)
            if value is None or isinstance(value, str | int):
                value = _checked_scalar(cls, each.name, value)
            else:
                value = checked(each.name, value, annotations[each.name])
            object.__setattr__(self, each.name, value)

    def to_json(self) -> dict[str, Any]:
        content = {}
        for each in fields(self):
            value = getattr(self, each.name)
            if each.compare and not (each.metadata.get("optional") and value == each.default):
                content[each.name] = value.to_json() if isinstance(value, Settings) else value
        return content

    @cached_property
    def digest(self) -> str:
        return digest_of(self.to_json())


def digest_of(content: dict[str, Any]) -> str:
    canonical = json.dumps(content, sort_keys=True, separators=(",", ":"))
    return hashlib.sha256(canonical.encode()).hexdigest()[:16]
