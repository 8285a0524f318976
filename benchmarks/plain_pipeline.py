"""What one would write without askew: pyrender for each image, PNG files, a DataLoader, fp32.

It takes the same meshes, views, network and steps as our run does. `pipeline.py` times it.
"""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from PIL import Image
from torch.utils.data import DataLoader
from torchvision import datasets, transforms

from askew.orientation.specs import Predictions
from askew.orientation.stimuli import objects
from askew.orientation.stimuli.views import Views
from askew.renderers import reference, rotations
from askew.trainers.networks import models


def write(sets: Sequence[Views], folder: Path) -> None:
    """At the images' own size, which is pyrender's fastest."""
    for part, views in enumerate(sets):
        (place := folder / f"{views.instance:02}").mkdir(parents=True, exist_ok=True)
        mesh = objects.mesh(views.category, views.instance)
        images = reference.draw(mesh, rotations(views.angles()), views.imaging.image_size)
        for number, image in enumerate(images):
            Image.fromarray(image).save(place / f"{part}-{number}.png")


def run(spec: Predictions, folder: Path, device: torch.device) -> dict[str, float]:
    """Returns the seconds of each phase."""
    training, recipe = spec.run, spec.run.recipe
    start = time.perf_counter()
    write(training.training_views(), folder / "train")
    write(training.validation_views(), folder / "val")
    write(spec.views(), folder / "test")
    rendered = time.perf_counter()

    def loader(split: str) -> DataLoader[Any]:
        grey = transforms.Compose([transforms.Grayscale(), transforms.ToTensor()])
        images, mixed = datasets.ImageFolder(folder / split, grey), split == "train"
        # As many processes as ours has: one on a CPU.
        helpers = 0 if device.type == "cpu" else 4
        return DataLoader(images, recipe.batch_size, mixed, drop_last=mixed, num_workers=helpers)

    @torch.no_grad()
    def answers(batches: DataLoader[Any]) -> torch.Tensor:
        model.eval()
        return torch.cat([model(images.to(device)).argmax(1).cpu() for images, _ in batches])

    size = training.imaging.image_size
    model = models.build(recipe.architecture, classes=training.instances, image_size=size)
    model.to(device)
    batches, validation = loader("train"), loader("val")
    optimiser = torch.optim.AdamW(model.parameters(), weight_decay=recipe.weight_decay)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, recipe.learning_rate, recipe.epochs * len(batches)
    )
    for _ in range(recipe.epochs):
        model.train()
        for images, labels in batches:
            loss = torch.nn.functional.cross_entropy(model(images.to(device)), labels.to(device))
            optimiser.zero_grad()
            torch.autograd.backward(loss)
            optimiser.step()
            schedule.step()
        answers(validation)
    trained = time.perf_counter()
    torch.save([model.state_dict(), answers(loader("test"))], folder / "record.pt")
    return {
        "rendering": rendered - start,
        "training": trained - rendered,
        "the rest": time.perf_counter() - trained,
    }
