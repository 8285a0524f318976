# %% [markdown]
# # Does size change the answer?
#
# The orientation paper trains a full ResNet-18 on images of 224 px. Most of this book trains a
# narrow ResNet on images of 32 px, which takes minutes on a CPU. Here we climb from ours to theirs
# in two steps: the full network on our small images, and then at 224 px with the paper's optimiser.
# All runs are on airplanes at seed $\hat{\alpha}$.

# %% tags=["parameters", "hide-input"]
from __future__ import annotations

from askew.parameters import Count, Index, Optional, Scale, check

scale: Scale = "small"
random_seed: Index = 0
repeats: Optional[Count] = None
epochs: Optional[Count] = None  # at 32 px
full_size: bool = False  # train the two runs at 224 px, which needs a GPU
full_size_epochs: Count = 24

# %% tags=["runs", "hide-input"]
from askew.orientation.setup import Condition, Setup
from askew.orientation.study import Study
from askew.runs import store

setup = Setup.of(check(globals()))
study = Study(setup, [Condition(), Condition(control="from_scratch")], [10, 40])
papers = Setup(scale="paper", random_seed=random_seed, repeats=repeats, epochs=full_size_epochs)
pair = papers.predictions(Condition(control="long"), [10, 40])
large = store.drawn(pair, full_size) if full_size or scale == "small" else []
runs = study.specs() + large

# %% tags=["remove-input"]
import altair as alt
import pandas as pd

from askew.orientation import authors, network, wording
from askew.orientation.charts import layers
from askew.page import Table, described, rounded, with_runs

networks = pd.DataFrame(
    {
        "Network": f"{each.run.recipe.title} at {each.run.image_size} px",
        "run": each.settings["run"],
        "fully_seen": each.run.fully_seen,
        **each.accuracies,
        **each.by_zone,
    }
    for each in network.load(runs)
)
groups = networks.groupby(["Network", "fully_seen"], sort=False)
means = groups.mean(numeric_only=True)
last = means.xs(40, level="fully_seen").reindex(["narrow ResNet at 32 px", "ResNet-18 at 32 px"])
narrow, full = last.iloc[0], last.iloc[1]
study.reading(
    f"""
**A larger network shows the same pattern, more weakly, and larger images are untested.** The full
ResNet-18 is right in {full.band:.0%} of the new poses that rotate a seen picture, and in
{full.holes:.1%} of the pictures of an unseen side. Over all new poses it scores
{full.accuracy:.0%}, and the narrow one {narrow.accuracy:.0%}. The runs at 224 px need a GPU, and
are not run.
""",
    given=(last.band > 10 * last.holes).all() and full.band < narrow.band and not large,
)

# %% tags=["remove-input"]
wording.scale_note(setup, [spec.run for spec in study.runs])

# %% [markdown]
# Dots are our runs, and lines join their means. Diamonds are the authors' 2021 results, which
# differ from ours in their objects and in a wider seed too.

# %%
drawn = networks[["run", "Network", "fully_seen", "accuracy"]].pipe(rounded, 3)
drawn["authors"] = [authors.quoted(Condition(), count, "accuracy") for count in drawn.fully_seen]
base = alt.Chart(drawn, width=260).encode(layers.ALONG_N)
colour = alt.Color("Network:N", title=None)
chart = alt.layer(
    base.mark_line().encode(alt.Y("mean(accuracy):Q", title="OoD accuracy"), colour),
    base.mark_circle().encode(alt.Y("accuracy:Q"), colour, tooltip=["Network", "run", "accuracy"]),
    layers.marks(base, "authors"),
).configure_legend(orient="bottom", direction="vertical")
described(chart, "OoD accuracy by N, for each size of network and image.", drawn)

# %% [markdown]
# A larger network that is trained for fewer epochs may only be less well trained. Its accuracy on
# the fully-seen instances shows whether it is. The *band* holds the seen pictures, turned, and the
# *holes* show an unseen side.

# %%
columns = {"fully_seen_accuracy": "Fully seen", "accuracy": "OoD", "band": "Band", "holes": "Holes"}
numbers = means[list(columns)].assign(repeats=groups.size()).reset_index()
shown = numbers.rename(columns=columns | {"fully_seen": "N", "repeats": "Runs"})
Table(shown, numbers=with_runs(numbers, networks, "Network", "fully_seen"))

# %% [markdown]
# ## Running the last step
#
# The paper trains for 100 epochs or more. Our default is meant to fit both runs into 20 minutes of
# a fast GPU, but it is an estimate, not a measurement. `--plan` measures your own device, so that
# you can set `full_size_epochs`.
#
# ```bash
# ./run --only beyond/size -p full_size=true --device cuda --plan
# ./run --only beyond/size -p full_size=true --device cuda
# ./run pack size.pyz --only beyond/size -p full_size=true  # or for a GPU elsewhere
# ```
#
# ## Provenance
#
# **The orientation paper** has no such figure.
#
# **Deviations** that bear on this page:
# [objects and images](../deviations.ipynb#objects-and-images),
# [training and testing](../deviations.ipynb#training-and-testing).
