# %% [markdown]
# # Recognising things seen askew
#
# Show a network an object from a few sides only. From which other sides will it know it again?
# We repeated two papers' experiments on that question, with networks that we trained ourselves.

# %% tags=["parameters", "remove-input"]
from askew.parameters import Count, Index, Optional, Scale, check

scale: Scale = "small"
random_seed: Index = 0
repeats: Optional[Count] = None
epochs: Optional[Count] = None
dataset: Optional[str] = None  # the perspective paper's images

# %% tags=["runs", "remove-input"]
from askew.orientation.setup import Condition, Setup
from askew.orientation.study import Study
from askew.perspective import setup as perspective

check(globals())
setup = Setup(scale, random_seed, repeats, epochs=epochs)
study = Study(setup, [Condition()], [10, 40])
warped = perspective.Setup(scale, dataset, random_seed=random_seed, repeats=repeats, epochs=epochs)
runs = study.specs() + warped.answers()

# %% tags=["remove-input"]
from askew.metrics import tolerance
from askew.orientation import wording
from askew.page import Prose
from askew.perspective import authors
from askew.perspective.study import PairedStudy
from askew.prose import span
from askew_book.site import summary
from askew_book.site.turntable import turn_it_yourself

summary.Verdicts("answers")

# %% tags=["remove-input"]
note = wording.scale_note(setup, [spec.run for spec in study.runs]).text
Prose(note.replace("Against the paper", "Against the orientation paper"))

# %% [markdown]
# ## Turn it yourself
#
# Networks learned to tell airplanes apart. They saw some *fully*, in every pose, and the *tested*
# ones only nose down, rolled any way about the fuselage. Drag this one into another pose.

# %% tags=["remove-input"]
turn_it_yourself(study.networks, study.cube)

# %% [markdown]
# *The central figure.* Each map holds every pose, and the ring marks yours; click a square to go
# there. The brighter a square, the more often the tested airplanes were recognised in it, at any
# roll. They were trained only inside the orange box, the *seed*. Left and right of it, the picture
# is a seen one, turned. Above and below it lie the *holes*, where the airplane shows a side that
# was never seen. [Figure 3](orientation/fig3_accuracy_heatmaps.ipynb) reads the maps in full.
#
# ## The main claims
#
# These come from each paper's abstract, in our words. Each links to its test.
# A verdict speaks only for the data and the networks that we ran. See also
# [every claim](claims.md), and [how to read a verdict](verdicts.md).

# %% tags=["remove-input"]
summary.Verdicts("main")

# %% [markdown]
# The perspective paper names no dataset or training recipe, and describes its method as a
# controlled simulation (§5.3). So the data and the recipes behind our verdicts on it are ours.
#
# In numbers:

# %% tags=["remove-input"]
by_count = study.table("zones").groupby("fully_seen").mean(numeric_only=True)
few, many = by_count.loc[10], by_count.loc[40]
conditions = tolerance.decompose(PairedStudy(warped).table())
slanted = conditions.query("severity > 0 and distortion in ['tilt', 'pan']")
designs = tolerance.means(slanted, ["design"])
r = tolerance.trend(designs.sigma, designs.fraction).r
study.reading(
    f"""
- **New poses.** Our networks name an airplane in {few.accuracy:.0%} of the poses that they never
  saw it in, after seeing 10 other airplanes from every side, and in {many.accuracy:.0%} after
  seeing 40. A guess is right in {many.chance:.0%}.
- **Which poses.** With 40, they are right in {many.band:.0%} where the picture is a seen one,
  turned, and in {many.holes:.1%} where the airplane shows an unseen side.
- **Slanted pictures.** Under tilt and pan, whose angles the paper gives, training on such pictures
  supplies {span(designs.fraction, ".0%")} of six networks' tolerance. The paper has
  {span(authors.NETWORKS.fraction, ".0%")}. That share correlates {r:z.2f} with the paper's score
  for what an architecture assumes about space, where the paper has {authors.CORRELATION:.2f}.
""",
    given=dataset is None and many.accuracy > few.accuracy,
)

# %% [markdown]
# ## Beyond the papers
#
# We also asked questions of our own. Each links to its chapter.

# %% tags=["remove-input"]
summary.Verdicts("beyond")

# %% [markdown]
# ## Check it yourself

# %% tags=["remove-input"]
summary.Verdicts("repository")

# %% [markdown]
# Each page is a Python file under `book/`, with its parameters at the top. In a clone:
#
# ```bash
# ./run         # rebuild this site
# ./run verify  # check each figure against the stored runs
# ./run --only orientation/fig3 -p seed=gamma  # one chapter, with another parameter
# ```
#
# A run is trained only if its results are stored neither in the repository nor in your cache. The
# same code runs at three scales, and each page says which one it shows.
#
# | Scale | For | What it is |
# |---|---|---|
# | `smoke` | testing the code | A few images and steps. It gives no verdicts. |
# | `small` | laptops | Full-size datasets of small images, and narrow networks. |
# | `paper` | GPUs | The papers' networks and image size. |
#
# ## Where to start
#
# Chapters carry their paper's numbering. The orientation paper begins with
# [its experiment](orientation/fig1_paradigm.ipynb), and the perspective paper with
# [its distortions](perspective/table1_architectures.ipynb). Every number is computed from our
# runs, unless it is marked as a paper's or its authors'. The [deviations](deviations.ipynb) say
# where we depart from the papers, the [glossary](glossary.md) has the terms, and the
# [bibliography](bibliography.md) the sources.
