import itertools
import json
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tests.helpers import DATA, HILLS, SAMPLES, edge, mask_of, off_by, slow_but_for_one
from visualizer import Mask, audit_mask, load_mask, probe, tune_mask
from visualizer.core import limits
from visualizer.core.geometry import Vec, direction
from visualizer.core.text import number
from visualizer.terrain.audit.auditing import deviations, trace_and_audit
from visualizer.terrain.audit.reference import reference_of
from visualizer.terrain.audit.scores import Score
from visualizer.terrain.audit.tuning import Tuning, try_settings
from visualizer.terrain.normals.batch import estimate_all
from visualizer.terrain.normals.methods import BUILT_IN
from visualizer.terrain.normals.probing import SearchSettings
from visualizer.workspace.files import open_file, reload_if_saved
from visualizer.workspace.preferences import PreferencesFile
from visualizer.workspace.workspace import Workspace

MIXED = load_mask(DATA / "listing-cases.png")


def trials_of_refined(shape):
    chance, found = np.random.default_rng(1), []
    for _ in range(600):
        normal, at = chance.uniform(0, 360), 32 + chance.random(2)
        result = probe(
            shape(normal, at), at, method="refined", previous=normal + chance.uniform(-20, 20)
        )
        assert len({lookup[:2] for lookup in result.lookups}) == result.tests
        found.append((off_by(result.normal_deg, normal), result.tests))
    return np.array(found).T


@pytest.mark.parametrize("thickness", [np.inf, 2, 1])
def test_refined_on_edges_and_thin_walls(thickness):
    errors, tests = trials_of_refined(lambda normal, at: edge(normal, at, thickness))
    assert (errors.mean() < 0.62, errors.max() < 20, tests.mean() < 25) == (True, True, True)


def test_refined_on_a_curve():
    def disc(normal, at):
        centre = at - np.array(direction(normal)) * 20
        return mask_of(lambda x, y: np.hypot(x - centre[0], y - centre[1]) < 20)

    assert trials_of_refined(disc)[0].mean() < 0.8


@given(
    st.sampled_from(BUILT_IN),
    st.integers(0, 999),
    st.floats(1, 20),
    st.sampled_from([0.7, 4, 15, 90]),
    st.sampled_from(["air", "solid", "extend"]),
)
def test_batched_and_single_probes_agree(method, seed, radius, step, outside):
    mask, chance = Mask(MIXED.solid[:128, :160], outside=outside), np.random.default_rng(seed)
    points = chance.choice(reference_of(mask).points, 24) + chance.choice([0, 0, 0.37, 3j], 24)
    previous = chance.choice([0, 90, 135, 270, 17.3, 201.9], 24).astype(float)
    batch = estimate_all(mask, points, previous, SearchSettings(method, radius, step))
    for point, start, normal, tests in zip(
        points, previous, batch.normal_deg, batch.tests, strict=True
    ):
        single = probe(
            mask, (point.real, point.imag), method=method, radius=radius, step=step, previous=start
        )
        assert (single.tests, single.normal_deg is None) == (tests, np.isnan(normal))
        assert single.normal_deg is None or off_by(single.normal_deg, normal) < 1e-6


def waves(period, height):
    """A mask, and its true normal at any x + iy."""
    mask = mask_of(lambda x, y: y > 200 + height * np.sin(x / period), size=400)
    return (
        mask,
        lambda points: 90 - np.degrees(np.arctan(height / period * np.cos(points.real / period))),
    )


def disc(radius):
    mask = mask_of(lambda x, y: np.hypot(x - 200.3, y - 199.8) < radius, size=400)
    return mask, lambda points: -np.angle(points - (200.3 + 199.8j), deg=True)


KNOWN = {
    "small disc": disc(20),
    "large disc": disc(150),
    "hill": waves(40, 30),
    "ripples": waves(6, 5),
}


@pytest.mark.parametrize(
    ("name", "within"), [("small disc", 0.4), ("large disc", 0.3), ("hill", 0.3), ("ripples", 1.6)]
)
def test_the_reference_is_near_the_truth(name, within):
    mask, truth = KNOWN[name]
    outline = reference_of(mask)
    assert deviations(outline.normal_deg, truth(outline.points)).mean() < within


@pytest.mark.parametrize("name", slow_but_for_one(["small disc", "hill", "ripples"], "small disc"))
def test_tunes_pick_is_near_the_truly_best(name):
    mask, truth = KNOWN[name]
    outline, tuning = reference_of(mask), tune_mask(mask, max_tests=16, slack=0)
    clear = outline.clear_of_frame(24)
    points, previous = outline.points[clear], outline.previous_deg[clear]

    def error(trial):
        return deviations(
            estimate_all(mask, points, previous, trial.settings).normal_deg, truth(points)
        ).mean()

    assert tuning.best.mean_tests <= 16
    assert error(tuning.best) <= 1.1 * min(error(t) for t in tuning.trials if t.mean_tests <= 16)


def test_tune_says_when_nothing_is_good(cli):
    assert "No setting is good" in str(
        tune_mask(Mask(np.random.default_rng(0).random((24, 24)) < 0.5))
    )
    (line,) = cli("tune", SAMPLES / "keyed-sprite.png", "--max-tests", 1, "--json").lines
    assert (line["method"], line["good"]) == (None, False)


@pytest.mark.parametrize(
    ("formula", "causes"),
    [
        (lambda x, y: y > 60 + 20 * np.sin(x / 25), set()),
        (lambda x, y: (y > 110) | ((x == 60.5) & (y > 20)), {"thin wall"}),
        (lambda x, y: (y > 60) & (x > 60), {"corner"}),
        (lambda x, y: (y > 60) | (x > 60), {"inside corner"}),
        (lambda x, y: y > np.minimum(60, 40 + 5 * abs(x - 60)), {"spike"}),
        (lambda x, y: y > np.where(abs(x - 60) < 2, 64, 60), {"notch"}),
        (lambda x, y: y > np.where(x < 60, 65, 60), {"step"}),
        (lambda x, y: y > 60 + 3 * (x // 3 % 2) * (abs(x - 60) < 30), {"rough edge"}),
        (lambda x, y: abs(x - 60) > 1, {"narrow gap"}),
        (lambda x, y: (y > 90) | ((x == 60.5) & (y == 40.5)), {"stray pixels"}),
    ],
)
def test_trouble_is_given_its_cause(formula, causes):
    report = audit_mask(mask_of(formula, size=128)).to_dict()
    assert {spot["cause"] for spot in report["trouble"]} == causes
    assert all(8 < spot[axis] < 120 for spot in report["trouble"] for axis in "xy")


def test_the_audits_status_is_the_probes():
    audit = audit_mask(MIXED)
    previous = audit.reference.previous_deg
    for index in range(0, len(previous), 11):
        single = probe(MIXED, audit.reference.point(index), previous=previous[index])
        assert audit.is_doubtful[index] == (single.status == "doubtful")


def test_a_long_outline_is_sampled_and_none_is_no_error(monkeypatch):
    monkeypatch.setattr(limits, "AUDIT_POINTS", 1000)
    noise = audit_mask(Mask(np.random.default_rng(0).random((200, 200)) < 0.5)).to_dict()
    assert 900 < noise["points"] <= 1000 < noise["outline_edges"]
    assert audit_mask(Mask([[1]])).to_dict()["mean_tests"] is None


@pytest.fixture
def own_file(tmp_path):
    return tmp_path / "mine.py"


def test_an_exported_function_debugs_like_the_built_in(cli, own_file):
    cli("export", "--language", "python", "--out", own_file)
    for command in (["probe", HILLS, "--at", "240,170"], ["audit", HILLS]):
        ours, theirs = (
            cli(*command, "--json", "--method", m).lines[0]
            for m in ("linear", f"{own_file}:surface_normal")
        )
        assert all(
            ours.get(k) == theirs.get(k) for k in ("normal_deg", "tests", "mean_tests", "trouble")
        )


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("print('noise'); return 1 / 0", "ZeroDivisionError at line 2"),
        ("while True: is_solid(1, 1)", "20,000 tests"),
        ("while True: x += 1", "was stopped after 0.3 seconds at line 2"),
        ("return is_solid(0.5, 1)", "whole numbers"),
        ("return 'up'", "not an angle"),
        ("raise SystemExit", "sys.exit"),
    ],
)
def test_a_broken_function_is_shown_and_not_fatal(cli, own_file, monkeypatch, body, words):
    # On a busy machine the clock must not stop a function before its count of tests does.
    monkeypatch.setattr(limits, "CALL_SECONDS", 0.3 if "stopped" in words else 60)
    own_file.write_text(f"def f(is_solid, x, y, previous):\n    {body}\n")
    outcome = cli("probe", HILLS, "--at", "240,170", "--json", "--method", f"{own_file}:f")
    assert (outcome.status, outcome.lines[0]["status"]) == (0, "no-surface")
    assert words in outcome.lines[0]["explanation"]


def test_a_function_reloads_on_save_and_is_never_remembered(own_file, tmp_path):
    own_file.write_text("def surface_normal(*_): return 10")
    workspace = Workspace()
    open_file(workspace, HILLS)
    workspace.code.use_function(str(own_file))
    workspace.open_probe(direction(0) * 9, 90)
    own_file.write_text("def surface_normal(*_): return 200")
    assert [reload_if_saved(workspace) for _ in range(2)] == [False, True]
    assert workspace.probe.result.normal_deg == 200
    PreferencesFile(tmp_path / "s.json").save(workspace.preferences)
    assert json.loads((tmp_path / "s.json").read_text())["probe"]["method"] == "linear"


def test_a_storyboard_runs_no_code(cli, own_file, tmp_path):
    own_file.write_text("open(__file__ + '.ran', 'w')")
    (tmp_path / "b.toml").write_text(
        'version = 1\n[[figure]]\nout = "a.png"\nimage = "sample:hills.png"\nmethod = "mine.py:f"'
    )
    assert cli("record", tmp_path / "b.toml").status == 2
    assert not list(tmp_path.glob("*.ran"))


@pytest.mark.parametrize("slack", [2, 5])
def test_tunes_pick_works_off_the_outline(cli, slack):
    flags = ("--slack", slack, "--method", "linear", "--json")
    (line,) = cli("tune", SAMPLES / "cliffs.png", *flags).lines
    assert (line["method"], line["slack"]) == ("linear", slack)
    for normal, side in itertools.product(range(0, 360, 25), (-1, 1)):
        at = Vec(32, 32) + direction(normal) * (side * slack)
        found = probe(edge(normal), at, radius=line["radius"], step=line["step"], previous=normal)
        assert off_by(found.normal_deg, normal) < 20


def test_the_spots_of_one_cause(cli):
    everything, corners = (
        cli("audit", SAMPLES / "shapes.png", "--json", *flags).lines[0]
        for flags in ((), ("--cause", "corner"))
    )
    assert everything["causes"] == {"spike": 5, "inside corner": 5, "corner": 4}
    assert corners["trouble"] == [s for s in everything["trouble"] if s["cause"] == "corner"]


def test_a_spot_opens_on_its_failure():
    workspace = Workspace()
    open_file(workspace, SAMPLES / "shapes.png")
    workspace.set_mode("audit")
    audit = workspace.mode
    audit.change(cause="corner")
    audit.open_trouble(0)
    off = audit.shown.trouble[0].worst_deg
    assert workspace.mode.caption().startswith(
        f"The normal is {off:.0f}° off the reference here: corner."
    )
    marks = (mark for pane in workspace.drawing().panes for mark in pane.marks)
    assert any(getattr(mark, "text", "").startswith("reference") for mark in marks)


def test_a_filter_keeps_the_count_of_all_spots(cli):
    said = cli("audit", SAMPLES / "cave.png", "--cause", "notch").out
    assert "spots, none with the chosen cause" in said


def test_tune_gives_no_advice_that_cannot_help(cli):
    flags = ("--slack", 8, "--method", "sobel", "--max-tests", 500)
    assert "change the method, or allow less" in cli("tune", SAMPLES / "hills.png", *flags).out


SPRITE = SAMPLES / "keyed-sprite.png"
FIGURES = ("mean_deviation_deg", "mean_tests", "spots")


def test_tune_promises_what_the_audit_shows(cli):
    (tuned,) = cli("tune", SPRITE, "--method", "linear", "--current-radius", 6, "--json").lines
    for promise in (tuned, tuned["current"]):
        flags = ("--radius", promise["radius"], "--step", promise["step"], "--json")
        (audit,) = cli("audit", SPRITE, *flags).lines
        assert [promise[key] for key in FIGURES] == [audit[key] for key in FIGURES]
        assert f"deviation of {number(audit['mean_deviation_deg'])} deg" in tuned["explanation"]
    assert tuned["current"]["radius"] == 6
    assert tuned["score_deg"] > tuned["mean_deviation_deg"]


def test_tune_says_when_its_pick_is_worse():
    mask = load_mask(SAMPLES / "cliffs.png")
    spotty = tune_mask(mask, method="linear", max_tests=12).to_dict()
    assert spotty["worse_than_current"] == ["spots"]
    assert "Warning: this raises the trouble spots from 10 to 13." in spotty["explanation"]
    rougher = tune_mask(mask, method="linear", current={"method": "disc", "radius": 3})
    assert "raises the mean deviation from 1.48 to" in str(rougher)
    assert "Warning" not in str(tune_mask(mask, method="disc"))


def test_a_pick_whose_audit_is_over_the_budget_gives_way():
    dear, cheap = SearchSettings(step=1), SearchSettings(step=16)
    trials = Score(dear, 1, 9, 0), Score(cheap, 2, 9, 0)
    tuning = Tuning(trials, max_tests=10).with_picks_audited(reference_of(load_mask(HILLS)))
    assert tuning.to_dict()["step"] == 16


def test_progress_follows_the_slow_work(monkeypatch):
    """Nearly all of tuning's time goes on the method refined."""
    outline, shares, starts = reference_of(mask_of(lambda x, y: y > 16, size=32)), [], {}

    def watched(mask, points, previous, settings, progress):
        found = estimate_all(mask, points, previous, settings, progress)
        starts.setdefault(settings.method, shares[-1])
        return found

    monkeypatch.setattr("visualizer.terrain.audit.scores.estimate_all", watched)
    try_settings(outline, shares.append)
    assert (shares == sorted(shares), starts["refined"] < 0.4) == (True, True)
    shares.clear()
    trace_and_audit(load_mask(HILLS), SearchSettings(), shares.append)
    assert (shares == sorted(shares), 0.9 < shares[-1] < 1) == (True, True)


def words_in_the_audit_of(path):
    workspace = Workspace()
    open_file(workspace, path)
    workspace.set_mode("audit")
    marks = (mark for pane in workspace.drawing().panes for mark in pane.marks)
    words = [mark.text for mark in marks if hasattr(mark, "text")]
    ranks = [int(found[1]) for text in words if (found := re.fullmatch(r"(\d+)[a-z ]*", text))]
    return workspace.mode.audit, sorted(ranks), " ".join(words)


def test_the_picture_numbers_every_spot():
    audit, ranks, words = words_in_the_audit_of(SAMPLES / "shapes.png")
    assert (audit.spots, ranks, "not marked" in words) == (14, list(range(1, 15)), False)


def test_spots_beyond_the_list_and_the_picture_are_counted(tmp_path):
    specks = np.zeros((500, 500, 4), np.uint8)
    specks[25:475:30, 25:475:30] = 255
    Image.fromarray(specks).save(tmp_path / "specks.png")
    audit, ranks, words = words_in_the_audit_of(tmp_path / "specks.png")
    assert "225 trouble spots, of which the worst 200 are listed" in audit.summary
    assert ranks == list(range(1, 41))
    assert "185 of 225 trouble spots not marked here" in words
