# %% [markdown]
# # Can we measure how much an architecture assumes about space?
#
# The perspective paper scores how much each architecture assumes about space. It says that this
# score, $\sigma$, predicts how much of a network's tolerance is innate and how much learned. But it
# never says how $\sigma$ is measured. So we measure a score of our own, *stability*: how little an
# untrained network's features change when the image moves by a pixel or two.

# %% tags=["parameters", "hide-input"]
from __future__ import annotations

from askew.parameters import (  # isort: skip
    Angle, AnyNetwork, BatchSize, Count, FocalLength, ImageSize, Index, LearningRate, MethodName,
    Offset, Optional, Scale, Severity, Share, TestImages, check,
)  # fmt: skip

scale: Scale = "small"
dataset: Optional[str] = None  # fashion_mnist, cifar10, renders, or a folder of images
architectures: Optional[list[AnyNetwork]] = None  # the paper's six, unless you name some
narrow: Optional[bool] = None  # narrow networks in place of the full-size ones
pretrained: bool = False  # start full-size networks from their ImageNet weights
random_seed: Index = 0
repeats: Optional[Count] = None
epochs: Optional[Count] = None
method: Optional[MethodName] = None  # your own loss
learning_rate: Optional[LearningRate] = None
batch_size: Optional[BatchSize] = None
image_size: Optional[ImageSize] = None  # in pixels
test_images: Optional[TestImages] = None  # under 500 or over 4000 retrains
focal_length: FocalLength = 1.0  # in image widths
max_angle: Angle = 60.0  # in degrees, at severity 1
off_axis: Offset = 0.175  # the shift at severity 1, in image widths
restricted_severity: Severity = 0.1  # the most that restricted training shows
warped_share: Share = 0.0  # of its images have one fixed warp of any severity instead
include_zero: bool = False  # let severity 0 into the six stand-ins' means
train_designs: bool = False  # train those of the 18 designs' runs that are not published

# %% tags=["runs", "hide-input"]
from askew.perspective.setup import Setup
from askew.runs import store

setup = Setup.of(check(globals()))
eighteen = setup.eighteen()
planned = eighteen.with_stabilities()
runs = store.drawn(planned, train_designs or scale == "smoke") + setup.with_stabilities()

# %% tags=["remove-input"]
from itertools import product

import altair as alt
import numpy as np
import pandas as pd

from askew import colours
from askew.claims.claim import Claim
from askew.metrics import tolerance
from askew.page import Table, described, not_run, rounded
from askew.perspective import authors, charts, verdicts, wording
from askew.perspective.study import PairedStudy
from askew.prose import Prose, listed, span

# The paper's six architectures: a row for each pair, distortion and severity, with its stability.
study, larger = PairedStudy(setup), PairedStudy(eighteen)
conditions = tolerance.decompose(study.table()).merge(study.stabilities())
distorted = conditions[(conditions.severity > 0) | include_zero]

# The same for the 18 designs. It stays empty unless all of their runs are there.
is_run = set(planned) <= set(runs)
designs = conditions.iloc[:0]
if is_run:
    designs = tolerance.decompose(larger.table()).merge(larger.stabilities())
tested = designs[designs.severity.isin(verdicts.PROTOCOL_SEVERITIES)]
each = tolerance.means(tested, ["design"])
r_innate = verdicts.correlation(each.untrained, each.innate)
r_fraction = verdicts.correlation(each.untrained, each.fraction)

# A design is named by its family and its variant, as in "attention.plain".
family = pd.Series([name.partition(".")[0] for name in each.index], each.index, str)
variant = pd.Series([name.partition(".")[2] for name in each.index], each.index, str)
by_family, by_variant = (
    each.innate.groupby(key).transform("mean").var() / each.innate.var() if is_run else np.nan
    for key in (family, variant)
)

answer = f"""
**We can measure stability, but our planned tests don't show that it predicts tolerance.** Over
{len(each)} designs, its correlation with the share of tolerance that is learned is {r_fraction}.
The paper has {authors.CORRELATION:.2f} for its own score. We did find something that we hadn't
planned to look for: details such as the patch size explain {by_variant:.0%} of the variance in
innate tolerance, and the choice of convolution, attention or MLP only {by_family:.0%}.
"""
is_open = r_innate.low < 0 < r_innate.high and r_fraction.low < 0 < r_fraction.high
study.reading(answer, given=is_open and by_variant > 2 * by_family)

# %% tags=["remove-input"]
wording.scale_note(eighteen if is_run else setup)

# %% [markdown]
# ## Eighteen designs
#
# Six networks are too few to test a claim about architectures. So we take 18 of one size: three
# *families* (convolution, attention and MLP), each in six *variants* that differ in details. The
# [protocol](../perspective/protocol.ipynb#the-study-of-18-designs) fixed them, the score, the
# severities and the tests before their first run. In the event, their innate tolerances differ
# little; [another chapter's networks](priors_on_a_dial.ipynb) differ more.

# %% tags=["remove-input"]
if is_run:
    text = f"""
After training on distortions, the designs name {span(each.a0, ".0%")} of the undistorted images
correctly. The tests average over all four distortions, at the mild severities
{listed(verdicts.PROTOCOL_SEVERITIES)}. Even without such training, no design falls below
{tested.restricted.min():.0%} there, where a guess scores {1 / eighteen.data.classes:.0%}.
"""
    curves = larger.learning_curves().groupby(["design", "regime"]).validation_accuracy
    last = curves.agg(lambda curve: curve.diff().iloc[-1]).abs().max()
    text += f"The last epoch changed no run's accuracy by more than {wording.number(last)}."
else:
    text = """
**With these parameters, the designs are not run.** Add `-p train_designs=true` to train them. At
the usual settings that takes about eight CPU hours.
"""
Prose(text)

# %% [markdown]
# ### Does stability predict tolerance?

# %%
table = each[["untrained", "a0", "innate", "learned", "fraction"]].pipe(rounded, 4)
table["Family"] = family.map(wording.LABELS["family"])
table["Variant"] = variant.map(wording.LABELS["variant"])
table = larger.with_runs(table.reset_index())
base = alt.Chart(table, width=260, height=160).encode(
    shape=alt.Shape("Family:N", sort=None, title=None).legend(orient="bottom"),
    tooltip=["Family", "Variant", "untrained", "a0", "innate", "learned", "fraction"],
)
free = alt.Scale(zero=False, padding=10)
innate, learned = charts.circles(base, colours.INNATE), charts.circles(base, colours.LEARNED)
x = alt.X("untrained:Q", scale=free, title="Stability, untrained").axis(tickCount=5)
chart = alt.vconcat(
    innate.encode(x, alt.Y("innate:Q", scale=free, title="Innate tolerance, τI")),
    learned.encode(x, alt.Y("fraction:Q", scale=free, title="Learned fraction, φ")),
)
text = "Each design's innate tolerance and learned fraction against its untrained stability."
described(not_run() if each.empty else chart, text, table)

# %% [markdown]
# *Each point is one design. Innate tolerance is the share of its accuracy that it keeps under
# distortions that it hasn't trained on. The learned fraction is the share of its tolerance that
# training on them supplies. If the paper is right, the upper points rise and the lower ones fall.*

# %% tags=["remove-input"]
turns = designs[designs.distortion.isin(["tilt", "pan"])]
mild = tolerance.means(turns[turns.severity.isin(verdicts.PROTOCOL_SEVERITIES)], ["design"])
strong = tolerance.means(turns[turns.severity.isin([0.6, 0.8])], ["design"])
all_strong = tolerance.means(designs[designs.severity.isin([0.6, 0.8])], ["design"])
r_mild, r_strong, r_all_strong = (
    verdicts.correlation(rows.untrained, rows.fraction) for rows in (mild, strong, all_strong)
)
text = f"""
Both clouds lean the paper's way, but too weakly to rule out chance. Stability correlates with
innate tolerance at {r_innate}, and with the learned fraction at {r_fraction.value:.2f}.

The off-axis distortion is itself a shift, which may favour our score. Under tilt and pan alone,
both correlations vanish ({tolerance.trend(mild.untrained, mild.innate).r:z.2f} and
{r_mild.value:z.2f}). But that says little, since such mild turns leave almost nothing to learn: the
learned fraction is at most {mild.fraction.max():.2f}.

After seeing this, we also looked at the stronger severities 0.6 and 0.8. There the correlation with
the learned fraction happens to be {r_strong.value:.2f} again under tilt and pan. Over all four
distortions it is {r_all_strong}. That leaves out 0, but we hadn't planned the test.
"""
leans = r_fraction.value < 0 < r_innate.value
vanish = max(abs(tolerance.trend(mild.untrained, mild.innate).r), abs(r_mild.value)) < 0.1
as_told = vanish and mild.fraction.max() < 0.1 and abs(r_strong.value - r_fraction.value) < 0.01
study.reading(text, given=is_open and leans and as_told and r_all_strong.high < 0)

# %% [markdown]
# ### Are the families in the paper's order?

# %%
x = alt.X("innate:Q", scale=free, title="Innate tolerance, τI").axis(tickCount=5)
chart = innate.encode(x, alt.Y("Variant:N", sort=None, title=None).axis(grid=True))
text = "Each design's innate tolerance, with a row for each variant."
described(not_run() if each.empty else chart, text, table)

# %% [markdown]
# *The designs in a row differ only in their family. The paper would put the convolutional one
# furthest right, and the MLP furthest left. A row's name lists what it adds to the plain variant:
# a convolutional stem, finer patches, pooling, or mixing of neighbouring patches only ("local").*

# %% tags=["remove-input"]
grid = table.pivot(index="Variant", columns="Family", values="innate")
grid = grid.reindex(columns=["Convolutional", "Attention", "MLP"]).astype(float)
in_order = (grid.Convolutional > grid.Attention) & (grid.Attention > grid.MLP)
families, variants = grid.mean(), grid.mean(axis=1)
text = f"""
On average the families are in that order, with innate tolerances of
{listed(families.map("{:.3f}".format))}. But only {in_order.sum()} of the {len(grid)} rows are. And
the rows differ more than the families do: their means run from {span(variants, ".3f")}. The variant
explains {by_variant:.0%} of the variance among the designs, and the family {by_family:.0%}. We made
that comparison after seeing the data.
"""
on_average = families.is_monotonic_decreasing and not in_order.all()
study.reading(text, given=on_average and by_variant > by_family)

# %% [markdown]
# ### Does learning make up for less innate tolerance?

# %%
ends = pd.DataFrame({"innate": [each.innate.min(), each.innate.max()]})
same_total = alt.Chart(ends.assign(learned=each.total.mean() - ends.innate).pipe(rounded, 4))
chart = same_total.mark_line(color=colours.TOTAL, strokeDash=[5, 3], strokeWidth=1) + learned
chart = chart.encode(x, alt.Y("learned:Q", scale=free, title="Learned tolerance, τL"))
text = "Each design's learned tolerance against its innate tolerance."
described(not_run() if each.empty else chart, text, table)

# %% [markdown]
# *Learned tolerance is what training on distortions adds. If it made up for all of a lower innate
# tolerance, every design would reach the same total, and lie on the dashed line.*

# %% tags=["remove-input"]
made_up = verdicts.made_up(each)
null = tolerance.by_arithmetic(each.innate, each.total)
text = f"""
Learning makes up most of a shortfall, but not all. The share that it makes up is {made_up}. So the
designs start at {span(each.innate, ".0%")} and end closer together, at {span(each.total, ".0%")}.

A falling line is no evidence by itself, since learned tolerance is the total minus the innate part.
If we shuffle the totals among the designs, the line still falls, and on average makes up the whole
shortfall. Our designs make up less than that, which is why P15a fails. They do lie [closer to a
straight line](../perspective/protocol.ipynb#a-weakness-found-after-the-runs) than all but
{null.p:.1%} of the shuffles.
"""
study.reading(text, given=0.5 < made_up.low < made_up.high < 1 and null.p < 0.05)

# %% [markdown]
# ### The five tests
#
# We changed P15a's test after the runs. The protocol's test passed, but it asked how closely the
# points follow a line, and the claim is about how steep that line is.

# %%
ordered = [
    verdicts.both_readings(
        each,
        lambda y: larger.judge(
            "the convolutional design's innate tolerance, minus the attention one's,",
            verdicts.lead(y, "convolutional", "attention"),
            above=0,
        ),
    ),
    verdicts.both_readings(
        each,
        lambda y: larger.judge(
            "the attention design's innate tolerance, minus the MLP's,",
            verdicts.lead(y, "attention", "mlp"),
            above=0,
        ),
    ),
]
what = "the correlation of untrained stability with"
rises = verdicts.both_readings(
    each,
    lambda y: larger.judge(
        f"{what} innate tolerance", verdicts.correlation(each.untrained, y), above=0
    ),
)
falls = larger.judge(f"{what} the learned fraction", r_fraction, below=0)
recovered = larger.judge(verdicts.MADE_UP, made_up, above=0.8)
trade = larger.if_trained(verdicts.beyond_arithmetic(each))

# %% tags=["hide-input"]
larger.claims(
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
        rises,
    ),
    Claim(
        "P18a",
        "",
        "A design whose untrained features change less under a small shift owes less of its "
        "tolerance to training.",
        falls,
    ),
    Claim(
        "P20a",
        "",
        "Among 18 designs of one size, training on distortions makes up almost exactly for a lower "
        "innate tolerance.",
        recovered,
    ),
)

# %% [markdown]
# ## A first look, with the paper's six
#
# Before the 18 designs, we tried the score on the six narrow networks of
# [Table 3](../perspective/table3_by_architecture.ipynb), both untrained and after training on faint
# distortions. Its [definition](../perspective/protocol.ipynb#the-study-of-18-designs) was fixed
# before we computed any learned fraction $\varphi$. Here $\varphi$ includes the strong severities,
# so it can't be compared with that of the 18 designs.

# %%
turns = distorted[distorted.distortion.isin(["tilt", "pan"])]
scopes = {"All four": distorted, "Tilt and pan": turns}
scores = {
    "sigma": "σ, quoted",
    "untrained": "Stability, untrained",
    "trained": "Stability, trained",
}

# %% [markdown]
# Each score and choice of distortions gives one correlation over the six networks.

# %% tags=["hide-input"]
correlations = []
for (score, name), (scope, rows) in product(scores.items(), scopes.items()):
    means = tolerance.means(rows, ["design"])
    r = tolerance.trend(means[score], means.fraction).r
    correlations.append((name, scope, r, *tolerance.fisher_interval(r, len(means))))
intervals = pd.DataFrame(correlations, columns=["Score", "Distortions", "r", "low", "high"])
table = intervals.assign(label=intervals.Score + "; " + intervals.Distortions.str.lower())
table = study.with_runs(table).pipe(rounded, 4)

y = alt.Y("label:N", sort=list(table.label), title=None).axis(labelLimit=220)
x = alt.X("r:Q", title="Correlation with the learned fraction").scale(domain=[-1, 1])
base = alt.Chart(table, width=260, height=alt.Step(26)).encode(y, tooltip=list(intervals))
chart = alt.layer(
    alt.Chart(table[:1]).mark_rule(color="grey").encode(x=alt.datum(0)),
    base.mark_rule(color=colours.LEARNED, strokeWidth=2).encode(x="low:Q", x2="high:Q"),
    charts.circles(base, colours.LEARNED).encode(x.axis(tickCount=5)),
)
described(chart, "Each score's correlation with the learned fraction, with its interval.", table)

# %% [markdown]
# *The paper's thesis needs a correlation below 0. The lines are 95% intervals over architectures,
# and are wide because there are so few.*

# %% tags=["remove-input"]
clear = intervals[(intervals.low > 0) | (intervals.high < 0)]
six = tolerance.means(distorted, ["design"])
r_trained, r_untrained = (
    tolerance.trend(six.sigma, six[key]).r for key in ("trained", "untrained")
)
text = f"""
Only one interval leaves out 0: that for the trained networks' stability under tilt and pan, with a
correlation of {clear.r.mean():.2f}. But it is one of {len(intervals)} looks at the same networks,
and a trained network's stability is partly learned. The paper's σ resembles the trained score (a
correlation of {r_trained:z.2f}), and not the untrained one ({r_untrained:z.2f}).

The table has the scores themselves, as means over repeats. A stability of 1 means no change at all,
and raw pixels score {distorted.pixels.mean():.3f}.
"""
is_only = clear[["Score", "Distortions"]].to_numpy().tolist() == [
    [scores["trained"], "Tilt and pan"]
]
resembles = abs(r_untrained) < 0.3 and r_trained > 0.7
study.reading(text, given=is_only and resembles and not include_zero)

# %% tags=["hide-input"]
by_network = study.labelled(six[[*scores, "fraction"]].reset_index())
by_network = by_network.rename(columns=scores | wording.LABELS["measure"])
Table(by_network.drop(columns=["design", "runs"]), missing="undefined", numbers=by_network)

# %% tags=["remove-input"]
study.footnote()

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
