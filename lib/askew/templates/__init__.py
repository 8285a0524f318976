"""All HTML comes from the Jinja templates here, which escape whatever they are given."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

_TEMPLATES = Environment(
    loader=PackageLoader("askew"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_TEMPLATES.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}


def render(template: str, **values: Any) -> Markup:
    """Another template takes the result as it is, without escaping it again."""
    return Markup(_TEMPLATES.get_template(template).render(**values))
