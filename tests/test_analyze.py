"""`analyze`, on files whose answers are known by construction."""

import json

import numpy as np
import pandas as pd
import pytest
from browser import MARKS, offline_chromium, visit
from scipy.spatial.transform import Rotation

from askew.cli import main


@pytest.fixture(scope="module")
def table():
    """A model that is right wherever the object's length lies near the image plane."""
    turns = Rotation.random(20_000, random_state=0)
    table = pd.DataFrame(turns.as_euler("XYZ"), columns=["gamma", "beta", "alpha"])
    return table.assign(correct=np.abs(turns.apply([0, 0, 1])[:, 1]) < 0.3)


@pytest.fixture
def analyze(tmp_path, capsys):
    def analyze(content, *arguments, name="predictions.csv"):
        file = tmp_path / name
        if isinstance(content, pd.DataFrame):
            content.to_csv(file, index=False)
        elif content is not None:
            file.write_bytes(content)
        status = main(
            [
                "analyze",
                str(file),
                "--seed",
                "alpha",
                "--cubelets",
                "12",
                "--out",
                str(tmp_path / "out"),
                *arguments,
            ]
        )
        printed = capsys.readouterr()
        return (
            (json.loads(printed.out) if "--json" in arguments else printed.out)
            if status == 0
            else (status, printed.err)
        )

    return analyze


def test_the_summary(analyze, table):
    summary = analyze(table, "--json", "--half-width", "0.25", name="predictions.csv.gz")
    inside = (table.beta.abs() <= 0.25) & (table.gamma.abs() <= 0.25)
    assert summary["images"] == 20_000 and summary["seed_accuracy"] == 1
    assert summary["ood_accuracy"] == pytest.approx(table.correct[~inside].mean())
    r = summary["r"]
    assert r["all"] >= r["in_plane"] - 1e-6 and r["in_plane"] > 0.7 > r["small_angle"]


def test_degrees_and_angles_past_pi_give_the_same_answer(analyze, table):
    plain = analyze(table, "--json", "--half-width", str(np.radians(20)))
    other = table.assign(
        alpha=np.degrees(table.alpha) % 360,
        beta=np.degrees(table.beta),
        gamma=np.degrees(table.gamma) % 360,
        correct=table.correct.astype(int),
    )
    same = analyze(other, "--json", "--degrees", "--half-width", "20")
    assert same.pop("r") == pytest.approx(plain.pop("r")) and same == plain
    assert "add --degrees" in analyze(other)[1]
    assert "Drop --degrees" in analyze(table, "--degrees")[1]


def test_what_is_undefined_is_null_and_has_a_reason(analyze):
    content = b"alpha,beta,gamma,correct\n1,1,1,true\n\n2,-1,2,TRUE\n"
    summary = analyze(content, "--json")
    assert summary == {
        "images": 2,
        "ood_accuracy": 1,
        "seed_accuracy": None,
        "r": dict.fromkeys(["small_angle", "in_plane", "all"]),
    }
    assert "undefined: no image is inside the seed" in analyze(content)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "No such file"),
        (b"", "can't be read"),
        (b"\xff\xfe\x00", "can't be read"),
        (b"alpha,beta,gamma,correct\n", "no rows"),
        (b"alpha,beta,correct\n0,0,1\n", "needs each of the columns"),
        (b"alpha,beta,gamma,correct\n0,0,0,1,1\n", "line 2"),
        (b"alpha,beta,gamma,correct\n0,0,0,1\n0,x,0,1\n", "line 3: beta is 'x'"),
        (b"alpha,beta,gamma,correct\n0,0,inf,1\n", "gamma is 'inf'"),
        (b"alpha,beta,gamma,correct\n0,0,0,0.7\n", "correct is '0.7'"),
        (b"alpha,beta,gamma,correct\n0,0,0\n", "line 2: correct"),
        (b"alpha,beta,gamma,correct\n0,2,0,1\n", "within ±1.57"),
    ],
)
def test_a_bad_file_exits_2_and_names_the_cause(analyze, content, message):
    status, error = analyze(content)
    assert status == 2 and message in error


def test_the_page_draws_offline_and_shows_the_files_name_as_text(analyze, table, tmp_path):
    name = "<img src=x> {{ 1 }}.csv"
    analyze(table, name=name)
    with offline_chromium() as browser:
        visit(browser, tmp_path / "out" / "analysis.html")
        assert browser.execute_script(MARKS) == [2 * (12 * 12 + 1)]
        assert browser.execute_script("return document.querySelector('h1').textContent") == name
