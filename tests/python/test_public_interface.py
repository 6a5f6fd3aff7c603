"""Pins every public Python name, signature and pytest option to public_interface.txt.

A line that has been released never changes, except to gain a parameter that has a default. To
record an addition, run this file as a script and keep its output.
"""

import argparse
import ast
import dataclasses
import importlib
import importlib.util
import inspect
import pkgutil
import re
import types
from pathlib import Path

import galvan

RECORD = Path(__file__).with_name("public_interface.txt")
FOREIGN_MODULES = {"mlx"}  # Its names are another library's.
HAS_TORCH = importlib.util.find_spec("torch") is not None
INNER_BASES = {"galvan._core", "galvan._loaded"}
PLUMBING = {
    "__copy__",
    "__deepcopy__",
    "__getattr__",
    "__make__",
    "__reduce__",
    "__repr__",
    "__dir__",
    "__annotate_func__",
}


def signature(function):
    parameters = inspect.signature(function).parameters.values()
    return inspect.Signature([p.replace(annotation=p.empty) for p in parameters])


def declared_call(kind):
    """A kernel's call is in C, and its class declares the signature to type checkers alone."""
    tree = ast.parse(inspect.getsource(kind))
    (call,) = (node for node in ast.walk(tree) if getattr(node, "name", "") == "__call__")
    for node in ast.walk(call):
        if isinstance(node, ast.arg):
            node.annotation = None
    return f"({ast.unparse(call.args)})"


def describe_class(name, kind):
    bases = [base.__name__ for base in kind.__bases__ if base.__module__ not in INNER_BASES]
    yield f"class {name}({', '.join(bases)})".removesuffix("(object)").removesuffix("()")
    members = dict.fromkeys(inspect.get_annotations(kind)) | dict(vars(kind))
    for member, value in sorted(members.items()):
        is_method = isinstance(value, types.FunctionType | staticmethod)
        is_special = member.endswith("__") and (is_method or isinstance(value, property))
        is_generated = is_special and dataclasses.is_dataclass(kind)
        if (member.startswith("_") and not is_special) or member in PLUMBING or is_generated:
            continue
        yield f"{name}.{member}{signature(getattr(kind, member)) if is_method else ''}"
    if issubclass(kind, galvan._core.Launcher):
        yield f"{name}.__call__{declared_call(kind)}"


def describe_module(module):
    for name in sorted(module.__all__):
        value, path = getattr(module, name), f"{module.__name__}.{name}"
        if inspect.isclass(value):
            yield from describe_class(path, value)
        else:
            yield path + (str(signature(value)) if inspect.isfunction(value) else "")


def describe_options():
    parser = argparse.ArgumentParser(add_help=False)
    group = types.SimpleNamespace(addoption=parser.add_argument)
    galvan.pytest_plugin.pytest_addoption(types.SimpleNamespace(getgroup=lambda name: group))
    for action in parser._actions:
        yield " ".join(["pytest", *action.option_strings, action.metavar or ""]).strip()


def describe_interface():
    yield from describe_module(galvan)
    yield from (f"galvan.{name}" for name in set(dir(galvan)) - set(galvan.__all__))
    for module in pkgutil.iter_modules(galvan.__path__):
        if not module.name.startswith("_") and "-" not in module.name:
            yield f"import galvan.{module.name}"
            if module.name not in FOREIGN_MODULES and (HAS_TORCH or module.name != "torch"):
                yield from describe_module(importlib.import_module(f"galvan.{module.name}"))
    yield from describe_options()
    from galvan._compat.metal_kernel import MetalKernel
    from galvan._compat.shader import ShaderKernel

    for name, kind in ("compile_shader().KERNEL", ShaderKernel), ("metal_kernel()", MetalKernel):
        lines = describe_class(f"galvan.{name}", kind)
        yield from (line for line in lines if "__init__" not in line and line[:6] != "class ")


def test_the_interface_is_the_recorded_one():
    recorded, present = set(RECORD.read_text().splitlines()), set(describe_interface())
    if not HAS_TORCH:
        recorded = {line for line in recorded if not line.startswith("galvan.torch.")}
    assert not recorded - present, "released names are gone or changed"
    assert not present - recorded, "record these, since they will be public for good"


def test_the_manual_mentions_every_name():
    manual = "".join(path.read_text() for path in (RECORD.parents[2] / "docs").glob("*.md"))
    words = set(re.findall(r"[\w-]+", manual))
    names = set(re.findall(r"(?<![\w-])(?:--galvan[\w-]+|[A-Za-z]\w+)", RECORD.read_text()))
    of_protocols = {"max_version", "dl_device", "UserWarning"}
    assert sorted(names - words - of_protocols - {"self", "cls", "keywords"}) == []


if __name__ == "__main__":
    print(*describe_interface(), sep="\n")
