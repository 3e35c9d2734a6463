import os

from hypothesis import HealthCheck, settings

# The default profile is seeded and quick. HYPOTHESIS_PROFILE=thorough searches afresh, at length.
common = {"deadline": None, "database": None, "suppress_health_check": [HealthCheck.too_slow]}
settings.register_profile("quick", max_examples=60, derandomize=True, **common)
settings.register_profile("thorough", max_examples=1500, derandomize=False, **common)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))
