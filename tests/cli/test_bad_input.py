import pytest

from theory_check.cli import main


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("report --delta 1", "delta"),
        ("report --delta nan", "delta"),
        ("report --lam 0", "lam"),
        ("report --horizon 0", "horizon"),
        ("report --horizon nan", "horizon"),
        ("report --horizon 2.5", "horizon"),
        ("report --sigma -1", "sigma"),
        ("report --seed -1", "seed"),
        ("report --jobs 0", "jobs"),
        ("report --only nonsense", "nonsense"),
        ("report --profile slow", "slow"),
        ("report --horizon 1e6", "--allow-long"),
        ("report --horizon 1e9 --allow-long", "this size"),
        ("report --dim 1e6", "memory"),
        ("report --budget 0.1", "--budget"),
        ("report --budget nan", "--budget"),
        ("report --out taken/report", "cannot write"),
        ("report --out taken", "cannot write"),
        ("report --out .", "not empty"),
        ("report --out caf\udce9", "not UTF-8"),
        ("report --claims caf\udce9.py", "not UTF-8"),
        ("replay . check", "cannot read"),
        ("bounds --dim 2", "--horizon"),
        ("replay missing.json check", "missing.json"),
        ("replay taken check", "not a report"),
        ("", "command"),
    ],
)
def test_bad_input_ends_with_one_line_and_touches_nothing(
    tmp_path, monkeypatch, capsys, arguments, cause
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "taken").write_text("mine")
    assert main(arguments.split()) == 2
    printed = capsys.readouterr()
    assert cause in printed.err
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("taken", "mine")]
