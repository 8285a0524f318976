"""The parts of the front page that follow from the verdicts and the answers of all chapters."""

import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import yaml
from markdown_it import MarkdownIt

from askew import __version__
from askew.prose import subscripted
from askew.runs.provenance import of_code
from askew_book.site import figures, outputs, overview, templates
from askew_book.site.chapters import Chapter, chapters
from askew_book.site.overview import Entry

EVERY_CLAIM = "claims"  # the part that lists them all; a Markdown page asks for it by PLACE
PLACE = "% The site puts the list of claims here."


class Paper(NamedTuple):
    title: str
    authors: str
    says: str
    main: Mapping[str, str]  # the claims of its abstract, by id, in words that need no glossary
    retest: str = ""  # the chapter that tests its thesis again, on more architectures


PAPERS = {
    "orientation": Paper(
        "Emergent Neural Network Mechanisms for Generalization to Objects in Novel Orientations",
        "Cooper et al., 2025",
        "a network learns from objects that it sees from every side to recognise other objects in "
        "new poses, but only where the picture is a familiar one, turned.",
        {
            "O1": "Networks recognise an object in poses that they never saw it in.",
            "O9": "They do so more often, the more other objects they have seen from every side.",
            "O6": "What those teach is to recognise a seen picture that is turned.",
            "O7": "Seeing more of them hardly raises accuracy where the object shows a side that "
            "was never seen.",
            "O23": "The more alike a network's neurons respond across poses to the fully seen "
            "objects, the more alike they do to the others.",
            "O27": "Other architectures succeed and fail in the same poses.",
        },
    ),
    "perspective": Paper(
        "Learned vs Innate Tolerance for Incorrect Perspective",
        "anonymous, 2026",
        "the less tolerance to pictures seen at a slant an architecture has built in, the more it "
        "learns from training on such pictures.",
        {
            "P6": "Without training on slanted pictures, convolutional networks tolerate them "
            "best.",
            "P15": "Architectures with less tolerance built in make up for it by learning more.",
            "P18": "The more an architecture assumes about space, the less of its tolerance is "
            "learned.",
            "P19": "What an architecture assumes about space predicts that share almost perfectly.",
        },
        retest="beyond/stability",
    ),
}


def answer(verdicts: Sequence[str]) -> str:
    """Whether a paper is reproduced, from the verdicts of its main claims."""
    holds, fails = verdicts.count("holds"), verdicts.count("fails")
    if holds and fails:
        return "Reproduced in part, and contradicted in part."
    if holds:
        return "Reproduced." if holds == len(verdicts) else "Reproduced in part."
    if fails:
        return "Not reproduced." if fails == len(verdicts) else "Contradicted in part."
    return "Not tested." if set(verdicts) == {"not run"} else "Neither reproduced nor contradicted."


def repository(root: Path) -> str:
    """Its address, if `_config.yml` or GitHub Actions gives one."""
    config = yaml.safe_load((root / "_config.yml").read_bytes())
    server, name = (os.environ.get(f"GITHUB_{each}") for each in ("SERVER_URL", "REPOSITORY"))
    given = (config.get("repository") or {}).get("url")
    return str(given or (f"{server}/{name}" if server and name else ""))


class Edition(NamedTuple):
    version: str  # as in "0.1.0, commit 2a083ca"
    commit: str | None  # an installed copy knows none
    address: str


def edition(root: Path) -> Edition:
    commit = of_code()["commit"]
    version = __version__ + (f", commit {commit[:7]}" if commit else "")
    return Edition(version, commit, repository(root))


def parts(
    root: Path, entries: Sequence[Entry], suffix: str, executed: Mapping[Chapter, Any] | None = None
) -> dict[str, str]:
    """The HTML of each, by name. Its links go to the chapters' files with this suffix.

    A chapter's answer comes from its `executed` notebook. If it has none, or a rerun with other
    parameters, the published answer stands, as its verdicts do.
    """
    every = chapters(root)
    links = {id: chapter.link(suffix) for id, chapter in every.items()}
    by_id = {entry["id"]: entry for entry in entries}
    papers = []
    for key, paper in PAPERS.items():
        main = [
            by_id.get(id, {"id": id, "verdict": "not run"}) | {"claim": words}
            for id, words in paper.main.items()
        ]
        verdicts = [each["verdict"] for each in main]
        own = [each for each in entries if overview.paper(each) == key]
        papers.append(
            paper._asdict()
            | {
                "key": key,
                "main": main,
                "answer": answer(verdicts),
                "main_counts": Counter(verdicts),
                "counts": overview.counts(own),
                "retest_counts": Counter(
                    each["verdict"] for each in entries if each["chapter"] == paper.retest
                ),
            }
        )
    said = {
        chapter.id: outputs.answer(notebook)
        for chapter, notebook in (executed or {}).items()
        if "notice" not in notebook.metadata.get("askew", {})
    }
    questions = [
        {
            "title": chapter.title,
            "link": links[id],
            "answer": _html(said.get(id, figures.answer(root / "results", id))),
            "counts": overview.counts([each for each in entries if each["chapter"] == id]),
        }
        for id, chapter in every.items()
        if id.startswith(f"{overview.OWN}/")
    ]
    values = {"papers": papers, "questions": questions, "links": links, "edition": edition(root)}
    made = {
        name: str(templates.render("front.html", part=name, **values))
        for name in ("answers", "main", "beyond", "repository", "counts")
    }
    return made | {EVERY_CLAIM: made["counts"] + overview.html(entries, links)}


def _html(answer: str) -> str:
    """Without its links, which lead from its own page. Only our subscripts count as HTML."""
    markdown = MarkdownIt("zero").enable(["emphasis", "backticks", "escape", "link"])
    html = markdown.render(re.sub("</?sub>", "", answer))
    return subscripted(re.sub(r"</?a\b[^>]*>", "", html))
