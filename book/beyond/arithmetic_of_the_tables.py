# %% [markdown]
# # What do the perspective paper's tables say by themselves?
#
# Before any network is trained, the paper's printed numbers can be checked against each other. That
# also settles two things that its text leaves open. **Every number on this page is the paper's, or
# is worked out from the paper's.** The page is the same at every scale.

# %% tags=["parameters", "hide-input"]
from __future__ import annotations

from askew.parameters import Scale, check

scale: Scale = "small"

# %% tags=["runs", "remove-input"]
check(globals())

# %% tags=["remove-input"]
import altair as alt
import numpy as np
import pandas as pd

from askew.metrics import tolerance
from askew.page import Table, described, diamonds
from askew.perspective import authors, verdicts, wording
from askew.prose import Prose, scale_heading
from askew.renderers import geometry

networks = authors.NETWORKS.rename(wording.LABELS["design"])
share = verdicts.made_up(networks).value
r = tolerance.trend(networks.sigma, networks.fraction).r
answer = f"""
**They say less than the paper's text.** The paper says that training makes up "almost exactly" for
what an architecture lacks in built-in tolerance to perspective. By its own table, training makes up
{share:.0%}. And its headline correlation of {r:.2f} would arise even if all architectures learned
the same amount. Their built-in tolerance is almost a straight line in the paper's own score for
them, and that alone gives the correlation.
"""
Prose(answer, given=share < 0.5 and r < -0.99)

# %% tags=["remove-input"]
Prose(scale_heading(scale) + "No run of ours enters this page.")

# %% [markdown]
# ## Innate tolerance is a straight line in the score
#
# *Innate* tolerance, $\tau_I$, is the share of its accuracy that a network keeps under distortions
# that it hasn't trained on. *Learned* tolerance, $\tau_L$, is what training on them adds, and
# $\varphi$ is the learned share of the two. The score $\sigma$ stands for how much an architecture
# assumes about space. The paper never says how it is measured.

# %%
table = networks.reset_index(names="Network").melt(["Network", "sigma"], ["innate", "learned"])
table["Measure"] = table.pop("variable").map(wording.LABELS["measure"])
x = alt.X("sigma:Q", title="The paper's σ").scale(domain=[0.3, 0.8]).axis(tickCount=5)
base = alt.Chart().encode(x=x, y=alt.Y("value:Q", title="Tolerance").axis(tickCount=5))
line = base.transform_regression("sigma", "value", groupby=["Measure"]).mark_line(color="#cccccc")
points = diamonds(base).encode(tooltip=["Network", "sigma", "value"])
headed = table.assign(Measure="The paper's " + table.Measure)
chart = alt.layer(line, points, data=headed, width=210)
chart = chart.facet(column=alt.Column("Measure:N", title=None))
text = "The paper's printed τI and τL against its σ, with fitted lines."
described(chart, text, table)

# %% [markdown]
# *The paper's two tolerances against its score, with a diamond for each architecture. Both panels
# have the same axis, so their slopes can be compared.*
#
# We fit those two lines. Then we correlate $\sigma$ with $\varphi$ as it would be if every
# architecture had the same $\tau_L$.

# %%
slope, intercept = np.polyfit(networks.sigma, networks.innate, 1)
miss = (networks.innate - intercept - slope * networks.sigma).abs().max()
learned_slope = tolerance.trend(networks.sigma, networks.learned).slope
same = networks.learned.mean()
r_if_same = tolerance.trend(networks.sigma, same / (networks.innate + same)).r

# %% tags=["remove-input"]
text = f"""
The line τI = {intercept:.4f} + {slope:.4f} σ misses no architecture by more than {miss:.4f}. The
slope of τL is only {learned_slope:.4f}. So learning recovers a small part of what a lower score
costs: {share:.0%}, by the slope of τL on τI.

From the paper's Tables 1 and 3, the correlation between σ and φ is {r:.4f}, as it prints. If every
architecture had the same τL, it would be {r_if_same:.4f}. So the correlation follows from τI alone.
"""
Prose(text, given=round(r, 4) == authors.CORRELATION and r_if_same <= r)

# %% [markdown]
# ## The learned fraction is not a ratio of means
#
# For each row of Tables 3 and 4, we work out $\varphi$ from the printed $\tau_I$ and $\tau_L$.

# %%
rows = pd.concat([networks, authors.DISTORTIONS.rename(wording.LABELS["distortion"])])
ratio = rows.learned / (rows.innate + rows.learned)
fractions = pd.DataFrame({"Printed φ": rows.fraction, "τL / (τI + τL)": ratio})
Table(fractions.reset_index(names="Row"), digits=4)

# %% tags=["remove-input"]
Prose(f"""
The printed φ is above the ratio of the printed means in {(rows.fraction > ratio).sum()} of
{len(rows)} rows. A mean of each condition's own ratio comes out so when τL grows as τI falls, and
that is how we compute φ.
""")

# %% [markdown]
# ## The means leave out severity 0
#
# The paper says that its means are over all six severities, and that the gap at severity 0 is zero.
# Then a sixth of each row's conditions have $\tau_L = 0$, and the row's standard deviation can't be
# less than its mean over $\sqrt{5}$.

# %%
least = rows.learned / np.sqrt(len(geometry.SEVERITIES) - 1)
spreads = pd.DataFrame({"Printed τL": rows.learned, "Printed ±": rows.learned_sd, "Least ±": least})
Table(spreads.reset_index(names="Row"), digits=4)

# %% tags=["remove-input"]
gaps = authors.SEVEREST.gap.rename(wording.LABELS["design"])
Prose(f"""
The printed ± is below that bound in {(rows.learned_sd < least).sum()} of {len(rows)} rows. So our
means leave out severity 0; the parameter `include_zero` puts it back.

Lastly, two of its results sit oddly together. It finds that {networks.learned.idxmax()} learns the
most. But at severity 1, the smallest gain in accuracy that it reports is {gaps.idxmin()}'s
({gaps.min()}).
""")

# %% [markdown]
# ## Provenance
#
# **The perspective paper** has no such figure. The numbers are from its Tables 1, 3 and 4 and its
# sections 4.2 and 4.7.
#
# **Deviations** that bear on this page:
# [tolerance](../deviations.ipynb#tolerance).
