"""Computed sentences about a study's tables, which hold for any parameters."""

import pandas as pd

from askew.compat.orientation import prose, statistics
from askew.compat.orientation.grid import CONDITION, Study
from askew.compat.orientation.pattern import Pattern
from askew.compat.orientation.results import accuracies, load
from askew.orientation import wording
from askew.orientation.wording import NOTHING, share
from askew.page import Prose, listed
from askew.wording import span


def scale_note(chapter: str, *studies: Study) -> Prose:
    """The page's scale, with the cells that it leaves out and the command that fills them."""
    setup, cells = studies[0].setup, [cell for study in studies for cell in study.cells]
    note = wording.scale_note(setup, [spec.run for cell in cells for spec in cell.predictions]).text
    if left_out := sum(not cell.predictions for cell in cells):
        scale = "" if setup.scale == "small" else f" --scale {setup.scale}"
        note += (
            f"\n>\n> {left_out} of this page's {len(cells)} cells are **not run** at this "
            f"scale. To train them: `./run{scale} --only {chapter} -p whole_grid=true`"
        )
    return Prose(note)


def _named(conditions: pd.Index) -> str:
    return listed(f"{experiment} at {seed}" for experiment, seed in conditions)


def _means(table: pd.DataFrame, by: str, column: str = "value") -> pd.DataFrame:
    """Means over repeats: a row for each condition that has any, and a column for each `by`."""
    return table.groupby([*CONDITION, by])[column].mean().unstack().dropna(how="all")


def growth(table: pd.DataFrame, measure: str) -> str:
    """How a measure changes from the smallest N to the largest."""
    means = _means(table, "N")
    if len(means.columns) < 2 or means.iloc[:, [0, -1]].dropna().empty:
        return f"No condition has {measure} at both ends of a range of N, so there is no trend."
    first, last = means.columns[[0, -1]]
    change = (means[last] - means[first]).dropna()
    sentence = (
        f"From N = {first} to N = {last}, {measure} rises in {share(change > 0)}. "
        f"The change is {change.max():+.2f} for {_named(change.nlargest(1).index)}"
    )
    if len(change) > 1:
        lowest = _named(change.nsmallest(1).index)
        sentence += f", the highest, and {change.min():+.2f} for {lowest}, the lowest"
    single = " These are single runs, so a small change may be noise."
    return sentence + "." + single * bool(table.Repeat.max() == 1)


def model_fit(table: pd.DataFrame) -> str:
    """The full model against the paper's bar of 0.8, its two main parts, and the nulls."""
    means = _means(table, "model").dropna(subset="all")
    if means.empty:
        return NOTHING
    masked = _means(table, "model", "masked")["all"]
    nulls = means[["random_uniform", "fully_seen_accuracy"]].stack()
    return (
        f"The full model's r is {span(means['all'])}, and passes the paper's 0.8 in "
        f"{share(means['all'] > 0.8)}. Without the seed's own cubelets it is {span(masked)}. "
        f"Noise caps r at about {span(_means(table, 'model', 'ceiling')['all'])}. "
        f"The in-plane component alone beats the small-angle one in "
        f"{share(means.in_plane > means.small_angle)}, "
        f"and the silhouette components change r by "
        f"{span(means['all'] - means.small_angle_in_plane)}. "
        f"The random and the fully-seen null give {span(nulls)}; knowing only where the seed is "
        f"gives {span(means.seed_indicator)}."
    )


def split(table: pd.DataFrame) -> str:
    """Accuracy in G and outside it, against each other and against chance."""
    keys = [*CONDITION, "N"]
    means = table.groupby([*keys, "Set"]).value.mean().unstack().dropna()
    if means.empty:
        return NOTHING
    chance = table.groupby(keys).chance.mean()[means.index]
    return (
        f"Accuracy is higher in G than outside it in "
        f"{share(means['G'] > means['not G'], 'cells')}. "
        f"In G it is {span(means['G'], 3)}, and above chance in "
        f"{share(means['G'] > chance, 'cells')}. "
        f"Outside G it is {span(means['not G'], 3)}, and at or below chance in "
        f"{share(means['not G'] <= chance, 'cells')}. "
        f"G takes up {span(table.share[table.Set == 'G'])} of all orientations."
    )


def parity(table: pd.DataFrame, margin: float = 0.1) -> str:
    """How many points lie near the diagonal, under each reading."""
    gaps = (table["Fully seen"] - table["Partially seen"]).abs().dropna()
    if gaps.empty:
        return NOTHING
    counts = [
        f"{share(gap <= margin, 'points')} under the {reading}'s reading"
        for reading, gap in gaps.groupby(table.Reading)
    ]
    return f"The two scores are within {margin} of each other for {listed(counts)}."


def training_effect(table: pd.DataFrame) -> str:
    """What training does to invariance, from `tables.before_and_after`."""
    change = (table.Trained - table.Untrained).dropna()
    if change.empty:
        return NOTHING
    return (
        f"Training raises {share(change > 0, 'scores that are defined at both times')}; the "
        f"change is {span(change)}. A neuron that responds to everything alike is invariant "
        "too, so a high score by itself is no sign that anything was learned."
    )


def neighbours(views: pd.DataFrame) -> str:
    """How well a t-SNE map keeps instances apart."""
    same = statistics.beside_own_instance(views)
    return (
        f"A point's nearest neighbour on the map shows the same instance for "
        f"{same[~views.tested].mean():.0%} of the fully-seen views, and for "
        f"{same[views.tested].mean():.0%} of the partially-seen ones. The network names "
        f"{views.correct[~views.tested].mean():.0%} of the first and "
        f"{views.correct[views.tested].mean():.0%} of the second correctly."
    )


def patterns(study: Study) -> Prose:
    """For each condition that is run, its trend in N and whether the band stands out."""
    paragraphs = []
    for condition, cells in study.by_condition().items():
        if results := load([spec for cell in cells for spec in cell.predictions]):
            sentences = prose.trend(results), prose.pattern(results), prose.convergence(results)
            paragraphs.append(f"*{wording.heading(study.setup, condition)}.* {' '.join(sentences)}")
    if any(len(cell.predictions) == 1 for cell in study.cells):
        paragraphs.append("Where a value is from a single run, a small difference may be noise.")
    return Prose("\n\n".join(paragraphs) or "Nothing on this page is run at this scale.")


def generated_or_modelled(study: Study) -> Prose:
    """Whether the effect also shows in the study's first condition, FlightGear's aircraft."""
    cells, *_ = study.by_condition().values()
    if len(run := [cell for cell in cells if cell.predictions]) < 2:
        return Prose("An answer needs runs on the modelled aircraft at two values of N.")
    few, many = load(run[0].predictions), load(run[-1].predictions)
    low, high = (accuracies(each)["Tested, OoD"].mean() for each in (few, many))
    rises, band = high > low, Pattern.of(many).band_stands_out
    if rises and band:
        answer = "**No: the effect is there without them.**"
    elif any(result.undertrained for result in few + many):
        answer = "**These runs can't say**, as a network is undertrained."
    else:
        answer = (
            f"**They may:** {'part of ' * int(rises or band)}the effect is missing without them."
        )
    return Prose(
        f"{answer} On the modelled aircraft, OoD accuracy goes from {low:.3f} at "
        f"N = {run[0].fully_seen} to {high:.3f} at N = {run[-1].fully_seen}, and the band "
        f"{'stands out' if band else 'does not stand out'}."
        + " These are single runs, too few to say which objects show it more."
        * (len(many) == 1)
    )
