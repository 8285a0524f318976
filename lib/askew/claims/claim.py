"""A paper's claims with their verdicts, as a chapter shows them."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from askew import templates
from askew.claims.findings import Finding, Verdict
from askew.media import CLAIMS
from askew.scales import Scale
from askew.wording import subscripted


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
                "ours": f"{final.ours}. On {self.evidence}." if final.ours else None,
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

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        cards = [(each, _facts(each)) for each in self.claims]
        html = templates.render(
            "claims.html", evidence=self.evidence, scale=self.scale, cards=cards
        )
        return {"text/html": subscripted(str(html)), CLAIMS: {"claims": self.entries()}}


def badge(verdict: Verdict) -> str:
    return str(templates.render("badge.html", verdict=verdict))


def _counted(finding: Finding) -> list[str]:
    """A sentence on how the cases split, if they do."""
    counts = Counter(case.verdict for case in finding.cases)
    split = ", ".join(f"{verdict} {count}" for verdict, count in counts.most_common())
    return [f"Of its {len(finding.cases)} cases: {split}."] * (len(counts) > 1)


def _sentence(words: str) -> str:
    return re.sub(r"^[a-z](?=[a-z])", lambda first: first[0].upper(), words) + "."


def _facts(claim: Claim) -> dict[str, str]:
    first, final = claim.finding, claim.finding.final
    facts = {
        "Paper": "; ".join(filter(None, [claim.place, claim.paper])),
        "Test": _sentence(final.test),
        "Ours": final.ours,
        "Note": " ".join([*_counted(final), *final.notes]),
    }
    if final is not first:
        facts["Pilot"] = _sentence(": ".join(filter(None, [first.verdict, first.ours])))
    elif first.confirmation:
        same = first.confirmation.test == first.test
        facts["Next"] = "The confirmation decides, once its runs are all in." + (
            f" Its test: {first.confirmation.test}." * (not same)
        )
    return facts
