# %% [markdown]
# # Does size change the answer?
#
# The orientation paper trains a full ResNet-18 on images of 224 px. Most of this book trains a
# narrow ResNet on images of 32 px, which takes minutes on a CPU. Two steps lead from ours to
# theirs: the full network on our small images, and then on large ones. Does it still recognise an
# airplane in a seen picture that is turned, but not from an unseen side, as in
# [Figure 3](../orientation/fig3_accuracy_heatmaps.ipynb)?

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
**The full network shows the same pattern, but larger images are untested.** With 40 airplanes fully
seen, it names the others in {full.band:.0%} of the turned pictures, and in {full.holes:.1%} of the
pictures of an unseen side. The narrow one scores {narrow.band:.0%} and {narrow.holes:.1%}. The runs
at 224 px need a GPU, and we have not made them.
""",
    given=(last.band > 10 * last.holes).all() and not large,
)

# %% tags=["remove-input"]
wording.scale_note(setup, [spec.run for spec in study.runs])

# %% [markdown]
# The chart shows accuracy outside the seed (OoD), by the number $N$ of fully-seen airplanes. Dots
# are our runs, and lines join their means. Diamonds are the authors' 2021 results, which also have
# other airplanes and a wider seed.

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

# %% tags=["remove-input"]
ends = groups.accuracy.agg(["min", "max"]).xs(40, level="fully_seen").reindex(last.index)
study.reading(
    f"""
At N = 40 the full network scores less on average, {full.accuracy:.1%} against
{narrow.accuracy:.1%}, but its runs lie within the range of the narrow one's. It trains for fewer
epochs, yet knows its fully-seen airplanes just as well.
""",
    given=full.accuracy < narrow.accuracy
    and ends.iloc[1].between(*ends.iloc[0]).all()
    and abs(full.fully_seen_accuracy - narrow.fully_seen_accuracy) < 0.01,
)

# %% [markdown]
# In the table, the *band* holds the turned pictures, and the *holes* the unseen sides.

# %%
columns = {"fully_seen_accuracy": "Fully seen", "accuracy": "OoD", "band": "Band", "holes": "Holes"}
numbers = means[list(columns)].assign(repeats=groups.size()).reset_index()
shown = numbers.rename(columns=columns | {"fully_seen": "N", "repeats": "Runs"})
Table(shown, numbers=with_runs(numbers, networks, "Network", "fully_seen"))

# %% [markdown]
# ## Running the last step
#
# The last step is two runs at 224 px, with the paper's optimiser but fewer than its 100 epochs. We
# estimate that they take 20 minutes on a fast GPU, but have not measured it. `--plan` measures your
# own device, so that you can set `full_size_epochs`.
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
