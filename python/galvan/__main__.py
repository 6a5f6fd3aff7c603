"""The `galvan` program, with the compilers that the package's extras bring."""

import os
import signal
import sys

from galvan._packages import find_in_package


def main() -> None:
    # Python ignores these, and the program would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    program = find_in_package("galvan", "bin", "galvan")  # An editable install has two folders.
    if program is None:
        sys.exit("galvan: error: the package was installed without its program")
    os.execv(program, ["galvan", *sys.argv[1:]])


if __name__ == "__main__":
    main()
