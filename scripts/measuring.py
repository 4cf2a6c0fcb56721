"""Running a command and finding what it cost."""

import csv
import os
import re
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE

ROOT = Path(__file__).resolve().parent.parent
CONFIGS = ROOT / "configs"
SHORT_VERDICT = "[curve]\npoints = 0\n[verdict]\ngames = 2\nstep_games = 0\nequal_time_games = 0\n"
ONE_CPU_HOUR = ("--hours", 1, "--threads", 1)


@dataclass(frozen=True)
class Cost:
    stdout: str
    seconds: float
    own_seconds: float
    childrens_seconds: float
    peak_megabytes: float

    @property
    def cpu_seconds(self) -> float:
        return self.own_seconds + self.childrens_seconds


def peak_megabytes(status: Path) -> float:
    """Watches a process until it ends. `getrusage` would count this script's memory too."""
    peak = 0.0
    while found := re.search(r"VmHWM:\s*(\d+)", status.read_text()):
        peak = int(found[1]) / 1024
        time.sleep(0.02)
    return peak


def run(*command: object, commands: str = "", folder: Path | None = None) -> Cost:
    """Runs a command with `commands` as its input. Linux only: the costs are read from /proc."""
    words = [str(word) for word in command]
    began = time.perf_counter()
    with (
        subprocess.Popen(
            words, stdin=PIPE, stdout=PIPE, text=True, errors="replace", cwd=folder
        ) as process,
        ThreadPoolExecutor(1) as watcher,
    ):
        assert process.stdin and process.stdout
        peak = watcher.submit(peak_megabytes, Path(f"/proc/{process.pid}/status"))
        # The input stays open, since ElephantEye spins once it closes.
        process.stdin.write(commands)
        process.stdin.flush()
        stdout = process.stdout.read()
        # The figures last only until the process is reaped.
        os.waitid(os.P_PID, process.pid, os.WEXITED | os.WNOWAIT)
        seconds = time.perf_counter() - began
        fields = Path(f"/proc/{process.pid}/stat").read_text().rpartition(")")[2].split()
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, words)
    ticks = [int(field) / os.sysconf("SC_CLK_TCK") for field in fields[11:15]]
    return Cost(stdout, seconds, ticks[0] + ticks[1], ticks[2] + ticks[3], peak.result())


def timing(run_folder: Path, column: str, skip: int = 0) -> float:
    """The sum of a column of a run's timings, less its first `skip` generations."""
    with (run_folder / "timings.csv").open() as file:
        return sum(float(row[column]) for row in list(csv.DictReader(file))[skip:])
