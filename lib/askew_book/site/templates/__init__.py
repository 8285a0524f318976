"""The HTML of the site's own parts."""

from askew.templates import renderer

render = renderer("askew_book.site", "askew")
