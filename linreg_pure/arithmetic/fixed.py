"""A number with hundreds of bits after the point, for eliminations that floats cannot carry."""


class Fixed:
    """The number raw / 2^bits. Unlike a Fraction's, its size does not grow as it is worked on."""

    __slots__ = ("bits", "raw")

    def __init__(self, raw: int, bits: int) -> None:
        self.raw = raw
        self.bits = bits

    def __add__(self, other: "Fixed") -> "Fixed":
        return Fixed(self.raw + other.raw, self.bits)

    def __sub__(self, other: "Fixed") -> "Fixed":
        return Fixed(self.raw - other.raw, self.bits)

    def __mul__(self, other: "Fixed") -> "Fixed":
        return Fixed(self.raw * other.raw >> self.bits, self.bits)

    def __truediv__(self, other: "Fixed") -> "Fixed":
        return Fixed((self.raw << self.bits) // other.raw, self.bits)

    def __le__(self, other: "Fixed") -> bool:
        return self.raw <= other.raw

    def __bool__(self) -> bool:
        return self.raw != 0
