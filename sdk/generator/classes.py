"""Writes the tables' classes in C, with the layout that clang gives Objective-C's."""

import re
from collections.abc import Iterator

from generator.tables import Api, Entry, Field, Method

ENCODINGS = {
    "void": "v",
    "BOOL": '" RT_BOOL_ENCODING "',
    "Class": "#",
    "SEL": ":",
    "const char*": "r*",
    "char": "c",
    "short": "s",
    "int": "i",
    "long": "q",
    "long long": "q",
    "NSInteger": "q",
    "unsigned char": "C",
    "uint8_t": "C",
    "unsigned short": "S",
    "unichar": "S",
    "unsigned int": "I",
    "uint32_t": "I",
    "unsigned long": "Q",
    "unsigned long long": "Q",
    "NSUInteger": "Q",
    "uint64_t": "Q",
    "size_t": "Q",
    "task_id_token_t": "I",
    "float": "f",
    "double": "d",
    "NSTimeInterval": "d",
}
# A property of one of these keeps a copy of what it is given.
COPIED = ("NSString*", "NSArray*", "NSDictionary*", "MTLFunctionConstantValues*")


def encode(api: Api, type_: str) -> str:
    if api.is_object(type_):
        return "@"
    if type_ in ENCODINGS or type_ not in api.named:
        return ENCODINGS.get(type_, "^v")
    entry = api.named[type_]
    if entry.kind != "struct":
        return encode(api, entry.parents[0])
    return "{?=" + "".join(encode(api, line.rpartition(" ")[0]) for line in entry.lines) + "}"


def c_type(api: Api, type_: str) -> str:
    if not api.is_object(type_):
        is_list = type_.endswith("*") and api.is_object(
            re.sub(r"const |__\w+", "", type_[:-1]).strip()
        )
        return ("const id*" if type_.startswith("const") else "id*") if is_list else type_
    named = re.fullmatch(r"id<(\w+)>|(\w+)(<.*>)?\*", type_)
    entry = api.named.get(named[1] or named[2]) if named else None
    return f"{entry.name}*" if entry and entry.has_class else "id"


def accessors(api: Api, item: Field) -> Iterator[Method]:
    member = f"self->{item.member}"
    yield Method("-", item.type, item.name, [], member)
    if not item.is_settable:
        return
    body = f"{member} = value"
    if api.is_object(item.type):
        verb = "copy" if api.without_generics(item.type) in COPIED else "retain"
        body = f"rt_replace(&{member}, rt_{verb}(value))"
    selector = f"set{item.name[0].upper()}{item.name[1:]}:"
    yield Method("-", "void", selector, [(item.type, "value")], body)


def life_cycle(api: Api, entry: Entry) -> Iterator[Method]:
    objects = [f"self->{item.member}" for item in entry.fields if api.is_object(item.type)]
    create = [f"self->{item.member} = {item.default}" for item in entry.fields if item.default]
    create += filter(None, [entry.settings.get("create")])
    destroy = [*filter(None, [entry.settings.get("destroy")])]
    destroy += [f"objc_release({member})" for member in objects]
    if create:
        yield Method("-", "id", ".cxx_construct", [], ", ".join([*create, "self"]))
    if destroy:
        yield Method("-", "void", ".cxx_destruct", [], ", ".join(destroy))
    if entry.kind == "record":
        retains = [f"objc_retain({member})" for member in objects]
        body = ", ".join([*retains, "rt_clone(self, sizeof *self)"])
        if not any(item.is_settable for item in entry.fields):
            body = "objc_retain(self)"
        yield Method("-", "id", "copyWithZone:", [("NSZone*", "zone")], body)


def write_function(api: Api, entry: Entry, method: Method, name: str) -> Iterator[str]:
    receiver = f"{entry.name}*" if method.sign == "-" else "Class"
    parameters = [f"{receiver} self", "SEL selector"]
    parameters += [f"{c_type(api, type_)} {word}" for type_, word in method.parameters]
    result = "id" if api.is_object(method.result) else method.result
    statement = f"{method.body};" if result == "void" else f"{result} result = ({method.body});"
    if method.is_variadic:
        parameters.append("...")
        last = method.parameters[-1][1]
        statement = f"va_list rest; va_start(rest, {last}); {statement} va_end(rest);"
    if method.place:
        yield f"#line {method.place}"
    ending = "" if result == "void" else " return result;"
    yield f"static {result} {name}({', '.join(parameters)}) {{ {statement}{ending} }}"


def write_methods(api: Api, entry: Entry, methods: list[Method], name: str) -> Iterator[str]:
    rows = []
    for i, method in enumerate(methods):
        yield from write_function(api, entry, method, f"{name}_{i}")
        types = [method.result, "id", "SEL", *(type_ for type_, _ in method.parameters)]
        encoding = "".join(encode(api, type_) for type_ in types)
        rows.append(f'{{(SEL)"{method.selector}", "{encoding}", (IMP){name}_{i}}},')
    yield f"static rt_method_list_t {name} = {{sizeof(struct objc_method), {len(rows)}, {{"
    yield from rows or ["{0}"]
    yield "}};"


def protocol_list(name: str, protocols: list[str]) -> str:
    items = ", ".join(f"&{protocol}_protocol" for protocol in protocols) or "0"
    return f"static rt_protocol_list_t {name} = {{{len(protocols)}, {{{items}}}}};"


def superclass(api: Api, entry: Entry) -> str | None:
    if entry.parents[0] == "-":
        return None
    parent = api.named[api.without_generics(entry.parents[0])]
    return parent.name if parent.has_class else superclass(api, parent)


def write_class(api: Api, entry: Entry) -> Iterator[str]:
    name, parent = entry.name, superclass(api, entry)
    methods = [method for method in entry.methods if method.body]
    methods += [method for item in entry.fields for method in accessors(api, item)]
    methods += life_cycle(api, entry)
    for sign, kind in (("-", "instance"), ("+", "class")):
        chosen = [method for method in methods if method.sign == sign]
        yield from write_methods(api, entry, chosen, f"{name}_{kind}_methods")
    yield protocol_list(
        f"{name}_adopted", [name] if entry.kind == "protocol" else entry.parents[1:]
    )
    flags = "RT_OURS" + (" | RT_STATIC" if "static" in entry.settings else "")
    common = f'.name = "{entry.class_name}"'
    yield (
        f"static rt_class_data_t {name}_data = {{{flags}, .size = sizeof({name}), {common}, "
        f".methods = &{name}_instance_methods, .protocols = &{name}_adopted}};"
    )
    yield (
        f"static rt_class_data_t {name}_meta_data = {{RT_OURS | RT_META, {common}, "
        f".methods = &{name}_class_methods}};"
    )
    above = f"&{parent}_metaclass" if parent else f"&{name}_class"
    members = f"&NSObject_metaclass, {above}, &{name}_meta_data"
    yield f"struct objc_class {name}_metaclass = RT_CLASS({members});"
    above = f"&{parent}_class" if parent else "NULL"
    yield f"struct objc_class {name}_class = RT_CLASS(&{name}_metaclass, {above}, &{name}_data);"


def write_header(api: Api) -> Iterator[str]:
    yield from ("#pragma once", "#include <Metal/Metal.h>", '#include "runtime/layout.h"')
    for entry in api.entries:
        if entry.kind == "string":
            yield f"GALVAN_SDK_API NSString* const {entry.name};"
        if entry.kind == "record":
            yield f"struct {entry.name} {{"
            yield "  Class isa;"
            yield from (f"  {c_type(api, item.type)} {item.member};" for item in entry.fields)
            yield "};"
        if entry.has_class:
            symbol = entry.settings.get("symbol", f"OBJC_CLASS_$_{entry.class_name}")
            yield f'GALVAN_SDK_API struct objc_class {entry.name}_class __asm__("{symbol}");'
            symbol = f"OBJC_METACLASS_$_{entry.class_name}"
            yield f'GALVAN_SDK_API struct objc_class {entry.name}_metaclass __asm__("{symbol}");'


def write_code(api: Api) -> Iterator[str]:
    yield '#include "implementation.h"'
    for entry in api.protocols.values():
        yield protocol_list(f"{entry.name}_parents", entry.parents)
        members = f'NULL, "{entry.name}", &{entry.name}_parents'
        yield f"static Protocol {entry.name}_protocol = {{{members}}};"
    classes = [entry for entry in api.entries if entry.has_class]
    for entry in classes:
        yield from write_class(api, entry)
    for entry in api.entries:
        if entry.kind == "string":
            text = entry.parents[0] if entry.parents else entry.name
            yield f'static NSString {entry.name}_value = NS_CONSTANT("{text}");'
            yield f"NSString* const {entry.name} = &{entry.name}_value;"
    yield f"static void* classes[] = {{{', '.join(f'&{entry.name}_class' for entry in classes)}}};"
    protocols = ", ".join(f"&{name}_protocol" for name in api.protocols)
    yield f"static void* protocols[] = {{{protocols}}};"
    yield "__attribute__((constructor(101))) static void load(void) {"
    yield "  galvan_objc_load(&(galvan_objc_image_t){"
    yield f"    .classes = {{classes, classes + {len(classes)}}},"
    yield f"    .protocols = {{protocols, protocols + {len(api.protocols)}}}}});"
    yield "}"
