"""A paper's claims with their verdicts, as a chapter shows them."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from askew import templates
from askew.claims import plots
from askew.claims.findings import Finding, Verdict
from askew.claims.terms import linked
from askew.formats import CLAIMS
from askew.metrics import or_null
from askew.prose import subscripted
from askew.runs.scales import Scale


@dataclass(frozen=True)
class Claim:
    id: str
    place: str  # in the paper; empty for a question of our own
    claim: str  # in our words
    finding: Finding
    paper: str = ""  # its own figure, where it prints one


class Claims:
    """`evidence` names the data and networks for which the verdicts speak."""

    def __init__(self, scale: Scale, evidence: str, *claims: Claim) -> None:
        self.scale, self.evidence, self.claims = scale, evidence, list(claims)
        self._measured = claims
        if scale == "smoke":
            notes = ["The smoke scale gives no verdicts."]
            self.claims = [
                replace(each, finding=Finding("not run", each.finding.final.test, notes=notes))
                for each in claims
            ]

    def entries(self) -> list[dict[str, Any]]:
        return [
            {
                "id": each.id,
                "claim": each.claim,
                "paper": each.paper or None,
                "ours": f"{_named(final)}. On {self.evidence}." if final.ours else None,
                "n": final.repeats,
                "scale": self.scale,
                "verdict": final.verdict,
                "pilot": each.finding.verdict if each.finding.confirmation else None,
                "confirmed": final is not each.finding,
                "test": (each.finding.confirmation or each.finding).test,
            }
            for each in self.claims
            for final in [each.finding.final]
        ]

    def numbers(self) -> list[dict[str, Any]]:
        """Each case of each claim, for a sweep. The smoke scale has them too."""
        return [
            {
                "claim": each.id,
                "quantity": _quantity(part.test),
                "case": case.label,
                "value": or_null(case.estimate.value),
                "margin": or_null(case.estimate.margin),
            }
            for each in self._measured
            for part in each.finding.final.parts or [each.finding.final]
            for case in part.cases
        ]

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        cards = [(each, _facts(each), _plots(each.finding.final)) for each in self.claims]
        rescaled = any(case.logits for each in self.claims for case in each.finding.final.cases)
        html = templates.render(
            "claims.html",
            evidence=self.evidence,
            scale=self.scale,
            cards=cards,
            rescaled=rescaled,
            linked=linked,
        )
        data = {"claims": self.entries(), "numbers": self.numbers()}
        return {"text/html": subscripted(str(html)), CLAIMS: data}


def badge(verdict: Verdict) -> str:
    return str(templates.render("badge.html", verdict=verdict))


def _counted(finding: Finding) -> list[str]:
    """A sentence on how the cases split, if they do."""
    counts = Counter(case.verdict for case in finding.cases)
    split = ", ".join(f"{verdict} {count}" for verdict, count in counts.most_common())
    return [f"Of its {len(finding.cases)} cases: {split}."] * (len(counts) > 1)


def _notes(finding: Finding) -> list[str]:
    """A note that reports a test of one part alone says which."""

    def placed(note: str) -> str:
        own = [number for number, part in enumerate(finding.parts, 1) if note in part.notes]
        if len(own) != 1:
            return note
        return note.replace("the test gives", f"part {own[0]} of the test gives")

    return [placed(note) for note in finding.notes]


def _sentence(words: str) -> str:
    """A symbol that opens it, such as r, stays as it is."""
    return re.sub(r"^[a-z](?=[a-z])|^a(?= )", lambda first: first[0].upper(), words) + "."


def _quantity(test: str) -> str:
    """What a test measures. The pilot's and the protocol's words for it then agree."""
    what = re.sub(r"^.*We show |,? is (above |below |within ±)-?[\d.]+.*$", "", test)
    return _sentence(what).removesuffix(".")


def _named(finding: Finding) -> str:
    """What was measured, with each part under its quantity's name."""
    names = {f"part {n}:": f"{_quantity(each.test)}:" for n, each in enumerate(finding.parts, 1)}
    return re.sub(r"\bpart \d+:", lambda part: names.get(part[0], part[0]), finding.ours)


def _unnumbered(test: str) -> str:
    return re.sub(r"; part \d+: ", "; and ", test.removeprefix("part 1: "))


def _plots(finding: Finding) -> list[tuple[str, list[plots.Row]]]:
    """A plot for each part, under its test."""
    parts = [each for each in finding.parts or [finding] if each.cases]
    return [(_sentence(each.test), plots.rows(each)) for each in parts]


def _whose(claim: Claim) -> str:
    """Who chose the test's thresholds. A threshold of 0 is only the claim's direction."""
    chosen = set(re.findall(r"(?:above |below |within ±)(-?[\d.]*\d)", claim.finding.final.test))
    chosen.discard("0")
    quoted = chosen & set(re.findall(r"-?[\d.]*\d", claim.paper))
    whose = {"the paper's": quoted, "our choice": chosen - quoted}
    return "".join(
        f" The threshold of {each} is {name}."
        for name, some in whose.items()
        for each in sorted(some)
    )


def _facts(claim: Claim) -> dict[str, str]:
    first, final = claim.finding, claim.finding.final
    facts = {
        "Paper": "; ".join(filter(None, [claim.place, claim.paper])),
        "Test": _sentence(_unnumbered(final.test)) + _whose(claim),
        "Ours": final.ours * (len(final.cases) == 1),  # more are easier to read in the plot
        "Note": " ".join([*_counted(final), *_notes(final)]),
    }
    if final is not first:
        facts["Pilot"] = _sentence(
            ": ".join(filter(None, [first.verdict, _named(first) * (len(first.cases) <= 2)]))
        )
    elif first.confirmation:
        same = first.confirmation.test == first.test
        facts["Next"] = "The confirmation decides, once its runs are all in." + (
            f" Its test: {_unnumbered(first.confirmation.test)}." * (not same)
        )
    return facts
