import copy
import functools
import json
import os
import pickle
import random
import runpy
import signal
import subprocess
import sys
import threading
from pathlib import Path

import evoply
import pandas
import pytest

COMMAND = Path(sys.executable).with_name("evoply")
PARAMETERS = [{"name": "x", "start": 0.3, "min": 0, "max": 1, "step": 0.001}]
SMALL = {"curve": {"points": 2, "games": 20}, "verdict": {"games": 100}}
CONFIG = {"games": 2000, "seed": 3, "parameter": PARAMETERS, **SMALL}


def play(a, b, seed):
    rng = random.Random(seed)
    lead = abs(b["x"] - 0.7) - abs(a["x"] - 0.7)
    return [rng.random() < 0.5 + lead for _ in range(2)]


def test_a_run_equals_the_commands_and_loads_into_pandas(tmp_path):
    config = tmp_path / "c.toml"
    config.write_text("game = 'dots:3x3'\ngames = 400\nverdict.games = 20\n")
    subprocess.run([COMMAND, "tune", config, "--seed", "2", "--out", tmp_path / "a"], check=True)
    run = evoply.tune(config, out=tmp_path / "b", seed=2)
    assert run.weights == json.loads((tmp_path / "a/weights.json").read_text())["weights"]
    assert run == evoply.load(tmp_path / "b") and run.verdict["tuning_games"] == 400
    table = pandas.DataFrame(run.generations)
    assert list(table.columns) == list(pandas.read_csv(tmp_path / "a/generations.csv").columns)
    assert table["games"].iloc[-1] == 400 and pandas.DataFrame(run.individuals)["score"].max() <= 1


def test_ask_and_tell_equals_a_referees_run_and_survives_pickling(tmp_path):
    ga = evoply.Optimiser(PARAMETERS, games=2000, seed=3)
    while pairings := ga.ask():
        ga = pickle.loads(pickle.dumps(ga))
        ga.tell([play(p.a, p.b, p.seed) for p in pairings])
    assert abs(ga.weights["x"] - 0.7) < 0.1 and ga.games == 2000
    assert evoply.tune(CONFIG, tmp_path, referee=play).weights == ga.weights


def test_the_learner_reads_traces():
    def traced(p):
        rng = random.Random(p.seed)
        signs = [rng.choice([-1, 1]) for _ in range(2)]
        moves = [[{"mover": "a", "features": {"x": sign}}] * 3 for sign in signs]
        return {
            "scores": [float(rng.random() < 0.5 + 0.4 * sign) for sign in signs],
            "trace": moves,
        }

    ga = evoply.Optimiser(PARAMETERS, games=400, trace=True)
    with pytest.raises(ValueError, match="trace"):
        ga.tell([(1, 0)] * len(ga.ask()))
    blind = evoply.Optimiser(PARAMETERS, games=400)
    for optimiser in (ga, blind):
        while pairings := optimiser.ask():
            optimiser.tell(map(traced, pairings))
    assert ga.weights != blind.weights


def test_bad_input_is_named_and_changes_nothing():
    ga = evoply.Optimiser(PARAMETERS, games=200)
    before = copy.deepcopy(ga).ask()
    for results, fragment in [([(1, 0)], "one for each"), ([(1, 2)] * len(before), "from 0 to 1")]:
        with pytest.raises(ValueError, match=fragment):
            ga.tell(results)
    assert ga.ask() == before
    with pytest.raises(ValueError, match="population"):
        evoply.Optimiser(PARAMETERS, ga={"populaton": 8})


@pytest.mark.parametrize("stop", [ZeroDivisionError, KeyboardInterrupt])
def test_an_exception_or_ctrl_c_leaves_a_run_that_resumes(tmp_path, stop):
    signal.signal(signal.SIGINT, signal.default_int_handler)
    calls = iter(range(10**9))

    def failing(a, b, seed, depth):
        assert depth == 1
        if next(calls) == 500:
            if stop is ZeroDivisionError:
                raise stop
            os.kill(os.getpid(), signal.SIGINT)
            threading.Event().wait(0.5)
        return play(a, b, seed)

    with pytest.raises(stop):
        evoply.tune(CONFIG, tmp_path / "cut", referee=failing)
    assert evoply.load(tmp_path / "cut").verdict is None
    resumed = evoply.resume(tmp_path / "cut", referee=play)
    whole = evoply.tune(CONFIG, tmp_path / "whole", referee=play)
    assert (resumed.weights, resumed.verdict) == (whole.weights, whole.verdict)


def test_a_partial_is_a_referee_and_keeps_its_keywords(tmp_path: Path) -> None:
    def of_pairing(pairing: evoply.Pairing, rules: str) -> list[bool]:
        return of_weights(rules, pairing.a, pairing.b, pairing.seed, 9)

    def of_weights(rules: str, a: object, b: object, seed: int, depth: int) -> list[bool]:
        assert (rules, depth) == ("ours", 9)
        return play(a, b, seed)

    config = {**CONFIG, "games": 200}
    plain = evoply.tune(config, tmp_path / "plain", referee=play)
    referees = [
        functools.partial(of_pairing, rules="ours"),
        functools.partial(of_weights, "ours", depth=9),
        functools.partial(of_weights, rules="ours", depth=9),
        lambda pairing, rules="ours": of_pairing(pairing, rules),
    ]
    for number, referee in enumerate(referees):
        assert evoply.tune(config, tmp_path / str(number), referee=referee).weights == plain.weights


def test_the_module_starts_the_installed_command_on_a_host(tmp_path: Path) -> None:
    ssh = tmp_path / "ssh"
    ssh.write_text('#!/bin/sh\nwhile [ $# -gt 1 ]; do shift; done\necho "$1" >sent\nsh -c "$1"\n')
    ssh.chmod(0o755)
    (tmp_path / "hosts.toml").write_text("cluster.hosts = [{ name = 'pc', cores = 1 }]")
    line = "match --game dots:2x2 greedy random --cluster ssh --cluster-config hosts.toml"
    path = {"PATH": f"{tmp_path}{os.pathsep}{os.defpath}"}
    command = [sys.executable, "-m", "evoply", *line.split()]
    subprocess.run(command, cwd=tmp_path, env=os.environ | path, check=True)
    assert (tmp_path / "sent").read_text().startswith(f"{COMMAND} worker")


RACE = """
import evoply

def play(game):
    rolls = [game.random.random() - abs(player.weights["x"] - 0.7) for player in game.players]
    game.record(0, rolls)
    return rolls[0] > rolls[1]

referee = evoply.Referee(play)
if __name__ == "__main__":
    referee.serve()
"""


def test_one_game_is_a_referee_in_this_process_and_as_a_program(tmp_path):
    (tmp_path / "race.py").write_text(RACE)
    config = {**CONFIG, "game": "referee", "games": 600}
    config["referee"] = {"command": [sys.executable, tmp_path / "race.py"]}
    referee = runpy.run_path(tmp_path / "race.py")["referee"]
    inside = evoply.tune(config, tmp_path / "inside", referee=referee)
    outside = evoply.tune(config, tmp_path / "outside")
    assert (inside.weights, inside.verdict) == (outside.weights, outside.verdict)
    assert inside.verdict["verdict"] == "gain" and inside.verdict["unseen"]
    match = [COMMAND, "match", "run:inside", "run:inside,weights=start", "--json"]
    assert json.loads(subprocess.check_output(match, cwd=tmp_path))["elo_low"] > 0
    with pytest.raises(ValueError, match="first player's score"):
        evoply.tune(CONFIG, tmp_path / "bad", referee=evoply.Referee(lambda game: None))
