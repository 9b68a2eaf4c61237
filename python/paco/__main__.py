"""The `paco` command."""

import signal
import sys

from . import _paco


def main() -> None:
    # The command handles Ctrl-C itself, and Python must not raise it again afterwards.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(_paco.command_line(["paco", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
