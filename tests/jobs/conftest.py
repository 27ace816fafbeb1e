import json
from pathlib import Path

import pandas as pd
import pytest
from cli.harness import command  # noqa: F401

STEADY, MOVED = (0, 0, 0, 0, 0, 1, 1, 1), (0, 0, 0, 0, 1, 1, 1, 1)


def as_toml(value):
    return json.dumps(value, separators=(", ", " = "))


@pytest.fixture
def job(tmp_path, monkeypatch):
    """Writes job.toml in the working folder. A key that is None is left out."""
    monkeypatch.chdir(tmp_path)

    def write(**keys):
        keys = {"data": "{period}.csv", "output": "out/{period}.json", "history": "history"} | keys
        lines = (f"{key} = {as_toml(value)}" for key, value in keys.items() if value is not None)
        Path("job.toml").write_text("\n".join(lines))

    return write


@pytest.fixture
def month(tmp_path, planted):
    """Writes a month of 2026. In the branches that have `moved`, v05 follows the other factor."""

    def write(number, branches=("A",), moved=()):
        tables = [
            planted(150, MOVED if name in moved else STEADY, seed=100 * number + at)
            .round(3)
            .assign(branch=name)
            for at, name in enumerate(branches)
        ]
        table = pd.concat(tables, ignore_index=True)
        table.to_csv(tmp_path / f"2026-{number:02}.csv", index=False)
        return table

    return write


@pytest.fixture
def run(command):  # noqa: F811
    return lambda number, *more: command("run", "job.toml", "--period", f"2026-{number}", *more)
