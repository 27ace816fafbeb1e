import pytest
from cli.harness import command  # noqa: F401


@pytest.fixture
def table(tmp_path, monkeypatch, planted):
    """t.csv, in the working folder."""
    monkeypatch.chdir(tmp_path)
    frame = planted(60).round(3)
    frame.insert(0, "shop", [f"店{number}" for number in range(len(frame))])
    frame.to_csv("t.csv", index=False)
    return frame
