"""What pages call things."""

from askew.perspective.specs import Training
from askew.renderers.geometry import Distortion
from askew.trainers.networks.architectures import title

DISTORTIONS: dict[Distortion, str] = {
    "tilt": "Tilt",
    "pan": "Pan",
    "off_axis": "Off-axis",
    "combined": "Combined",
}
FULL_SIZE: dict[str, str] = {
    "resnet50": "ResNet-50",
    "convnext_tiny": "ConvNeXt-T",
    "vit_base": "ViT-B/16",
    "deit_small": "DeiT-S",
    "swin_tiny": "Swin-T",
    "mixer_base": "MLP-Mixer-B",
}
FAMILIES: dict[str, str] = {
    "resnet50": "Convolutional",
    "convnext_tiny": "Convolutional",
    "vit_base": "Attention",
    "deit_small": "Attention",
    "swin_tiny": "Attention",
    "mixer_base": "MLP",
}
CATEGORIES = {"airplane": "Airplanes", "car": "Cars", "shepard_metzler": "Shepard-Metzler"}
MEASURES = {"innate": "τI", "learned": "τL", "total": "τtotal", "fraction": "φ"}


def network(run: Training) -> str:
    """A narrow network is called so."""
    name = run.recipe.architecture
    return FULL_SIZE.get(name, title(name))
