"""Names that `verify.fits` had. Nothing uses them."""

MOST_ORDERS = 150
Scores = dict[str, float | None]
