"""The batched renderer against pyrender called once per image, at 32 px on one thread.

pyrender is timed at its fastest: straight at 32 px, with its own antialiasing.
"""

import time
from collections.abc import Callable
from functools import partial
from typing import get_args

import numpy as np
from scipy.spatial.transform import Rotation

from askew.renderers import TOLERANCE, reference, render, shapes

POSES = Rotation.random(500, random_state=0).as_matrix()
FEW = POSES[:30]


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def main() -> None:
    print(f"category          batched/s  pyrender/s  ratio  mean and worst gap (≤ {TOLERANCE})")
    for category in get_args(shapes.Category):
        ours, theirs, differences = [], [], []
        for mesh in (shapes.instance(category, number) for number in range(shapes.INSTANCES)):
            gap = render(mesh, FEW, 32).astype(int) - render(mesh, FEW, 32, "pyrender")
            differences.append(np.abs(gap).mean(axis=(1, 2)))
            ours.append(seconds(partial(render, mesh, POSES, 32)) / len(POSES))
            theirs.append(seconds(partial(reference.draw, mesh, FEW, 32)) / len(FEW))
        fast, slow = 1 / np.mean(ours), 1 / np.mean(theirs)
        gaps = f"{np.mean(differences):.2f}, {np.max(differences):.2f}"
        print(f"{category:17} {fast:9,.0f} {slow:11,.0f} {fast / slow:5.1f}×  {gaps}")


if __name__ == "__main__":
    main()
