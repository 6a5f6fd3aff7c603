"""The `galvan` program, with the compilers that the package's extras bring."""

import os
import signal
import sys

from galvan._toolchains import offer_toolchains


def main() -> None:
    offer_toolchains()
    # Python ignores these, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    program = os.path.join(os.path.dirname(__file__), "bin", "galvan")
    os.execv(program, ["galvan", *sys.argv[1:]])


if __name__ == "__main__":
    main()
