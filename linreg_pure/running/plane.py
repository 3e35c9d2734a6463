"""The names by which a pickle in saved format 2 asks for the sums of several features."""

from .sums import CompensatedPlaneSums, PlaneSums

Plane = PlaneSums
Lasting = CompensatedPlaneSums
