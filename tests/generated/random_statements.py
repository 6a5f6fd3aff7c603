"""Random statements, each with a function that runs it.

A statement is interpreted for all threads at once, under a mask of those that are active, which
is how the lanes of a SIMD-group behave.
"""

from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from .random_expressions import (
    ARITHMETIC,
    BOOL,
    FLOATING,
    UINT,
    Expressions,
    Type,
    cast,
    combine,
    common_scalar,
    variable,
)
from .random_memory import KernelExpressions


class Statement(NamedTuple):
    lines: list
    execute: Callable  # Takes a Frame and the active threads; returns those that fall through.


@dataclass
class Frame:
    variables: dict
    # For each enclosing loop or switch, the threads that have met `break` and `continue`.
    jumps: list = field(default_factory=list)


def indented(statement):
    return ["  " + line for line in statement.lines]


def sequence(statements):
    def execute(frame, active):
        for statement in statements:
            active = statement.execute(frame, active)
        return active

    return Statement([line for statement in statements for line in statement.lines], execute)


def assignment(name, value, columns=slice(None), text=None):
    def execute(frame, active):
        values = value.evaluate(frame.variables, active)
        target = frame.variables.get(name, np.zeros_like(values)).copy()
        target[:, columns] = np.where(active[:, None], values, target[:, columns])
        frame.variables[name] = target
        return active

    return Statement([text or f"{name} = {value.text};"], execute)


def declaration(name, value):
    return assignment(name, value, text=f"{value.type} {name} = {value.text};")


class Statements:
    """Makes the body of one function. `leave` is the statement that returns from it."""

    maker = Expressions

    def __init__(self, rng, variables, helpers, leave):
        self.rng, self.variables, self.leave = rng, variables, leave
        self.expressions = self.maker(rng, [*variables, variable("lane", UINT)], helpers)
        self.exits = ["return"]  # The jumps that are allowed here.

    def simple_forms(self):
        return [self.assign] * 3 + [self.mix_in]

    def block(self, depth, count=None):
        forms = self.simple_forms()
        if depth:
            forms += [self.branch, self.branch, self.loop, self.loop, self.switch, self.jump]
        count = count or self.rng.randint(1, 2)
        return sequence([self.rng.choice(forms)(depth - 1) for _ in range(count)])

    def assign(self, _):
        target = self.rng.choice(self.variables)
        name, kind = target.text, target.type
        if kind.width == 1 or self.rng.random() < 0.4:
            return assignment(name, self.expressions.make(kind, 2))
        columns = self.rng.sample(range(kind.width), self.rng.randint(1, kind.width))
        place = f"{name}.{''.join('xyzw'[i] for i in columns)}"
        value = self.expressions.make(Type(kind.scalar, len(columns)), 2)
        if self.rng.random() < 0.5:
            return assignment(name, value, columns, f"{place} = {value.text};")
        symbol, function = ("-", np.subtract) if kind.scalar in FLOATING else ("^", np.bitwise_xor)
        result = combine("", value.type, lambda x, y: function(x[:, columns], y), target, value)
        return assignment(name, result, columns, f"{place} {symbol}= {value.text};")

    def mix_in(self, _):
        """Later assignments cannot hide what has gone into the checksum."""
        value = self.expressions.group_function(UINT, 1)
        total = combine("{} * 31 + {}", UINT, lambda x, y: x * 31 + y, variable("sum", UINT), value)
        return assignment("sum", total)

    def branch(self, depth, taken=None):
        condition = self.expressions.make(BOOL, self.rng.randint(1, 2))
        other = self.block(depth) if not taken and self.rng.random() < 0.5 else sequence([])
        taken = taken or self.block(depth)

        def execute(frame, active):
            holds = condition.evaluate(frame.variables, active)[:, 0]
            return taken.execute(frame, active & holds) | other.execute(frame, active & ~holds)

        lines = [f"if ({condition.text}) {{", *indented(taken)]
        lines += ["} else {", *indented(other)] if other.lines else []
        return Statement([*lines, "}"], execute)

    @contextmanager
    def allowing(self, *words):
        outer, self.exits = self.exits, sorted({*self.exits, *words})
        yield
        self.exits = outer

    def switch(self, depth):
        """Lanes that fall through an arm join those that enter at the next label."""
        selector = self.expressions.make(UINT, 1)
        labels = self.rng.sample([0, 1, 2, None], 3)
        with self.allowing("break"):
            arms = [sequence([self.block(depth, 1), self.mix_in(0)]) for _ in labels]
        breaks = [self.rng.random() < 0.5 for _ in labels]

        def execute(frame, active):
            chosen = selector.evaluate(frame.variables, active)[:, 0] & 3
            unlisted = ~np.isin(chosen, [label for label in labels if label is not None])
            falling = np.zeros_like(active)
            frame.jumps.append({"break": active & unlisted & (None not in labels)})
            for label, arm, has_break in zip(labels, arms, breaks, strict=True):
                entering = active & (unlisted if label is None else chosen == label)
                falling = arm.execute(frame, falling | entering)
                if has_break:
                    frame.jumps[-1]["break"] |= falling
                    falling = np.zeros_like(active)
            return frame.jumps.pop()["break"] | falling

        lines = [f"switch ({selector.text} & 3) {{"]
        for label, arm, has_break in zip(labels, arms, breaks, strict=True):
            head = "default" if label is None else f"case {label}"
            lines += [f"{head}: {{", *indented(arm), *["  break;"] * has_break, "}"]
        return Statement([*lines, "}"], execute)

    def loop(self, depth):
        """Runs at most 4 times, and stops sooner if its condition fails."""
        count = self.expressions.make(UINT, 1)
        condition = self.expressions.make(BOOL, 1) if self.rng.random() < 0.4 else None
        with self.allowing("break", "continue"):
            body = sequence([self.block(depth), self.jump(0), self.mix_in(0)])
        form = self.rng.choice(["for", "while", "do"])

        def execute(frame, active):
            counts = count.evaluate(frame.variables, active)[:, 0] % 4
            finished = np.zeros_like(active)
            for tests in range(-(form == "do"), 4):
                if tests >= 0:
                    stays = active & (counts > tests)
                    if condition:
                        stays = stays & condition.evaluate(frame.variables, stays)[:, 0]
                    finished, active = finished | (active & ~stays), stays
                frame.jumps.append({word: np.zeros_like(active) for word in ("break", "continue")})
                active = body.execute(frame, active)
                jumps = frame.jumps.pop()
                finished, active = finished | jumps["break"], active | jumps["continue"]
            return finished

        name, also = f"n{depth}", f" && {condition.text}" if condition else ""
        start = f"uint {name} = {count.text} % 4;"
        head, tail = {
            "for": (f"for ({start} {name} > 0{also}; --{name}) {{", "}"),
            "while": (f"{{ {start} while ({name}-- > 0{also}) {{", "} }"),
            "do": (f"{{ {start} do {{", f"}} while ({name}-- > 0{also}); }}"),
        }[form]
        return Statement([head, *indented(body), tail], execute)

    def jump(self, _):
        word = self.rng.choice(self.exits)

        def execute(frame, active):
            if word != "return":
                next(jumps for jumps in reversed(frame.jumps) if word in jumps)[word] |= active
            return np.zeros_like(active)

        jump = Statement([self.leave if word == "return" else f"{word};"], execute)
        return self.branch(0, sequence([self.mix_in(0), jump]))


class KernelStatements(Statements):
    """Adds stores to each address space, and assignments that convert without a cast."""

    maker = KernelExpressions

    def simple_forms(self):
        return [self.assign, self.assign, self.mix_in, self.store, self.store, self.accumulate]

    def store(self, _):
        spaces = ["thread", "device", "threadgroup"]
        place = self.expressions.place(spaces, self.rng.choice([1, 1, 2, 3, 4]), 1)
        value = self.expressions.convertible(place.kind, 2)
        converted = cast(place.kind, value)

        def execute(frame, active):
            place.store(frame.variables, active, converted.evaluate(frame.variables, active))
            return active

        return Statement([f"{place.text} = {value.text};"], execute)

    def accumulate(self, depth):
        """As in `i += f`, which is computed in float and saturates."""
        target = self.rng.choice(self.variables)
        if target.type.width > 1 or target.type.scalar == "bfloat":
            return self.store(depth)
        value = self.expressions.make(Type(self.rng.choice(["half", "float"])), 2)
        symbol = self.rng.choice("+-*")
        meeting = Type(common_scalar(target.type.scalar, value.type.scalar))
        result = self.expressions.binary(symbol, ARITHMETIC[symbol], target, value, meeting)
        text = f"{target.text} {symbol}= {value.text};"
        return assignment(target.text, cast(target.type, result), text=text)
