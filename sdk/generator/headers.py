"""Writes a table as a header for users. C and C++ see only its enumerations and structs."""

import re
from collections.abc import Iterator

from generator.tables import Api, Entry, Method, Table

MANUAL_COUNTING = ("retain", "release", "autorelease", "retainCount")


def write_plain(entry: Entry) -> Iterator[str]:
    if entry.kind in ("enum", "options"):
        yield f"typedef NS_{entry.kind.upper()}({entry.parents[0]}, {entry.name}) {{"
        yield from (f"  {line}," for line in entry.lines)
        yield "};"
    elif entry.kind == "struct":
        yield f"typedef struct {entry.name} {{"
        yield from (f"  {line};" for line in entry.lines)
        yield f"}} {entry.name};"


def write_method(api: Api, method: Method) -> Iterator[str]:
    parts = zip(method.selector.split(":"), method.parameters, strict=False)
    rest = " ".join(f"{word}:({type_}){name}" for word, (type_, name) in parts) or method.selector
    if method.is_variadic:
        rest += ", ..."
    if method.selector in MANUAL_COUNTING:
        rest += " GALVAN_SDK_NOT_IN_ARC"
    # ARC must keep the receiver alive while its bytes are in use.
    if method.sign == "-" and method.result.endswith("*") and not api.is_object(method.result):
        rest += " NS_RETURNS_INNER_POINTER"
    yield f"{method.sign} ({method.result}){rest};"
    if question := re.fullmatch(r"(?:is|are)([A-Z])(\w+)", method.selector):
        name = question[1].lower() + question[2]
        if method.sign == "-":
            yield f"@property(readonly, getter={method.selector}) BOOL {name};"


def write_interface(api: Api, entry: Entry) -> Iterator[str]:
    protocols = entry.parents if entry.kind == "protocol" else entry.parents[1:]
    adopted = f" <{', '.join(protocols)}>" if protocols else ""
    if entry.kind == "protocol":
        yield f"@protocol {entry.name}{adopted}"
    elif entry.parents[0] == "-":
        yield f"__attribute__((objc_root_class)) @interface {entry.name}{adopted} {{ Class isa; }}"
    else:
        yield f"@interface {entry.name}{entry.generics} : {entry.parents[0]}{adopted}"
    for item in entry.fields:
        if item.name.startswith("is") and not item.is_settable:
            yield from write_method(api, Method("-", item.type, item.name, []))
            continue
        ownership = ", strong" if api.is_object(item.type) else ""
        access = "readwrite" if item.is_settable else "readonly"
        yield f"@property(nonatomic, {access}{ownership}) {item.type} {item.name};"
    for method in entry.methods:
        yield from write_method(api, method)
    yield "@end"


def write_forward(api: Api, table: Table) -> Iterator[str]:
    types = [parent for entry in table.entries if entry.kind == "block" for parent in entry.parents]
    for entry in table.entries:
        types += [item.type for item in entry.fields]
        for method in entry.methods:
            types += [method.result, *(type_ for type_, _ in method.parameters)]
    text = " ".join(types)
    for name in sorted(set(re.findall(r"id<(\w+)>", text))):
        yield f"@protocol {name};"
    for name in sorted({"NSString", *re.findall(r"(\w+)(?=\*|<)", text)}):
        if name != "id" and api.is_object(f"{name}*"):
            yield f"@class {name}{api.named[name].generics if name in api.named else ''};"


def write(api: Api, table: Table) -> Iterator[str]:
    yield "#pragma once"
    for entry in table.entries:
        yield from write_plain(entry)
    yield "#ifdef __OBJC__"
    yield from write_forward(api, table)
    for entry in table.entries:
        if entry.kind == "string":
            yield f"GALVAN_SDK_API NSString* const {entry.name};"
        elif entry.kind == "block":
            yield f"typedef void (^{entry.name})({', '.join(entry.parents)});"
        elif entry.is_object and entry.kind != "private":
            yield from write_interface(api, entry)
    yield "#elif defined(GALVAN_SDK_BUILD)"
    yield from (
        f"typedef struct {storage(api, entry)} {entry.name};"
        for entry in table.entries
        if entry.is_object and api.named[entry.name] is entry
    )
    yield "#endif"


def storage(api: Api, entry: Entry) -> str:
    """The C struct of an entry's instances."""
    return (
        storage(api, api.named[entry.settings["like"]]) if "like" in entry.settings else entry.name
    )
