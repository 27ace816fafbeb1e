"""The schema is the format's reference, so it must be true and complete."""

import json
from importlib.resources import files

import numpy as np
import pandas as pd
import pytest
from jsonschema import Draft202012Validator
from referencing import Registry, Resource

from pcareport import analyze, load
from pcareport.store.saving import to_json

SCHEMAS = {
    path.name: json.loads(path.read_bytes())
    for path in files("pcareport.templates").joinpath("schema").iterdir()
}


def faults(analysis):
    named = [(name, Resource.from_contents(schema)) for name, schema in SCHEMAS.items()]
    validator = Draft202012Validator(
        SCHEMAS["analysis.json"], registry=Registry().with_resources(named)
    )
    content = json.loads(to_json(analysis, with_positions=True))
    return [(error.json_path, error.message) for error in validator.iter_errors(content)]


@pytest.fixture(scope="module")
def shops(planted):
    areas = ["east", "west", "north"] * 20
    return lambda seed: (planted(60, seed=seed) + 9).rename(index="店{}".format).assign(area=areas)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"rotate": "oblimin", "missing": "impute", "supplementary": "v07", "types": 2},
        {"correlation": "spearman", "rank": "PC1", "group": ["area", "v07"]},
        {"scale": "none", "transform": "clr", "top": 5, "weight": "v07"},
    ],
    ids=str,
)
def test_what_is_written_is_valid(shops, options):
    now = shops(1).iloc[2:]
    now.iloc[3, 1], now.iloc[5, 0] = np.nan, 30
    assert faults(analyze(now, baseline=analyze(shops(0), **options), **options)) == []


def test_a_matrix_and_a_migrated_file_are_valid(shops, data):
    assert faults(analyze(pd.DataFrame.corr(shops(0), numeric_only=True), n=60)) == []
    for path in (data / "stored").glob("*.json"):
        assert faults(load(path)) == []


@pytest.mark.parametrize("name", SCHEMAS)
def test_every_key_is_described(name):
    parts = [SCHEMAS[name], *SCHEMAS[name]["$defs"].values()]
    keys = [entry for part in parts for entry in part.get("properties", {}).items()]
    assert [key for key, own in keys if not own.keys() & {"description", "$ref"}] == []
