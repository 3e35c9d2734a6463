import os

import pytest
from hypothesis import HealthCheck, settings
from support import TRIAL

from linreg_pure.cli import main

# The default profile is seeded and quick. HYPOTHESIS_PROFILE=thorough searches afresh, at length.
common = {"deadline": None, "database": None, "suppress_health_check": [HealthCheck.too_slow]}
settings.register_profile("quick", max_examples=60, derandomize=True, **common)
settings.register_profile("thorough", max_examples=1500, derandomize=False, **common)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "quick"))


@pytest.fixture
def cli(tmp_path, monkeypatch, capsys):
    """Run a command line in a folder that holds t.csv, and return what it prints."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.csv").write_text(TRIAL)

    def cli(line, *more):
        main(line.split() + list(map(str, more)))
        return capsys.readouterr().out

    return cli
