"""The paper's printed numbers, with distortions by their labels."""

from askew.compat.perspective import names
from askew.perspective import authors

CREDIT, CORRELATION, SEVEREST = authors.CREDIT, authors.CORRELATION, authors.SEVEREST
ARCHITECTURES = authors.NETWORKS.astype({"depth": int})
DISTORTIONS = authors.DISTORTIONS.rename(names.DISTORTIONS).rename_axis("Distortion")
