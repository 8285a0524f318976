"""Guards on the revisions in specs.

If one of these fails, the behaviour behind published runs has changed. Undo the change, or
raise the revision that the test names, put the new values here and train the runs again.
The values are what the code gave at that revision; other tests check that they are right.
"""

from typing import get_args

import numpy as np
import pytest
import torch

from askew import renderers, trainers
from askew.metrics import components, predictive
from askew.metrics.correlation import pearson
from askew.metrics.cube import Cube
from askew.metrics.seeds import SEEDS
from askew.orientation.setup import Condition, Setup
from askew.orientation.specs.analyses import Fit
from askew.orientation.stimuli import views
from askew.perspective.data import dataset
from askew.perspective.setup import Setup as PerspectiveSetup
from askew.renderers import geometry, shapes
from askew.renderers.warp import warp
from askew.streams import Stream
from askew.trainers import augment, loop
from askew.trainers.images import Images
from askew.trainers.networks import models
from askew.trainers.recipe import Recipe


def fingerprint(array):
    """A weighted mean that any change in the values or their order moves."""
    flat = np.ravel(array)
    return float(np.mean(flat * Stream("fingerprint").array(len(flat), 1).ravel()))


def shapes_now():
    meshes = {
        name: [shapes.instance(name, n) for n in range(50)] for name in get_args(shapes.Category)
    }
    return {name: fingerprint(np.concatenate(each)) for name, each in meshes.items()}


def pixels_now(renderer):
    poses = views.rotations(np.array([[0.3, 0.5, -1.0], [2.0, -0.8, 2.5]]))
    images = renderers.render(shapes.instance("airplane", 0), poses, 32, renderer)
    return images.reshape(2, 2, 16, 2, 16).mean(axis=(2, 4)).round(2).ravel().tolist()


def views_now():
    specs = [spec for seed in SEEDS for spec in Setup("smoke").predictions(Condition(seed), [20])]
    sets = [
        each
        for spec in specs
        for each in spec.run.training_views() + spec.run.validation_views() + spec.views()
    ]
    return fingerprint(views.rotations(np.concatenate([each.angles() for each in sets])))


def losses_now(architecture):
    parts = (Stream("golden").array(32, 1024) * 255).astype(np.uint8).reshape(2, 16, 32, 32)
    data = Images(list(parts), [0, 1], torch.device("cpu"))
    recipe = Recipe(
        architecture=architecture,
        learning_rate=1e-4,
        batch_size=16,
        epochs=2,
        weight_decay=100,
        schedule="one_cycle",
    )
    model = models.of_recipe(recipe, False, classes=2, image_size=32, seed=1)

    def changed(batch, draw):
        return augment.in_plane(batch, draw, rotate=True, jitter=True)

    curve = loop.train(
        model, recipe, data, data, key=(0, 0), precision=torch.float32, augment=changed
    )
    return [round(loss, 4) for loss in curve["loss"]]


def fit_now(from_parts):
    parts = components.components(SEEDS["gamma"], Cube(8))
    accuracy = parts[0] ** 6 + parts[1] ** 30 + Stream("golden").array(512, 1).ravel()
    weights = predictive.fit(parts, accuracy, from_parts)
    guesses = (
        predictive.predict(parts[predictive.MODELS[name]], each) for name, each in weights.items()
    )
    return [round(pearson(guess, accuracy), 4) for guess in guesses]


def warp_now():
    camera, grey = geometry.Camera(), torch.tensor(Stream("golden").array(8, 1024)).float()
    poses = (
        geometry.training_poses(Stream("golden"), 4, 1),
        geometry.fixed_poses("combined", 0.4, 4),
    )
    return fingerprint(warp(grey.view(8, 1, 32, 32), camera.homographies(np.concatenate(poses))))


def renders_now(options):
    datasets = [
        PerspectiveSetup("smoke", category=each).data for each in ("airplane", "shepard_metzler")
    ]
    return [round(fingerprint(each.load("validation", options).parts[0]), 3) for each in datasets]


def test_the_warp():
    assert geometry.REVISION == 1
    assert warp_now() == pytest.approx(0.1901132, abs=1e-6)


def test_datasets(options):
    assert dataset.REVISION == 1
    assert renders_now(options) == pytest.approx([27.621, 22.002], abs=0.03)


def test_shapes():
    assert shapes.REVISION == 1
    assert shapes_now() == pytest.approx(
        {
            "airplane": -0.0008051875168633573,
            "car": 0.030205886015372045,
            "shepard_metzler": -0.005517559860307898,
        },
        abs=1e-12,
    )


@pytest.mark.parametrize(
    ("renderer", "means"),
    [
        ("batched", [39.44, 20.08, 28.55, 45.88, 43.48, 23.77, 47.22, 22.0]),
        ("pyrender", [39.79, 19.64, 28.82, 46.65, 42.56, 24.21, 47.04, 21.59]),
    ],
)
def test_rendering(renderer, means):
    """Drivers differ in a few pixels along edges."""
    assert renderers.REVISION == 1
    assert pixels_now(renderer) == pytest.approx(means, abs=0.5)


def test_views():
    assert views.REVISION == 1
    assert views_now() == pytest.approx(0.021196101402250724, abs=1e-12)


@pytest.mark.parametrize(
    ("architecture", "losses"),
    [
        ("resnet18", [0.6466, 0.8511]),
        ("narrow_resnet18", [0.7863, 0.7457]),
        ("narrow_densenet121", [0.5866, 0.6798]),
        ("narrow_cornet_s", [0.7551, 0.7516]),
        ("narrow_vit_base", [0.7138, 0.7]),
        ("narrow_resnet50", [0.8008, 0.7348]),
        ("narrow_convnext_tiny", [0.7027, 0.6849]),
        ("narrow_deit_small", [0.6934, 0.6949]),
        ("narrow_swin_tiny", [0.7022, 0.6974]),
        ("narrow_mixer_base", [0.6931, 0.6932]),
    ],
)
def test_training(architecture, losses):
    assert trainers.REVISION == 1
    assert losses_now(architecture) == pytest.approx(losses, abs=3e-3)


def test_the_fit():
    assert Fit.revision == 1
    for from_parts in False, True:
        assert fit_now(from_parts) == pytest.approx([0.3895, 0.734, 0.8266, 0.8292], abs=2e-3)
