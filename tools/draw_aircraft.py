"""Write the shapes' flightgear.png, by which a page shows the aircraft without their files."""

import numpy as np
from PIL import Image

from askew.orientation.charts.pictures import THREE_QUARTER
from askew.orientation.stimuli.views import Imaging
from askew.renderers.shapes import flightgear

if __name__ == "__main__":
    imaging = Imaging(image_size=128)
    images = [
        imaging.draw("flightgear", each, THREE_QUARTER)[0] for each in range(len(flightgear.MODELS))
    ]
    Image.fromarray(np.vstack(images)).save(flightgear.PICTURES, optimize=True)
