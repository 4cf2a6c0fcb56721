"""A user's own optimiser, in runs and in studies."""

import functools
import itertools
import json
import os
import random
import signal
import subprocess
import sys
import threading
from pathlib import Path

import evoply
import numpy
import pytest

SURFACE = {"game": "surface", "games": 600, "surface": {"weights": 4}, "verdict": {"games": 20}}
REFEREE = {
    "games": 200,
    "parameter": [
        {"name": "mobility", "start": 3, "min": 0, "max": 9},
        {"name": "tempo", "start": 0.25, "min": 0, "max": 1, "step": 0.1},
        {"name": "fixed", "start": 1, "frozen": True},
    ],
    "curve": {"points": 0},
    "verdict": {"games": 20},
}
GOOD = {"mobility": 3, "tempo": 0.5}
hooks = {}


@pytest.fixture(autouse=True)
def no_hooks():
    hooks.clear()
    signal.signal(signal.SIGINT, signal.default_int_handler)


class Climber:
    """It draws from both global generators. Tests reach into it through `hooks`."""

    def __init__(self, parameters, games, seed, size=20):
        self.parameters, self.size, self.told = parameters, size, []
        self.weights = {p["name"]: p["start"] for p in parameters}

    def mutant(self):
        def near(p):
            change = (random.gauss(0, 0.1) + numpy.random.normal(0, 0.1)) * (p["max"] - p["min"])
            return numpy.clip(self.weights[p["name"]] + change, p["min"], p["max"])

        return {p["name"]: near(p) for p in self.parameters}

    def ask(self):
        self.members = [self.mutant() for _ in range(self.size)]
        return hooks.get("ask", lambda _: [(it, self.weights) for it in self.members])(self)

    def tell(self, scores):
        self.told.append(scores)
        best = [it for it, score in zip(self.members, scores) if score == max(scores)]
        self.weights = {name: numpy.mean([it[name] for it in best]) for name in self.weights}
        hooks.get("tell", id)(self)

    def __setstate__(self, state):
        Path(os.environ.get("UNPICKLED", os.devnull)).write_text("yes")
        vars(self).update(state)


class Mended(Climber):
    pass


def play(a, b, seed):
    return [0.5 + numpy.sign(a["mobility"] - b["mobility"]) / 2] * 2


def fail_after(rounds):
    def hook(climber):
        if len(climber.told) == rounds:
            raise ZeroDivisionError("mine")

    return hook


def command(*words):
    line = [sys.executable, "-m", "evoply", *words]
    return subprocess.run(line, capture_output=True, text=True, check=False)


def test_it_gets_the_tuned_weights_and_its_scores_and_is_logged_by_name(tmp_path):
    made, played = [], []

    def make(*arguments):
        made.append((arguments, Climber(*arguments)))
        return made[0][1]

    def referee(a, b, seed):
        played.append((a, b))
        return play(a, b, seed)

    high = {"mobility": numpy.float32(7.4), "tempo": numpy.int64(1)}
    low = {"tempo": 0.25, "mobility": -1e-9}
    hooks["ask"] = lambda _: zip([high, high, low, high], [low, None, None, high])
    run = evoply.tune(
        REFEREE, tmp_path, optimiser=make, referee=referee, seed=7, optimiser_name="<Mine>"
    )
    [((parameters, games, seed), climber)] = made
    assert parameters[0] == {"name": "mobility", "group": "", **REFEREE["parameter"][0], "step": 1}
    assert (len(parameters), games, seed) == (2, 200, 7)
    assert climber.told == [[1, 1, 0, 0.5]] * 25
    # The referee is first tried with other weights, to see whether it repeats.
    first = [a for a, _ in played].index({"mobility": 7, "tempo": 1, "fixed": 1})
    assert first <= 16 and [b for _, b in played[first : first + 2]] == [
        {"mobility": n, "tempo": 0.25, "fixed": 1} for n in (0, 3)
    ]
    assert run.weights["mobility"] == round(climber.weights["mobility"])
    assert [row["games"] for row in run.individuals[:2]] == [8, 4]
    assert len(run.generations) == 25 and run.generations[0]["sparring_score"] == 0.5
    page = (tmp_path / "report.html").read_text()
    assert "Mine" in page and "<Mine>" not in page


@pytest.mark.parametrize(
    ("answer", "fragment"),
    [
        (None, "returned None"),
        ([], "no pairs"),
        (itertools.repeat((GOOD, None)), "more than 100000"),
        ([GOOD], r"ask\(\)\[0\] is .* give a pair"),
        ([(None, GOOD)], "`a` of .* give a dict"),
        ([(GOOD, [3, 0.5])], "`b` of .* give a dict"),
        ([({"mobility": 3}, None)], "leaves out `tempo`"),
        ([({"mobilty": 3, "tempo": 0}, None)], "did you mean `mobility`"),
        ([(GOOD | {"fixed": 1}, None)], "'fixed', which is not being tuned"),
        ([(GOOD, GOOD | {"mobility": 10})], "value 10; clip it to its range of 0 to 9"),
        *(
            ([(GOOD | {"tempo": value}, None)], "`tempo` .* give a number from 0 to 1")
            for value in [numpy.nan, float("inf"), "0.5", None, numpy.zeros(2), 10**400]
        ),
    ],
)
def test_a_bad_answer_is_named_and_leaves_the_checkpoint_intact(tmp_path, answer, fragment):
    hooks["ask"] = lambda climber: answer if climber.told else [(GOOD, None)] * 5
    with pytest.raises(ValueError, match=f"optimiser `Climber`, seed 1: .*{fragment}"):
        evoply.tune(REFEREE, tmp_path, optimiser=Climber, referee=play)
    saved = (tmp_path / "checkpoint.json").read_bytes()
    with pytest.raises(ValueError, match=fragment):
        evoply.resume(tmp_path, optimiser=Climber, referee=play)
    assert (tmp_path / "checkpoint.json").read_bytes() == saved
    assert [row["games"] for row in evoply.load(tmp_path).generations] == [10]


def test_bad_recommended_weights_are_refused(tmp_path):
    hooks["tell"] = lambda climber: climber.weights.update(tempo=numpy.nan)
    with pytest.raises(ValueError, match="its `weights` gives `tempo` the value nan"):
        evoply.tune(REFEREE, tmp_path, optimiser=Climber, referee=play)


def test_what_cannot_run_is_refused_before_tuning(tmp_path):
    class Local(Climber):
        pass

    seeds = set()

    def never(a, b, seed):
        seeds.add(seed)
        assert len(seeds) <= 8, "more was played than the pairs that try the referee"
        return play(a, b, seed)

    for factory, fragment in [(Local, "cannot be pickled"), (lambda *_: 3, "has no ask")]:
        with pytest.raises(ValueError, match=fragment):
            evoply.tune(REFEREE, tmp_path, optimiser=factory, referee=never)
        with pytest.raises(ValueError, match=fragment):
            evoply.compare(REFEREE, ["ga", factory], 2, tmp_path, referee=never)
    with pytest.raises(TypeError, match="not a Climber object"):
        evoply.tune(SURFACE, tmp_path, optimiser=Climber([], 0, 0))
    with pytest.raises(ValueError, match="must be given from there"):
        evoply.tune(SURFACE, tmp_path, optimiser="python")
    assert not any(tmp_path.iterdir())
    for name, ask, fragment in [
        ("greedy", lambda _: [(GOOD, None)] * 101, "takes 202 games.* budget is 200"),
        ("lock", lambda it: it.told.append(threading.Lock()) or [(GOOD, None)], "be pickled"),
    ]:
        hooks["ask"] = ask
        with pytest.raises(ValueError, match=fragment):
            evoply.tune(REFEREE, tmp_path / name, optimiser=Climber, referee=never)


def test_pairs_past_the_budget_wait_for_a_larger_one(tmp_path, capfd):
    told = []
    hooks["tell"] = lambda climber: told.append(climber.told[-1])
    factory = functools.partial(Climber, size=70)
    run = evoply.tune(REFEREE, tmp_path / "cut", optimiser=factory, referee=play)
    assert [row["games"] for row in run.generations] == [140, 200] and len(told) == 1
    assert "taught the optimiser nothing" in capfd.readouterr().err
    run = evoply.resume(tmp_path / "cut", 280, optimiser=factory, referee=play)
    whole = evoply.tune(REFEREE, tmp_path / "whole", optimiser=factory, referee=play, games=280)
    assert told[:2] == told[2:] and len(told[1]) == 70 and run.weights == whole.weights


def test_an_exception_or_ctrl_c_leaves_a_run_that_ends_the_same(tmp_path):
    def hang(climber):
        if len(climber.told) == 9:
            os.kill(os.getpid(), signal.SIGINT)
            while True:
                threading.Event().wait(0.01)

    random.seed(5)
    mine = random.getstate()
    whole = evoply.tune(SURFACE, tmp_path / "whole", optimiser=Climber)
    assert random.getstate() == mine
    hooks["tell"] = fail_after(5)
    with pytest.raises(ZeroDivisionError, match="mine") as raised:
        evoply.tune(SURFACE, tmp_path / "cut", optimiser=Climber)
    assert [entry.name for entry in raised.traceback[-2:]] == ["tell", "hook"]
    hooks["tell"] = hang
    with pytest.raises(KeyboardInterrupt):
        evoply.resume(tmp_path / "cut", optimiser=Climber)
    hooks.clear()
    run = evoply.resume(tmp_path / "cut", optimiser=Climber)
    assert (run.generations, run.verdict) == (whole.generations, whole.verdict)


def test_a_mended_optimiser_goes_on_and_the_report_says_so(tmp_path):
    hooks["tell"] = fail_after(2)
    with pytest.raises(ZeroDivisionError):
        evoply.tune(SURFACE, tmp_path, optimiser=Climber)
    hooks.clear()
    assert evoply.resume(tmp_path, optimiser=functools.partial(Climber, size=8)).verdict
    assert "s code" in (tmp_path / "report.html").read_text()


def test_only_resuming_with_that_optimiser_unpickles(tmp_path, monkeypatch):
    run, mark = tmp_path / "run", tmp_path / "unpickled"
    monkeypatch.setenv("UNPICKLED", str(mark))
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parent))
    small = {"curve": {"points": 0}, "verdict": {"games": 4, "deeper_games": 2}}
    evoply.tune({"game": "dots:2x2", "games": 40, **small}, run, optimiser=Climber)
    for words in [
        ("report", run),
        ("plot", run),
        ("export", run, "--format", "json"),
        ("explain", run, "--games", "40"),
        ("match", f"run:{run}", f"run:{run},weights=start", "--pairs", "2"),
    ]:
        done = command(*words)
        assert done.returncode == 0, done.stderr
    refused = command("resume", run, "--games", "80")
    assert refused.returncode == 2 and "optimiser=...)" in refused.stderr
    for optimiser, fragment in [(None, "`Climber` is written"), (Mended, "holds a Climber")]:
        with pytest.raises(ValueError, match=fragment):
            evoply.resume(run, 80, optimiser=optimiser)
    assert evoply.load(run).verdict["tuning_games"] == 40 and not mark.exists()
    assert evoply.resume(run, 80, optimiser=Climber).verdict["tuning_games"] == 80
    assert mark.exists() and "s code" not in (run / "report.html").read_text()


STUDY = """
import os, signal, sys, evoply, test_custom as t
if sys.argv[2] == "kill":
    calls = iter(range(10**9))
    t.hooks["tell"] = lambda _: next(calls) == 38 and os.kill(os.getpid(), signal.SIGKILL)
evoply.compare(t.SURFACE, {"mine": t.Climber, "ga": "ga"}, seeds=4, out=sys.argv[1], threads=3)
"""


def test_a_killed_study_ends_with_the_same_table(tmp_path):
    def script(ending):
        line = [sys.executable, "-c", STUDY, tmp_path / "cut", ending]
        return subprocess.run(line, cwd=Path(__file__).parent, check=False).returncode

    assert script("kill") == -signal.SIGKILL
    refused = command("resume", tmp_path / "cut")
    assert refused.returncode == 2 and "evoply.compare(" in refused.stderr
    assert script("finish") == 0
    whole = evoply.compare(SURFACE, {"mine": Climber, "ga": "ga"}, 4, tmp_path / "whole", threads=1)
    assert (tmp_path / "cut/table.txt").read_text() == whole.table
    assert [row["name"] for row in whole.summary] == ["mine", "ga"]
    assert len({trial["elo"] for trial in whole.trials}) == 8
    printed = json.loads(command("resume", tmp_path / "cut", "--json").stdout)
    assert [row["elo"] for row in printed["variants"]] == [row["elo"] for row in whole.summary]


def test_a_study_grows_but_never_mixes_terms(tmp_path):
    def compare(optimisers, **keys):
        return evoply.compare(REFEREE, optimisers, out=tmp_path, referee=play, **keys)

    hooks["tell"] = fail_after(1)
    with pytest.raises(ZeroDivisionError):
        compare({"mine": Mended}, seeds=1)
    hooks.clear()
    # Nothing has been saved yet, so the optimiser may still change.
    first = compare({"mine": Climber})
    smaller = functools.partial(Climber, size=10)
    for optimisers, keys, fragment in [
        ({"mine": smaller}, {}, "the code of `mine` has changed"),
        ({"mine": "spsa"}, {}, "another name"),
        ({"mine": Climber}, {"seed": 9}, "`seed` differs"),
        ({"mine": Climber}, {"games": 100}, "has 200 games"),
        ({}, {"seeds": 2}, "`mine` is written in Python"),
    ]:
        with pytest.raises(ValueError, match=fragment):
            compare(optimisers, **keys)
    assert compare({"mine": smaller}, rebuilt=True) == first
    narrow = {"optimiser": "ga", "ga": {"population": 8}}
    grown = compare({"mine": smaller, "narrow": narrow}, seeds=2, games=240, baseline="narrow")
    assert [(row["name"], row["games"]) for row in grown.summary] == [
        ("mine", 240),
        ("narrow", 240),
    ]
    assert len(grown.trials) == 4 and grown.summary[1]["lead"] is None
