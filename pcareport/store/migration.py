"""Bring the content of an older file up to the present version."""

from typing import Any

Content = dict[str, Any]
_KINDS = ("identifier", "index", "year", "date", "rank", "flag")


def migrated(content: Content) -> Content:
    return _with_levels(_with_recipe(content)) if content["schema_version"] == 1 else content


def _with_recipe(content: Content) -> Content:
    """Version 1 has no recipe, but its reading and settings tell what that was."""
    settings, reading = content["settings"], content["reading"]
    columns = reading["columns"]

    def named(role: str) -> list[str]:
        return [column["name"] for column in columns if column["role"] == role]

    recipe = {
        "variables": content["variables"],
        "supplementary": named("supplementary"),
        "label": named("label"),
        "groups": named("group"),
        "missing": settings["missing"],
        "notation": {"na": settings["na"]},
        "kinds": {column["name"]: column["role"] for column in columns if column["role"] in _KINDS},
        "skips_under_header": max(reading["skipped_lines"] or [0])
        > min(reading["header_lines"] or [0]),
        "logged": settings["logged"],
    }
    return content | {"recipe": recipe}


def _with_levels(content: Content) -> Content:
    """Version 1 gives the moves of the means in standard deviations alone."""
    if not (comparison := content.get("comparison")):
        return content
    means = dict(
        zip(content["variables"], (content.get("core") or content)["fit"]["mean"], strict=True)
    )
    by_variable = (comparison[key] for key in ("variables", "means_before", "shifts"))
    unknown = {"growth": None, "rose": 0, "fell": 0}
    levels = [
        {"name": name, "before": before, "after": means[name], "shift": shift} | unknown
        for name, before, shift in zip(*by_variable, strict=True)
    ]
    return content | {"comparison": comparison | {"levels": levels}}
