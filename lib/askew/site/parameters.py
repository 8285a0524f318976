"""Turning `-p name=value` into checked values for each chapter, and listing what can be set."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from askew.allowed import describe, parsed
from askew.errors import InputError
from askew.runs.spec import with_sources
from askew.site.chapters import Chapter, unknown

Values = dict[str, Any]


def assign(chapters: Sequence[Chapter], settings: Sequence[str]) -> dict[Chapter, Values]:
    """Give each `name=value` to every chapter that has the parameter. The last one wins."""
    values: dict[Chapter, Values] = {chapter: {} for chapter in chapters}
    for setting in settings:
        name, equals, text = (part.strip() for part in setting.partition("="))
        if not equals:
            raise InputError(f"-p takes name=value, not {setting!r}.")
        takers = [chapter for chapter in chapters if name in chapter.parameters]
        if not takers:
            known = dict.fromkeys(each for chapter in chapters for each in chapter.parameters)
            raise unknown("parameter", name, known)
        for chapter in takers:
            values[chapter][name] = parsed(name, text, chapter.parameters[name].annotation)
    return values


def as_typed(value: Any) -> str:
    """A value in the form that `-p` takes."""
    if isinstance(value, list):
        return ",".join(map(as_typed, value))
    return value if isinstance(value, str) else str(value).lower()


def listing(chapter: Chapter, values: Values) -> str:
    """A chapter's parameters, each with its value and what it allows."""
    leaves = [
        leaf for spec in with_sources(chapter.specs(values)) for leaf in _leaves(spec.to_json())
    ]
    lines = [f"{chapter.id}: {chapter.title}"]
    for name, parameter in chapter.parameters.items():
        value = values.get(name, parameter.default)
        shown = as_typed(value)
        if value is None:
            used = dict.fromkeys(as_typed(each) for key, each in leaves if key == name)
            shown = f"{' or '.join(used)} (by scale)" if used else "(by scale)"
        lines.append(f"  {name} = {shown}")
        lines.append(
            "      " + "; ".join(filter(None, [parameter.comment, describe(parameter.annotation)]))
        )
    return "\n".join(lines)


def _leaves(content: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for key, value in content.items():
        yield from _leaves(value) if isinstance(value, dict) else [(key, value)]
