"""From records to tidy tables of stable keys and numbers. Reading them imports no torch."""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import Any

import pandas as pd

from askew.perspective.setup import Pair
from askew.perspective.specs import TESTS, Answers, kind_of_test
from askew.renderers.geometry import SEVERITIES
from askew.runs import local
from askew.runs.record import Record
from askew.trainers.networks import priors
from askew.trainers.networks.architectures import NARROW_DESIGNS

COLUMNS = {
    "run": "The name of the training's record.",
    "evaluation": "The name of the record that holds the network's answer for each test image.",
    "architecture": "The network that was trained, such as narrow_resnet50.",
    "design": "The architecture, the full-size one that it stands for, or one of the 18 designs.",
    "pretrained": "Whether training started from ImageNet weights.",
    "method": "The module:function that replaced cross-entropy, if any did.",
    "dataset": "fashion_mnist, cifar10, renders or folder.",
    "category": "The objects, where the dataset is renders.",
    "views_per_instance": "The training images of each object, where the dataset is renders.",
    "folder_sha256": "The digest of the images, where the dataset is a folder.",
    "image_size": "In pixels.",
    "regime": "diverse if training showed every severity, and restricted if not.",
    "max_severity": "The highest severity that training showed.",
    "warped_share": "The share of the images that had one fixed warp of any severity instead.",
    "random_seed": "With the repeat, it fixes the initial weights and the batches.",
    "repeat": "Counted from 0. The two regimes of one repeat are a pair.",
    "epochs": "The passes over the training images.",
    "learning_rate": "At its peak.",
    "batch_size": "The images in each step of training.",
    "focal_length": "The camera's, in image widths.",
    "max_angle": "The tilt or pan at severity 1, in degrees.",
    "off_axis": "The shift at severity 1 in training, in image widths.",
    "behaviour": "Empty, unless the code behaved otherwise than for the first published runs.",
    "test": "standard; resized, with another off-axis size; or solid, with the object turned.",
    "test_off_axis": "The shift at severity 1 in this test, in image widths.",
    "test_images": "How many images the accuracy is over.",
    "distortion": "tilt, pan, off_axis or combined.",
    "severity": "From 0, which is undistorted, to 1.",
    "accuracy": "The share of the test images that the network names correctly.",
}

_DESIGNS: dict[str, str] = {
    name: design for design, name in (NARROW_DESIGNS | priors.ARCHITECTURES).items()
}


def of_records(records: Iterable[Record]) -> pd.DataFrame:
    """A row for each test of a run, distortion and severity, in the columns of `COLUMNS`.

    Records of other kinds are passed over. Of two records with one name, the first counts.
    """
    answers: dict[str, Record] = {}
    for record in records:
        if record.kind == Answers.kind:
            answers.setdefault(record.folder.name, record)
    rows = [
        settings | {"distortion": distortion, "severity": severity, "accuracy": value}
        for record in answers.values()
        for settings in [_settings(record)]
        for (distortion, severity), value in accuracy(record).items()
    ]
    return pd.DataFrame(rows, columns=list(COLUMNS)).astype({"views_per_instance": "Int64"})


def accuracy(answers: Record) -> "pd.Series[float]":
    """By distortion and severity."""
    correct = answers.arrays["predicted"] == answers.arrays["labels"]
    conditions = list(product(TESTS[_test(answers)], SEVERITIES))
    index = pd.MultiIndex.from_tuples(conditions, names=["distortion", "severity"])
    return pd.Series(correct.mean(axis=-1).ravel(), index)


def paired(pairs: Sequence[Pair], load: local.Loader = local.load) -> pd.DataFrame:
    """A row for each pair, distortion and severity, with the accuracy of both regimes.

    The conditions are those of the diverse network's test.
    """
    records = load([spec for pair in pairs for spec in pair.specs])

    def rows(pair: Pair) -> pd.DataFrame:
        table = accuracy(records[pair.diverse]).to_frame("diverse")
        return table.assign(restricted=accuracy(records[pair.restricted]))

    keys = [(pair.design, pair.diverse.run.repeat) for pair in pairs]
    return pd.concat(map(rows, pairs), keys=keys, names=["design", "repeat"]).reset_index()


def _test(answers: Record) -> str:
    return kind_of_test(answers.spec.get("solid", False), answers.spec.get("off_axis"))


def _settings(answers: Record) -> dict[str, Any]:
    """Read from the stored spec, as a user's folder or network may be gone."""
    run = answers.spec["run"]
    data, camera, recipe = run["dataset"], run["camera"], run["recipe"]
    return {
        **run,
        **data,
        **camera,
        **recipe,
        "run": next(iter(answers.sources)),
        "evaluation": answers.folder.name,
        "design": _DESIGNS.get(recipe["architecture"], recipe["architecture"]),
        "pretrained": recipe.get("pretrained", False),
        "method": recipe.get("method"),
        "warped_share": run.get("warped_share", 0.0),
        "behaviour": run.get("behaviour"),
        "dataset": data.get("name", "renders" if "category" in data else "folder"),
        "folder_sha256": data.get("sha256"),
        "regime": "diverse" if run["max_severity"] == 1 else "restricted",
        "test": _test(answers),
        "test_off_axis": answers.spec.get("off_axis", camera["off_axis"]),
        "test_images": len(answers.arrays["labels"]),
    }
