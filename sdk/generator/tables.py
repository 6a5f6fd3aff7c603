"""Reads the tables. sdk/README.md describes their lines."""

import re
from dataclasses import dataclass, field
from pathlib import Path

# A type in parentheses, which can hold one more level of them, as a block's does.
TYPE = r"\(((?:[^()]|\([^()]*\))*)\)"


@dataclass
class Method:
    sign: str
    result: str
    selector: str
    parameters: list[tuple[str, str]]  # Each has a type and a name.
    body: str = ""  # A C expression. Without one, the SDK lacks the method.
    place: str = ""  # For a #line directive.
    is_variadic: bool = False


@dataclass
class Field:
    type: str
    name: str
    default: str
    is_settable: bool

    @property
    def member(self) -> str:
        return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])", "_", self.name).lower()


@dataclass
class Entry:
    """A line at the margin, with the indented lines that follow it."""

    kind: str
    name: str
    generics: str
    parents: list[str]  # Or what else follows the colon.
    lines: list[str] = field(default_factory=list)
    methods: list[Method] = field(default_factory=list)
    fields: list[Field] = field(default_factory=list)
    settings: dict[str, str] = field(default_factory=dict)

    @property
    def is_object(self) -> bool:
        return self.kind in ("class", "record", "protocol", "private")

    @property
    def has_class(self) -> bool:
        if self.kind != "protocol":
            return self.is_object
        return bool(self.fields) or any(method.body for method in self.methods)

    @property
    def class_name(self) -> str:
        return f"Galvan{self.name}" if self.kind == "protocol" else self.name


@dataclass
class Table:
    name: str
    entries: list[Entry]


def read_method(line: str, place: str) -> Method:
    declaration, _, body = line.partition(" => ")
    head = re.fullmatch(rf"([-+]) {TYPE}(.*?)(, \.\.\.)?", declaration)
    if not head:
        raise SystemExit(f"{place}: not a method: {line}")
    sign, result, rest, dots = head.groups()
    parts = re.findall(rf"(\w+:){TYPE}(\w*)", rest)
    parameters = [(type_, name or f"argument{i}") for i, (_, type_, name) in enumerate(parts)]
    selector = "".join(part[0] for part in parts) or rest
    return Method(sign, result, selector, parameters, body, place, bool(dots))


def read_member(entry: Entry, line: str, place: str) -> None:
    word, _, rest = line.partition(" ")
    if not entry.is_object:
        entry.lines.append(line)
    elif word in ("-", "+"):
        entry.methods.append(read_method(line, place))
    elif word in ("property", "value"):
        declaration, _, default = rest.partition(" = ")
        type_, _, name = declaration.rpartition(" ")
        entry.fields.append(Field(type_, name, default, word == "property"))
    elif word in ("like", "symbol", "create", "destroy", "static"):
        entry.settings[word] = rest.removeprefix("=> ")
    else:
        raise SystemExit(f"{place}: no line of a class begins with '{word}'")


def read_table(path: Path) -> Table:
    entries: list[Entry] = []
    for number, line in enumerate(path.read_text().splitlines(), 1):
        if not line.strip() or line.lstrip().startswith("#"):
            continue
        if line.startswith(" "):
            read_member(entries[-1], line.strip(), f'{number} "{path}"')
            continue
        head, _, parents = line.partition(" : ")
        kind, _, declared = head.partition(" ")
        name, bracket, generics = declared.partition("<")
        entries.append(
            Entry(kind, name, bracket + generics, parents.split("; ") if parents else [])
        )
    return Table(path.stem, entries)


class Api:
    def __init__(self, paths: list[Path]) -> None:
        self.tables = [read_table(path) for path in paths]
        self.entries = [entry for table in self.tables for entry in table.entries]
        # The root class and the root protocol share a name, which means the class here.
        self.named = {entry.name: entry for entry in self.entries}
        self.protocols = {entry.name: entry for entry in self.entries if entry.kind == "protocol"}

    def is_object(self, type_: str) -> bool:
        plain = self.without_generics(type_)
        if plain in ("id", "instancetype", "T", "K") or "^" in plain:
            return True
        if plain in self.named:
            return self.named[plain].kind == "block"
        if re.fullmatch(r"dispatch_(queue|data)_t", plain):
            return True
        # What the tables only mention is a class too.
        name = plain.removesuffix("*")
        if name in self.named:
            return self.named[name].is_object
        return bool(re.fullmatch(r"(MTL|NS(?!U?Integer|Zone|FastEnumerationState))\w+\*", plain))

    @staticmethod
    def without_generics(type_: str) -> str:
        return re.sub(r"<.*>", "", type_)
