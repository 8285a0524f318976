"""Fifty aircraft that people modelled for FlightGear, read from Debian's package."""

import hashlib
import shutil
import subprocess
from functools import cache, lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from askew.errors import InputError
from askew.renderers.shapes import files
from askew.renderers.shapes.parts import Mesh

FOLDER = Path("/usr/share/games/flightgear/AI/Aircraft")
PICTURES = Path(__file__).with_suffix(".png")  # by tools/draw_aircraft.py; GPL-2+, like the models
VERSION = "2020.3.16"
_SHA256 = "5da6da04615f3f4d"  # how the digest of these files starts, in that version

# Picked from 100 of the package's airplanes by the rule of tools/choose_shapes.py, passing over
# three that are another version of one already picked. No network took part.
MODELS = (
    "220/Models/223.ac",
    "736/Models/736.ac",
    "787/Models/788.ac",
    "A346/Models/A346.ac",
    "A6M2/Models/a6m2.ac",
    "AT7/Models/AT7.ac",
    "b1900d/Models/b1900d.ac",
    "BAe-125/Models/bae125.ac",
    "Bae146-200/Models/bae146-200.2.ac",
    "beech-200/Models/beech-200.ac",
    "beech99/Models/beech99.ac",
    "Beechcraft-Staggerwing/Models/model17.ac",
    "bf109/Models/bf109g-ai.ac",
    "BNI/Models/BNI.ac",
    "c177/Models/c177.ac",
    "c182/Models/c182.ac",
    "c310u3a/Models/c310u3a.ac",
    "centrair-101/Models/centrair-101.ac",
    "Cessna208Caravan/Models/caravan.ac",
    "Cessna337/Models/Cessna337_SkymasterVH-WWC.ac",
    "Citation-Bravo/Models/bravo.ac",
    "CR9/Models/CR9.ac",
    "cri-cri/Models/MC-15.ac",
    "Cub/Models/Cub.ac",
    "DH7/Models/dh7.ac",
    "DH82/Models/DH82.ac",
    "Diamond-Da42/Models/da42.ac",
    "DR400/Models/dr400.ac",
    "Dragonfly/Models/Dragonfly.ac",
    "E-2C/Models/E-2C-model.ac",
    "eurofighter/Models/typhoon-ai.ac",
    "f-14b/Models/F-14-low-poly.ac",
    "F-15/Models/F-15-lowpoly.ac",
    "F-18/Models/F-18-model.ac",
    "F-4/F-4_lowpoly.ac",
    "FK9MK2/Models/fk9mk2.ac",
    "Fokker-100/Models/fokker100.ac",
    "Fokker-50/Models/fokker50.ac",
    "G-164/Models/G-164A.ac",
    "JA37/Models/JA-37-lowpoly.ac",
    "Lightning/Models/lightning-f1a.ac",
    "M11/Models/M1F.ac",
    "MiG-21bis/Models/MiG-21bis-lowpoly.ac",
    "Mirage2000/m2000-5_lowpoly.ac",
    "pa-28/Models/pa-28.ac",
    "seahawk/Models/SeaHawk-FGA6-WV859.ac",
    "SF3/Models/SF3.ac",
    "Spitfire/Models/spitfireIIa.ac",
    "SR-71/Blackbird-SR71A-lowpoly.ac",
    "tu154b/Model/tu154B.ac",
)


@cache
def lacking() -> str:
    """Why the aircraft can't be rendered on this machine; nothing if they can."""
    found = [FOLDER / name for name in MODELS]
    if not (shutil.which("assimp") and all(file.is_file() for file in found)):
        return "The FlightGear aircraft need Debian's flightgear-data-ai and assimp-utils."
    digest = hashlib.sha256(b"".join(file.read_bytes() for file in found)).hexdigest()
    if not digest.startswith(_SHA256):
        return f"The aircraft in {FOLDER} differ from those of flightgear-data-ai {VERSION}."
    return ""


@lru_cache(4)
def instance(number: int) -> Mesh:
    """At rest, centred and filling the unit sphere."""
    if reason := lacking():
        raise InputError(reason)
    with TemporaryDirectory() as folder:
        # As text: some models have lines among their faces, which spoil assimp's binary files.
        file = Path(folder, "aircraft.ply")
        source = FOLDER / MODELS[number]
        subprocess.run(
            ["assimp", "export", source, file, "-ptv", "-tri"], check=True, capture_output=True
        )
        return files.read(file, up="+y", forward="-x")
