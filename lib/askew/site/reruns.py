"""What a page says when its chapter was run with other parameters than the published ones."""

from collections.abc import Sequence
from html import escape

from askew.claims.claim import badge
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

    def code(value: object) -> str:
        return "set by the scale" if value is None else f"<code>{escape(as_typed(value))}</code>"

    parameters = "".join(
        f"<li><code>{name}</code> is {code(value)} "
        f"(published: {code(chapter.parameters[name].default)})</li>"
        for name, value in changed.items()
    )
    published = {entry["id"]: entry["verdict"] for entry in before}
    verdicts = "".join(
        f'<li><a href="#{entry["id"]}">{entry["id"]}</a> goes from {badge(published[entry["id"]])} '
        f"to {badge(entry['verdict'])}: {escape(entry['claim'])}</li>"
        for entry in claims
        if published.get(entry["id"], entry["verdict"]) != entry["verdict"]
    )
    outcome = (
        f"<p>These verdicts change:</p><ul>{verdicts}</ul>"
        if verdicts
        else "<p>No verdict changes.</p>"
    )
    return (
        '<div class="admonition askew-rerun">'
        '<p class="admonition-title">A rerun with other parameters</p>'
        f"<ul>{parameters}</ul>{outcome * bool(published)}</div>"
    )


def beside(new: str, published: str) -> str:
    panels = {"This rerun": new, "Published": published}
    columns = "".join(
        f"<div><p><strong>{name}</strong></p>{html}</div>" for name, html in panels.items()
    )
    return f'<div class="askew-beside">{columns}</div>'
