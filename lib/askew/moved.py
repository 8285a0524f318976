"""Where the modules of earlier releases went, so that importing them by their old names works."""

import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

# Each old module, and the modules that now hold its names. The first to have a name gives it.
MOVED: dict[str, tuple[str, ...]] = {
    "claims.estimates": ("metrics.intervals",),
    "publish": ("site",),
    **{
        f"publish.{name}": (f"site.{name}",)
        for name in ("chapters", "figures", "markup", "mathml", "notebooks", "outputs")
        + ("pages", "parameters", "provenance", "reruns", "site")
    },
    "render": ("renderers",),
    **{
        f"render.{name}": (f"renderers.{name}",)
        for name in ("batched", "egl", "reference", "scene")
    },
    "shapes": ("renderers.shapes",),
    **{
        f"shapes.{name}": (f"renderers.shapes.{name}",)
        for name in ("airplanes", "cars", "chosen", "files", "flightgear", "parts")
        + ("shepard_metzler",)
    },
    "training": ("trainers",),
    **{
        f"training.{name}": (f"trainers.{name}",)
        for name in ("augment", "checkpoint", "images", "inference", "loop", "precision")
        + ("recipe", "run", "speed")
    },
    **{
        f"training.{name}": (f"trainers.networks.{name}",)
        for name in ("architectures", "cornet", "models", "narrow_resnet", "outside", "small_maps")
    },
    "verify.fits": ("compat.fits",),
    # The orientation paper
    **{
        f"orientation.{name}": (f"compat.orientation.{name}",)
        for name in ("choice", "evidence", "readings", "recipes", "statistics", "tables")
        + ("charts.bars", "charts.curves", "charts.heatmaps", "charts.neurons", "charts.scales")
        + ("charts.scatter",)
    },
    "orientation.analyses": ("orientation.specs.analyses",),
    "orientation.components": ("metrics.components",),
    "orientation.cube": ("metrics.cube",),
    "orientation.experiment": ("orientation.jobs.experiment",),
    "orientation.export": ("orientation.stimuli.export",),
    "orientation.fitting": ("orientation.jobs.fitting",),
    "orientation.grid": ("compat.orientation.grid", "orientation.study"),
    "orientation.invariance": ("compat.orientation.invariance", "metrics.invariance"),
    "orientation.names": ("orientation.wording",),
    "orientation.neurons": ("orientation.jobs.neurons",),
    "orientation.objects": ("orientation.stimuli.objects",),
    "orientation.outcomes": ("orientation.jobs.outcomes",),
    "orientation.pattern": ("compat.orientation.pattern", "metrics.zones"),
    "orientation.predictions_file": ("orientation.analyze.predictions_file",),
    "orientation.predictive": ("compat.orientation.predictive", "metrics.predictive"),
    "orientation.prose": ("compat.orientation.prose", "orientation.wording"),
    "orientation.results": ("compat.orientation.results", "orientation.tables"),
    "orientation.scales": ("compat.orientation.scales", "orientation.setup"),
    "orientation.seeds": ("metrics.seeds",),
    "orientation.views": ("orientation.stimuli.views",),
    # The perspective paper
    **{
        f"perspective.{name}": (f"compat.perspective.{name}",)
        for name in ("arithmetic", "names", "networks", "printed", "results", "shifts")
        + ("stability", "statistics", "study", "tables", "tolerance", "turning")
    },
    **{
        f"perspective.charts.{name}": (f"compat.perspective.{name}",)
        for name in ("curves", "pictures", "tolerances")
    },
    "perspective.charts.marks": ("perspective.charts.layers",),
    "perspective.experiment": ("perspective.jobs",),
    "perspective.geometry": ("renderers.geometry",),
    "perspective.readings": ("compat.perspective.readings", "perspective.wording"),
    "perspective.scales": ("perspective.setup",),
    "perspective.warp": ("renderers.warp",),
}


def _homes(module: ModuleType) -> list[ModuleType]:
    return [import_module(f"askew.{each}") for each in MOVED[module.__name__.partition(".")[2]]]


class _Gone(Loader):
    """Fills a module that has no file any more."""

    def exec_module(self, module: ModuleType) -> None:
        for home in reversed(_homes(module)):
            vars(module).update({key: each for key, each in vars(home).items() if key[:2] != "__"})


class _Changed(SourceFileLoader):
    """Loads a module that still has a file, and finds the names that left it when asked."""

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)

        def find(name: str) -> Any:
            # Python and other tools probe modules for private names.
            for home in [] if name.startswith("_") else _homes(module):
                if name in vars(home):
                    return vars(home)[name]
            raise AttributeError(f"module {module.__name__!r} has no attribute {name!r}")

        vars(module)["__getattr__"] = find


class _Finder(MetaPathFinder):
    def find_spec(
        self, fullname: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        package, _, name = fullname.partition(".")
        if package != "askew" or name not in MOVED:
            return None
        if (spec := PathFinder.find_spec(fullname, path)) and spec.origin:
            spec.loader = _Changed(fullname, spec.origin)
            return spec
        is_package = any(each.startswith(f"{name}.") for each in MOVED)
        return ModuleSpec(fullname, _Gone(), is_package=is_package)


def install() -> None:
    sys.meta_path.insert(0, _Finder())
