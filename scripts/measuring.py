"""Running a command and finding what it cost."""

import csv
import os
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Cost:
    stdout: str
    seconds: float
    cpu_seconds: float
    peak_megabytes: float


def run(*command: object) -> Cost:
    """The CPU time and memory are those of the command and its children."""
    words = [str(word) for word in command]
    began = time.perf_counter()
    with subprocess.Popen(words, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        stdout = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, words)
    cpu_seconds = usage.ru_utime + usage.ru_stime
    return Cost(stdout, time.perf_counter() - began, cpu_seconds, usage.ru_maxrss / 1024)


def timing(run_folder: Path, column: str, skip: int = 0) -> float:
    """The sum of a column of a run's timings, less its first `skip` generations."""
    with (run_folder / "timings.csv").open() as file:
        return sum(float(row[column]) for row in list(csv.DictReader(file))[skip:])
