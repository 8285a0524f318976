"""The types that chapters give their parameters, and the check of values against them.

papermill reads no annotation with a dot or a bar, so chapters import these names and `Optional`.
From Python 3.14 on, a notebook keeps its annotations only under `from __future__ import
annotations`, so each chapter begins with that.
"""

from types import ModuleType
from typing import Any, Optional, get_type_hints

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
from askew.settings import Count, Index, Share, as_typed, parsed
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
    "Optional",
    "PointCount",
    "Probe",
    "Renderer",
    "Scale",
    "Seed",
    "Severity",
    "Share",
    "SilencedCount",
    "SilhouetteAxis",
    "TestImages",
    "TestViews",
    "check",
]


def check(variables: dict[str, Any]) -> dict[str, Any]:
    """Read each annotated variable as `-p` would, whether papermill or an edit gave its value.

    It sets the variables to what it read, and returns those.
    """
    cell = ModuleType("parameters")
    cell.__annotations__ = variables.get("__annotations__", {})
    types = get_type_hints(cell, variables, include_extras=True)
    values = {name: parsed(name, as_typed(variables[name]), each) for name, each in types.items()}
    variables.update(values)
    return values
