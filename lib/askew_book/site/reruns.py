"""What a page says when its chapter was run with other parameters than the published ones."""

from collections.abc import Iterable, Sequence

from askew_book.site import templates
from askew_book.site.chapters import Chapter
from askew_book.site.overview import Entry
from askew_book.site.parameters import Values, as_typed, by_scale
from askew_book.site.private import public


def changes(chapter: Chapter, values: Values) -> Values:
    return {
        name: value for name, value in values.items() if value != chapter.parameters[name].default
    }


def notice(
    chapter: Chapter, changed: Values, claims: Sequence[Entry], before: Sequence[Entry]
) -> str:
    """The changed parameters, and each verdict that differs from the published one."""
    published = {entry["id"]: entry["verdict"] for entry in before}
    moved = [each for each in claims if published.get(each["id"]) not in (None, each["verdict"])]
    return str(
        templates.render(
            "rerun.html",
            now=_in_full(chapter, changed, changed),
            before=_in_full(chapter, {}, changed),
            listing="../" * chapter.id.count("/") + "reruns.html",
            published=published,
            moved=moved,
        )
    )


def _in_full(chapter: Chapter, values: Values, names: Iterable[str]) -> dict[str, str]:
    """These parameters' values, also where the scale decides them."""
    given = {name: values.get(name, chapter.parameters[name].default) for name in names}
    settled = by_scale(chapter, values) if None in given.values() else {}
    return {name: settled.get(name) or as_typed(value) for name, value in public(given).items()}


def beside(new: str, published: str) -> str:
    """Both are HTML."""
    return str(templates.render("beside.html", new=new, published=published))
