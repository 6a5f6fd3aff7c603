"""Pixel formats as section 8.7 of the MSL specification defines them, in NumPy's doubles."""

import re
from dataclasses import dataclass

import numpy as np

# Apple's names for the formats whose channels share bytes, with the fields from the lowest bits on.
PACKED = {
    "b5g6r5Unorm": ("bgr", [5, 6, 5]),
    "a1bgr5Unorm": ("abgr", [1, 5, 5, 5]),
    "abgr4Unorm": ("abgr", [4, 4, 4, 4]),
    "bgr5A1Unorm": ("bgra", [5, 5, 5, 1]),
    "rgb10a2Unorm": ("rgba", [10, 10, 10, 2]),
    "rgb10a2Uint": ("rgba", [10, 10, 10, 2]),
    "bgr10a2Unorm": ("bgra", [10, 10, 10, 2]),
    "rg11b10Float": ("rgb", [11, 11, 10]),
    "rgb9e5Float": ("rgbe", [9, 9, 9, 5]),
    "bgr10_xr": ("bgr", [10, 10, 10]),
    "bgr10_xr_srgb": ("bgr", [10, 10, 10]),
}
_KINDS = {
    8: ["Unorm", "Unorm_srgb", "Snorm", "Uint", "Sint"],
    16: ["Unorm", "Snorm", "Uint", "Sint", "Float"],
    32: ["Uint", "Sint", "Float"],
}
NAMES = [
    *(f"{c}{bits}{kind}" for c in ("r", "rg", "rgba") for bits in _KINDS for kind in _KINDS[bits]),
    *("a8Unorm", "bgra8Unorm", "bgra8Unorm_srgb", "bgra10_xr", "bgra10_xr_srgb"),
    *PACKED,
]


def to_linear(c):
    return np.where(c <= 0.04045, c / 12.92, ((c + 0.055) / 1.055) ** 2.4)


def to_srgb(c):
    return np.where(c < 0.0031308, 12.92 * c, 1.055 * c ** (1 / 2.4) - 0.055)


def small_floats(width):
    """The value of each field of a float with 5 bits of exponent and no sign."""
    exponent, fraction = np.divmod(np.arange(2**width), 2 ** (width - 5))
    values = (fraction / 2 ** (width - 5) + (exponent > 0)) * 2.0 ** (np.maximum(exponent, 1) - 15)
    return np.where(exponent < 31, values, np.where(fraction, np.nan, np.inf))


@dataclass
class Format:
    name: str

    def __post_init__(self):
        channels, bits = re.match(r"([a-z]+)(\d+)", self.name).groups()
        bits = 16 if self.name.startswith("bgra10") else int(bits)
        self.channels, self.widths = PACKED.get(self.name, (channels, [bits] * len(channels)))
        self.kind = re.search("Unorm|Snorm|Uint|Sint|Float|xr", self.name)[0]
        self.is_srgb = self.name.endswith("_srgb")
        self.element = {"Uint": "uint", "Sint": "int"}.get(self.kind, "float")
        letter = {"Snorm": "i", "Sint": "i", "Float": "f"}.get(self.kind, "u")
        is_packed = self.name in PACKED
        self.dtype = np.dtype(
            f"u{-(-sum(self.widths) // 8)}" if is_packed else f"{letter}{bits // 8}"
        )

    def pack(self, fields):
        """Texels, from the bits of their fields along the last axis."""
        if self.name in PACKED:
            return (fields << np.cumsum([0, *self.widths[:-1]])).sum(-1).astype(self.dtype)
        texels = fields.astype(f"u{self.dtype.itemsize}").view(self.dtype)
        return texels[..., 0] if len(self.widths) == 1 else texels

    def unpack(self, texels):
        bits = texels.view(f"u{self.dtype.itemsize}").astype(np.int64)
        if self.name not in PACKED:
            return bits[..., None] if len(self.widths) == 1 else bits
        return bits[..., None] >> np.cumsum([0, *self.widths[:-1]]) & 2 ** np.array(self.widths) - 1

    def _value(self, field, width, channel):
        signed = field - (field >> (width - 1) << width)
        if self.kind == "Float" and width < 16:
            return small_floats(width)[field]
        if self.kind == "Float":
            with np.errstate(invalid="ignore"):
                return field.astype(f"u{width // 8}").view(f"f{width // 8}").astype(np.float64)
        value = {
            "Uint": field,
            "Sint": signed,
            "Unorm": field / (2**width - 1),
            "Snorm": np.maximum(signed / max(2 ** (width - 1) - 1, 1), -1),
            "xr": ((field >> max(width - 10, 0)) - 384) / 510,
        }[self.kind]
        if channel == "a":
            return value.clip(0, 1) if self.kind == "xr" else value
        return np.copysign(to_linear(abs(value)), value) if self.is_srgb else value

    def decode(self, fields):
        """RGBA, as a kernel reads it."""
        color = np.zeros((*fields.shape[:-1], 4))
        color[..., 3] = 1
        if self.name == "rgb9e5Float":
            color[..., :3] = fields[..., :3] * 2.0 ** (fields[..., 3:] - 15 - 9)
            return color
        for i, (channel, width) in enumerate(zip(self.channels, self.widths, strict=True)):
            color[..., "rgba".index(channel)] = self._value(fields[..., i], width, channel)
        return color

    def random_texels(self, random, shape):
        """Its floats are from 0 to 1."""
        fields = random.integers(0, 2 ** np.array(self.widths), (*shape, len(self.widths)))
        if self.name == "rgb9e5Float":
            fields[..., 3] = fields[..., 3] % 3 + 13
        elif self.name == "rg11b10Float":
            fields = fields % np.array([4 << 6, 4 << 6, 4 << 5]) + [11 << 6, 11 << 6, 11 << 5]
        elif self.kind == "Float":
            fields = random.random(fields.shape).astype(self.dtype).view(f"u{self.dtype.itemsize}")
        return self.pack(fields.astype(np.int64))

    def colors(self, texels):
        return self.decode(self.unpack(texels))
