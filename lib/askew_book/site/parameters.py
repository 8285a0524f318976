"""Turning `-p name=value` into checked values for each chapter, and listing what can be set."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from askew.errors import InputError
from askew.runs.scales import Scaled
from askew.runs.spec import with_sources
from askew.settings import as_typed, describe, parsed
from askew_book.site.chapters import Chapter, unknown

Values = dict[str, Any]


def assign(chapters: Sequence[Chapter], settings: Sequence[str]) -> dict[Chapter, Values]:
    """Give each `name=value` to every chapter that has the parameter."""
    values: dict[Chapter, Values] = {chapter: {} for chapter in chapters}
    for setting in settings:
        name, text = _split("-p", setting, "value")
        for chapter in _takers(chapters, name):
            value = parsed(name, text, chapter.parameters[name].annotation)
            if (first := values[chapter].setdefault(name, value)) != value:
                raise InputError(
                    f"{name} is set twice, to {as_typed(first)} and to {as_typed(value)}. Keep "
                    "one, or compare them with --sweep."
                )
    return values


def swept(chapter: Chapter, fixed: Values, sweeps: Sequence[str]) -> list[Values]:
    """Each combination of the values in these `name=a,b,c`. A list stands in square brackets."""
    axes: dict[str, list[Any]] = {}
    for sweep in sweeps:
        name, text = _split("--sweep", sweep, "a,b,c")
        _takers([chapter], name)
        if name in fixed or name in axes:
            raise InputError(f"{name} is swept, so no other --sweep, -p or --scale may set it.")
        texts = re.split(r",(?![^\[]*\])", text)
        annotation = chapter.parameters[name].annotation
        axes[name] = values = [parsed(name, each.strip(), annotation) for each in texts]
        if len(values) < 2 or any(values.count(each) > 1 for each in values):
            raise InputError(f"--sweep {name} needs two or more values, none twice, not {text!r}.")
    return [dict(zip(axes, each, strict=True)) for each in product(*axes.values())]


def _split(flag: str, setting: str, form: str) -> tuple[str, str]:
    name, equals, text = (part.strip() for part in setting.partition("="))
    if not equals:
        raise InputError(f"{flag} takes name={form}, not {setting!r}.")
    return name, text


def _takers(chapters: Sequence[Chapter], name: str) -> list[Chapter]:
    if takers := [chapter for chapter in chapters if name in chapter.parameters]:
        return takers
    known = dict.fromkeys(each for chapter in chapters for each in chapter.parameters)
    raise unknown("parameter", name, known)


def label(values: Values) -> str:
    return ", ".join(f"{name} = {as_typed(value)}" for name, value in values.items())


def by_scale(chapter: Chapter, values: Values) -> dict[str, str]:
    """What each parameter that is left to the scale comes to, as typed. It is empty if unused."""
    names = chapter.variables(values)
    used: dict[str, dict[str, None]] = {}
    for spec in with_sources(names.get("runs", [])):
        for key, value in _leaves(spec.to_json()):
            used.setdefault(key, {})[as_typed(value)] = None
    setups = (each for each in reversed(names.values()) if isinstance(each, Scaled))
    given = {name: value for setup in setups for name, value in setup.settled().items()}
    if "repeat" in used:
        most = 1 + max(map(int, used["repeat"]))
        used["repeats"] = {f"up to {most}" if most > 1 else "1": None}
    return {
        name: " or ".join(used.get(name) or [as_typed(given.get(name, ""))])
        for name, parameter in chapter.parameters.items()
        if values.get(name, parameter.default) is None
    }


def listing(chapter: Chapter, values: Values) -> str:
    """A chapter's parameters, each with its value and what it allows."""
    settled = by_scale(chapter, values)
    lines = [f"{chapter.id}: {chapter.title}"]
    for name, parameter in chapter.parameters.items():
        shown = as_typed(values.get(name, parameter.default))
        if name in settled:
            shown = f"{settled[name]} (by scale)".lstrip()
        lines.append(f"  {name} = {shown}")
        lines.append(
            "      " + "; ".join(filter(None, [parameter.comment, describe(parameter.annotation)]))
        )
    return "\n".join(lines)


def _leaves(content: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in content.items():
        yield from _leaves(value) if isinstance(value, dict) else [(key, value)]
