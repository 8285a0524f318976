"""All HTML comes from the Jinja templates here, which escape whatever they are given."""

from collections.abc import Callable

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup


def renderer(*packages: str) -> Callable[..., Markup]:
    """`render(template, **values)`, for the folders `templates/` of these packages.

    Another template takes its result as it is, without escaping it again.
    """
    environment = Environment(
        loader=ChoiceLoader([PackageLoader(each) for each in packages]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    return lambda template, **values: Markup(environment.get_template(template).render(**values))


render = renderer("askew")
