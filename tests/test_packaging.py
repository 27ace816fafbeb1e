"""What the source imports is what pyproject.toml declares."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parent.parent
# Each comes with the library through which we use it.
BROUGHT_ALONG = {"distributed", "markupsafe", "lxml"}


def imported():
    for path in (ROOT / "pcareport").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module.partition(".")[0]


def test_every_library_is_declared_and_every_required_one_is_used():
    def names(requirements):
        return {re.match(r"[\w-]+", each)[0].lower().replace("_", "-") for each in requirements}

    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    required = names(project["dependencies"])
    optional = names(each for extra in project["optional-dependencies"].values() for each in extra)
    providers = packages_distributions()
    modules = set(imported()) - sys.stdlib_module_names - {"pcareport"}
    used = names(providers.get(module, [module])[0] for module in modules)
    assert used - required - optional - BROUGHT_ALONG == set()
    assert required - used == set()
