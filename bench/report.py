"""Tables and the chart. `python -m bench.report` rewrites the docs' from bench/results/."""

import html
import json
import math
import re
import statistics
from dataclasses import dataclass
from pathlib import Path

from bench.measure import Row

ROOT = Path(__file__).resolve().parent.parent

# The chart's layout in pixels, and how many doublings it shows on each side of parity.
LINE, LABELS, DOUBLING, DOUBLINGS = 18, 410, 50, 4
MOST_ROWS = 14  # Of a group, in the docs.


@dataclass
class Results:
    hardware: str
    versions: list[str]
    rows: list[Row]

    def groups(self) -> dict[str, list[Row]]:
        groups: dict[str, list[Row]] = {}
        for row in self.rows:
            groups.setdefault(row.group, []).append(row)
        return groups


def load(path: Path) -> Results:
    stored = json.loads(path.read_text())
    return Results(stored["hardware"], stored["versions"], [Row(**row) for row in stored["rows"]])


def duration(seconds: float) -> str:
    for unit, scale in (("s", 1), ("ms", 1e3), ("µs", 1e6)):
        if seconds * scale >= 1:
            return f"{seconds * scale:.3g} {unit}"
    return f"{seconds * 1e9:.3g} ns"


def lowest(rows: list[Row], most: int | None) -> list[Row]:
    """All of them, or if there are more than `most`, those with the lowest ratios."""
    return rows if not most or len(rows) <= most else sorted(rows, key=lambda row: row.ratio)[:5]


def table(results: Results, most: int | None = None) -> str:
    lines = [
        f"{results.hardware}; {', '.join(results.versions)}.",
        "",
        "| What | Peer | Galvan | The peer | Ratio |",
        "|---|---|--:|--:|--:|",
    ]
    for group, rows in results.groups().items():
        mean = statistics.geometric_mean(row.ratio for row in rows)
        summary = f"**{mean:.2f}**" if group.startswith("Kernels") else ""
        shown = lowest(rows, most)
        remark = f": {len(rows)}, of which these are the lowest" if len(shown) < len(rows) else ""
        lines.append(f"| **{group}**{remark} | | | | {summary} |")
        lines += (
            f"| {row.name} | {row.peer} | {duration(row.seconds)} | {duration(row.peer_seconds)} "
            f"| {row.ratio:.2f} |"
            for row in shown
        )
    return "\n".join(lines)


def bar(row: Row, y: int) -> str:
    middle = LABELS + DOUBLING * DOUBLINGS
    length = DOUBLING * max(-DOUBLINGS, min(DOUBLINGS, math.log2(row.ratio)))
    label = html.escape(f"{row.name} against {row.peer}")
    return (
        f'<text x="{LABELS - 8}" y="{y}" text-anchor="end">{label}</text>'
        f'<rect x="{middle + min(length, 0):.1f}" y="{y - 11}" width="{max(abs(length), 1):.1f}" '
        f'height="13" fill="{"#2a7ab0" if length >= 0 else "#d9822b"}"/>'
        f'<text x="{middle + max(length, 0) + 5:.1f}" y="{y}">{row.ratio:.2f}</text>'
    )


def chart(all_results: list[Results]) -> str:
    """Bars on a logarithmic scale: to the right of the line, Galvan is faster."""
    parts, y = [], 0
    for results in all_results:
        y += 2 * LINE
        parts.append(
            f'<text x="8" y="{y}" font-weight="bold">{html.escape(results.hardware)}</text>'
        )
        for rows in results.groups().values():
            y += LINE // 3
            for row in lowest(rows, MOST_ROWS):
                y += LINE
                parts.append(bar(row, y))
    middle, width = LABELS + DOUBLING * DOUBLINGS, LABELS + 2 * DOUBLING * DOUBLINGS + 50
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{y + LINE}" '
        'font-family="sans-serif" font-size="12"><rect width="100%" height="100%" fill="white"/>'
        f'<text x="{middle}" y="14" text-anchor="middle">← slower than the peer, faster →</text>'
        f'<path d="M{middle} 20V{y + 8}" stroke="#888"/>'
    )
    return "\n".join([head, *parts, "</svg>\n"])


def main() -> None:
    page = ROOT / "docs/performance.md"
    text = page.read_text()
    found = {path.stem: load(path) for path in sorted((ROOT / "bench/results").glob("*.json"))}
    for driver, results in found.items():
        start, end = f"<!-- {driver} -->", f"<!-- /{driver} -->"
        before, _, after = re.split(f"{start}(.*){end}", text, flags=re.DOTALL)
        text = f"{before}{start}\n{table(results, MOST_ROWS)}\n{end}{after}"
    page.write_text(text)
    (ROOT / "docs/performance.svg").write_text(chart(list(found.values())))


if __name__ == "__main__":
    main()
