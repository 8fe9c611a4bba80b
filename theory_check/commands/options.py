"""From parsed options to a setting."""

from argparse import Namespace
from dataclasses import fields
from typing import Any

from theory_check.theory.setting import Setting


def given_setting(options: Namespace) -> dict[str, Any]:
    """The fields of a Setting that the user gave."""
    values = {field.name: getattr(options, field.name) for field in fields(Setting)}
    return {name: value for name, value in values.items() if value is not None}
