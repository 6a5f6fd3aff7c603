"""Random MSL expressions, each with a NumPy function that gives its value in every thread.

A value has one row for each thread and one column for each component. Only expressions whose
result the specification fixes are made: no signed overflow, no read from an inactive lane, no sum
of floats across lanes, and nothing that shows a NaN's payload or a zero's sign.
"""

import operator
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from support import msl_types
from support.msl_types import SCALARS

FLOATING = tuple(msl_types.FLOATING)
NUMBERS = tuple(SCALARS)[1:]
INTEGERS = tuple(msl_types.INTEGERS)
LANE_INTEGERS = INTEGERS[:6]

ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}
BITWISE = {"&": operator.and_, "|": operator.or_, "^": operator.xor}
COMPARISONS = {"<": operator.lt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne}


class Type(NamedTuple):
    scalar: str
    width: int = 1

    def __str__(self):
        return self.scalar + (str(self.width) if self.width > 1 else "")

    @property
    def dtype(self):
        return np.dtype(SCALARS[self.scalar])


BOOL, UINT = Type("bool"), Type("uint")


class Expression(NamedTuple):
    text: str
    type: Type
    evaluate: Callable  # Of the variables by name, and which threads are active.


def convert(values, scalar):
    dtype = SCALARS[scalar]
    is_floating = values.dtype.kind not in "biu"
    if is_floating and scalar in INTEGERS:
        info = np.iinfo(dtype)
        whole = np.nan_to_num(values.astype(float), posinf=1e30, neginf=-1e30).ravel().tolist()
        limited = [min(max(int(x), info.min), info.max) for x in whole]
        return np.array(limited, dtype).reshape(values.shape)
    if is_floating or scalar in FLOATING:
        values = values.astype(np.float32)
        values = np.where(abs(values) < 2.0**-126, 0 * values, values)  # Subnormals flush.
    return values.astype(dtype)


def combine(text, kind, function, *operands):
    """`text` has a {} for each operand, and `function` takes their values."""

    def evaluate(variables, active):
        values = function(*[operand.evaluate(variables, active) for operand in operands])
        return np.broadcast_to(convert(values, kind.scalar), (len(active), kind.width))

    return Expression(text.format(*[operand.text for operand in operands]), kind, evaluate)


def variable(name, kind):
    return Expression(name, kind, lambda variables, _: variables[name])


def cast(kind, operand):
    return operand if operand.type == kind else combine(f"{kind}({{}})", kind, lambda x: x, operand)


def promoted(scalar):
    return "int" if scalar not in FLOATING and Type(scalar).dtype.itemsize < 4 else scalar


def common_scalar(a, b):
    """The usual arithmetic conversions. SCALARS is in order of rank."""
    return max(promoted(a), promoted(b), key=list(SCALARS).index)


def across_lanes(text, kind, function, *operands):
    """`function` takes the active lanes of one SIMD-group, and then their operands."""

    def evaluate(variables, active):
        values = [operand.evaluate(variables, active) for operand in operands]
        result = np.zeros((len(active), kind.width), kind.dtype)
        for start in range(0, len(active), 32):
            lanes = np.flatnonzero(active[start : start + 32])
            if len(lanes):
                result[start + lanes] = function(lanes, *[x[start + lanes] for x in values])
        return result

    return Expression(text.format(*[operand.text for operand in operands]), kind, evaluate)


class Expressions:
    """Makes expressions over `variables`, which may call `helpers`."""

    def __init__(self, rng, variables, helpers):
        self.rng, self.variables, self.helpers = rng, variables, helpers

    def any_type(self, scalars=NUMBERS):
        return Type(self.rng.choice(scalars), self.rng.choice([1, 1, 1, 2, 3, 4]))

    def make(self, kind, depth):
        if depth <= 0:
            return self.leaf(kind)
        if kind.scalar == "bool":
            forms = [self.comparison] * 3 + ([self.logical, self.vote] if kind.width == 1 else [])
        else:
            forms = [self.arithmetic] * 3 + [self.function, self.conditional, self.construct]
            forms += [self.group_function] * 2 + [self.swizzle, self.call]
            forms += [self.shift, self.reinterpret] if kind.scalar in INTEGERS else []
            forms += self.other_forms()
        return cast(kind, self.rng.choice(forms)(kind, depth - 1))

    def other_forms(self):
        return []

    def leaf(self, kind):
        source = self.rng.choice(self.variables)
        if source.type.width > 1 and (source.type.width != kind.width or self.rng.random() < 0.5):
            source = self.components(source, kind.width)
        return cast(kind, source)

    def literal(self, scalar):
        value = self.rng.randint(1, 40) / (4 if scalar in FLOATING else 1)
        suffixes = {"float": self.rng.choice(["", "f"]), "half": "h", "bfloat": "bf"}
        suffix = (suffixes | {"int": "", "uint": "u", "long": "l", "ulong": "ul"}).get(scalar)
        text = str(value if scalar in FLOATING else int(value))
        text = f"{scalar}({text})" if suffix is None else text + suffix
        return combine(text, Type(scalar), lambda: np.array([[value]]))

    def components(self, vector, width):
        indices = self.rng.choices(range(vector.type.width), k=width)
        letters = self.rng.choice(["xyzw", "rgba"])
        text = "{}." + "".join(letters[i] for i in indices)
        return combine(text, Type(vector.type.scalar, width), lambda x: x[:, indices], vector)

    def swizzle(self, kind, depth):
        vector = self.make(Type(kind.scalar, self.rng.randint(2, 4)), depth)
        return self.components(vector, kind.width)

    def construct(self, kind, depth):
        if kind.width == 1:
            return self.make(Type(self.rng.choice(NUMBERS)), depth)
        first = self.rng.randint(1, kind.width - 1)
        parts = [self.make(Type(kind.scalar, n), depth) for n in (first, kind.width - first)]
        return combine(f"{kind}({{}}, {{}})", kind, lambda *x: np.concatenate(x, axis=1), *parts)

    def reinterpret(self, kind, depth):
        size = kind.dtype.itemsize * kind.width
        choices = [Type(s, n) for s in INTEGERS for n in (1, 2, 4)]
        choices = [choice for choice in choices if choice.dtype.itemsize * choice.width == size]
        if kind.width == 3 or not choices:
            return self.make(kind, depth)
        source = self.make(self.rng.choice(choices), depth)
        text = f"as_type<{kind}>({{}})"
        return combine(text, kind, lambda x: x.copy(order="C").view(kind.dtype), source)

    def operands(self, kind, depth):
        """Two operands of mixed types, and the type in which they meet."""
        other = kind
        if kind.width == 1:
            clash = {"half": "bfloat", "bfloat": "half"}.get(kind.scalar)
            other = Type(self.rng.choice([s for s in NUMBERS if s != clash]))
        elif self.rng.random() < 0.4:
            other = Type(kind.scalar)
        is_literal = other.width == 1 and self.rng.random() < 0.3
        second = self.literal(other.scalar) if is_literal else self.make(other, depth)
        pair = self.rng.sample([self.make(kind, depth), second], 2)
        return *pair, kind if kind.width > 1 else Type(common_scalar(kind.scalar, other.scalar))

    def binary(self, symbol, function, a, b, meeting, result=None):
        def evaluate(x, y):
            return function(convert(x, meeting.scalar), convert(y, meeting.scalar))

        return combine(f"({{}} {symbol} {{}})", result or meeting, evaluate, a, b)

    def arithmetic(self, kind, depth):
        a, b, meeting = self.operands(kind, depth)
        if self.rng.random() < 0.2:
            return self.division(cast(meeting, a), cast(meeting, b))
        operators = dict(ARITHMETIC)
        if meeting.scalar in INTEGERS:
            widest = max(a.type.dtype.itemsize, b.type.dtype.itemsize)
            if meeting.scalar in ("int", "long") and widest == meeting.dtype.itemsize:
                operators.clear()
            elif a.type.scalar == b.type.scalar in ("ushort", "uint"):
                del operators["*"]
            operators |= BITWISE
        symbol = self.rng.choice(list(operators))
        return self.binary(symbol, operators[symbol], a, b, meeting)

    def division(self, a, b):
        kind = a.type
        if kind.scalar in FLOATING:
            text = f"({{}} / {kind}(abs({Type('float', kind.width)}({{}})) + 1))"
            divisor = lambda y: convert(abs(convert(y, "float")) + 1, kind.scalar)  # noqa: E731
            return combine(text, kind, lambda x, y: x / divisor(y), a, b)
        symbol = self.rng.choice("/%")

        def evaluate(x, y):
            divisor = (y & 15) + 1
            remainder = np.fmod(x, divisor)
            return remainder if symbol == "%" else (x - remainder) // divisor

        return combine(f"({{}} {symbol} (({{}} & 15) + 1))", kind, evaluate, a, b)

    def shift(self, kind, depth):
        result = kind if kind.width > 1 else Type(promoted(kind.scalar))
        symbol = self.rng.choice(["<<", ">>"]) if result.dtype.kind == "u" else ">>"
        function = operator.lshift if symbol == "<<" else operator.rshift

        def evaluate(x, count):
            count = convert(count, result.scalar) & 8 * result.dtype.itemsize - 1
            return function(convert(x, result.scalar), count)

        operands = self.make(kind, depth), self.make(kind, depth)
        return combine(f"({{}} {symbol} {{}})", result, evaluate, *operands)

    def function(self, kind, depth):
        kind = Type("float", kind.width) if kind.scalar == "bfloat" else kind
        functions = [("min({}, {})", np.fmin), ("max({}, {})", np.fmax)]
        if kind.scalar in FLOATING:
            functions += [("floor({})", np.floor), ("rint({})", np.rint), ("(-{})", np.negative)]
            functions += [("sqrt(abs({}))", lambda x: np.sqrt(abs(x)))]
        else:
            functions += [("hadd({}, {})", lambda x, y: (x >> 1) + (y >> 1) + (x & y & 1))]
        text, function = self.rng.choice(functions)
        return combine(
            text, kind, function, *[self.make(kind, depth) for _ in range(text.count("{}"))]
        )

    def conditional(self, kind, depth):
        if kind.width > 1 and self.rng.random() < 0.5:
            parts = [self.make(k, depth) for k in (kind, kind, Type("bool", kind.width))]
            return combine("select({}, {}, {})", kind, lambda a, b, c: np.where(c, b, a), *parts)
        a, b, meeting = self.operands(kind, depth)
        meeting = a.type if a.type == b.type else meeting
        condition = self.make(BOOL, max(depth, 1))

        def evaluate(variables, active):
            taken = condition.evaluate(variables, active)
            x = cast(meeting, a).evaluate(variables, active & taken[:, 0])
            return np.where(taken, x, cast(meeting, b).evaluate(variables, active & ~taken[:, 0]))

        return Expression(f"({condition.text} ? {a.text} : {b.text})", meeting, evaluate)

    def comparison(self, kind, depth):
        if kind.width == 1 and self.rng.random() < 0.5:
            bits = self.rng.randint(1, 7)
            value = self.make(Type(self.rng.choice(INTEGERS)), depth)
            return combine(f"(({{}} & {bits}) != 0)", BOOL, lambda x: x & bits != 0, value)
        a, b, meeting = self.operands(Type(self.rng.choice(NUMBERS), kind.width), depth)
        symbol = self.rng.choice(list(COMPARISONS))
        return self.binary(symbol, COMPARISONS[symbol], a, b, meeting, kind)

    def logical(self, kind, depth):
        a, b = (self.make(BOOL, max(depth, 1)) for _ in range(2))
        is_and = self.rng.random() < 0.5

        def evaluate(variables, active):
            first = a.evaluate(variables, active)
            goes_on = first == is_and
            return np.where(goes_on, b.evaluate(variables, active & goes_on[:, 0]), first)

        return Expression(f"({a.text} {'&&' if is_and else '||'} {b.text})", kind, evaluate)

    def vote(self, kind, depth):
        if self.rng.random() < 0.3:
            return across_lanes("(!simd_is_first())", kind, lambda n: (n != n[0])[:, None])
        name, function = self.rng.choice([("all", np.all), ("any", np.any)])
        operand = self.make(BOOL, max(depth, 1))
        return across_lanes(f"simd_{name}({{}})", kind, lambda _, x: function(x), operand)

    def group_function(self, kind, depth):
        if kind.scalar not in (*LANE_INTEGERS, "half", "float"):
            kind = Type("float" if kind.scalar == "bfloat" else "uint", kind.width)
        mask = self.rng.randint(1, 31)

        def partner_or_own(lanes, x):
            rows = {lane: row for row, lane in enumerate(lanes.tolist())}
            return x[[rows.get(lane ^ mask, row) for lane, row in rows.items()]]

        functions = {
            "simd_min({})": lambda _, x: np.fmin.reduce(x),
            "simd_max({})": lambda _, x: np.fmax.reduce(x),
            "simd_broadcast_first({})": lambda _, x: x[0],
            f"partner_or_own({{}}, lane, {mask})": partner_or_own,
        }
        if kind.scalar in LANE_INTEGERS:
            functions["simd_xor({})"] = lambda _, x: np.bitwise_xor.reduce(x)
        if kind.scalar in LANE_INTEGERS and kind.scalar != "int":
            functions["simd_sum({})"] = lambda _, x: x.sum(0, x.dtype)
            functions["simd_prefix_exclusive_sum({})"] = lambda _, x: x.cumsum(0, x.dtype) - x
            functions["quad_sum({})"] = lambda n, x: (n[:, None] // 4 == n // 4).astype(x.dtype) @ x
        text = self.rng.choice(list(functions))
        return across_lanes(text, kind, functions[text], self.make(kind, depth))

    def call(self, kind, depth):
        if not self.helpers or self.rng.random() < 0.5:
            return self.arithmetic(kind, depth)
        name, body = self.rng.choice(self.helpers)
        argument = self.make(UINT, depth)

        def evaluate(variables, active):
            return body(argument.evaluate(variables, active), variables["lane"], active)

        return Expression(f"{name}({argument.text}, lane)", UINT, evaluate)
