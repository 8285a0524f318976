"""The networks: ours, timm's and a user's own. `models.build` makes any of them."""
