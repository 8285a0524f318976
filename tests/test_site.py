"""The whole book, built from the published records and from nothing, in a browser."""

import json
import re

import jupytext
import nbclient
import pytest
from browser import MARKS, offline_chromium, visit, wait
from conftest import ROOT, run_all
from selenium.webdriver import ActionChains

from askew.publish.chapters import chapters
from askew.publish.markup import chart_html
from askew.publish.notebooks import ThisPython
from askew.publish.site import page

CHAPTERS = chapters(ROOT)
ARGUMENTS = {"small": [], "smoke": ["--scale", "smoke", "--fresh"]}
# What the stock theme logs on every page.
HARMLESS = "THEBE_JS_URL", "Got invalid theme mode"


@pytest.fixture(scope="module", params=ARGUMENTS)
def book(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    arguments = *ARGUMENTS[request.param], "--out", folder, "--cache", folder / "cache"
    done = run_all(*arguments, HF_HUB_OFFLINE="1", HF_HOME=str(folder / "downloads"))
    assert done.returncode == 0, done.stderr
    return request.param, folder, done.stdout


@pytest.fixture(scope="module")
def browser():
    with offline_chromium() as browser:
        yield browser


def test_the_published_book_makes_nothing_and_a_fresh_one_everything(book):
    scale, folder, printed = book
    reused, trained = map(int, re.search(r"reused: (\d+)\. Runs trained: (\d+)", printed).groups())
    if scale == "small":
        assert reused >= 5 and trained == 0 and not list((folder / "cache").iterdir())
    else:
        assert reused == 0 and trained == len(list(folder.glob("cache/records/orientation-*"))) > 0


@pytest.mark.parametrize("chapter", CHAPTERS.values(), ids=CHAPTERS)
def test_each_page_draws_offline(book, browser, chapter):
    scale, folder, _ = book
    file = page(ROOT, chapter, folder)
    visit(browser, file)
    notebook = folder / "notebooks" / chapter.file.relative_to(ROOT / "book").with_suffix(".ipynb")
    outputs = [
        each
        for cell in json.loads(notebook.read_bytes())["cells"]
        for each in cell.get("outputs", [])
    ]
    assert not [each for each in outputs if each["output_type"] == "stream"]
    marks = browser.execute_script(MARKS)
    assert len(marks) == sum("vegalite" in "".join(each["data"]) for each in outputs)
    assert all(marks) and (marks or chapter.id == "deviations")

    log = [entry["message"] for entry in browser.get_log("browser") if entry["level"] != "INFO"]
    assert not [message for message in log if not any(known in message for known in HARMLESS)]
    text = browser.execute_script("return document.querySelector('article').innerText")
    assert f"Scale: {scale}." in text and ("proves nothing about the papers" in text) == (
        scale == "smoke"
    )
    assert not re.search(r"\bnan\b|\$|\\[a-z]+", text, re.IGNORECASE)
    assert file.stat().st_size < 2_000_000


def test_hovering_over_a_cell_shows_the_object_there(book, browser):
    visit(browser, page(ROOT, CHAPTERS["orientation/fig3"], book[1]))
    cells = browser.find_elements("css selector", ".mark-rect.role-mark > path")
    pictures = []
    for cell in cells[1], cells[14]:
        browser.execute_script(
            "arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})", cell
        )
        ActionChains(browser).move_to_element(cell).perform()
        shown = "const i = document.querySelector('#vg-tooltip-element.visible img');"
        pictures.append(wait(browser, shown + "return i && i.naturalWidth > 0 && i.src"))
    assert pictures[0] != pictures[1]


def test_each_panel_of_a_grid_stands_under_its_own_headings(book, browser):
    """Figure S5's grid is ragged, as the paper runs its ViT at one seed only."""
    visit(browser, page(ROOT, CHAPTERS["orientation/figS5"], book[1]))
    panels = browser.execute_script("""
        const cells = document.querySelector('.askew-chart g.role-scope.cell').children;
        return [...cells].map(each => each.__data__).map(
            ({datum, x, y}) => [datum.Experiment, y, datum.Seed, x])
    """)
    assert len({(name, y) for name, y, _, _ in panels}) == 6
    assert len({(seed, x) for _, _, seed, x in panels}) == 4


def test_formulas_are_typeset(book, browser):
    visit(browser, page(ROOT, CHAPTERS["orientation/fig4"], book[1]))
    above, below = browser.find_elements("css selector", "math mfrac > *")[:2]
    assert above.rect["y"] + above.rect["height"] <= below.rect["y"] and below.rect["width"] > 20


def test_search_works_from_a_file(book, browser):
    browser.get((book[1] / "html/search.html").as_uri() + "?q=tankers")
    assert "fig2" in wait(browser, "return document.querySelector('ul.search a')?.href")


def test_text_in_a_chart_cannot_end_its_script():
    assert chart_html({"title": "</script><!--"}).count("<") == 4


def test_a_chapter_that_is_opened_as_a_notebook_trains_what_it_lacks(tmp_path, monkeypatch):
    monkeypatch.setenv("ASKEW_CACHE", str(tmp_path))
    monkeypatch.setenv("PYTHONPATH", str(ROOT / "lib"))
    source = CHAPTERS["orientation/fig1"].file.read_text().replace('= "small"', '= "smoke"')
    notebook = nbclient.execute(
        jupytext.reads(source, "py:percent"), kernel_name="python3", kernel_manager_class=ThisPython
    )
    assert len(list(tmp_path.glob("records/*"))) == 2
    assert "inside the seed" in notebook.cells[-1].outputs[0].data["text/markdown"]
