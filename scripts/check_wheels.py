"""Check that pcareport installs without a compiler on each system and Python that it supports."""

import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

from packaging.requirements import Requirement

PYTHONS = ("3.11", "3.12", "3.13", "3.14")
# pip's names for the platform, and then its sys_platform and platform_machine.
SYSTEMS = {
    "Windows": (["win_amd64"], "win32", "AMD64"),
    "macOS 14, Apple silicon": (["macosx_14_0_arm64"], "darwin", "arm64"),
    "macOS 13, Intel": (["macosx_13_0_x86_64"], "darwin", "x86_64"),
    "Linux": ([f"manylinux_2_{glibc}_x86_64" for glibc in range(17, 29)], "linux", "x86_64"),
}


def requirements(system: str, machine: str) -> list[str]:
    """pip would judge the markers by this computer, not by the one that is asked about."""
    project = tomllib.loads((Path(__file__).parent.parent / "pyproject.toml").read_text("utf-8"))
    extras = project["project"]["optional-dependencies"]
    declared = map(
        Requirement, project["project"]["dependencies"] + extras["parquet"] + extras["stats"]
    )
    world = {"sys_platform": system, "platform_machine": machine}
    return [
        f"{each.name}{each.specifier}"
        for each in declared
        if each.marker is None or each.marker.evaluate(world)
    ]


def problem(python: str, platforms: list[str], wanted: list[str]) -> str | None:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "pip", "download", "-q", "--only-binary=:all:"]
        command += [f"--dest={folder}", f"--python-version={python}"]
        command += [f"--platform={platform}" for platform in platforms]
        done = subprocess.run([*command, *wanted], capture_output=True, text=True)
    return done.stderr.strip().splitlines()[-1] if done.returncode else None


if __name__ == "__main__":
    failed = False
    for name, (platforms, system, machine) in SYSTEMS.items():
        for python in PYTHONS:
            found = problem(python, platforms, requirements(system, machine))
            print(f"{name}, Python {python}: {found or 'wheels only'}", flush=True)
            failed = failed or bool(found)
    sys.exit(failed)
