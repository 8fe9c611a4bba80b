"""results.json. Timings and paths stay out of it, so that two runs compare equal."""

import json
import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any

import numpy as np

from theory_check.bandits.problem import OwnSetting, Problem
from theory_check.bandits.theory.setting import Setting
from theory_check.checker.errors import InputError
from theory_check.checker.model import PROFILES, Claim, Outcome, Plan, Verdict
from theory_check.checker.report.facts import Facts, check_facts, erratum_facts
from theory_check.checker.report.findings import Findings
from theory_check.checker.results import CheckResult, ClaimResult, ErratumResult
from theory_check.checker.running.fingerprint import versions
from theory_check.checker.validation import require_choice, require_seed

SCHEMA = 1


def plain_data(value: Any) -> Any:
    """`value` in the types of JSON, which has no NaN or infinity."""
    if isinstance(value, np.ndarray | np.generic):
        return plain_data(value.tolist())
    if isinstance(value, Setting):
        return value.parameters()
    if is_dataclass(value) and not isinstance(value, type):
        return plain_data({each.name: getattr(value, each.name) for each in fields(value)})
    if isinstance(value, Mapping):
        return {str(key): plain_data(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain_data(item) for item in value]
    is_plain = (
        math.isfinite(value) if isinstance(value, float) else isinstance(value, int | str | None)
    )
    return value if is_plain else str(value)


def _outcome_record(outcome: Outcome) -> dict[str, Any]:
    parts = {
        "summary": outcome.summary,
        "scope": outcome.setting,
        "samples": outcome.samples,
        "formal": outcome.formal,
        "measured": outcome.measured,
        "witness": outcome.witness,
        "cases": [
            {"name": name, "verdict": part.verdict, **_outcome_record(part)}
            for name, part in outcome.parts.items()
        ],
    }
    return {key: value for key, value in parts.items() if value}


def check_record(result: CheckResult) -> Any:
    outcome = result.outcome
    record = {
        "id": result.id,
        "kind": result.check.kind,
        "verdict": result.verdict,
        "statement": result.check.statement,
        "setting": result.setting,
        **_outcome_record(outcome),
        "summary": result.summary,
        "blind_spot": outcome.blind_spot,
    }
    if result.check.kind == "monte-carlo":
        record |= {
            "samples": outcome.samples or 0,
            "false_alarm": result.check.false_alarm,
            "detects": outcome.detects if result.verdict.counts else "nothing: it gives no verdict",
        }
    record["controls"] = [
        {
            "id": each.control.id,
            "caught": each.caught,
            "description": each.control.description,
            "setting": each.control.setting,
            **_outcome_record(each.outcome),
        }
        for each in result.controls
        if result.verdict is not Verdict.NOT_RUN
    ]
    return plain_data(record)


def erratum_record(claim: Claim, result: ErratumResult) -> Any:
    record = {
        "id": result.id,
        "claim": claim.id,
        "title": result.erratum.title,
        "confirmed": result.confirmed,
        "summary": result.outcome.summary,
        "witness": result.outcome.witness or {},
    }
    return plain_data(record)


def _claim_record(result: ClaimResult) -> dict[str, Any]:
    claim = result.claim
    return {
        "id": claim.id,
        "title": claim.title,
        "source": claim.source,
        "verdict": result.verdict,
        "evidence": result.evidence,
        "rests_on": claim.rests_on,
        "steps": [],  # a key of schema 1
        "checks": [check_record(check) for check in result.checks],
    }


def results_json(findings: Findings) -> str:
    plan = findings.plan
    record = {
        "schema": SCHEMA,
        "seed": plan.seed,
        "profile": plan.profile,
        "settings": plan.setting,
        "partial": bool(findings.omitted),
        "omitted": findings.omitted,
        "versions": versions(),
        "reused": findings.reused,
        "claims": [_claim_record(claim) for claim in findings.claims],
        "studies": [_claim_record(study) for study in findings.studies],
        "errata": [
            erratum_record(each.claim, erratum)
            for each in findings.claims
            for erratum in each.errata
        ],
    }
    if isinstance(plan.setting, OwnSetting):
        record["problem"] = {"arms": plan.setting.problem.arms, "theta": plan.setting.problem.theta}
    return json.dumps(plain_data(record), indent=1, ensure_ascii=False) + "\n"


def read_record(path: Path) -> tuple[Plan, dict[str, Facts]]:
    """The plan of a stored run, and what each of its checks and errata found, by id."""
    try:
        record = json.loads(path.read_bytes())
        if record["schema"] != SCHEMA:
            raise InputError(f"it has schema {record['schema']!r}, and this version reads {SCHEMA}")
        require_choice("profile", record["profile"], PROFILES)
        plan = Plan(record["profile"], require_seed(record["seed"]), _recorded_setting(record))
        claims = record["claims"] + record["studies"]
        checks = [check for claim in claims for check in claim["checks"]]
        found = {check["id"]: check_facts(check) for check in checks}
        found |= {erratum["id"]: erratum_facts(erratum) for erratum in record["errata"]}
        if not all(isinstance(name, str) for name in found):
            raise InputError("the id of a check is not text")
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except KeyError as error:
        raise InputError(f"{path} is not a report's results.json: it lacks {error}") from error
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not a report's results.json: {error}") from error
    except (TypeError, AttributeError) as error:
        raise InputError(
            f"{path} is not a report's results.json: a part has the wrong form ({error})"
        ) from error
    return plan, found


def _recorded_setting(record: Any) -> Setting | None:
    if "problem" not in record:
        return None if record["settings"] is None else Setting(**record["settings"])
    return OwnSetting(**record["settings"], problem=Problem(**record["problem"]))
