"""Charts as HTML that needs no network, for the site and for a page that stands alone."""

from collections.abc import Mapping
from pathlib import Path

from askew_book.site import templates, vega

STATIC = Path(__file__).with_name("static")


def chart_html(spec: object) -> str:
    """An element that static/charts.js draws the chart into."""
    return str(templates.render("chart.html", chart=spec))


def vega_script() -> str:
    """Vega, Vega-Lite and vega-embed. The function keeps their `_` from meeting Sphinx's."""
    return f"(function () {{\n{vega.bundle()}\n}})();\n"


def lone_page(title: str, text: str, facts: Mapping[str, str], chart: object) -> str:
    """One file with a paragraph, a chart and a table of facts."""
    style = (STATIC / "askew.css").read_text(encoding="utf-8")
    script = "".join(file.read_text(encoding="utf-8") for file in sorted(STATIC.glob("charts*.js")))
    content = {"title": title, "text": text, "facts": facts, "chart": chart}
    return str(
        templates.render("lone_page.html", style=style, script=vega_script() + script, **content)
    )
