"""Arrays in, numbers out. Nothing here knows of a run, a record or a chart.

The orientation paper:

    Table 1   the seeds                              seeds.SEEDS
    §2.3      Ψ, accuracy by orientation             cube.Cube.mean
    Eq. 1     A, closeness by a small turn           components.closeness
    Eq. 2     E, closeness by an in-plane turn       components.closeness
    §2.4      S_A and S_E, the silhouette's          components.components
    Eq. 3     each component's logistic              predictive.predict
    Eq. 4     the predictive model f                 predictive.predict, predictive.fit
    §2.5      G, the generalizable orientations      predictive.generalizable
    Eq. 5     a neuron's mean activity in a set      invariance.mean_activity
    Eq. 6     δ, a neuron's invariance               invariance.delta
    Eqs. 7-8  a network's invariance                 invariance.score

The perspective paper:

    Eq. 1     τtotal = τI + τL                       tolerance.decompose
    Eq. 2     τtotal, total tolerance                tolerance.decompose
    Eq. 3     τI, innate tolerance                   tolerance.decompose
    Eq. 4     τL, learned tolerance, and its share φ tolerance.decompose

Ours:

    near the seed, the band and the holes            zones.zones
    the answers under an offset                      offset.rivals
    a point's neighbour on a t-SNE map               neighbours.at_nearest
    Pearson's r                                      correlation.pearson
    means with their 95% intervals                   intervals.Estimate

A quantity that is undefined is NaN. JSON, which has no NaN, holds it as null.
"""

import math


def or_null(value: float) -> float | None:
    """A quantity as JSON holds it."""
    return None if math.isnan(value) else value
