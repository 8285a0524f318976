"""What each of the networks in `variants` assumes about space. This module needs no torch."""

from typing import NamedTuple

PARAMETERS = 60_000  # in each network, before its last normalisation and its classifier
SIDE = 16  # an image's side is a multiple of this, so that the grid of tokens can be halved


class Priors(NamedTuple):
    overlapping: bool  # a stem of 3×3 convolutions, in place of separate patches
    patch: int  # the pixels from one token to the next
    pooling: bool  # max pooling halves the grid after the second block
    local: bool  # a token draws on its eight neighbours alone


# Each family has these six. Each prior is in three of them, and none follows from the others.
VARIANTS = {
    "plain": Priors(False, 8, False, False),
    "local": Priors(False, 8, False, True),
    "stem_pooled": Priors(True, 8, True, False),
    "stem_fine": Priors(True, 4, False, False),
    "fine_pooled_local": Priors(False, 4, True, True),
    "all": Priors(True, 4, True, True),
}
# By design, as in "attention.plain": its family, and the name under which `models.build` finds it.
FAMILIES = {
    f"{family}.{variant}": family
    for family in ("convolutional", "attention", "mlp")
    for variant in VARIANTS
}
ARCHITECTURES = {design: f"askew.trainers.networks.variants:{design}" for design in FAMILIES}
