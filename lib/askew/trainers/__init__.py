"""The networks, and one training loop for both papers. Importing this imports no torch."""

import warnings
from typing import Literal

# In a notebook, importing timm would print advice on progress bars that we don't use.
warnings.filterwarnings("ignore", "IProgress not found")


Split = Literal["training", "validation", "test"]
