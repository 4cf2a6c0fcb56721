"""The `evoply` command."""

import os
import signal
import sys

from . import _native


def main() -> None:
    # Python's own handler would run only after the command has ended.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_native.run_command([os.path.abspath(sys.argv[0]), *sys.argv[1:]]))


if __name__ == "__main__":
    main()
