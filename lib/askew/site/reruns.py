"""What a page says when its chapter was run with other parameters than the published ones."""

from collections.abc import Sequence

from askew import templates
from askew.claims.overview import Entry
from askew.site.chapters import Chapter
from askew.site.parameters import Values, as_typed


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
            parameters=chapter.parameters,
            changed=changed,
            as_typed=as_typed,
            published=published,
            moved=moved,
        )
    )


def beside(new: str, published: str) -> str:
    """Both are HTML."""
    return str(templates.render("beside.html", new=new, published=published))
