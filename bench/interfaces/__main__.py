"""Each way of calling Galvan, beside a peer: python -m bench.interfaces [--device URI] [PART]..."""

import argparse

import galvan
from bench import report
from bench.interfaces import calls, operations, programs, scaling

PARTS = {
    "calls": calls.rows,
    "operations": operations.rows,
    "programs": programs.rows,
    "scaling": scaling.rows,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; all by default"
    )
    parser.add_argument("--device")
    arguments = parser.parse_args()
    for part in set(arguments.parts) - set(PARTS):
        parser.error(f"no part is named {part!r}")
    device = galvan.Device(arguments.device)
    print("A ratio is the other's time over Galvan's.")
    for part in arguments.parts or PARTS:
        for row in PARTS[part](device):
            times = (report.duration(each) for each in (row.seconds, row.peer_seconds))
            print(
                f"{row.name:52}{next(times):>10}  {row.peer:24}{next(times):>10}{row.ratio:7.2f}",
                flush=True,
            )


if __name__ == "__main__":
    main()
