# %% [markdown]
# # Can we measure how much an architecture assumes about space?
#
# The perspective paper says that its score $\sigma$, of how much an architecture assumes about
# space, predicts how much of its tolerance is innate and how much learned. But $\sigma$ is quoted,
# never measured. So we measure a stand-in, *stability*: how little a network's features change when
# the image moves by a pixel or two. Does it predict what $\sigma$ is said to?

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
test_images: allowed.TestImages | None = None  # under 500 or over 4000 retrains
focal_length: allowed.FocalLength = 1.0  # in image widths
max_angle: allowed.Angle = 60.0  # in degrees, at severity 1
off_axis: allowed.Offset = 0.175  # the shift at severity 1, in image widths
restricted_severity: allowed.Severity = 0.1  # the most that restricted training shows
include_zero: bool = False  # let severity 0 into the six stand-ins' means
train_designs: bool = False  # train those of the 18 designs' runs that are not published

# %% tags=["runs", "hide-input"]
from askew.perspective import designs
from askew.perspective.setup import Setup

setup = Setup(
    scale=scale, dataset=dataset, architectures=architectures, narrow=narrow, pretrained=pretrained,
    random_seed=random_seed, repeats=repeats, epochs=epochs, learning_rate=learning_rate,
    batch_size=batch_size, image_size=image_size, test_images=test_images,
    focal_length=focal_length, max_angle=max_angle, off_axis=off_axis,
    restricted_severity=restricted_severity,
)  # fmt: skip
eighteen = designs.setup(setup)
runs = designs.specs(eighteen, train_designs) + setup.answers()
runs += [spec for pair in setup.pairs() for spec in pair.stabilities]

# %% tags=["remove-input"]
from functools import partial
from itertools import product

import altair as alt
import numpy as np
import pandas as pd

from askew import colours
from askew.claims.claim import Claim
from askew.claims.findings import Finding
from askew.metrics import tolerance
from askew.page import Prose, Table, described, not_run, rounded
from askew.perspective import authors, tables, verdicts, wording
from askew.perspective.charts import layers
from askew.perspective.study import PairedStudy
from askew.perspective.verdicts import both_readings, correlation, told
from askew.perspective.wording import LABELS, between, number
from askew.prose import listed
from askew.trainers.networks import priors

# %% tags=["hide-input"]
# The paper's six architectures: a row for each pair, distortion and severity, with its stability.
study = PairedStudy(setup)
conditions = tolerance.decompose(study.table())
conditions = conditions.merge(tables.stabilities(setup.pairs()), on=["design", "repeat"])
distorted = conditions[(conditions.severity > 0) | include_zero]

# The same for the 18 designs, and its means. Both are empty until all of their runs are in.
tested = designs.table(eighteen, runs)
each = tolerance.means(tested, ["design"])
undertrained = bool(each.a0.min() < PairedStudy(eighteen).learned_bar)
judged = partial(verdicts.judged, undertrained=undertrained)
what = "the correlation of untrained stability with"
falls = judged(f"{what} the learned fraction", correlation(each.untrained, each.fraction), below=0)

# %% tags=["remove-input"]
six = tolerance.means(distorted, ["design"])
meaning = "Our score is how little an untrained network's features change under a small shift."
relation = "its correlation with the learned share of tolerance is"
first_look = f"Over our {len(six)} networks, {relation} {correlation(six.untrained, six.fraction)}."
if each.empty:
    short = "We can measure a stand-in, but too few networks ran to tell what it predicts."
    rest = f"{meaning} {first_look} The larger study is not run with these parameters."
else:
    short = {
        "holds": "Yes: the more stable an untrained design, the less of its tolerance is learned.",
        "fails": "We can measure a stand-in, and it points the other way than the paper's score.",
    }.get(falls.verdict, "We can measure a stand-in, but can't show that it predicts anything.")
    rest = f"{meaning} Over {len(each)} designs, {relation} {falls.ours}."
wording.answer(short, f"{rest} For its own score, the paper prints {authors.CORRELATION:.2f}.")

# %% tags=["remove-input"]
wording.scale_note(setup if each.empty else eighteen)

# %% [markdown]
# ## Eighteen designs
#
# Six networks are too few to test a claim about architectures. So we take 18 of one size, six in
# each family, that differ in stem, patch size, pooling and locality. The
# [protocol](../perspective/protocol.ipynb#the-study-of-18-designs) fixed them, the score, the
# severities and the tests before their first run.
#
# Each is trained twice. *Innate* tolerance is the share of its accuracy that it keeps under
# distortion after *restricted* training, on hardly distorted images. *Learned* tolerance is what
# *diverse* training, on all severities, adds. The *learned fraction* is its share of the two.

# %% tags=["remove-input"]
if each.empty:
    reading = (
        f"**With these parameters, the designs are not run**: `results/` has "
        f"{sum(spec in runs for spec in eighteen.answers())} of the {len(eighteen.answers())} "
        "runs, and no verdict is given before all are in. Add `-p train_designs=true` to train "
        "them. At the usual settings that takes about eight CPU hours."
    )
else:
    curves = tables.learning_curves(eighteen.pairs()).groupby(["design", "regime"])
    last = curves.validation_accuracy.agg(lambda curve: curve.diff().iloc[-1])
    reading = (
        f"After diverse training, the designs name {between(each.a0)} of the undistorted images "
        f"correctly. The last epoch changed validation accuracy by {between(last, 'z.3f')}. At the "
        f"tested severities, the lowest accuracy of a restricted network is "
        f"{tested.restricted.min():.0%}, and chance is {1 / eighteen.data.classes:.0%}."
    )
Prose(reading)

# %% [markdown]
# ### Does stability predict tolerance?
#
# Each point is one design. If the paper is right, the upper points rise and the lower ones fall.

# %%
table = each[["untrained", "a0", "innate", "learned", "fraction"]].pipe(rounded, 4).reset_index()
table["Family"] = table.design.map(priors.FAMILIES).map(LABELS["family"])
table["Variant"] = table.design.map(lambda key: LABELS["variant"][key.partition(".")[2]])
base = alt.Chart(table, width=260, height=160).encode(
    shape=alt.Shape("Family:N", sort=None, title=None).legend(orient="bottom"),
    tooltip=["Family", "Variant", "untrained", "a0", "innate", "learned", "fraction"],
)
free = alt.Scale(zero=False, padding=10)
innate, learned = layers.circles(base, colours.INNATE), layers.circles(base, colours.LEARNED)
x = alt.X("untrained:Q", scale=free, title="Stability, untrained").axis(tickCount=5)
chart = alt.vconcat(
    innate.encode(x, alt.Y("innate:Q", scale=free, title="Innate tolerance, τI")),
    learned.encode(x, alt.Y("fraction:Q", scale=free, title="Learned fraction, φ")),
)
text = "Each design's innate tolerance and learned fraction against its untrained stability."
described(not_run() if each.empty else chart, text, table)

# %% tags=["remove-input"]
reading = ""
if len(each):
    flat = tolerance.means(tested[tested.distortion.isin(["tilt", "pan"])], ["design"])
    reading = (
        f"Stability correlates with innate tolerance at {correlation(each.untrained, each.innate)}"
        f", and with the learned fraction at {falls.ours}.\n\nThe off-axis distortion is itself a "
        "shift, which may favour our score. Under tilt and pan alone, the two correlations are "
        f"{correlation(flat.untrained, flat.innate)} and "
        f"{correlation(flat.untrained, flat.fraction)}."
    )
Prose(reading)

# %% [markdown]
# ### Are the families in the paper's order?
#
# Designs in one row differ only in their family. The paper would put the convolutional one furthest
# right, and the MLP furthest left.

# %%
x = alt.X("innate:Q", scale=free, title="Innate tolerance, τI").axis(tickCount=5)
chart = innate.encode(x, alt.Y("Variant:N", sort=None, title=None).axis(grid=True))
text = "Each design's innate tolerance, with a row for each variant."
described(not_run() if each.empty else chart, text, table)

# %% tags=["remove-input"]
reading = ""
if len(each):
    rows = table.pivot(index="Variant", columns="Family", values="innate")[table.Family.unique()]
    in_order = (rows.diff(axis=1).iloc[:, 1:] < 0).all(axis=1)
    averages = listed(f"{value:.3f} ({family})" for family, value in rows.mean().items())
    reading = (
        f"**They are in that order in {in_order.sum()} of the {len(rows)} rows.** Their mean "
        f"innate tolerance is {averages}. From best to worst, the family changes it by "
        f"{np.ptp(rows.mean()):.3f} on average, and the variant by {np.ptp(rows.mean(axis=1)):.3f}."
    )
Prose(reading)

# %% [markdown]
# ### Does learning make up for less innate tolerance?
#
# If it made up for all of it, every design would reach the same total, and lie on the dashed line.

# %%
ends = pd.DataFrame({"innate": [each.innate.min(), each.innate.max()]})
same_total = alt.Chart(ends.assign(learned=each.total.mean() - ends.innate).pipe(rounded, 4))
chart = same_total.mark_line(color=colours.TOTAL, strokeDash=[5, 3], strokeWidth=1) + learned
chart = chart.encode(x, alt.Y("learned:Q", scale=free, title="Learned tolerance, τL"))
text = "Each design's learned tolerance against its innate tolerance."
described(not_run() if each.empty else chart, text, table)

# %% tags=["remove-input"]
reading = ""
if len(each):
    null = tolerance.by_arithmetic(each.innate, each.total)
    reading = (
        f"**Of a lower innate tolerance, learning makes up a share of** {verdicts.made_up(each)}. "
        f"Innate tolerance is {between(each.innate)}, and the total {between(each.total)}.\n\n"
        "A falling line is no evidence by itself, since learned tolerance is the total less the "
        f"innate part. The points correlate at {correlation(each.innate, each.learned).value:z.3f}"
        f". With the totals shuffled among the designs, they typically do at {null.typical:z.3f}, "
        f"and {number(null.p, '.1%')} of shuffles give a correlation as low as ours. That measures "
        "how tight the line is, and [not how steep](../perspective/protocol.ipynb"
        "#a-weakness-found-after-the-runs). The total itself correlates with innate tolerance at "
        f"{correlation(each.innate, each.total)}."
    )
Prose(reading)

# %% [markdown]
# ### The five tests
#
# That of the learned fraction is computed at the top of the page.


# %%
def ahead(first: str, second: str) -> Finding:
    name = f"innate tolerance, {LABELS['family'][first]} less {LABELS['family'][second]},"
    lead = both_readings(each, lambda y: judged(name, verdicts.lead(y, first, second), above=0))
    return told(lead, f"I{name[1:]} is {{}}")


ordered = verdicts.all_of(ahead("convolutional", "attention"), ahead("attention", "mlp"))
rises = both_readings(
    each, lambda y: judged(f"{what} innate tolerance", correlation(each.untrained, y), above=0)
)
share = "the share of a lower innate tolerance that learning makes up"
recovered = judged(share, verdicts.made_up(each), above=0.8)
trade = verdicts.beyond_arithmetic(each, undertrained)

# %% tags=["hide-input"]
PairedStudy(eighteen).claims(
    Claim(
        "P15a",
        "",
        "Among 18 designs of one size, those with less innate tolerance to perspective learn more "
        "of it, beyond what arithmetic gives.",
        trade,
    ),
    Claim(
        "P16a",
        "",
        "Among 18 designs of one size, innate tolerance to perspective is highest for "
        "convolutions, then attention, then MLPs.",
        ordered,
    ),
    Claim(
        "P17a",
        "",
        "A design whose untrained features change less under a small shift has more innate "
        "tolerance to perspective.",
        told(rises, "r = {}"),
    ),
    Claim(
        "P18a",
        "",
        "A design whose untrained features change less under a small shift owes less of its "
        "tolerance to training.",
        told(falls, "r = {}"),
    ),
    Claim(
        "P20a",
        "",
        "Among 18 designs of one size, training on distortions makes up almost exactly for a lower "
        "innate tolerance.",
        told(recovered, "Learning makes up a share of {}"),
    ),
)

# %% [markdown]
# ## A first look, with the paper's six
#
# Here we measure stability on the restricted network, before and after its training. Its
# [definition](../perspective/protocol.ipynb#the-study-of-18-designs) was fixed before any learned
# fraction $\varphi$ of ours was computed. Again, we also take $\varphi$ from tilt and pan alone.
# These are the runs of [Table 3](../perspective/table3_by_architecture.ipynb), at all its
# severities, so their $\varphi$ can't be compared with that of the 18 designs.

# %%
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
table = study.labelled(pd.concat(points)).pipe(rounded, 4)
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
# The paper's thesis needs r to be negative. The 95% intervals are over architectures, as in
# [Figure 3](../perspective/fig3_families.ipynb), and are wide because there are so few.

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
    number(tolerance.trend(means.sigma, means[key]).r, "z.2f") for key in ("untrained", "trained")
)
Prose(
    f"{answer} These are {len(intervals)} looks at the same networks, and a trained network's "
    f"stability is partly learned. The quoted σ itself correlates {before} with the untrained "
    f"score and {after} with the trained one. Raw pixels score {distorted.pixels.mean():.3f}."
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
