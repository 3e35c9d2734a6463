"""The names by which a pickle in saved format 2 asks for the sums of one feature."""

from .sums import CompensatedLineSums, LineSums

Line = LineSums
LastingLine = CompensatedLineSums
