"""The types that chapters give their parameters. `-p` values are checked against them."""

from askew.allowed import Count, Index
from askew.orientation.analyses import Cutoff, NeuronCount, PointCount, SilhouetteAxis
from askew.orientation.cube import Cubelets
from askew.orientation.objects import Instances
from askew.orientation.objects import Name as Objects
from askew.orientation.seeds import Seed
from askew.orientation.specs import FullySeen, TestViews
from askew.perspective.geometry import Angle, FocalLength, Offset, Severity
from askew.perspective.specs import TestImages
from askew.render import ImageSize, Renderer
from askew.scales import Scale
from askew.shapes import Category
from askew.shapes.files import Axis
from askew.training.architectures import AnyNetwork, Architecture, Design
from askew.training.recipe import BatchSize, LearningRate

__all__ = [
    "Angle",
    "AnyNetwork",
    "Architecture",
    "Axis",
    "BatchSize",
    "Category",
    "Count",
    "Cubelets",
    "Cutoff",
    "Design",
    "FocalLength",
    "FullySeen",
    "ImageSize",
    "Index",
    "Instances",
    "LearningRate",
    "NeuronCount",
    "Objects",
    "Offset",
    "PointCount",
    "Renderer",
    "Scale",
    "Seed",
    "Severity",
    "SilhouetteAxis",
    "TestImages",
    "TestViews",
]
