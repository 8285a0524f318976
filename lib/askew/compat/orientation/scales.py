"""`scales.recipe`, which is now `setup.usual_recipe`."""

from askew.orientation.setup import usual_recipe

recipe = usual_recipe
