"""From chapters to a site. `chapters` and `parameters` need no Jupyter; the rest does."""

# Schema checks would import this optional parser, which no chart or notebook needs. That takes
# two seconds in each process, so we make its import fail.
SLOW_IMPORT = "rfc3987_syntax"
