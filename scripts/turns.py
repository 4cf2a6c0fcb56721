"""Timing long commands in short alternating turns, so that a machine's changing pace falls on all."""

import os
import signal
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass


@dataclass
class Runner:
    """`turn_seconds` should follow the command's expected length, so that all end together."""

    command: Sequence[object]
    turn_seconds: float
    seconds: float = 0.0
    cpu_seconds: float = 0.0

    def take_turn(self, process: subprocess.Popen[bytes]) -> None:
        began = time.perf_counter()
        os.kill(process.pid, signal.SIGCONT)
        time.sleep(self.turn_seconds)
        os.kill(process.pid, signal.SIGSTOP)
        self.seconds += time.perf_counter() - began
        _, status, usage = os.wait4(process.pid, os.WUNTRACED)
        if not os.WIFSTOPPED(status):
            process.returncode = os.waitstatus_to_exitcode(status)
            self.cpu_seconds = usage.ru_utime + usage.ru_stime
        if process.returncode:
            raise subprocess.CalledProcessError(process.returncode, process.args)


def run(runners: Sequence[Runner]) -> None:
    """Runs the commands to their ends, one at a time, and fills in their seconds."""
    started: list[tuple[Runner, subprocess.Popen[bytes]]] = []
    try:
        for runner in runners:
            words = [str(word) for word in runner.command]
            process = subprocess.Popen(words, stdout=subprocess.DEVNULL)
            started.append((runner, process))
            runner.take_turn(process)
        while unfinished := [pair for pair in started if pair[1].returncode is None]:
            for runner, process in unfinished:
                runner.take_turn(process)
    finally:
        for _, process in started:
            process.kill()
