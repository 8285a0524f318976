"""What pages call things, and the computed sentences that several chapters share.

No verdict depends on a word here.
"""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from askew.metrics.correlation import pearson
from askew.metrics.seeds import SYMBOLS
from askew.metrics.zones import stands_out
from askew.orientation.setup import Condition, Setup
from askew.orientation.specs import CONVERGED, Training
from askew.orientation.study import Study
from askew.prose import Prose, course, listed, scale_heading, span
from askew.renderers.shapes import INSTANCES
from askew.trainers.networks.architectures import NARROW, TITLES

NOTHING = "No run here gives this a value."
LITTLE = 0.01  # a change in accuracy under this is not called a rise or a fall

READINGS = {"code": "the code's reading", "text": "the text's reading"}
CATEGORIES = {
    "airplane": "Airplanes",
    "car": "Cars",
    "shepard_metzler": "Shepard-Metzler",
    "flightgear": "FlightGear aircraft",
}
OBJECTS = {
    "meshes": "meshes of your own",
    "airplane": "generated airplanes",
    "car": "generated cars",
    "flightgear": "FlightGear aircraft",
    "shepard_metzler": "Shepard-Metzler objects",
}
CONTROLS = {
    "pretrained": "pretrained",
    "rotated": "rotated images",
    "half_data": "half the data",
    "plain_adam": "plain Adam",
    "from_scratch": "from scratch",
    "long": "the paper's optimiser",
}
MODELS = {
    "random_uniform": "Null: random",
    "fully_seen_accuracy": "Null: fully-seen accuracy",
    "seed_indicator": "Null: in the seed or not",
    "small_angle": "Small angle",
    "in_plane": "In-plane",
    "small_angle_in_plane": "Small angle + in-plane",
    "all": "All components",
}


def experiment(setup: Setup, condition: Condition) -> str:
    """What sets a condition apart, other than its seed. A narrow network is called so."""
    if condition.family == "resnet18" and condition.control == "none":
        objects = filter(None, [condition.category, condition.tested_category])
        return " → ".join(CATEGORIES.get(each, "Your meshes") for each in objects)
    parts = setup.recipe(condition).title, CONTROLS.get(condition.control)
    name = ", ".join(filter(None, parts))
    return name[0].upper() + name[1:]


def heading(setup: Setup, condition: Condition) -> str:
    return f"{experiment(setup, condition)}, seed {SYMBOLS[condition.seed]}"


def scale_note(setup: Setup, runs: Sequence[Training] = ()) -> Prose:
    """The page's scale, and how its runs (or the scale's usual one) fall short of the paper's."""
    note = scale_heading(setup.scale)
    if shrunk := "; ".join(_shortfalls(setup, runs)):
        return Prose(f"{note}Against the paper, {shrunk}.")
    return Prose(f"{note}Nothing is smaller than in the paper.")


def _shortfalls(setup: Setup, runs: Sequence[Training]) -> Iterator[str]:
    ours, paper = (each.run(Condition(), 40) for each in (setup, Setup("paper")))
    recipes = [run.recipe for run in runs or [ours]]
    if ours.imaging.image_size < paper.imaging.image_size:
        yield f"images are {ours.imaging.image_size} px wide, not {paper.imaging.image_size}"
    images, papers_images = (
        run.instances * run.views_per_instance
        for run in (runs[0] if runs and runs[0].instances != INSTANCES else ours, paper)
    )
    if images < papers_images:
        yield f"a run trains on {images:,} images, not {papers_images:,}"
    used = {recipe.architecture for recipe in recipes}
    if narrow := [
        f"a {TITLES[name]} for {TITLES[full]}" for full, name in NARROW.items() if name in used
    ]:
        yield f"we use {listed(narrow)}"
    shorter = [each for each in recipes if each.epochs < paper.recipe.epochs]
    if short := sorted({end for each in shorter for end in (each.epochs, each.most_epochs)}):
        span = f"{short[0]} to {short[-1]}" if len(short) > 1 else short[0]
        unit = "epoch" if short == [1] else "epochs"
        yield f"training lasts {span} {unit}, not {paper.recipe.epochs} or more"
    experiments = Counter(
        replace(run, repeat=0, random_seed=0, draw="", watched_views=0) for run in set(runs)
    )
    if runs and (repeats := max(experiments.values())) < 5:
        count = "one run" if repeats == 1 else f"up to {repeats} runs"
        yield f"an experiment has {count}, not five"


def by_count(means: "pd.Series[float]", form: str = ".3f") -> str:
    """What a measure does, given its value at each N."""
    values = listed(f"{value:{form}} at N = {count}" for count, value in means.items())
    if len(means) < 2:
        return f"is {values}"
    moves = course(list(means)) if means.max() - means.min() >= LITTLE else "hardly changes"
    return f"{moves} as N grows: it is {values}"


def interval(low: float, high: float) -> str:
    """A range of angles, with π where it fits."""
    names = {math.pi: "π", math.pi / 2: "π/2"}
    return " to ".join(
        "−" * (end < 0) + names.get(abs(end), f"{abs(end):g}") for end in (low, high)
    )


def study_note(chapter: str, *studies: Study) -> Prose:
    """The page's scale and runs, with what it leaves out and the command that trains that."""
    setup, runs = studies[0].setup, [spec.run for each in studies for spec in each.runs]
    note = scale_note(setup, runs).text
    if studies[0].is_planned and setup.scale == "small":
        later, protocol = sum(bool(run.draw) for run in set(runs)), "../orientation/protocol.ipynb"
        note += (
            f"\n>\n> This page draws {len(set(runs)) - later} runs of the pilot and {later} of the "
            f"confirmation. [The protocol]({protocol}) says what those are."
        )
    if left_out := studies[0].left_out:
        scale = "" if setup.scale == "small" else f" --scale {setup.scale}"
        note += (
            f"\n>\n> The charts leave out {left_out} of this page's {len(studies[0].experiments)} "
            f"experiments, which are **not run** at this scale. To train them: "
            f"`./run{scale} --only {chapter} -p whole_grid=true`"
        )
    return Prose(note)


def share(flags: "pd.Series[bool]", what: str = "conditions") -> str:
    return f"{flags.sum()} of {len(flags)} {what}"


def _means(table: pd.DataFrame, by: str, column: str) -> pd.DataFrame:
    """Means over runs: a row for each condition that has any, and a column for each `by`."""
    groups = table[~table.lent].groupby(["Experiment", "Seed", by])
    return groups[column].mean().unstack().dropna(how="all")


def changes(table: pd.DataFrame, column: str) -> "pd.Series[float]":
    """For each condition that has both: a measure at the largest N less that at the smallest."""
    means = _means(table, "N", column)
    if len(means.columns) < 2:
        return pd.Series(dtype=float)
    return (means.iloc[:, -1] - means.iloc[:, 0]).dropna()


def growth(table: pd.DataFrame, column: str, measure: str) -> str:
    """How a measure changes from the smallest N to the largest."""
    if (change := changes(table, column)).empty:
        return f"No condition has {measure} at both ends of a range of N, so there is no trend."
    first, last = _means(table, "N", column).columns[[0, -1]]
    sentence = (
        f"From N = {first} to N = {last}, {measure} rises in {share(change >= LITTLE)} and falls "
        f"in {(change <= -LITTLE).sum()}, counting changes of {LITTLE} or more. "
        f"The change is {change.max():+z.3f} for {' at '.join(change.idxmax())}"
    )
    if len(change) > 1:
        lowest = " at ".join(change.idxmin())
        sentence += f", the highest, and {change.min():+z.3f} for {lowest}, the lowest"
    return f"{sentence}.{_caution(table[last == table.N])}"


def _caution(runs: pd.DataFrame) -> str:
    single = runs[~runs.lent].groupby(["Experiment", "Seed", "N"]).size().min() == 1
    return " Where a value is from a single run, a small difference may be noise." * bool(single)


def model_fit(fits: pd.DataFrame) -> str:
    """The full model against the paper's bar of 0.8, its two main parts, and the nulls."""
    means = _means(fits, "model", "r")
    if "all" not in means or (means := means.dropna(subset="all")).empty:
        return NOTHING
    masked, coarse, ceiling = (
        _means(fits, "model", each).reindex(columns=["all"])["all"]
        for each in ("r_masked", "r_coarse", "ceiling")
    )
    nulls = means[["random_uniform", "fully_seen_accuracy"]].stack()
    return (
        f"The full model's r is {span(means['all'])}, and passes the paper's 0.8 in "
        f"{share(means['all'] > 0.8)}. Noise caps r at about {span(ceiling)}. On cubelets twice "
        f"as wide, which hold more images, r is {span(coarse)} and passes 0.8 in "
        f"{share(coarse > 0.8)}. Without the seed's own cubelets it is {span(masked)}.\n\n"
        f"The in-plane component alone beats the small-angle one in "
        f"{share(means.in_plane > means.small_angle)}, "
        f"and the silhouette components change r by "
        f"{span(means['all'] - means.small_angle_in_plane)}. "
        f"The random and the fully-seen null give {span(nulls)}; knowing only where the seed is "
        f"gives {span(means.seed_indicator)}."
    )


def r_beside_the_authors(fits: pd.DataFrame) -> str:
    """How far our r lies from theirs at each seed, both without the seed's own cubelets."""
    quoted = fits[~fits.lent].dropna(subset=["authors", "r_masked"])
    keys = ["Seed", "Experiment", "N", "model"]
    means = quoted.groupby(keys, sort=False)[["r_masked", "authors"]].mean()
    gaps = (means.r_masked - means.authors).groupby("Seed", sort=False).mean()
    if gaps.empty:
        return ""
    by_seed = listed(f"{gap:+z.2f} at {seed}" for seed, gap in gaps.items())
    furthest = gaps.abs().idxmax()
    side = "above" if gaps[furthest] > 0 else "below"
    return f"Our r less the authors', as a mean over the bars with a diamond, is {by_seed}." + (
        f" So we are furthest from them at {furthest}, and {side} them there." * (len(gaps) > 1)
    )


def small_angle_lead(fits: pd.DataFrame) -> str:
    """For airplanes and cars, how far the small-angle component is ahead of the in-plane one."""
    vehicles = fits[fits.category.isin(["airplane", "car"]) & ~fits.transfer.astype(bool)]

    def lead(column: str) -> "pd.Series[float]":
        means = _means(vehicles, "model", column).reindex(columns=["small_angle", "in_plane"])
        return (means.small_angle - means.in_plane).dropna()

    if (coarse := lead("r_coarse")).empty:
        return ""
    by_seed = listed(f"{gap:+z.2f} at {at}" for at, gap in coarse.groupby("Seed").mean().items())
    sentence = (
        "For airplanes and cars, the paper ranks the in-plane component first. On the wider "
        f"cubelets, the small-angle component's r less the in-plane one's is {by_seed}."
    )
    both = pd.DataFrame({each: lead(each) for each in ("r_masked", "authors")}).dropna()
    if both.empty:
        return sentence
    return (
        f"{sentence} On the finer grid and without the seed's own cubelets, which the authors "
        f"leave out, its mean over conditions is {both.r_masked.mean():+z.2f}, and theirs is "
        f"{both.authors.mean():+z.2f}."
    )


def patterns(networks: pd.DataFrame) -> Prose:
    """For each condition: its trend in N, its pattern, and whether the task was learned."""
    own, paragraphs = networks[~networks.lent], []
    for (name, seed), runs in own.groupby(["Experiment", "Seed"], sort=False):
        trend = by_count(runs.groupby("N").accuracy.mean())
        paragraphs.append(
            f"*{name}, seed {seed}.* OoD accuracy {trend}. Chance is {runs.chance.iloc[0]:.2g}. "
            f"{pattern(runs)} {convergence(runs)}"
        )
    if not paragraphs:
        return Prose("Nothing on this page is run at this scale.")
    return Prose("\n\n".join([*paragraphs, _caution(own).strip()]))


def everywhere(flags: "pd.Series[bool]", always: str, sometimes: str, never: str) -> str:
    """The opening of an answer, by how many of the cases bear it out."""
    words = "These runs can't say." if flags.empty else always if flags.all() else sometimes
    return f"**{words if flags.any() or flags.empty else never}**"


def spread_of_the_pattern(networks: pd.DataFrame) -> "tuple[pd.Series[bool], str]":
    """For each condition, whether in-plane turns stand out at its largest N; and that in words."""
    own = networks[~networks.lent]
    last = own[own.groupby(["Experiment", "Seed"]).N.transform("max") == own.N]
    means = last.groupby(["Experiment", "Seed"])[["band", "holes", "chance"]].mean().dropna()
    flags = pd.Series([stands_out(*row) for row in means.to_numpy()], means.index, bool)
    # An undertrained network may hide the pattern, so its lack says nothing.
    flags = flags[flags | ~last.groupby(["Experiment", "Seed"]).undertrained.any()[flags.index]]
    if flags.empty:
        return flags, ""
    means = means.loc[flags.index]
    return flags, (
        "Where the picture is a seen one, turned, the networks are right in "
        f"{_percent(means.band)} of images, against {_percent(means.holes)} where the object shows "
        f"an unseen side. {_standing_out(flags)}"
    )


def _percent(values: "pd.Series[float]") -> str:
    return " to ".join(dict.fromkeys(f"{each:.1%}" for each in (values.min(), values.max())))


def _standing_out(flags: "pd.Series[bool]") -> str:
    if len(flags) == 1:
        return f"That is for one condition: {' at '.join(flags.index[0])}."
    return f"Those turns stand out in {share(flags)}."


def beside_the_authors(networks: pd.DataFrame) -> str:
    """Our OoD accuracy and theirs, at the largest N, in each condition that both have."""
    quoted = networks[~networks.lent].dropna(subset="authors")
    last = quoted[quoted.N.max() == quoted.N]
    means = last.groupby(["Experiment", "Seed"], sort=False)[["accuracy", "authors"]].mean()
    if means.empty:
        return ""
    named = len(_means(networks, "N", "accuracy")) > 1
    pairs = [
        f"{theirs:.1%} against our {ours:.1%}" + f" for {' at '.join(key)}" * named
        for key, (ours, theirs) in zip(means.index, means.to_numpy(), strict=True)
    ]
    return (
        f"Outside the seed, at N = {last.N.max()}, the authors' 2021 networks score "
        f"{', and '.join(pairs)}."
    )


def split(table: pd.DataFrame) -> "tuple[pd.Series[bool], str]":
    """For each experiment, whether it is above chance in G and not outside; and that in words."""
    groups = table[~table.lent].groupby(["Experiment", "Seed", "N", "set"])
    means = groups.accuracy.mean().unstack().reindex(columns=["G", "not G"]).dropna()
    if means.empty:
        return pd.Series(dtype=bool), NOTHING
    inside, outside = means["G"], means["not G"]
    chance = groups.chance.mean().unstack()["G"][means.index]
    return (inside > chance) & (outside <= chance), (
        f"Accuracy is higher in G than outside it in {share(inside > outside, 'experiments')}. "
        f"In G it is {span(inside, 3)}, and above chance in {(inside > chance).sum()} of them. "
        f"Outside G it is {span(outside, 3)}, and at or below chance in "
        f"{(outside <= chance).sum()}."
    )


def goes_together(scores: pd.DataFrame) -> "tuple[pd.Series[bool], str]":
    """Whether each of Figure 5's correlations passes its claim's bar; and that in words."""
    r, other = (
        pd.Series([pearson(points.tested, points[y], 3) for y in ("accuracy", "fully_seen")])
        for reading in READINGS
        for points in [scores[(scores.reading == reading) & ~scores.lent]]
    )
    if r.isna().any():
        return pd.Series(dtype=bool), "Too few of their scores are defined."
    text = listed(other.map("{:z.2f}".format).replace("nan", "undefined"))
    return r > [0.5, 0.8], (
        f"Over all runs, the partially-seen instances' invariance correlates {r[0]:z.2f} with "
        f"their accuracy, and {r[1]:z.2f} with the fully-seen instances' invariance. That is with "
        "invariance as the authors' code computes it. As their text defines it, the two "
        f"correlations are {text}."
    )


def pattern(runs: pd.DataFrame) -> str:
    """Whether in-plane turns stand out, at the largest N among runs of one condition."""
    zones = {"near": "near the seed", "band": "in the band", "holes": "in the holes"}
    found = runs[runs.N.max() == runs.N][[*zones, "chance"]].mean()
    scores = [f"{value:.3f} {zones[zone]}" for zone, value in found[[*zones]].dropna().items()]
    sentence = f"At N = {runs.N.max()}, accuracy is {listed(scores)}."
    if empty := [words for zone, words in zones.items() if pd.isna(found[zone])]:
        return f"{sentence} No test image lies {' or '.join(empty)}."
    figure = "The figure 8 with its two holes" if runs.seed.iloc[0] == "alpha" else "The band"
    out = stands_out(found.band, found.holes, found.chance)
    return f"{sentence} **{figure} {'stands out' if out else 'does not stand out'}.**"


def convergence(networks: pd.DataFrame) -> str:
    learned = networks.fully_seen_accuracy[~networks.lent]
    if short := (learned < CONVERGED).sum():
        return (
            f"**{short} of the {len(learned)} networks stay under {CONVERGED} on their fully-seen "
            f"instances** (the lowest is at {learned.min():.3f}), and are marked as undertrained. "
            "Such a network hides the effect, so it says little about the paper."
        )
    lowest = learned.min()
    return f"The task was learned: the lowest accuracy on fully-seen instances is {lowest:.3f}."


def parity(scores: pd.DataFrame, margin: float = 0.1) -> str:
    """How many points lie near the diagonal, under each reading."""
    gaps = (scores.fully_seen - scores.tested)[~scores.lent].abs().dropna()
    if gaps.empty:
        return NOTHING
    counts = [
        f"{share(gap <= margin, 'points')} under {READINGS[reading]}"
        for reading, gap in gaps.groupby(scores.reading)
    ]
    return f"The two scores are within {margin} of each other for {listed(counts)}."
