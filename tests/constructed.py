"""Made-up tables of the whole confirmation, in which each claim is plainly true, or plainly false.

They test the claims' statistics, and never reach a page.
"""

from itertools import product

import numpy as np
import pandas as pd

from askew.orientation import tables, wording
from askew.orientation.study import AIRPLANES, confirmation


def runs(study):
    """The study's confirmation with the airplanes', and a pilot run for pages to draw."""
    rows = [
        {
            "stage": stage,
            "lent": condition not in study.conditions,
            "undertrained": False,
            **tables.keys(condition),
            "repeat": spec.run.repeat + 1,
            "N": count,
            "Experiment": wording.experiment(study.setup, condition),
            "Seed": condition.seed,
        }
        for condition in dict.fromkeys([*study.conditions, AIRPLANES])
        for count in study.counts
        for spec in confirmation(study.setup, condition, count)
        for stage in ["confirmation", *["pilot"] * (spec.run.repeat == 0)]
    ]
    return pd.DataFrame(rows)


class World:
    """Has a method for each function of `tables` that claims read."""

    def __init__(self, true):
        self.true, self.random = true, np.random.default_rng(0)

    def filled(self, table, **columns):
        """Each column is given as its values if the paper is right, and if it is wrong."""
        noise = self.random.normal(0, 0.0005, (len(columns), len(table)))
        pairs = zip(columns.items(), noise, strict=True)
        return table.assign(**{name: both[not self.true] + e for (name, both), e in pairs})

    def crossed(self, study, **columns):
        return runs(study).merge(
            pd.DataFrame(product(*columns.values()), columns=list(columns)), how="cross"
        )

    def networks(self, study, zones=False):
        table = runs(study).assign(chance=0.02, authors=np.nan, seed_accuracy=1.0)
        late, control = table.N / 40, table.control
        band = np.where(control == "rotated", 0.95, 0.4 * late)
        return self.filled(
            table,
            accuracy=(0.3 * late, 0.02 - 0.013 * late),
            fully_seen_accuracy=(0.999, 0.97),
            near=(0.7, 0.03),
            band=(band, 0.3 - 0.2 * late + 0.1 * (control == "pretrained")),
            holes=(0.01, 0.6 * late),
            holes_among_tested=(0.4 * late, 0.1 - 0.05 * late),
        ).assign(
            **dict.fromkeys(["near_among_tested", "band_among_tested"], 0.5),
            **dict.fromkeys(["near_bets", "band_bets", "holes_bets"], 0.9),
        )

    def curves(self, study):
        table = self.crossed(study, epoch=range(1, 31)).assign(loss=0.1, validation_accuracy=0.9)
        table = table[~table.lent]
        return self.filled(table, accuracy=(np.minimum(table.epoch, 9) / 40, table.epoch / 40))

    def fits(self, study):
        table = runs(study)
        late, blocks = table.N / 40, table.category == "shepard_metzler"
        models = self.filled(
            table,
            small_angle=(0.5 - 0.1 * late + 0.3 * blocks, 0.5 + 0.3 * late - 0.3 * blocks),
            in_plane=(0.6 * late, 0.9 - 0.3 * late),
            small_angle_in_plane=(0.88, 0.7),
            all=(0.9, 0.7 - 0.3 * late),
            random_uniform=(0, 0.5),
            fully_seen_accuracy=(0, 0.5),
            seed_indicator=(0.5, 0),  # the reading that doesn't count says the opposite
        )
        fits = models.melt(list(table), var_name="model", value_name="r_judged")
        return fits.assign(r=0.5, r_coarse=fits.r_judged, r_masked=0.5, ceiling=1, authors=np.nan)

    def split(self, study):
        table = self.crossed(study, set=["G", "not G"]).assign(chance=0.02)
        inside = table.set == "G"
        return self.filled(table, accuracy=(0.01 + 0.3 * inside, 0.2 - 0.19 * inside))

    def invariance_scores(self, study, untrained=False):
        table = self.crossed(study, reading=["code", "text"], set=["G", "not G"])
        # The reading that doesn't count says the opposite.
        inside = (table.set == "G") == (table.reading == "code")
        vit = 0.02 * (table.family == "vit_base")
        return self.filled(
            table,
            tested=(0.5 + 0.3 * inside + vit, 0.9 - 0.2 * inside - vit),
            fully_seen=(0.55 + 0.3 * inside + vit, 0.3 + 0.2 * inside - vit),
            accuracy=(0.05 + 0.4 * (table.set == "G"),) * 2,
            fully_seen_accuracy=(0.99, 0.9),
        )

    def likenesses(self, study):
        table = self.crossed(study, trained=[True, False], neuron=range(256))
        return self.filled(table, r=(0.3 * table.trained, -0.3))

    def maps(self, study, points):
        table = self.crossed(study, pixels=[False, True], instance=range(4), step=range(12))
        instance, step = table.instance, table.step
        table = table.assign(tested=instance < 2, correct=True, y=0.0)
        # Clusters in order along a line, or instances and values that alternate along it.
        return self.filled(
            table, x=(100 * instance + step, 4 * step + instance), predicted=(step, step % 2)
        )

    def silencings(self, study, count):
        table = self.crossed(study, silenced=["none", "invariant", "matched"])
        cost = 0.1 * (table.silenced == "invariant")
        table = table.assign(invariance=0.9, activity=0.5)
        return self.filled(table, in_g=(0.4 - cost, 0.2 + cost), in_seed=(0.99, 0.99 - cost))
