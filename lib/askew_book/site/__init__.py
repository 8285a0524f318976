"""From chapters to a site. `chapters` and `parameters` need no Jupyter; the rest does."""

# Schema checks would import this optional parser, which no chart or notebook needs. That takes
# two seconds in each process, so we make its import fail.
SLOW_IMPORT = "rfc3987_syntax"

# Importing makes millions of objects that all stay. Python would look through them for garbage
# again and again, so our short-lived processes have it wait for this many new ones.
GARBAGE_THRESHOLD = 100_000
