"""The JSON Schema in templates/schema decides what is stored, whatever the classes hold."""

import json
from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

SCHEMA_VERSION = 2
Schema = dict[str, Any]


def root() -> Schema:
    return _file("analysis.json")


@cache
def _file(name: str) -> Schema:
    return json.loads(files("pcareport.templates").joinpath("schema", name).read_bytes())


def resolved(schema: Schema) -> Schema:
    """Follow a reference, which is always of the form FILE#/$defs/NAME."""
    if "$ref" not in schema:
        return schema
    file, _, name = schema["$ref"].partition("#/$defs/")
    return _file(file)["$defs"][name]


def encoded(value: Any, schema: Schema) -> Any:
    """The value as lists, dicts and arrays of floats, with just the keys that the schema lists."""
    if value is None or isinstance(value, str):
        return value
    schema = resolved(schema)
    if "properties" in schema:
        return {
            key: encoded(value[key] if isinstance(value, Mapping) else getattr(value, key), own)
            for key, own in schema["properties"].items()
        }
    if "additionalProperties" in schema:
        return {key: encoded(each, schema["additionalProperties"]) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [encoded(each, schema.get("items", {})) for each in value]
    array = np.asarray(value)
    # As lists, the numbers of a wide table would all take four times the room at once.
    return array if array.ndim and array.dtype.kind == "f" else array.tolist()
