"""From tests to the verdict on a claim."""

import hashlib
import threading
from dataclasses import replace

import joblib
import numpy as np
import pytest
import threadpoolctl

from theory_check.checker import words
from theory_check.checker.check import Check, Control, Cost, Erratum, Plan, Trial
from theory_check.checker.claim import Claim
from theory_check.checker.combining import all_of, for_each
from theory_check.checker.error_rates import SHARE
from theory_check.checker.machine.store import Store
from theory_check.checker.machine.workers import ClusterError, Workers
from theory_check.checker.model import BasePaper
from theory_check.checker.outcome import Outcome, Verdict
from theory_check.checker.plots import level, spread
from theory_check.checker.running.planning import tasks_of
from theory_check.checker.running.run import run
from theory_check.checker.running.tasks import Task, run_tasks, total_cost

TRIAL = Trial(np.random.SeedSequence(5), 0.1)


def check(verdict, name="a", control="refuted", **options):
    def test(trial, verdict=verdict):
        return Outcome(Verdict(verdict), f"{name} is {verdict}.")

    controls = [Control(each, "", {"verdict": control}) for each in "yz"] if control else []
    return Check(name, "exact", "", test, controls, **options)


def claim(*checks, name="top", **options):
    return Claim(name, "", "", checks, **options)


def judge(*claims, is_built_in=False):
    return run(BasePaper("p", "", claims, is_built_in=is_built_in), Plan(), claims=claims)["top"]


def claim_tasks(claims, plan):
    return tasks_of(BasePaper("p", "", claims), plan, claims)


@pytest.mark.parametrize(
    ("verdicts", "expected"),
    [
        ("proved proved", "proved"),
        ("proved supported vacuous illustration outside-hypotheses", "supported"),
        ("supported inconclusive", "inconclusive"),
        ("proved inconclusive refuted", "refuted"),
        ("vacuous", "vacuous"),
        ("illustration outside-hypotheses", "outside-hypotheses"),
    ],
)
def test_a_claim_is_as_strong_as_its_weakest_check(verdicts, expected):
    result = judge(claim(*(check(each, str(place)) for place, each in enumerate(verdicts.split()))))
    assert result.verdict == expected


def test_support_needs_every_control_caught():
    missed, lacking = (
        judge(claim(check("proved", control="supported"))),
        judge(claim(check("supported", control=""))),
    )
    assert (missed.verdict, lacking.verdict) == ("inconclusive", "inconclusive")
    assert missed.evidence == "a: A control got through: y. A control got through: z. a is proved."
    crashed = judge(claim(check("proved", control="inconclusive")))
    assert crashed.verdict == "inconclusive"
    assert crashed.evidence.startswith("a: The control y was not caught. a is inconclusive. The c")
    assert (
        lacking.evidence
        == "a: This check has no control, so nothing shows that it can fail. a is supported."
    )
    assert judge(claim(check("vacuous", control=""))).evidence == "a is vacuous."


def test_a_claim_inherits_from_what_it_rests_on():
    def top(own, bottom):
        middle = claim(check("proved"), name="middle", rests_on=["bottom", "base"])
        others = [claim(check(bottom), name=name) for name in ("bottom", "base")]
        return judge(claim(check(own), rests_on=["middle"]), middle, *others)

    assert [top("proved", each).verdict for each in ("proved", "supported", "inconclusive")] == [
        "proved",
        "supported",
        "supported",
    ]
    assert (top("proved", "refuted").verdict, top("refuted", "refuted").verdict) == (
        "inconclusive",
        "refuted",
    )
    assert top("proved", "refuted").evidence == "It rests on bottom, base."
    assert judge(claim(check("proved"), rests_on=["not-run"])).verdict == "supported"


@pytest.mark.parametrize(
    ("kernel", "others", "expected"),
    [
        ("proved", "supported not-run", "proved"),
        ("proved", "refuted", "inconclusive"),
        ("not-run", "refuted", "refuted"),
        ("inconclusive", "refuted", "refuted"),
        ("proved", "inconclusive", "inconclusive"),
        ("inconclusive", "proved", "inconclusive"),
        ("not-run", "proved", "supported"),
        ("not-run", "", "not-run"),
    ],
)
def test_only_its_kernel_check_proves_a_claim_that_has_one(kernel, others, expected):
    checks = [check(each, each) for each in others.split()]
    whole = replace(check(kernel), kind="kernel")
    assert judge(claim(whole, *checks, rests_on=["left-out"])).verdict == expected


@pytest.mark.parametrize("kernel", ["proved", "not-run"])
def test_what_contradicts_one_of_our_proofs_is_blamed_on_the_code(kernel):
    whole = replace(check(kernel, "proof"), kind="kernel")
    result = judge(claim(whole, check("refuted")), is_built_in=True)
    assert (result.verdict, result["a"].verdict) == ("inconclusive", "inconclusive")
    assert "the fault is in the code" in result.evidence
    assert result.evidence.endswith("a is refuted.")


def test_the_evidence_says_when_the_main_check_did_not_count():
    result = judge(claim(check("vacuous", "main"), check("supported"), headline="main"))
    assert (
        result.evidence
        == "The main check is no evidence at these settings. Another found: a is supported."
    )
    assert len(result.controls) == 2


def test_a_check_runs_at_each_problem_and_its_controls_once():
    def test(trial, wrong=False):
        return Outcome(
            Verdict.REFUTED if wrong else Verdict.SUPPORTED, f"at {trial.setting}", gist="gist"
        )

    control = Control("z", "", {"wrong": True}, setting="own", seconds=7)
    each = Check(
        "a",
        "exact",
        "",
        test,
        [control],
        lambda plan: {"x": plan.seed + 1, "y": 2},
        lambda trial: Cost(trial.setting),
    )
    unused = check("refuted", "b", problems=lambda plan: {})
    tasks = claim_tasks([claim(each, unused)], Plan("quick", 3))
    assert [(task.name, task.cost.seconds) for task in tasks] == [
        ("top.a@x", 4),
        ("top.a@y", 2),
        ("top.a/z", 7),
    ]
    assert {
        (task.trial.profile, task.trial.false_alarm, task.trial.seed.entropy) for task in tasks
    } == {("quick", SHARE, 3)}
    assert len({task.trial.rng().random() for task in tasks}) == 3
    result = judge(claim(each, unused))
    assert [(found.id, found.setting, found.summary) for found in result.checks] == [
        ("top.a@x", 1, "at 1"),
        ("top.a@y", 2, "at 2"),
    ]
    assert [(found.control, found.outcome.summary) for found in result.controls] == [
        (control, "at own")
    ]
    assert result.evidence == "gist"


def test_an_erratum_is_confirmed_by_all_its_witnesses_and_changes_no_verdict():
    def confirmed(outcome):
        erratum = Erratum("e", "", "", "", "", lambda trial: outcome)
        result = judge(claim(check("proved"), errata=[erratum]))
        assert (result.verdict, result.errata[0].id) == ("proved", "erratum.e")
        return result.errata[0].confirmed

    refuted, supported = Outcome(Verdict.REFUTED, ""), Outcome(Verdict.SUPPORTED, "")
    assert [
        confirmed(each) for each in (refuted, supported, all_of({"a": refuted, "b": supported}))
    ] == [True, False, False]


def test_a_crash_is_inconclusive():
    outcome = Task("t", lambda trial: 1 / 0, TRIAL).run()[1]
    assert outcome == Outcome(
        Verdict.INCONCLUSIVE, "The test crashed with `ZeroDivisionError: division by zero`"
    )


def telling(value):
    return Outcome(Verdict.SUPPORTED, str(value))


def test_a_test_runs_on_one_thread_and_one_worker():
    def test(trial):
        threads = {pool["num_threads"] for pool in threadpoolctl.threadpool_info()}
        return telling((trial.workers.count, threads))

    assert Task("t", test, TRIAL).run() == ("t", telling((1, {1})))


@pytest.mark.parametrize(
    ("costs", "workers"),
    [
        ([Cost(1), Cost(50), Cost(20)], [("1", 2), ("2", 2), ("0", 1)]),
        ([Cost(20), Cost(20)], [("0", 1), ("1", 1)]),
        ([Cost(10)], [("0", 1)]),
        ([Cost(50)], [("0", 2)]),
        ([Cost(50, divisible=False)], [("0", 1)]),
    ],
)
def test_the_longest_go_first_and_a_straggler_gets_every_worker(costs, workers):
    tasks = [
        Task(str(place), lambda trial: telling(trial.workers.count), TRIAL, cost=cost)
        for place, cost in enumerate(costs)
    ]
    with joblib.parallel_config("sequential"):
        assert list(run_tasks(tasks, Workers(2))) == [(name, telling(n), 0) for name, n in workers]


def test_time_is_shared_between_workers_and_memory_is_not():
    tasks = [Task("", print, TRIAL, cost=cost) for cost in (Cost(6, 10), Cost(3, 40))]
    assert total_cost(tasks, 3) == Cost(3, 120)


def test_streams_depend_on_the_seed_and_the_names_alone():
    def first(trial):
        return trial.repeatable_rng().random()

    trials = [
        TRIAL,
        TRIAL.branch("a"),
        TRIAL.branch("b"),
        TRIAL.branch("a", "b"),
        TRIAL.branch("ab"),
        TRIAL.branch("b").branch("a"),
    ]
    trials.append(replace(TRIAL, seed=np.random.SeedSequence(6)).branch("a"))
    assert len(set(map(first, trials))) == len(trials)
    # Stored reports replay only while the key stays the first eight bytes of the SHA-256.
    key = int(hashlib.sha256(b"a/1").hexdigest()[:16], 16)
    assert (
        first(TRIAL.branch("a", 1))
        == np.random.Generator(
            np.random.SFC64(np.random.SeedSequence(5, spawn_key=(key,)))
        ).random()
    )
    assert [
        replace(TRIAL, profile=name).size(1, 2, 3) for name in ("quick", "default", "full")
    ] == [1, 2, 3]


def test_cases_share_the_false_alarm_rate_and_have_their_own_streams():
    def test(trial, name):
        return Outcome(
            Verdict.SUPPORTED,
            name,
            measured={"share": trial.false_alarm, "draw": trial.rng().random()},
        )

    parts = for_each(TRIAL, "ab", test).parts
    assert [part.summary for part in parts.values()] == ["a", "b"]
    assert parts["b"].measured == {
        "share": 0.05,
        "draw": TRIAL.branch("b").repeatable_rng().random(),
    }


def test_the_case_nearest_to_failing_speaks_for_all():
    parts = {
        "far": Outcome(Verdict.REFUTED, "Far.", samples=3, witness={"x": 0}),
        "near": Outcome(Verdict.REFUTED, "Near.", samples=4, closeness=0.5, witness={"x": 1}),
        "fine": Outcome(Verdict.SUPPORTED, "Fine.", closeness=0.9, contradicted=True),
    }
    assert all_of(parts) == Outcome(
        Verdict.REFUTED,
        "Near. That is the worst of 3 cases: “near”.",
        gist="Near.",
        samples=7,
        closeness=0.5,
        witness={"case": "near", "x": 1},
        contradicted=True,
        parts=parts,
    )
    lone = {"fine": parts["fine"]}
    assert all_of(lone) == parts["fine"].having(parts=lone)
    pair = all_of({**lone, "too": parts["fine"]})
    assert (pair.samples, pair.witness) == (None, None)


def test_what_is_detected_is_given_for_each_case_unless_they_agree():
    def detected(*texts):
        parts = {
            name: Outcome(Verdict.SUPPORTED, "", detects=text)
            for name, text in zip("abc", texts, strict=True)
        }
        return all_of(parts).detects

    assert (detected("x", "", "x"), detected("x", "", "y")) == ("x", "x (a); y (c)")


def test_a_detectable_departure_is_rounded_away_from_the_claim():
    assert [words.outward(each) for each in (0.60001, 0.1 + 0.2)] == [0.601, 0.3]
    assert words.outward(0.199, "ROUND_FLOOR", 2) == 0.19


def test_an_outcome_that_is_set_aside_is_no_evidence():
    part = Outcome(Verdict.REFUTED, "Seen.", witness={"x": 1}, contradicted=True)
    assert part.having(parts={"a": part}).set_aside(Verdict.VACUOUS, "Why.") == Outcome(
        Verdict.VACUOUS, "Why. Seen.", parts={"a": part.having(verdict=Verdict.VACUOUS)}
    )


def test_series_for_limits_and_spreads():
    limit, band = level("p", [1, 2], 3), spread("runs", [1, 2], [[1, 9], [2, 4], [6, 5]])
    assert (limit.label, limit.x, limit.y.tolist(), limit.style) == ("p", [1, 2], [3, 3], "limit")
    assert (band.label, band.x, band.style) == ("runs", [1, 2], "line")
    assert np.array([band.low, band.y, band.high]).tolist() == [[1, 4], [2, 5], [6, 9]]


def test_numbers_in_sentences():
    values = [0, 0.012345, 12.345, 999.4, 999.5, -1234.5, 99_999_999, 1e8, 1.234e-7]
    texts = "0 0.0123 12.3 999 1,000 -1,234 99,999,999 1e8 1.23e-7"
    assert [words.number(each) for each in values] == texts.split()
    assert [words.number(99.5, 2), words.number(8.6, 1), words.number(9.4, 1)] == ["100", "9", "9"]
    assert [words.percent(each) for each in (0.01234, 0.994, 0.995, 1.234)] == [
        "1.2%",
        "99%",
        "99.5%",
        "123%",
    ]
    assert [words.counted(each, "run") for each in (1, 2000)] == ["1 run", "2,000 runs"]


def test_the_nearest_case_is_found_by_closeness_and_not_by_name():
    parts = {
        name: Outcome(Verdict.SUPPORTED, name, closeness=near)
        for name, near in [("a", 0.9), ("z", 0.1)]
    }
    assert all_of(parts).gist == "a"


def test_a_quick_task_is_reported_while_a_slow_one_still_runs():
    reported = threading.Event()
    slow = Task("slow", lambda trial: telling(reported.wait(20)), TRIAL, cost=Cost(2))
    quick = Task("quick", lambda trial: telling(True), TRIAL, cost=Cost(1))
    seen = []
    with joblib.parallel_config("threading"):
        for result in run_tasks([quick, slow], Workers(2)):
            seen.append(result)
            reported.set()
    assert seen == [("quick", telling(True), 0), ("slow", telling(True), 0)]


def test_a_local_task_runs_first_and_alone_without_the_cache():
    def test(trial):
        return telling((trial.workers.count, trial.store))

    tasks = [Task("far", test, TRIAL, cost=Cost(50)), Task("own", test, TRIAL, local=True)]
    assert list(run_tasks(tasks, Workers(2), Store("code"))) == [
        ("own", telling((1, None)), 0),
        ("far", telling((2, Store("code"))), 0),
    ]


@pytest.mark.parametrize(("is_local", "reused"), [(True, 2), (False, 0)])
def test_a_task_counts_its_own_reused_runs_and_a_cluster_gets_no_cache(is_local, reused):
    def test(trial):
        if trial.store:
            trial.store.hits += 2
        return telling(trial.workers)

    workers = type("Somewhere", (Workers,), {"is_local": is_local})()
    finished = run_tasks([Task("t", test, TRIAL)], workers, Store("code", hits=7))
    assert list(finished) == [("t", telling(Workers()), reused)]


def test_a_result_that_is_no_outcome_is_inconclusive_but_a_failed_cluster_ends_the_run():
    def lose_the_cluster(trial):
        raise ClusterError

    summary = Task("t", lambda trial: True, TRIAL).run()[1].summary
    assert summary.endswith("`TypeError: it returned a bool, and not an Outcome`")
    with pytest.raises(ClusterError):
        Task("t", lose_the_cluster, TRIAL).run()


def test_nothing_to_do_costs_nothing():
    assert total_cost([], 2) == Cost(0, 0)


def test_the_longest_task_starts_first():
    tasks = [Task(str(each), telling, TRIAL, cost=Cost(each)) for each in (1, 3, 2)]
    assert [each.task for each in run_tasks(tasks, Workers())] == ["3", "2", "1"]


def test_a_check_and_its_controls_get_its_own_share_of_the_budget():
    tasks = claim_tasks([claim(check("proved", false_alarm=0.25))], Plan())
    assert [task.trial.false_alarm for task in tasks] == [0.25] * 3
