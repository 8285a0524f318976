# %% [markdown]
# # What do the perspective paper's tables say by themselves?
#
# Before any network is trained, the paper's printed numbers can be checked against each other. That
# also settles two things that its text leaves open. **Every number on this page is the paper's, or
# is worked out from the paper's.** The page is the same at every scale.

# %% tags=["parameters", "hide-input"]
from askew import parameters as allowed

scale: allowed.Scale = "small"

# %% tags=["remove-input"]
from askew.page import Prose, Table
from askew.perspective import arithmetic, names, printed
from askew.wording import scale_heading

Prose(scale_heading(scale) + "No run of ours enters this page.")

# %% [markdown]
# ## Innate tolerance is a straight line in the score
#
# The paper never says how $\sigma$ is measured. Here are its tolerances against it.

# %%
arithmetic.against_sigma()

# %% tags=["remove-input"]
intercept, slope, miss = arithmetic.line("innate")
learned_slope = arithmetic.line("learned")[1]
Prose(f"""
The line τI = {intercept:.4f} + {slope:.4f} σ misses no architecture by more than {miss:.4f}.

The slope of τL is {learned_slope:.4f}. So learning recovers {-learned_slope / slope:.0%} of what a
lower σ costs, where the text speaks of almost exact compensation.

From Tables 1 and 3, r between σ and φ is {arithmetic.correlation():.4f}; the paper prints
{printed.CORRELATION}. If every architecture had the same τL, it would be
{arithmetic.correlation(constant_learned=True):.4f}. So the correlation follows from τI alone.
""")

# %% [markdown]
# ## The learned fraction is not a ratio of means

# %%
fractions = arithmetic.fractions()
Table(fractions, digits=4)

# %% tags=["remove-input"]
above = fractions["Printed φ"] > fractions["τL / (τI + τL)"]
Prose(f"""
The printed φ is above the ratio of the printed means in {above.sum()} of {len(above)} rows. A mean
of each condition's own ratio comes out so when τL grows as τI falls, and that is how we compute φ.
""")

# %% [markdown]
# ## The means leave out severity 0
#
# The paper says that its means are over all six severities, and that the gap at severity 0 is zero.
# Then a sixth of each row's cells have $\tau_L = 0$, and the row's standard deviation can't be less
# than its mean over $\sqrt{5}$.

# %%
spreads = arithmetic.spreads()
Table(spreads, digits=4)

# %% tags=["remove-input"]
below = spreads["Printed ±"] < spreads["Least ±"]
gaps = printed.SEVEREST.gap.rename(names.FULL_SIZE)
most = printed.ARCHITECTURES.learned.rename(names.FULL_SIZE).idxmax()
Prose(f"""
The printed ± is below that bound in {below.sum()} of {len(below)} rows. So our means leave out
severity 0; the parameter `include_zero` puts it back.

Lastly, the smallest gap that the paper reports at severity 1 is {gaps.idxmin()}'s ({gaps.min()}),
while the network that it finds to learn the most is {most}.
""")

# %% [markdown]
# ## Provenance
#
# **The perspective paper** has no such figure. The numbers are from its Tables 1, 3 and 4 and its
# sections 4.2 and 4.7.
#
# **Deviations** that bear on this page:
# [tolerance](../deviations.ipynb#tolerance).
