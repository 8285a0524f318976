"""From chapters to a site. `chapters` and `parameters` need no Jupyter; the rest does."""
