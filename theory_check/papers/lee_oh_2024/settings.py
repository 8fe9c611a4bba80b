"""A reader's own problem: how a report describes it, stores it and reads it back."""

from collections.abc import Mapping
from typing import Any

from theory_check.bandits.problem import OwnSetting, Problem
from theory_check.bandits.theory.setting import Setting
from theory_check.checker.paper import Settings
from theory_check.checker.words import number
from theory_check.papers.lee_oh_2024.problems import SMALL


def _describe(setting: Setting | None, from_file: bool) -> str:
    arms = "yours" if from_file else "the spiral x_k ∝ (cos k, sin k, cos 2k, sin 2k, …)"
    theta = "has length S along the first"
    if isinstance(setting, OwnSetting):
        theta = f"is ({', '.join(map(number, setting.problem.theta))})"
    return f"A problem's arms are {arms}, and θ* {theta}."


def _write(setting: Setting) -> dict[str, object]:
    if not isinstance(setting, OwnSetting):
        return {}
    return {"problem": {"arms": setting.problem.arms, "theta": setting.problem.theta}}


def _read(record: Mapping[str, Any]) -> Setting:
    if "problem" not in record:
        return Setting(**record["settings"])
    return OwnSetting(**record["settings"], problem=Problem(**record["problem"]))


SETTINGS = Settings(SMALL, _describe, _write, _read)
