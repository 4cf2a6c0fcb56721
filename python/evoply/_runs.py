"""Runs in folders."""

import csv
import functools
import inspect
import itertools
import json
import os
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import _native
from ._pairs import Pairing, Result, Weights, answer_line, tidy, to_json

Folder = str | os.PathLike[str]
Rows = list[dict[str, Any]]
Referee = Callable[..., Result]
LineReferee = Callable[[str], str | None]


@dataclass(frozen=True)
class Run:
    """A run's folder. Each log is a list of rows, as `pandas.DataFrame` takes them."""

    folder: Path
    weights: Weights
    verdict: dict[str, Any] | None
    generations: Rows = field(repr=False)
    timings: Rows = field(repr=False, compare=False)

    @property
    def individuals(self) -> Rows:
        """Read when asked for, since it can be large."""
        with (self.folder / "individuals.csv").open(encoding="utf-8-sig", newline="") as file:
            return [
                {key: json.loads(cell or "null") for key, cell in row.items()}
                for row in csv.DictReader(file)
            ]


def load(folder: Folder) -> Run:
    """Reads a run, finished or not."""
    found = json.loads(_native.read_run(Path(folder)))
    return Run(Path(folder), **found | {"weights": tidy(found["weights"].items())})


def tune(
    config: Mapping[str, Any] | Folder,
    out: Folder | None = None,
    *,
    referee: Referee | None = None,
    threads: int | None = None,
    **keys: Any,
) -> Run:
    """Runs a config, given as a dict or a path, into a new folder. `keys` replace the config's.

    `referee(a, b, seed)` plays a pair of games and returns a's two scores. It also gets `depth`,
    `nodes`, `ms`, `clock` or `trace` if it names them, or else a `Pairing` if it needs one argument.
    """
    file = None
    if isinstance(config, Mapping):
        keys = {**({"game": "referee"} if referee else {}), **config, **keys}
    else:
        file = Path(config)
    name = file.stem if file else "run"
    unused = (Path("runs", f"{name}-{n}" if n > 1 else name) for n in itertools.count(1))
    folder = Path(out) if out is not None else next(path for path in unused if not path.exists())
    text = to_json({key: value for key, value in keys.items() if value is not None})
    _play(lambda threads, lines: _native.tune(file, text, folder, threads, lines), referee, threads)
    return load(folder)


def resume(
    folder: Folder,
    games: int | None = None,
    *,
    referee: Referee | None = None,
    threads: int | None = None,
    rebuilt: bool = False,
) -> Run:
    """Continues a stopped run, or extends it to `games` in all."""
    _play(
        lambda threads, lines: _native.resume(Path(folder), games, rebuilt, threads, lines),
        referee,
        threads,
    )
    return load(folder)


def _caller(referee: Referee) -> Callable[[Pairing], Result]:
    # A partial's keywords stay in its signature, and make all that follows them keyword-only.
    fixed = referee.keywords if isinstance(referee, functools.partial) else {}
    taken = [p for p in inspect.signature(referee).parameters.values() if p.name not in fixed]
    slots = [p for p in taken if p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)]
    extras = [p for p in slots[1:] if p.name in ("depth", "nodes", "ms", "clock", "trace")]
    slots = [p for p in slots if p not in extras]
    takes_pairing = all(p.kind != p.VAR_POSITIONAL for p in taken) and (
        len(slots) == 1 or sum(p.default is p.empty for p in slots) == 1
    )

    def call(pairing: Pairing) -> Result:
        values = [pairing] if takes_pairing else [pairing.a, pairing.b, pairing.seed]
        named = {p.name: value for p, value in zip(slots, values) if p.kind == p.KEYWORD_ONLY}
        limits = {p.name: getattr(pairing, p.name) for p in extras}
        return referee(*values[: len(values) - len(named)], **named, **limits)

    return call


def _play(
    work: Callable[[int | None, LineReferee | None], None],
    referee: Referee | None,
    threads: int | None,
) -> None:
    """Works on another thread, so that this one hears Ctrl-C and can ask for an orderly stop."""
    raised: list[BaseException] = []
    call = referee and _caller(referee)

    def answer(line: str) -> str | None:
        try:
            return answer_line(call(Pairing(**json.loads(line)))) if call else None
        except BaseException as error:  # noqa: BLE001 - raised again below
            raised.append(error)
            return None

    with ThreadPoolExecutor(1) as pool:
        # A function need not be safe to call from several threads.
        job = pool.submit(work, threads or (1 if referee else None), answer if referee else None)
        try:
            while not wait([job], timeout=0.1).done:
                pass
        except BaseException:
            _native.set_stop(True)
            try:
                wait([job])
            finally:
                _native.set_stop(False)
            raise
    if raised:
        raise raised[0]
    job.result()
