"""What a replay must repeat: the verdicts and measured values of a record, but not its words."""

import math
from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

Facts: TypeAlias = dict[str, object]
"""Single values, by their place in the record."""

_MEASURED = ("samples", "measured")
_ROUNDING = 1e-9


def check_facts(record: Any) -> Facts:
    """A control's witness is left out, since any that breaks the control will do."""
    facts = {"verdict": record["verdict"], **_outcome_facts(record, (*_MEASURED, "witness"))}
    for control in record["controls"]:
        found = {"caught": control["caught"], **_outcome_facts(control, _MEASURED)}
        facts[f"control {control['id']}"] = found
    return dict(_leaves(facts))


def erratum_facts(record: Any) -> Facts:
    return dict(_leaves({key: record[key] for key in ("confirmed", "witness")}))


def differences(recorded: Facts, repeated: Facts) -> list[str]:
    """A line for each recorded value that was not found again. A later version may measure more."""
    return [
        f"{place} was {value}, and is now {repeated.get(place, 'not measured')}"
        for place, value in recorded.items()
        if place not in repeated or not _agree(value, repeated[place])
    ]


def _outcome_facts(record: Any, keys: tuple[str, ...]) -> dict[str, Any]:
    cases = [
        {"verdict": case["verdict"], **_outcome_facts(case, keys)}
        for case in record.get("cases", [])
    ]
    facts = {key: record[key] for key in keys if key in record}
    if cases and "witness" in facts:  # it names its case in words, and that case holds it too
        del facts["witness"]
    return {**facts, "cases": cases}


def _leaves(value: object, place: str = "") -> Iterator[tuple[str, object]]:
    if isinstance(value, Mapping | list):
        for key, item in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield from _leaves(item, f"{place}/{key}" if place else str(key))
    else:
        yield place, value


def _agree(recorded: object, repeated: object) -> bool:
    if isinstance(recorded, float) and isinstance(repeated, float):
        return math.isclose(recorded, repeated, rel_tol=_ROUNDING)
    return bool(recorded == repeated)
