import json
from pathlib import Path

import numpy as np
import pytest

import farstep
from plant import COLUMNS, LINEAR, logs, run, write


def delayed(rows):
    columns = logs(noise=0.01)
    return {**columns, "u": np.roll(columns["u"].reshape(10, -1), -rows, axis=1).ravel()}


def test_the_command_and_the_function_agree():
    write("late.csv", delayed(3))
    text = run("inspect", "late.csv", *COLUMNS, "--out", "found.json").stdout
    assert '1. ALARM: The effect of "u" comes late' in text
    printed = json.loads(run("inspect", "late.csv", *COLUMNS, "--json").stdout)
    assert printed == json.loads(Path("found.json").read_text())
    assert printed["measurements"]["actions"][0]["shift"] == 3
    assert printed["measurements"]["poles"][0] == pytest.approx([0.9, 0], abs=0.005)

    inspection = farstep.inspect("late.csv", state="x", action="u", episode="episode", time="t")
    assert (repr(inspection), inspection.summary) == (text, printed)
    first = inspection.findings[0]
    assert (first.cause, first.alarm, first.subjects) == ("action_delay", True, ["u"])


def test_a_model_and_test_logs_add_their_findings(log_file, model_file):
    far = logs(2, seed=1)
    far["x"] += 10
    inspection = farstep.inspect(log_file, model=model_file, test=far)
    assert inspection.findings[0].cause == "outside_training"
    assert inspection.summary["model_growth"]["rate"] == pytest.approx(np.log(0.9), abs=0.002)
    done = run("inspect", log_file, "--model", model_file, "--test", write("far.csv", far))
    assert "1. ALARM: The test logs leave the training data" in done.stdout


def test_out_never_overwrites_an_input(log_file, model_file):
    write("test.csv", logs(1))
    for flag, path in (("--test", "test.csv"), ("--model", model_file)):
        done = run("inspect", log_file, *COLUMNS, flag, path, "--out", path, status=2)
        assert "would overwrite" in done.stderr


def test_fit_ranks_the_findings_and_keeps_names_as_text():
    name = "</script><b>"
    columns = delayed(-1)
    columns[name] = columns.pop("u")
    flags = [name if word == "u" else word for word in LINEAR]
    verdict = run("fit", write("early.csv", columns), *flags, "--out", "run").stdout
    assert f'Alarm: The effect of "{name}" comes before its row' in verdict
    first = json.loads(Path("run/summary.json").read_text())["inspection"]["findings"][0]
    assert (first["cause"], first["subjects"]) == ("misaligned_rows", [name])
    report = Path("run/report.html").read_text()
    assert first["remedy"] in report
    assert name not in report


def test_fit_finds_a_wrapping_angle_unless_told_not_to():
    columns = logs()
    columns["x"] = (np.cumsum(5 + columns["u"]) + 180) % 360 - 180
    write("spin.csv", columns)
    for flags, angles in (([], [{"name": "x", "degrees": True}]), (["--no-find-angles"], [])):
        done = run("fit", "spin.csv", *LINEAR, *flags, "--out", "run", "--json")
        assert json.loads(done.stdout)["model"]["columns"]["angles"] == angles
    result = farstep.fit("spin.csv", state="x", action="u", model="LIN", quiet=True)
    assert "treated as an angle in degrees" in result.verdict
