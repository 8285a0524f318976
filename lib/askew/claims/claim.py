"""A chapter's claims, as it shows them and as `claims.json` lists them."""

import re
from collections import Counter
from dataclasses import dataclass, replace
from html import escape
from typing import Any

from askew.claims.findings import Finding, Verdict
from askew.media import CLAIMS
from askew.scales import Scale
from askew.wording import subscripted

_SIGNS = {"holds": "✓", "fails": "✗", "inconclusive": "?", "not comparable": "≠", "not run": "–"}


@dataclass(frozen=True)
class Claim:
    id: str
    place: str  # in the paper
    claim: str  # in our words
    finding: Finding
    paper: str = ""  # its own figure, where it prints one


class Claims:
    """`evidence` names the data and networks for which the verdicts speak."""

    def __init__(self, scale: Scale, evidence: str, *claims: Claim) -> None:
        self.scale, self.evidence, self.claims = scale, evidence, list(claims)
        if scale == "smoke":
            none = {"verdict": "not run", "ours": "", "cases": ()}
            changes: Any = none | {"notes": ["The smoke scale gives no verdicts."]}
            self.claims = [
                replace(each, finding=replace(each.finding, **changes)) for each in claims
            ]

    def entries(self) -> list[dict[str, Any]]:
        return [
            {
                "id": each.id,
                "claim": each.claim,
                "paper": each.paper or None,
                "ours": f"{each.finding.ours}. On {self.evidence}." if each.finding.ours else None,
                "n": each.finding.repeats,
                "scale": self.scale,
                "verdict": each.finding.verdict,
            }
            for each in self.claims
        ]

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        about = f"<p>These verdicts speak for {escape(self.evidence)}, at scale {self.scale}.</p>"
        html = subscripted(about + "".join(map(_card, self.claims)))
        return {
            "text/html": f'<div class="askew-claims">{html}</div>',
            CLAIMS: {"claims": self.entries()},
        }


def badge(verdict: Verdict) -> str:
    """The verdict in a word and a sign, so that it never rests on colour."""
    sign = f'<span aria-hidden="true">{_SIGNS[verdict]}</span>'
    return f'<span class="askew-verdict" data-verdict="{verdict}">{sign} {verdict}</span>'


def _counted(finding: Finding) -> list[str]:
    """A sentence on how the cases split, if they do."""
    counts = Counter(case.verdict for case in finding.cases)
    split = ", ".join(f"{verdict} {count}" for verdict, count in counts.most_common())
    return [f"Of its {len(finding.cases)} cases: {split}."] * (len(counts) > 1)


def _card(claim: Claim) -> str:
    finding = claim.finding
    facts = {
        "Paper": "; ".join(filter(None, [claim.place, claim.paper])),
        "Test": re.sub(r"^[a-z](?=[a-z])", lambda first: first[0].upper(), finding.test) + ".",
        "Ours": finding.ours,
        "Note": " ".join([*_counted(finding), *finding.notes]),
    }
    listed = "".join(
        f"<dt>{name}</dt><dd>{escape(text)}</dd>" for name, text in facts.items() if text
    )
    rows = "".join(
        f"<tr><td>{escape(case.label or 'all')}</td><td>{case.estimate}</td>"
        f"<td>{case.estimate.repeats}</td><td>{case.verdict}</td></tr>"
        for case in finding.cases
    )
    cases = (
        '<details><summary>Each case</summary><div class="askew-table"><table><tr><th>Case</th>'
        f"<th>Mean, 95% interval</th><th>n</th><th>Verdict</th></tr>{rows}</table></div></details>"
    )
    return (
        f'<div class="askew-claim" id="{claim.id}"><p>{badge(finding.verdict)} '
        f"<strong>{claim.id}.</strong> {escape(claim.claim)}</p><dl>{listed}</dl>"
        f"{cases * (len(finding.cases) > 1)}</div>"
    )
