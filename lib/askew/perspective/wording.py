"""What pages call things, and the computed words that chapters share. No verdict rests on them."""

import math

import pandas as pd

from askew.page import Prose
from askew.perspective.setup import Setup
from askew.prose import listed, scale_heading, span
from askew.trainers.networks import priors
from askew.trainers.networks.architectures import title

# For each key, the label of each of its values.
LABELS: dict[str, dict[str, str]] = {
    "design": {
        "resnet50": "ResNet-50",
        "convnext_tiny": "ConvNeXt-T",
        "vit_base": "ViT-B/16",
        "deit_small": "DeiT-S",
        "swin_tiny": "Swin-T",
        "mixer_base": "MLP-Mixer-B",
    },
    "family": {
        "convolutional": "Convolutional",
        "attention": "Attention",
        "mlp": "MLP",
        "other": "Other",
    },
    "variant": {
        "plain": "plain",
        "local": "local",
        "stem_pooled": "stem, pooled",
        "stem_fine": "stem, fine",
        "fine_pooled_local": "fine, pooled, local",
        "all": "all four",
    },
    "distortion": {"tilt": "Tilt", "pan": "Pan", "off_axis": "Off-axis", "combined": "Combined"},
    "category": {"airplane": "Airplanes", "car": "Cars", "shepard_metzler": "Shepard-Metzler"},
    "measure": {"innate": "τI", "learned": "τL", "total": "τtotal", "fraction": "φ"},
}
# What a sentence calls each measure.
QUANTITIES = {
    "a0": "base accuracy",
    "innate": "innate tolerance",
    "innate_own": "innate tolerance",
    "learned": "learned tolerance",
    "total": "total tolerance",
    "fraction": "the learned fraction",
    "gap": "the gain in accuracy",
}
# What a table or a chart calls each key.
HEADINGS = {
    "design": "Network",
    "family": "Family",
    "distortion": "Distortion",
    "category": "Objects",
    "regime": "Training",
    "severity": "Severity",
    "repeat": "Repeat",
    "epoch": "Epoch",
}
MARK = " †"  # on a network with an unmatched pair


def network(architecture: str) -> str:
    """A narrow network is called so."""
    if architecture in priors.ARCHITECTURES.values():
        family, variant = architecture.partition(":")[2].split(".")
        return f"{LABELS['family'][family]} ({LABELS['variant'][variant]})"
    return LABELS["design"].get(architecture, title(architecture))


def number(value: float, form: str = "z.3f", missing: str = "undefined") -> str:
    return missing if math.isnan(value) else format(value, form)


def with_spread(
    means: "pd.Series[float]", spreads: "pd.Series[float]", digits: int = 3
) -> list[str]:
    return [
        number(mean, f"z.{digits}f") + f" ± {spread:.{digits}f}" * (not math.isnan(spread))
        for mean, spread in zip(means, spreads, strict=True)
    ]


def ends(values: "pd.Series[float]") -> str:
    """The two ends of a ranking, whose index has the labels."""
    if values.isna().any():
        return f"is undefined for {listed(values.index[values.isna()])}, as it would divide by 0"
    if values.nunique() == 1:
        return f"is {values.iloc[0]:z.3f}" + " throughout" * (len(values) > 1)
    lowest, highest = values.idxmin(), values.idxmax()
    return f"runs from {values.min():z.3f} ({lowest}) to {values.max():z.3f} ({highest})"


def between(values: "pd.Series[float]", form: str = "z.0%") -> str:
    """As in "56% to 65%"."""
    ends = values.min(skipna=False), values.max(skipna=False)
    return " to ".join(dict.fromkeys(number(each, form) for each in ends))


def answer(short: str, rest: str) -> Prose:
    """What a chapter says to its title."""
    return Prose(f"**{short[0].upper()}{short[1:]}** {rest}")


def scale_note(*setups: Setup) -> Prose:
    """The page's scale, and what it shrinks."""
    setup, sizes = setups[0], setups[0].sizes
    epochs = pd.Series([setup.run(each, "diverse").recipe.epochs for each in setup.designs])
    repeats = "once" if sizes.repeats == 1 else f"{sizes.repeats} times"
    return Prose(
        f"{scale_heading(setup.scale)}"
        f"We train {setup.networks}{'' if setup.pretrained else ' from scratch'} on "
        f"{listed(each.data.title for each in setups)} at {sizes.image_size} px: for "
        f"{span(epochs, 0)} epoch{'s' * int(epochs.max() > 1)}, {repeats} in each regime. "
        "The paper has full-size networks, and names no data or recipe."
    )


def parts(means: pd.DataFrame, printed: pd.DataFrame) -> str:
    """How τI and τL range over the rows of `means`."""
    return (
        f"Innate tolerance {ends(means.innate)}; the paper has {span(printed.innate, 4)}. Divided "
        f"by the restricted network's own base accuracy, it {ends(means.innate_own)}. Learned "
        f"tolerance {ends(means.learned)}; the paper has {span(printed.learned, 4)}."
    )


def bars(means: pd.DataFrame) -> str:
    """The reading of stacked bars, one for each row of `means`."""
    return (
        f"The innate part is the larger in {(means.innate > means.learned).sum()} of the "
        f"{len(means)} bars. The whole bar {ends(means.total)}. The learned fraction φ "
        f"{ends(means.fraction)}."
    )
