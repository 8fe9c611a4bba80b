"""Status 1 means refuted and 2 means bad input, and nothing else may give them."""

import os
import subprocess
import sys

import pytest

from theory_check.cli import main

REPORT = ["report", "--profile=quick", "--jobs=1", "--only=hoeffding"]


@pytest.mark.parametrize(
    ("arguments", "status"), [(REPORT, 0), (["--help"], 0), (["report", "--seed=-1"], 2)]
)
def test_a_closed_pipe_changes_neither_the_status_nor_the_report(tmp_path, arguments, status):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as closed:
        command = [sys.executable, "-m", "theory_check", *arguments]
        ended = subprocess.run(command, cwd=tmp_path, stdout=closed, stderr=closed)
    assert ended.returncode == status
    assert (tmp_path / "reports/latest/README.md").exists() == (arguments == REPORT)


@pytest.mark.parametrize("error", [ValueError("math domain error"), OSError("the disk is full")])
def test_a_fault_of_the_program_is_not_bad_input(monkeypatch, capsys, error):
    def fail(**sizes):
        raise error

    monkeypatch.setattr("theory_check.cli.bounds.bounds", fail)
    assert main(["bounds", "--dim=2", "--num-arms=2", "--horizon=9"]) == 3
    assert str(error) in capsys.readouterr().err


@pytest.mark.slow
def test_workers_start_where_the_temporary_folder_is_too_deep_for_a_socket(tmp_path):
    (deep := tmp_path / ("x" * 120)).mkdir()
    command = [sys.executable, "-m", "theory_check", *REPORT, "--jobs=2", "--no-cache"]
    assert (
        subprocess.run(command, cwd=tmp_path, env=os.environ | {"TMPDIR": str(deep)}).returncode
        == 0
    )
