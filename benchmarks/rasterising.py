"""The batched renderer's back end in PyTorch against the one in OpenGL, on every object."""

import os
import time
from typing import get_args

import numpy as np
from scipy.spatial.transform import Rotation

import askew.trainers.networks.models  # noqa: F401  (before anything renders; see its docstring)
from askew.renderers import backend, render, shapes
from askew.trainers import devices

VIEWS = {32: 200, 224: 4}  # of each object, at each image size


def main() -> None:
    devices.claim("auto")
    meshes = [
        shapes.instance(category, number)
        for category in get_args(shapes.Category)
        for number in range(shapes.INSTANCES)
    ]
    for size, count in VIEWS.items():
        poses, images, rates = Rotation.random(count, random_state=0).as_matrix(), [], []
        for name in "torch", "opengl":
            os.environ[backend.VARIABLE] = name
            render(meshes[0], poses, size)
            start = time.perf_counter()
            images.append(np.concatenate([render(mesh, poses, size) for mesh in meshes]))
            rates.append(len(images[-1]) / (time.perf_counter() - start))
            print(f"{size} px, {backend.current().name}: {rates[-1]:,.0f} images/s")
        gaps = np.abs(images[0].astype(np.int16) - images[1]).mean(axis=(1, 2))
        print(f"  Ratio: {rates[0] / rates[1]:.2f}")
        print(f"  Mean gap: {gaps.mean():.4f}; worst gap: {gaps.max():.3f}")


if __name__ == "__main__":
    main()
