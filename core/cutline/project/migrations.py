"""From the JSON of an earlier version to today's. Projects and crash records share the parts that change."""

from typing import Any

from cutline.text import exact

Json = dict[str, Any]


def upgraded(stored: Json) -> Json:
    if stored["version"] == 1:
        _from_version_1(stored)
        stored["version"] = 2
    if "groupings" not in (setup := stored["setup"]):  # there was one at most
        setup["groupings"] = list(filter(None, [setup.pop("grouping")]))
    return stored


def _from_version_1(stored: Json) -> None:
    setup = stored["setup"]
    sources = [source for data in (stored["data"], stored.get("new_data")) if data for source in data["sources"]]

    # Missing codes belonged to a file, and are now answers.
    codes = dict.fromkeys(float(code) for source in sources for code in source["layout"].pop("missing", ()))
    setup["columns"]["answers"] = [{"ruling": "missing", "value": exact(code)} for code in codes]

    # Every typed threshold was called specified in advance, whether or not the user had said so.
    zone_lines = [line for zone in setup["zones"].values() for line in zone.values() if line]
    for threshold in (*setup["thresholds"].values(), *zone_lines):
        if threshold.get("origin") == "advance":
            threshold["origin"] = "given"

    # A score such as "<10" was a number just below 10 for every threshold and cut, and stays that.
    is_regression, truth = setup["columns"].get("task") == "regression", setup["columns"]["truth"]
    for column in (column for source in sources for column in source.get("columns", ())):
        if not (is_regression and (column["name"] == truth or setup["limit"] is None)):
            column["below"] = column["above"] = []
