# %% [markdown]
# # Does size change the answer?
#
# The orientation paper trains a full ResNet-18 on images of 224 px. Most of this book trains a
# narrow ResNet on images of 32 px, which takes minutes on a CPU. Here we climb from ours to theirs
# in two steps: the full network on our small images, and then at 224 px with the paper's optimiser.
# All runs are on airplanes at seed $\hat{\alpha}$.

# %% tags=["parameters", "hide-input"]
from askew import parameters as allowed

scale: allowed.Scale = "small"
random_seed: allowed.Index = 0
repeats: allowed.Count | None = None
epochs: allowed.Count | None = None  # at 32 px
full_size: bool = False  # train the two runs at 224 px, which needs a GPU
full_size_epochs: allowed.Count = 24

# %% tags=["runs", "hide-input"]
from askew.orientation.setup import Condition, Setup
from askew.orientation.study import AIRPLANES, LONG, Study, is_published

setup = Setup(scale=scale, random_seed=random_seed, repeats=repeats, epochs=epochs)
study = Study(setup, [AIRPLANES, Condition(control="from_scratch")], [10, 40])
papers = Setup(scale="paper", random_seed=random_seed, repeats=repeats, epochs=full_size_epochs)
pair = papers.predictions(LONG, [10, 40])
large = [each for each in pair if full_size or (scale == "small" and is_published(each))]
runs = study.predictions + large

# %% tags=["remove-input"]
import altair as alt
import pandas as pd

from askew.metrics.zones import stands_out
from askew.orientation import authors, tables, wording
from askew.orientation.charts import layers
from askew.page import Prose, Table, described, rounded
from askew.prose import listed
from askew.trainers.networks.architectures import title

# %% [markdown]
# The table has a row for each network, with its accuracy outside the seed, at in-plane turns (the
# *band*) and where the airplane shows an unseen side (the *holes*).

# %%
networks = pd.DataFrame(
    {
        "Network": f"{title(each.run.recipe.architecture)} at {each.run.imaging.image_size} px",
        "N": each.run.fully_seen,
        **each.accuracies,
        **each.by_zone,
    }
    for each in tables.load(runs)
)
means = networks.groupby(["Network", "N"], sort=False).mean()

# %% tags=["remove-input"]
last = means.xs(40, level="N")
out = pd.Series([stands_out(*row) for row in last[["band", "holes", "chance"]].to_numpy()])
answers = (
    "The pattern is the same at each size that we ran.",
    "It does.",
    "No size shows the pattern.",
)
ours = listed(f"{value:.0%} for the {name}" for name, value in last.accuracy.items())
Prose(f"""
{wording.everywhere(out, *answers) if len(last) > 1 else "**Only one size is run here.**"} Seen
pictures, turned, stand out against unseen sides for {wording.share(out, "sizes")}. With 40
airplanes seen from every side, accuracy in new poses is {ours}. The authors have
{authors.quoted(AIRPLANES, 40, "accuracy"):.0%}.
{"" if large else "**The runs at 224 px are not run,** so the size of the images is untested."}
""")

# %% tags=["remove-input"]
wording.scale_note(setup, [spec.run for spec in study.predictions])

# %% [markdown]
# Dots are our runs, and lines join their means. Diamonds are the authors' 2021 results, which
# differ from ours in their objects and in a wider seed too.

# %%
drawn = networks[["Network", "N", "accuracy"]].pipe(rounded, 3)
drawn["authors"] = [authors.quoted(AIRPLANES, count, "accuracy") for count in drawn.N]
base = alt.Chart(drawn, width=260).encode(layers.ALONG_N)
colour = alt.Color("Network:N", title=None)
chart = alt.layer(
    base.mark_line().encode(alt.Y("mean(accuracy):Q", title="OoD accuracy"), colour),
    base.mark_circle().encode(alt.Y("accuracy:Q"), colour, tooltip=["Network", "N", "accuracy"]),
    layers.marks(base, "authors"),
).configure_legend(orient="bottom", direction="vertical")
described(chart, "OoD accuracy by N, for each size of network and image.", drawn)

# %% [markdown]
# A larger network that is trained for fewer epochs may only be less well trained. Its accuracy on
# the fully-seen instances shows whether it is.

# %%
columns = {"fully_seen_accuracy": "Fully seen", "accuracy": "OoD", "band": "Band", "holes": "Holes"}
runs_each = networks.groupby(["Network", "N"], sort=False).size()
Table(means[list(columns)].rename(columns=columns).assign(Runs=runs_each).reset_index())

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
