"""Reads the manual: its pages, their fenced blocks, their headings and their links."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

FENCED = re.compile(
    r"^(?:[ ]*<!-- (?P<mark>needs|not run): (?P<note>[^\n]+) -->\n)?"
    r"(?P<indent>[ ]*)(?P<fence>```+|~~~+)(?P<language>[^\n]*)\n"
    r"(?P<text>.*?)^(?P=indent)(?P=fence)$",
    re.MULTILINE | re.DOTALL,
)
FILE_NAME = re.compile(r"(?://|#) ((?:\w+/)?[\w-]+\.\w+)\n")


@dataclass(frozen=True)
class Block:
    line: int  # Of the first line of its text.
    section: str  # The anchor of the heading above it.
    language: str
    text: str
    needs: tuple[str, ...]
    why_not_run: str | None

    @property
    def file_name(self):
        """The name in a first line such as `// blur.metal`, or None."""
        match = FILE_NAME.match(self.text)
        return match and match[1]


def prose(text):
    """The text without its blocks."""
    text = FENCED.sub("", text)
    assert not re.search(r"^ *(```|~~~)", text, re.MULTILINE), "a fence is not closed"
    return text


def anchors(text):
    """Those that GitHub gives the headings."""
    found = []
    for heading in re.findall(r"^#+ (.*)", prose(text), re.MULTILINE):
        found.append(re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-"))
    repeats = [found[:i].count(anchor) for i, anchor in enumerate(found)]
    return [f"{anchor}-{n}" if n else anchor for anchor, n in zip(found, repeats, strict=True)]


def links(text):
    return re.findall(r"\]\(([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(text)))


def blocks(text):
    return [
        Block(
            line=text.count("\n", 0, match.start("text")) + 1,
            section=anchors(text[: match.start()])[-1],
            language=match["language"],
            text=re.sub(f"^{match['indent']}", "", match["text"], flags=re.MULTILINE),
            needs=tuple(match["note"].split()) if match["mark"] == "needs" else (),
            why_not_run=match["note"] if match["mark"] == "not run" else None,
        )
        for match in FENCED.finditer(text)
    ]
