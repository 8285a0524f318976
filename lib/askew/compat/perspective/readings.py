"""Sentences that are computed, so that they stay true when parameters change."""

import pandas as pd

from askew.compat.perspective import names, printed, results, tolerance
from askew.compat.perspective.study import Study, across_architectures, means
from askew.compat.perspective.tables import number
from askew.page import Prose, listed
from askew.perspective.setup import Setup
from askew.wording import course, span


def marks(study: Study) -> str:
    """What the mark on a name means, if the page has any."""
    if not study.all_cells.unmatched.any():
        return ""
    return (
        f"\n\n{tolerance.MARK.strip()} marks a network whose regimes differ by over "
        f"{tolerance.MATCHED} on undistorted images, in one repeat or more. Its τI and τL then "
        "hold a difference that has nothing to do with perspective."
    )


def order(cells: pd.DataFrame, by: str, measure: str) -> str:
    """The two ends of a ranking."""
    level = means(cells, by, measure)
    if level.isna().any():
        return f"is undefined for {listed(level.index[level.isna()])}, as it would divide by 0"
    if level.nunique() == 1:
        return f"is {level.iloc[0]:z.3f}" + " throughout" * (len(level) > 1)
    return (
        f"runs from {level.min():z.3f} ({level.idxmin()}) to {level.max():z.3f} ({level.idxmax()})"
    )


def base_accuracy(study: Study) -> Prose:
    pairs = study.all_cells.drop_duplicates(tolerance.PAIR)
    short = int((pairs.a0 < study.learned_bar).sum())
    bar = f"{study.learned_bar}, our bar for having learned the task"
    learned = (
        f"**{short} of the diverse networks stay under {bar}.**" if short else f"All pass {bar}."
    )
    return Prose(
        f"On average, a0 {order(pairs, 'Network', 'a0')}. The lowest of the {len(pairs)} single "
        f"runs is {pairs.a0.min():.3f}. {learned} The restricted network is the better one on "
        f"undistorted images in {(pairs.own_a0 > pairs.a0).sum()} of the pairs.{marks(study)}"
    )


def levelling(study: Study) -> Prose:
    curves = results.learning_curves(study.setup.pairs())
    last = curves.groupby(["Network", "Training", "Repeat"]).validation_accuracy.agg(
        lambda each: each.diff().iloc[-1]
    )
    if last.isna().all():
        return Prose("One epoch can't show whether training has levelled off.")
    return Prose(
        f"The last epoch changes validation accuracy by {span(last, 3)}. The learning rate falls "
        "to 0, so a flat end shows that a run has settled. A longer one may still do better."
    )


def decomposition(study: Study, by: str) -> Prose:
    cells = study.cells
    theirs = printed.DISTORTIONS if by == "Distortion" else printed.ARCHITECTURES
    return Prose(
        f"τI {order(cells, by, 'innate')}. Over the restricted network's own base, it "
        f"{order(cells, by, 'innate_own')}. τL {order(cells, by, 'learned')}, where the paper has "
        f"{span(theirs.learned, 4)}.{marks(study) * (by == 'Network')}"
    )


def shares(study: Study, by: str) -> Prose:
    cells = study.cells
    innate, learned = means(cells, by, "innate"), means(cells, by, "learned")
    return Prose(
        f"The innate part is the larger in {(innate > learned).sum()} of the {len(innate)} bars. "
        f"The whole bar {order(cells, by, 'total')}, and φ {order(cells, by, 'fraction')}."
        f"{marks(study) * (by == 'Network')}"
    )


def degradation(study: Study) -> Prose:
    severest = study.combined[study.combined.Severity == 1]
    moves = {each: means(study.combined, "Severity", each) for each in ("diverse", "restricted")}
    sentences = [
        f"After {regime} training, mean accuracy {course(list(curve))}, from {curve.iloc[0]:.3f} "
        f"to {curve.iloc[-1]:.3f}. At severity 1 it {order(severest, 'Network', regime)}."
        for regime, curve in moves.items()
    ]
    chance = f"Chance is {1 / study.setup.data.classes:.2g}."
    return Prose(" ".join([*sentences, chance]) + marks(study))


def correlation(study: Study) -> Prose:
    r = across_architectures(study.cells, "sigma", "fraction")[0]
    return Prose(
        f"Over our {len(study.setup.designs)} networks, r between σ and φ is {number(r, 'z.2f')}. "
        f"The paper prints {printed.CORRELATION}.{marks(study)}"
    )


def extremes(study: Study, from_severity: float) -> Prose:
    cells = study.all_cells[study.all_cells.Severity >= from_severity]
    cells = cells.assign(cell=cells.Network + ", " + cells.Distortion.str.lower())
    spreads = [means(cells, by, "fraction").std(skipna=False) for by in ("Distortion", "Network")]
    return Prose(
        f"φ {order(cells, 'cell', 'fraction')}. Its standard deviation is {number(spreads[0])} "
        f"between the columns' means, and {number(spreads[1])} between the rows'.{marks(study)}"
    )


def gaps(study: Study) -> Prose:
    combined = study.combined
    curve = means(combined, "Severity", "gap")
    return Prose(
        f"The mean gap {course(list(curve))} as severity grows, and is widest at "
        f"{curve.idxmax():g}. At severity 0 it "
        f"{order(combined[combined.Severity == 0], 'Network', 'gap')}; at severity 1 it "
        f"{order(combined[combined.Severity == 1], 'Network', 'gap')}.{marks(study)}"
    )


def camera(setup: Setup) -> Prose:
    lens = setup.camera
    kinds = listed(name.lower() for name in names.DISTORTIONS.values())
    return Prose(
        f"At severity $s$, the angle is $s$ × {lens.max_angle:g}° and the shift is $s$ × "
        f"{lens.off_axis:.1%} of the width along each axis, each in a direction drawn for the "
        f"image. The focal length is {lens.focal_length:g} × the width. Both regimes draw among "
        f"{kinds} for every image at every step: *diverse* training with $s$ up to 1, and "
        f"*restricted* training with $s$ up to {setup.restricted_severity:g}."
    )
