"""Bring the content of an older file up to the present version."""

from typing import Any

Content = dict[str, Any]


def migrated(content: Content) -> Content:
    return _with_recipe(content) if content["schema_version"] == 1 else content


def _with_recipe(content: Content) -> Content:
    """Version 1 has no recipe, but its reading and settings tell what that was."""
    settings, columns = content["settings"], content["reading"]["columns"]

    def named(role: str) -> list[str]:
        return [column["name"] for column in columns if column["role"] == role]

    recipe = {
        "variables": content["variables"],
        "supplementary": named("supplementary"),
        "label": named("label"),
        "groups": named("group"),
        "missing": settings["missing"],
        "na": settings["na"],
        "logged": settings["logged"],
    }
    return content | {"recipe": recipe}
