"""The reruns and sweeps that an output folder keeps, each under a name, and the list of them."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

import nbformat
from nbformat import NotebookNode

from askew.errors import AskewError, InputError
from askew.files import replacing
from askew.settings import digest_of
from askew_book.folders import updating
from askew_book.site import outputs, pages, templates
from askew_book.site.chapters import Chapter
from askew_book.site.parameters import Values, label
from askew_book.site.private import public

FOLDER, LIST = "reruns", "reruns.json"
ABOUT, PAGE, TABLE = "rerun.json", "page.ipynb", "sweep.csv"

# Its name, chapter, command and page, and under `executions` the parameters and claims of each.
About = dict[str, Any]


@dataclass(frozen=True)
class Request:
    """A chapter, its fixed values, and the swept ones of each execution."""

    name: str
    chapter: Chapter
    fixed: Values
    swept: Sequence[Values]

    @classmethod
    def of(
        cls, name: str | None, chapter: Chapter, fixed: Values, swept: Sequence[Values]
    ) -> "Request":
        """Without a name, a sweep gets one that no other sweep has."""
        if name is None:
            digest = digest_of({"chapter": chapter.id, "values": [fixed | each for each in swept]})
            name = "-".join([PurePosixPath(chapter.id).name, *list(swept[0])[:2], digest[:6]])
        elif not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}", name):
            raise InputError(
                "--name takes up to 64 ASCII letters, digits, hyphens and underscores, and "
                f"begins with a letter or a digit. {name!r} doesn't fit."
            )
        return cls(name, chapter, fixed, swept)

    @property
    def is_sweep(self) -> bool:
        return len(self.swept) > 1

    @property
    def values(self) -> list[Values]:
        return [self.fixed | each for each in self.swept]

    @property
    def shown(self) -> list[Values]:
        """The swept values, as the site may show them."""
        return [public(each, self.swept) for each in self.swept]

    @property
    def digest(self) -> str:
        return self._digest(self.chapter.id, self.values)

    def _digest(self, chapter: str, executions: Iterable[Values]) -> str:
        defaults = {name: each.default for name, each in self.chapter.parameters.items()}
        return digest_of({"chapter": chapter, "values": [defaults | each for each in executions]})

    @property
    def page(self) -> Chapter:
        return page(self.chapter, self.name)

    def check_name(self, out: Path) -> None:
        """Only the same parameters may replace what is kept under it."""
        if (file := out / FOLDER / self.name / ABOUT).exists():
            old = _about(file)
            listed = self._digest(
                old["chapter"], [each["parameters"] for each in old["executions"]]
            )
            if old.get("digest", listed) != self.digest:
                raise InputError(
                    f"{self.name} is the name of another rerun: {old['command']}\n"
                    f"Choose another --name, or delete {file.parent}."
                )


def page(chapter: Chapter, name: str) -> Chapter:
    """Its place in the site. That is beside its chapter, so that the chapter's links hold."""
    stem = f"rerun-{name}"
    return Chapter(str(PurePosixPath(chapter.id).with_name(stem)), chapter.file.with_stem(stem))


def read(out: Path) -> dict[str, About]:
    files = sorted((out / FOLDER).glob(f"[!.]*/{ABOUT}"))
    found = {file.parent.name: _about(file) | {"name": file.parent.name} for file in files}
    for about in found.values():
        about.pop("digest", None)  # it follows from paths that the site must not give away
    return found


def write(out: Path, about: About, files: Mapping[str, str]) -> None:
    (out / FOLDER).mkdir(exist_ok=True)
    with updating(out / FOLDER / about["name"]) as draft:
        for name, text in {**files, ABOUT: as_json(about)}.items():
            (draft / name).write_text(text, encoding="utf-8")


def described(
    name: str | None,
    chapter: Chapter,
    command: str,
    executions: Iterable[tuple[Values, NotebookNode]],
) -> About:
    shown = page(chapter, name) if name else chapter
    return {
        "name": name,
        "chapter": chapter.id,
        "command": command,
        "page": f"book/{shown.link('.html')}",
        "executions": [
            {"parameters": public(values), "claims": outputs.claims(notebook, chapter.id)}
            for values, notebook in executions
        ],
    }


def listing(reruns: Sequence[About]) -> NotebookNode:
    html = templates.render("reruns.html", reruns=reruns, label=label)
    title = nbformat.v4.new_markdown_cell("# Your reruns", id="title")
    return nbformat.v4.new_notebook(cells=[title, pages.html_cell(str(html), "reruns")])


def write_list(out: Path, reruns: Sequence[About]) -> None:
    with replacing(out / LIST) as draft:
        draft.write_text(as_json(reruns), encoding="utf-8")


def as_json(content: object) -> str:
    return json.dumps(content, indent=1, allow_nan=False) + "\n"


def _about(file: Path) -> About:
    try:
        about: About = json.loads(file.read_bytes())
        _ = about["chapter"], about["command"], [each["claims"] for each in about["executions"]]
    except (ValueError, LookupError, TypeError) as error:
        raise AskewError(f"{file} is damaged ({error!r}). Restore or delete its folder.") from error
    return about
