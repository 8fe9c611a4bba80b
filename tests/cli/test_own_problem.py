import pytest

from theory_check.cli import main


def test_a_rounded_theta_does_not_refute_the_ellipsoid(tmp_path):
    problem = ["--sigma=0", "--theta=0.7071068,0.7071068", "--horizon=10"]
    report = ["report", "--profile=quick", "--jobs=1", "--only=ridge-ellipsoid"]
    assert main([*report, *problem, f"--out={tmp_path}"]) == 0


@pytest.mark.parametrize(("memory", "cause"), [(2e9, "cannot write"), (1e8, "GB of memory")])
def test_one_round_is_priced_at_what_it_keeps(tmp_path, monkeypatch, capsys, memory, cause):
    monkeypatch.setattr("theory_check.bandits.engine.experiment.usable_memory", lambda: memory)
    (tmp_path / "file").touch()  # which stops a run that was approved
    assert main(["report", "--horizon=1", "--jobs=2", f"--out={tmp_path / 'file'}"]) == 2
    assert cause in capsys.readouterr().err
