"""The paper's four tables, with its printed numbers beside ours."""

import pandas as pd

from askew.compat.perspective import names, printed
from askew.compat.perspective.study import Study
from askew.compat.perspective.tolerance import summary
from askew.perspective.wording import number, with_spread

PAPER = "Paper's"


def _printed(study: Study, by: str) -> pd.DataFrame:
    """By the values of `by`. A family's is the mean of its members' printed numbers."""
    table = printed.DISTORTIONS
    if by != "Distortion":
        groups = study.cells.groupby("design")[by].first()
        table = printed.ARCHITECTURES.reindex(groups.index).groupby(groups).mean()
    return table.assign(total=table.innate + table.learned)


def tolerances(study: Study, by: str) -> pd.DataFrame:
    """A row for each measure and each Network, Family or Distortion."""
    theirs = _printed(study, by)
    parts = []
    for measure in "innate", "learned", "total", "fraction":
        part = summary(study.cells, [by], measure)
        parts.append(part.assign(measure=measure, paper=part[by].map(theirs[measure])))
    return pd.concat(parts).round(4)


def base_accuracies(study: Study) -> pd.DataFrame:
    """Table 2."""
    pairs = study.all_cells.drop_duplicates(["design", "Repeat"])
    diverse, restricted = (summary(pairs, ["Network", "design"], each) for each in ("a0", "own_a0"))
    unmatched = pairs.groupby("design", sort=False).unmatched.sum()
    return pd.DataFrame(
        {
            "Network": diverse.Network,
            "a0": with_spread(diverse["mean"], diverse.sd),
            f"{PAPER} a0": [
                number(each, "g", "–") for each in diverse.design.map(printed.ARCHITECTURES.a0)
            ],
            "Restricted, s = 0": with_spread(restricted["mean"], restricted.sd),
            "Pairs": diverse.repeats,
            "Marked": unmatched.to_numpy(),
        }
    )


def decomposition(study: Study, by: str) -> pd.DataFrame:
    """Tables 3 and 4, whose ± is over conditions."""
    theirs, columns = _printed(study, by), {}
    for measure in "innate", "learned", "fraction":
        ours, symbol = summary(study.cells, [by], measure), names.MEASURES[measure]
        paper = theirs.loc[ours[by]]
        columns[by] = list(ours[by])
        if measure == "fraction":
            columns[symbol] = [number(each) for each in ours["mean"]]
            columns[f"{PAPER} {symbol}"] = [number(each, ".4f", "–") for each in paper[measure]]
        else:
            columns[symbol] = with_spread(ours["mean"], ours.over_conditions)
            columns[f"{PAPER} {symbol}"] = with_spread(paper[measure], paper[f"{measure}_sd"], 4)
    return pd.DataFrame(columns)


def over_repeats(study: Study, by: str) -> pd.DataFrame:
    """The same means with their ± over repeats, and τI under its other reading."""
    columns: dict[str, list[str]] = {}
    for measure, symbol in (names.MEASURES | {"innate_own": "τI, own base"}).items():
        ours = summary(study.cells, [by], measure)
        columns |= {by: list(ours[by]), symbol: with_spread(ours["mean"], ours.sd)}
    return pd.DataFrame(columns).assign(n=ours.repeats)
