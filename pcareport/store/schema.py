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
    """The value as plain lists and dicts, with just the keys that the schema lists."""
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
    return np.asarray(value).tolist()
