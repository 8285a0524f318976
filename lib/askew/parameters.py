"""The types that chapters give their parameters. `-p` values are checked against them."""

from askew.metrics.cube import Cubelets
from askew.metrics.seeds import Seed
from askew.orientation.specs import FullySeen, TestViews
from askew.orientation.specs.analyses import (
    Cutoff,
    NeuronCount,
    PointCount,
    SilencedCount,
    SilhouetteAxis,
)
from askew.orientation.stimuli.objects import Instances
from askew.orientation.stimuli.objects import Name as Objects
from askew.perspective.specs import TestImages
from askew.renderers import ImageSize, Renderer
from askew.renderers.geometry import Angle, FocalLength, Offset, Severity
from askew.renderers.shapes import Category
from askew.renderers.shapes.files import Axis
from askew.runs.scales import Scale
from askew.settings import Count, Index
from askew.trainers.networks.architectures import AnyNetwork, Architecture, Design
from askew.trainers.recipe import BatchSize, LearningRate, MethodName, Probe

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
    "MethodName",
    "NeuronCount",
    "Objects",
    "Offset",
    "PointCount",
    "Probe",
    "Renderer",
    "Scale",
    "Seed",
    "Severity",
    "SilencedCount",
    "SilhouetteAxis",
    "TestImages",
    "TestViews",
]
