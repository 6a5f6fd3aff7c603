"""usage: python -m generator HEADER_FOLDER CODE_FOLDER TABLE..."""

import sys
from pathlib import Path

from generator import classes, headers
from generator.tables import Api


def main(header_folder: str, code_folder: str, *paths: str) -> None:
    api = Api([Path(path) for path in paths])
    files = {
        Path(header_folder, f"{table.name}.h"): headers.write(api, table) for table in api.tables
    }
    files[Path(code_folder, "api.h")] = classes.write_header(api)
    files[Path(code_folder, "api.c")] = classes.write_code(api)
    for path, lines in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("\n".join(["// Generated from Galvan's sdk/api.", *lines, ""]))


main(*sys.argv[1:])
