"""The types under which a chapter's outputs carry what the site and `verify` read."""

# JupyterLab draws this type itself, offline; the site turns it into HTML.
VEGA_LITE = "application/vnd.vegalite.v5+json"
# A table's numbers. A chart has its own under `usermeta`.
TABLE = "text/csv"
# A chapter's entries for claims.json, less their `chapter`.
CLAIMS = "application/vnd.askew.claims+json"
# Where the site puts a `part` of the front page, or without one the table of all verdicts.
OVERVIEW = "application/vnd.askew.overview+json"
