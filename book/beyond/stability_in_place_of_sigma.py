# %% [markdown]
# # Can the spatial invariance score be measured?
#
# The perspective paper's $\sigma$ is quoted, never measured. So we measure a stand-in: how little a
# network's features change when the image moves a little. Does that predict the learned fraction
# $\varphi$, as $\sigma$ is said to?
#
# We move each test image by 1/32 and by 2/32 of its width, in four directions. *Stability* is the
# mean cosine between the penultimate features of an image and of its moved copy, after taking off
# the mean features of all images. We measure it on the restricted network, before and after its
# training. The definition was fixed before any $\varphi$ of ours was computed.

# %% tags=["parameters", "hide-input"]
from askew import parameters as allowed

scale: allowed.Scale = "small"
dataset: str | None = None  # fashion_mnist, cifar10, renders, or a folder of images
architectures: list[allowed.AnyNetwork] | None = None  # the paper's six, unless you name some
narrow: bool | None = None  # narrow networks in place of the full-size ones
pretrained: bool = False  # start full-size networks from their ImageNet weights
random_seed: allowed.Index = 0
repeats: allowed.Count | None = None
epochs: allowed.Count | None = None
learning_rate: allowed.LearningRate | None = None
batch_size: allowed.BatchSize | None = None
image_size: allowed.ImageSize | None = None  # in pixels
test_images: allowed.TestImages | None = None  # for each distortion and severity
focal_length: allowed.FocalLength = 1.0  # in image widths
max_angle: allowed.Angle = 60.0  # in degrees, at severity 1
off_axis: allowed.Offset = 0.175  # the shift at severity 1, in image widths
restricted_severity: allowed.Severity = 0.1  # the most that restricted training shows
include_zero: bool = False  # let severity 0 into the means

# %% tags=["runs", "hide-input"]
from askew.perspective.setup import Setup

setup = Setup(
    scale=scale, dataset=dataset, architectures=architectures, narrow=narrow, pretrained=pretrained,
    random_seed=random_seed, repeats=repeats, epochs=epochs, learning_rate=learning_rate,
    batch_size=batch_size, image_size=image_size, test_images=test_images,
    focal_length=focal_length, max_angle=max_angle, off_axis=off_axis,
    restricted_severity=restricted_severity,
)  # fmt: skip
runs = [*setup.answers(), *(spec for pair in setup.pairs() for spec in pair.stabilities)]

# %% tags=["remove-input"]
from itertools import product

import altair as alt
import pandas as pd

from askew import colours
from askew.metrics import tolerance
from askew.page import Prose, Table, described, listed
from askew.perspective import tables, wording
from askew.perspective.charts import layers
from askew.perspective.study import PairedStudy
from askew.perspective.wording import LABELS, number

wording.scale_note(setup)

# %% [markdown]
# The table has a row for each pair of networks, distortion and severity, with the pair's stability.
# The off-axis distortion is itself a shift, which would favour our score. So we also take $\varphi$
# from tilt and pan alone.

# %%
study = PairedStudy(setup)
conditions = tolerance.decompose(study.table())
conditions = conditions.merge(tables.stabilities(setup.pairs()), on=["design", "repeat"])
distorted = conditions[(conditions.severity > 0) | include_zero]
turns = distorted[distorted.distortion.isin(["tilt", "pan"])]
scopes = {"All four": distorted, "Tilt and pan": turns}
scores = {
    "sigma": "σ, quoted",
    "untrained": "Stability, untrained",
    "trained": "Stability, trained",
}

# %% [markdown]
# Each choice of distortions and of a score gives a point for each network, and a correlation.

# %%
points, correlations = [], []
for (scope, rows), (score, name) in product(scopes.items(), scores.items()):
    phi = tolerance.summary(rows, ["design"], "fraction").drop(columns="over_conditions")
    values = phi.design.map(tolerance.means(rows, ["design"])[score])
    points.append(phi.assign(Distortions=scope, Score=name, score=values))
    r = tolerance.trend(values, phi["mean"]).r
    correlations.append((name, scope, r, *tolerance.fisher_interval(r, len(phi))))

# %% [markdown]
# Lines show one standard deviation over repeats.

# %%
table = study.labelled(pd.concat(points)).round(4)
x = alt.X("score:Q", title=None).scale(zero=False, padding=10).axis(tickCount=3)
y = alt.Y("mean:Q", title="φ").scale(zero=False, padding=10).axis(tickCount=4)
shape = alt.Shape("Network:N", sort=list(table.Network.unique()), title=None)
base = alt.Chart().encode(x=x, tooltip=["Network", "score", "mean", "sd", "repeats"])
ours = layers.circles(base, colours.LEARNED).encode(y, shape.legend(orient="bottom", columns=3))
panel = alt.layer(ours, layers.whiskers(base, "y"), data=table, width=140, height=130)
column = alt.Column("Score:N", sort=list(scores.values()), title=None).header(orient="bottom")
chart = panel.facet(column=column, row=alt.Row("Distortions:N", title=None), spacing=14)
text = "φ against the quoted σ and against two measured scores."
described(chart.resolve_scale(x="independent", y="independent"), text, table)

# %% [markdown]
# The paper's thesis needs r to be negative. The 95% intervals are Fisher's. They treat our networks
# as a sample of architectures, and are wide because the sample is so small.

# %%
intervals = pd.DataFrame(correlations, columns=["Score", "Distortions", "r", "From", "To"])
intervals = intervals.sort_values("Score", key=lambda each: each.factorize()[0], kind="stable")
Table(intervals, digits=2, missing="undefined")

# %% tags=["remove-input"]
clear = intervals[(intervals.From > 0) | (intervals.To < 0)]
which = listed(
    f"*{row.Score}* on {row.Distortions.lower()} (r = {row.r:.2f})" for row in clear.itertuples()
)
answer = f"**The interval leaves out 0 for** {which}." if which else "**No interval leaves out 0.**"
means = study.means(distorted, "design")
before, after = (
    number(tolerance.trend(means.sigma, means[each]).r, "z.2f") for each in ("untrained", "trained")
)
Prose(
    f"{answer} The quoted σ itself correlates {before} with the untrained score and {after} "
    f"with the trained one. Raw pixels score {distorted.pixels.mean():.3f}."
)

# %% [markdown]
# These are the scores themselves, as means over repeats.

# %%
by_network = study.means(distorted, "design")[[*scores, "fraction"]]
Table(by_network.rename(columns=scores | LABELS["measure"]).reset_index(), missing="undefined")

# %% tags=["remove-input"]
Prose(study.footnote or "Each pair's regimes are about equal on undistorted images.")

# %% [markdown]
# ## Provenance
#
# **The perspective paper** has no such figure. Its Figure 3b draws $\varphi$ against the quoted
# score.
#
# **Deviations** that bear on this page:
# [the warp](../deviations.ipynb#the-warp),
# [data and training](../deviations.ipynb#data-and-training),
# [tolerance](../deviations.ipynb#tolerance).
