"""The perspective paper's chapters, executed on the published runs and on constructed ones."""

import ast
import re

import pytest
from conftest import ROOT

from askew.claims import overview
from askew.claims.claim import Claims
from askew.perspective import wording
from askew.site.chapters import chapters

CHAPTERS = {
    id: chapter
    for id, chapter in chapters(ROOT).items()
    if re.match("perspective/|beyond/(arithmetic|stability|offaxis|turning)", id)
}
PUBLISHED = overview.read(ROOT / "results")


def shown(id, **parameters):
    """What each cell of the chapter ends in. It runs in this process, to take in any patch."""
    names, found = {}, []
    for cell in re.split(r"^# %%", CHAPTERS[id].file.read_text(encoding="utf-8"), flags=re.M):
        tags, _, code = cell.partition("\n")
        body = ast.parse(code).body
        last = body.pop().value if body and isinstance(body[-1], ast.Expr) else None
        exec(compile(ast.Module(body, []), id, "exec"), names)
        if '"parameters"' in tags:
            names |= parameters
        if last:
            found.append(eval(compile(ast.Expression(last), id, "eval"), names))
    return found


def claims(id, **parameters):
    cards = (each for each in shown(id, **parameters) if isinstance(each, Claims))
    return {claim.id: claim.finding for each in cards for claim in each.claims}


@pytest.mark.parametrize("id", sorted({each["chapter"] for each in PUBLISHED} & set(CHAPTERS)))
def test_rewording_every_label_changes_no_verdict_and_no_case(id, monkeypatch):
    before = claims(id)
    for labels in wording.LABELS.values():
        # Each takes its neighbour's label, so that choosing by label would choose wrongly.
        texts = [*labels.values()]
        for key, text in zip(list(labels), [*texts[1:], texts[0]], strict=True):
            monkeypatch.setitem(labels, key, f"{text} reworded")
    monkeypatch.setattr(wording, "title", lambda name: f"{name[::-1]} reworded")
    after = claims(id)

    assert {name: each.final.verdict for name, each in after.items()} == {
        each["id"]: each["verdict"] for each in PUBLISHED if each["chapter"] == id
    }
    for name, finding in after.items():
        assert [case[1:] for case in finding.final.cases] == [
            case[1:] for case in before[name].final.cases
        ]
    assert "reworded" in repr(after)


@pytest.mark.parametrize("id", CHAPTERS)
def test_a_chapter_needs_nothing_that_only_old_chapters_do(id):
    text = CHAPTERS[id].file.read_text(encoding="utf-8")
    assert not re.search(r"askew\.compat|globals\(\)", text)
