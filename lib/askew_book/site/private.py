"""Keeping the paths of this machine, which often hold a user's name, out of the site."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

Values = Mapping[str, Any]


def public(values: Values, among: Iterable[Values] = ()) -> dict[str, Any]:
    """With each path that leads out of the working folder cut to its last name.

    Different paths `among` the values of a sweep get different names.
    """
    names: dict[str, str] = {}
    for path in (value for each in (*among, values) for value in each.values() if _is_path(value)):
        if path not in names:
            names[path] = _last_name(path)
            if list(names.values()).count(names[path]) > 1:
                names[path] += f"-{len(names)}"
    return {key: names[value] if _is_path(value) else value for key, value in values.items()}


def _is_path(value: Any) -> bool:
    return isinstance(value, str) and (value.startswith(("/", "~")) or ".." in Path(value).parts)


def _last_name(typed: str) -> str:
    path = Path(typed).expanduser().resolve()
    return "folder" if path.name in ("", Path.home().name) else path.name
