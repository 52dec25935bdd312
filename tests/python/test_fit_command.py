import json
import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import farstep
from plant import COLUMNS, LINEAR, SCRIPT, logs, run, write

ROOT = Path(__file__).parents[2]
TINY = [*COLUMNS, "--model", "D", "--hidden", "8", "--epochs", "2", "--horizon", "20"]


def summary(folder):
    return json.loads(Path(folder, "summary.json").read_text(), parse_constant=pytest.fail)


def contents(folder):
    return {path.name: path.read_bytes() for path in Path(folder).iterdir()}


def test_writes_three_files_and_prints_the_verdict(log_file):
    done = run("fit", log_file, *LINEAR, "--tolerance", "x=0.05", "--out", "deep/run")
    assert set(contents("deep/run")) == {"model.farstep", "report.html", "summary.json"}
    written = summary("deep/run")
    assert done.stdout == written["verdict"]
    assert written["scored_on"] == "test"
    assert written["scores"]["channels"][0]["final_rmse"] < 1e-4
    assert written["model"]["step"] == pytest.approx(0.01)
    assert "20 steps (0.2 s)" in done.stdout
    assert "\r" not in done.stderr


def test_json_is_the_summary_and_says_what_was_scored(log_file):
    done = run("fit", log_file, *LINEAR, "--test", "none", "--json", "--quiet", "--out", "run")
    assert json.loads(done.stdout) == summary("run")
    assert "These scores are on" in summary("run")["verdict"]
    assert done.stderr == ""


def test_the_command_in_the_summary_repeats_the_run():
    write("it's a $log.csv", logs())
    Path("fit.toml").write_text("seed = 3\nscaling = false\ntolerance = {x = 0.05}")
    run("fit", "it's a $log.csv", *TINY, "--config", "fit.toml", "--out", "run")
    Path("fit.toml").unlink()
    Path("run").rename("first")
    path = f"{SCRIPT.parent}:{os.environ['PATH']}"
    subprocess.run(summary("first")["command"], shell=True, check=True, env={"PATH": path})
    assert contents("run")["model.farstep"] == contents("first")["model.farstep"]


def test_flags_override_a_section_which_overrides_the_top(log_file):
    Path("fit.toml").write_text(
        f'data = ["{log_file}"]\nstate = "x"\naction = ["u"]\nepisode = "episode"\nstart = 3\n'
        'horizon = 5\nmodel = "ZERO"\n[fit]\nhorizon = 7\n[predict]\nhorizon = 9\n'
    )
    run("fit", "--config", "fit.toml", "--model", "LIN", "--out", "run")
    assert summary("run")["model"]["horizon"] == 7
    assert summary("run")["scores"]["mean_r2"] > 0.9999


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("seed = 1\nhorizn = 5", "line 2: There is no option"),
        ("effort = 3", "line 1: effort is"),
        ("horizon = ", "line 1 is not valid TOML"),
    ],
)
def test_a_bad_config_file_is_named_with_its_line(log_file, text, message):
    Path("fit.toml").write_text(text)
    done = run("fit", log_file, "--config", "fit.toml", "--out", "run", status=2)
    assert f'"fit.toml", {message}' in done.stderr


def test_init_takes_its_columns_from_the_model(log_file):
    run("fit", log_file, *TINY, "--out", "first")
    write("new.csv", dict(reversed(logs(seed=1).items())))
    run("fit", "new.csv", "--init", "first/model.farstep", "--effort", "quick", "--out", "second")
    assert summary("second")["model"]["columns"] == summary("first")["model"]["columns"]


def test_test_logs_are_scored_and_never_change_the_model(log_file):
    for name, noise in (("clean", 0), ("noisy", 1)):
        write(f"{name}.csv", logs(3, seed=1, noise=noise))
        run("fit", log_file, *LINEAR, "--test", f"{name}.csv", "--out", name)
    assert contents("clean")["model.farstep"] == contents("noisy")["model.farstep"]
    assert summary("clean")["scores"]["mean_r2"] > 0.9999 > summary("noisy")["scores"]["mean_r2"]


def spoiled(column, row, text):
    columns = logs()
    columns[column] = columns[column].astype(object)
    columns[column][row] = text
    return columns


@pytest.mark.parametrize(
    ("columns", "words"),
    [
        ({k: v for k, v in logs().items() if k != "u"}, ["bad.csv", '"u"']),
        (spoiled("x", 98, "oops"), ["bad.csv", "line 100", "oops"]),
        (logs(rows=15), ["horizon", "15"]),
    ],
    ids=["missing column", "text for a number", "short episodes"],
)
def test_bad_logs_are_explained_and_leave_the_output_alone(log_file, columns, words):
    run("fit", log_file, *LINEAR, "--out", "old")
    before = contents("old")
    write("bad.csv", columns)
    for out in ("old", "new"):
        done = subprocess.run(
            [SCRIPT, "fit", "bad.csv", *LINEAR, "--out", out], capture_output=True, text=True
        )
        assert done.returncode in (1, 2)
        assert all(word in done.stderr for word in words), done.stderr
    assert contents("old") == before
    assert not Path("new").exists()


def test_the_loaders_notes_reach_the_verdict():
    write("gap.csv", spoiled("x", 100, ""))
    notes = farstep.load("gap.csv", state="x", action="u", episode="episode", time="t").notes
    done = run("fit", "gap.csv", *LINEAR, "--out", "run")
    assert notes
    assert all(done.stdout.count(note) == 1 for note in notes)


@pytest.mark.parametrize("out", ["file", "file/run", "taken"])
def test_an_unwritable_folder_is_refused_before_anything_is_read(out):
    Path("file").touch()
    Path("taken/report.html").mkdir(parents=True)
    assert "Cannot write" in run("fit", "absent.csv", *LINEAR, "--out", out, status=1).stderr


def test_ctrl_c_keeps_the_best_model_so_far(log_file):
    endless = [SCRIPT, "fit", log_file, *TINY, "--epochs", "1000000", "--out", "run"]
    with subprocess.Popen(endless, stderr=subprocess.PIPE, text=True) as process:
        next(line for line in process.stderr if "%" in line)
        process.send_signal(signal.SIGINT)
        assert process.wait() == 130
    assert summary("run")["stop_reason"] == "interrupted"
    assert farstep.Model.load("run/model.farstep").schema.state == ["x"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "Usage"),
        (["fly"], 'no command "fly"'),
        (["fit", "--out", "run"], "DATA is required"),
        (["fit", "a.csv", "--horizn", "5"], "try --horizon"),
        (["fit", "a.csv", "--out", "run", "--history", "-1"], 'history is "-1"'),
        (["evaluate", "model.farstep"], "--data is required"),
    ],
)
def test_mistakes_in_the_command_are_explained(words, message):
    assert message in run(*words, status=2).stderr


def test_the_native_program_and_the_script_agree():
    native = subprocess.check_output([ROOT / "build/farstep", "--version"], text=True)
    assert native == run("--version").stdout == f"farstep {farstep.__version__}\n"


def test_the_script_does_not_import_numpy():
    code = "import sys, farstep.__main__; sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize(
    ("command", "pages"),
    [
        *((name, []) for name in ("fit", "predict", "inspect", "export", "linearize", "demo")),
        ("evaluate", ["systems"]),
        ("simulate", ["systems"]),
        ("study", ["studies"]),
        ("control", ["systems", "control"]),
        ("train-policy", ["systems", "policies"]),
    ],
)
def test_the_manual_has_every_flag(command, pages):
    text = " ".join((ROOT / f"docs/{page}.md").read_text() for page in ["reference", *pages])
    names = re.findall(r"--(?:no-)?([a-z-]+)", run(command, "--help").stdout)
    written = re.findall(r"(?:--no-|--|`)([a-z][a-z_-]*)", text)
    assert set(names) <= {name.replace("_", "-") for name in written}


def test_the_demo_beats_hold_last():
    verdict = run("demo").stdout
    assert "angle stays within 0.1" in verdict
    assert "manoeuvre" not in verdict
    assert summary("farstep-demo")["scores"]["mean_r2"] > 0.95
