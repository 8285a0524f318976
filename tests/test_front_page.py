"""The front page's answers, and its airplane in a browser, held to the library."""

import base64
import io
import json

import nbformat
import numpy as np
import pandas as pd
import pytest
from browser import offline_chromium, screen, touch, visit, wait
from bs4 import BeautifulSoup
from conftest import ROOT
from PIL import Image
from scipy.spatial.transform import Rotation
from selenium.webdriver import ActionChains, Keys

from askew import renderers
from askew.metrics.cube import Cube, unit
from askew.metrics.zones import zones
from askew.orientation import network
from askew.orientation.setup import Condition, Setup
from askew.orientation.stimuli import objects
from askew.orientation.study import Study
from askew_book.site import figures, front, markup, overview, turntable
from askew_book.site.chapters import chapters

PUBLISHED = overview.read(ROOT / "results")
CUBE = Cube(20)


def part(name, entries, root=ROOT):
    return BeautifulSoup(front.parts(root, entries, ".html")[name], "html.parser")


def test_each_main_claim_is_a_claim_of_its_paper():
    papers = {each["id"]: overview.paper(each) for each in PUBLISHED}
    for key, paper in front.PAPERS.items():
        assert 3 <= len(paper.main) <= 6 and {papers.get(id) for id in paper.main} == {key}


@pytest.mark.parametrize(
    ("most", "first", "words"),
    [
        ("holds", "holds", "Reproduced. Of its 6 main claims, 6 hold."),
        ("holds", "fails", "in part, and contradicted in part. Of its 6 main claims, 5 hold and 1"),
        ("holds", "not run", "Reproduced in part. Of its 6 main claims, 5 hold and 1 is not yet"),
        ("inconclusive", "fails", "Contradicted in part. Of its 6 main claims, 1 fails and 5 are"),
        ("fails", "fails", "Not reproduced."),
        ("not run", "inconclusive", "Neither reproduced nor contradicted."),
        ("not run", "not run", "Not tested."),
    ],
)
def test_a_changed_verdict_changes_the_answer(most, first, words):
    entries = [each | {"verdict": first if each["id"] == "O1" else most} for each in PUBLISHED]
    orientation, perspective = part("answers", entries).select("[data-paper]")
    assert words in " ".join(orientation.text.split())
    assert perspective.strong.text == front.answer([most])
    assert part("main", entries).select_one(".askew-verdict")["data-verdict"] == first


def test_the_18_designs_stand_beside_the_perspective_papers_answer_and_leave_it_as_it_is():
    retested = {"P15a": "fails", "P16a": "fails", "P17a": "holds", "P18a": "holds", "P20a": "holds"}
    entries = [each | {"verdict": retested.get(each["id"], "inconclusive")} for each in PUBLISHED]
    orientation, perspective = part("answers", entries).select("[data-paper]")
    said = " ".join(perspective.text.split())
    assert said.endswith("Of 5 further tests on more architectures, 3 hold and 2 fail.")
    assert perspective.strong.text == "Neither reproduced nor contradicted."
    assert perspective.select("a")[-1]["href"] == "beyond/stability_in_place_of_sigma.html"
    assert "further" not in orientation.text


def test_the_list_counts_each_papers_claims():
    lines = part(front.EVERY_CLAIM, PUBLISHED).select(".askew-counts li")
    for line, key in zip(lines, front.PAPERS, strict=True):
        own = [each["verdict"] for each in PUBLISHED if each["chapter"].startswith(key)]
        assert f"{key} paper's {len(own)} claims, {own.count('holds')} hold" in line.text


def notebook(*texts, **about):
    shown = [nbformat.v4.new_output("execute_result", {"text/markdown": each}) for each in texts]
    cell = nbformat.v4.new_code_cell(outputs=shown)
    return nbformat.v4.new_notebook(cells=[cell], metadata={"askew": about})


def test_each_question_of_ours_shows_its_chapters_answer(clone):
    every = chapters(clone)
    chapter = every["beyond/recipe"]

    def shown(executed=None):
        html = BeautifulSoup(front.parts(clone, [], ".html", executed)["beyond"], "html.parser")
        questions = {each.a.text: each for each in html.select(".askew-question")}
        assert list(questions) == [every[id].title for id in every if id.startswith("beyond/")]
        return "".join(map(str, questions[chapter.title].select("p")[1:]))

    for said in "**Yes.**", "**No.**":
        executed = {chapter: notebook("> **Scale.**", f"\n{said} It is 3.", "**A later point.**")}
        assert figures.publish(executed, list(every), clone / "results") == 1
    assert figures.publish(executed, list(every), clone / "results") == 0
    published = "<p><strong>No.</strong> It is 3.</p>"
    assert shown() == shown({chapter: notebook("**A rerun.**", notice="It differs.")}) == published
    assert shown({chapter: notebook("**τ<sub>I</sub>** of <i>, [here](other.ipynb).")}) == (
        "<p><strong>τ<sub>I</sub></strong> of &lt;i&gt;, here.</p>"
    )
    assert "No answer" in shown({chapter: notebook("Nothing in bold.")})


def test_an_address_is_shown_only_where_one_is_given(clone, monkeypatch):
    monkeypatch.delenv("GITHUB_REPOSITORY", raising=False)
    assert not part("repository", [], clone).a
    monkeypatch.setenv("GITHUB_SERVER_URL", "https://example.org")
    monkeypatch.setenv("GITHUB_REPOSITORY", "some/fork")
    assert part("repository", [], clone).a["href"] == "https://example.org/some/fork"
    with open(clone / "_config.yml", "a") as file:
        file.write("repository:\n  url: https://example.org/askew\n")
    assert part("repository", [], clone).a.text == "https://example.org/askew"


@pytest.fixture(scope="module")
def results():
    published = Study(Setup("small"), [Condition()], [10, 40]).specs()
    return network.load([each for each in published if each.run.repeat == 0])


@pytest.fixture(scope="module")
def browser(results, tmp_path_factory):
    table = turntable.turn_it_yourself(results, CUBE)
    style, script = ((markup.STATIC / f"turntable.{end}").read_text() for end in ("css", "js"))
    assert len(table.html + json.dumps(table.chart.to_dict()) + style + script) < 1_000_000
    page = markup.lone_page("", "", {}, table.chart.to_dict())
    file = tmp_path_factory.mktemp("turntable") / "page.html"
    file.write_text(f"{page}<style>{style}</style>{table.html}<script>{script}</script>")
    with offline_chromium() as browser:
        visit(browser, file)
        screen(browser, 1000)
        yield browser


def pose(browser):
    return np.array(
        browser.execute_script("return document.querySelector('.askew-turntable').pose")
    )


def assert_shows(browser, results):
    """The picture, the numbers and the marker are the library's for the page's pose."""
    angles, run = pose(browser), results[0].run
    url = browser.execute_script("return document.querySelector('canvas').toDataURL()")
    drawn = Image.open(io.BytesIO(base64.b64decode(url.partition(",")[2]))).convert("L").reduce(2)
    mesh = objects.mesh("airplane", run.tested_instances[0])
    (expected,) = renderers.render(mesh, renderers.rotations(angles[None]), 200)
    assert np.abs(np.asarray(drawn, int) - expected).mean() < 0.3

    square = np.floor(unit(angles)[1:] * CUBE.cubelets)
    for count, output in zip((10, 40), browser.find_elements("tag name", "output"), strict=True):
        views = pd.concat(each.tested for each in results if each.run.fully_seen == count)
        squares = np.floor(unit(views[["alpha", "beta", "gamma"]])[:, 1:] * CUBE.cubelets)
        accuracy = 100 * views.correct[(squares == square).all(axis=1)].mean()
        assert int(output.text.removesuffix("%")) == pytest.approx(accuracy, abs=0.55)

    rings = """return [...document.querySelectorAll('.mark-symbol.role-mark path')].map(
        ({__data__: {x, y, mark: {group}}}) => [x / group.width, 1 - y / group.height])"""
    assert wait(browser, rings) == pytest.approx(np.tile(unit(angles)[1:], (4, 1)))


def test_each_button_goes_to_its_zone(browser, results):
    for zone in "seed", "band", "holes":
        browser.find_element("name", zone).click()
        assert zones(pose(browser)[None], turntable.SEED) == [zone]
        assert_shows(browser, results)


def test_a_drag_a_key_a_slider_and_a_square_each_move_the_airplane(browser, results):
    def turned(act):
        before = renderers.rotations(pose(browser))
        act()
        assert_shows(browser, results)
        return Rotation.from_matrix(renderers.rotations(pose(browser)) @ before.T).as_rotvec(True)

    canvas = browser.find_element("tag name", "canvas")
    # The camera looks along +y with +z up, so a drag to the right turns about +z.
    drag = ActionChains(browser).drag_and_drop_by_offset(canvas, canvas.rect["width"] // 4, 0)
    assert turned(drag.perform) == pytest.approx([0, 0, 30], abs=1.5)
    assert turned(lambda: canvas.send_keys(Keys.DOWN * 3)) == pytest.approx([15, 0, 0], abs=1e-6)
    for slider in browser.find_elements("css selector", ".askew-moves input"):
        assert turned(lambda slider=slider: slider.send_keys(Keys.PAGE_UP)).any()
    square = browser.find_elements("css selector", ".mark-rect.role-mark path")[3 * 20 + 16]
    turned(ActionChains(browser).click(square).perform)
    assert unit(pose(browser))[1:] * 20 == pytest.approx([3.5, 16.5])


def test_a_finger_turns_the_airplane_and_does_not_scroll_the_page(browser, results):
    box = browser.execute_script("""
        document.body.style.paddingBottom = '2000px';
        const canvas = document.querySelector('canvas');
        canvas.scrollIntoView({block: 'center', behavior: 'instant'});
        return canvas.getBoundingClientRect()""")
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    before, scrolled = renderers.rotations(pose(browser)), browser.execute_script("return scrollY")
    touch(browser, *((x, y - step * box["height"] / 16) for step in range(5)))
    screen(browser, 1000)  # which waits for the last move to arrive
    turn = Rotation.from_matrix(renderers.rotations(pose(browser)) @ before.T)
    assert turn.as_rotvec(True) == pytest.approx([-30, 0, 0], abs=1.5)
    assert browser.execute_script("return scrollY") == scrolled
    assert_shows(browser, results)
