"""Charts as HTML that needs no network, for the site and for a page that stands alone."""

import json
from collections.abc import Mapping
from html import escape
from pathlib import Path

from askew.site import vega

STATIC = Path(__file__).with_name("static")


def chart_html(spec: object) -> str:
    """An element that static/charts.js draws the chart into."""
    inert = json.dumps(spec, separators=(",", ":"), ensure_ascii=False).replace("<", "\\u003c")
    return f'<div class="askew-chart"><script type="application/json">{inert}</script></div>'


def vega_script() -> str:
    """Vega, Vega-Lite and vega-embed. The function keeps their `_` from meeting Sphinx's."""
    return f"(function () {{\n{vega.bundle()}\n}})();\n"


def lone_page(title: str, text: str, facts: Mapping[str, str], chart: object) -> str:
    """One file with a paragraph, a chart and a table of facts."""
    style, script = (
        (STATIC / name).read_text(encoding="utf-8") for name in ("askew.css", "charts.js")
    )
    rows = "".join(f"<tr><th>{escape(name)}<td>{escape(fact)}" for name, fact in facts.items())
    return f"""<!doctype html>
<html lang="en"><meta charset="utf-8"><title>{escape(title)}</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>body {{ font-family: sans-serif; max-width: 48em; margin: 2em auto; padding: 0 1em; }}
th {{ text-align: left; padding-right: 2em; }} {style}</style>
<h1>{escape(title)}</h1><p>{escape(text)}</p>{chart_html(chart)}<table>{rows}</table>
<script>{vega_script()}{script}</script></html>
"""
