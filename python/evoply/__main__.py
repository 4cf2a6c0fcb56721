"""The `evoply` command."""

import os
import signal
import sys
from importlib import metadata

from . import _native


def main(command: str | None = None) -> None:
    """`command` is what starts another evoply, such as a worker on a cluster."""
    # Python's own handler would run only after the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.run_command([command or os.path.abspath(sys.argv[0]), *sys.argv[1:]]))


def _installed_command() -> str:
    """Under `python -m evoply`, `sys.argv[0]` is this file, which is no program."""
    files = (file for found in metadata.distributions(name="evoply") for file in found.files or [])
    commands = (file for file in files if file.name in ("evoply", "evoply.exe"))
    return next((os.path.abspath(str(file.locate())) for file in commands), "evoply")


if __name__ == "__main__":
    main(_installed_command())
