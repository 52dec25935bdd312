"""What a study computes, and how it is written."""

import json
import re
import threading
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import farstep
from plant import ROOT, logs, read, run, write

FILES = {
    str(path.relative_to(ROOT / "studies").with_suffix("")): path.read_text()
    for path in (ROOT / "studies").rglob("*.toml")
}
INCLUDED = {name for text in FILES.values() for name in re.findall(r'"(\w+/[\w-]+)"', text)}

GRID = """
[settings]
system = "pendulum"
episodes = 5
steps = 40
validation_episodes = 2
horizon = 10
model = "D"
hidden = [8]
epochs = 2

[grid]
added_noise = [0, 0.05]
loss.one.grid = { loss_horizon = [1] }
loss.many.grid = { loss_horizon = [3], beta = [0.1, 1, 5] }
seed = [0, 1, 2]
"""
OWN_LOGS = """
[settings]
data = "plant.csv"
state = "x"
action = "u"
model = "LIN"
horizon = 20
"""


def study(text, **options):
    Path("own.toml").write_text(text)
    return farstep.study("own.toml", quiet=True, **options)


def values(result, metric, **labels):
    columns = result.columns()
    wanted = [columns[name] == value for name, value in {"metric": metric, **labels}.items()]
    return columns["value"][np.all(wanted, axis=0)]


def page(result):
    data = re.search(r'type="application/json">(.*?)</script>', result.report.read_text())
    return json.loads(data[1])


@pytest.mark.parametrize("name", sorted(FILES.keys() - INCLUDED))
def test_every_built_in_study_runs_and_shows_all_its_views(name):
    # A search takes seconds on any data.
    fewer = {"data_set": "swingup-random"} if name == "ours" else {}
    result = farstep.study(name, tiny=True, quiet=True, set=fewer)
    assert not result.failures
    sections = page(result)["sections"]
    shown = [each["title"] for each in sections if each["charts"]]
    shown += [table["caption"] for each in sections for table in each["tables"]]
    parts = [each for each in FILES if each.replace("/", "-") in result.csv]
    for text in (FILES[part] for part in parts if "{logs}" not in FILES[part]):
        for title in re.findall(r'\]\]\ntitle = "(.*)"', text):
            assert any(each.startswith(title) for each in shown), title


def test_real_robots_come_from_a_folder_or_are_skipped():
    assert "--logs" in farstep.study("paper1/real-robots", tiny=True).summary["notes"][0]
    folder = Path("real/cassie-jump")
    folder.mkdir(parents=True)
    rng = np.random.default_rng(0)
    for k in range(4):
        for name in "xu":
            np.save(folder / f"{name}_{k}.npy", rng.normal(size=(100, 3)))
    result = farstep.study("paper1/real-robots", tiny=True, logs="real")
    assert set(result.columns()["robot"]) == {"Cassie"}
    assert "crazyflie_25hz.csv" in result.summary["notes"][0]


def test_table_1_is_within_15_percent_of_the_paper():
    result = farstep.study("paper1/labels", quick=True, quiet=True)
    for table in result.summary["parts"][0]["tables"][:2]:
        cells = np.array([[cell.replace("-", "nan") for cell in row] for row in table["cells"][1:]])
        miss = np.nanmedian(abs(cells[:, 1::2].astype(float) / cells[:, 2::2].astype(float) - 1))
        assert miss < 0.15
        stated = re.search(r"median miss ([\d.]+)%", table["title"])[1]
        assert float(stated) == pytest.approx(100 * miss, abs=0.5)


def test_the_estimator_matches_its_closed_forms():
    settings = {"seed": 0, "episodes": 40, "trials": 100_000, "target_noise": 0.3}
    result = farstep.study("paper2/estimator", quiet=True, set={**settings, "alpha": [0, 0.5, 1]})
    np.testing.assert_allclose(values(result, "variance_ratio"), 1, atol=0.05)
    variance = values(result, "closed_form_variance")
    # The one-step estimate has the variance σ²/S, and the two-step one σ²/(4θ²S).
    assert variance[0] / variance[2] == pytest.approx(1 / (4 * 0.78**2))
    assert variance[1] < variance[0]
    bias = values(result, "closed_form_bias")
    assert bias[0] == pytest.approx(-variance[2] / (8 * 0.78**3))
    np.testing.assert_allclose(values(result, "bias"), bias, atol=4 * np.sqrt(variance[2] / 1e5))


def test_scores_on_own_logs_match_the_closed_form():
    write("plant.csv", logs(episodes=40, rows=500))
    result = study(OWN_LOGS + "[grid]\nadded_noise = [0, 0.05]")
    np.testing.assert_allclose(values(result, "r2", added_noise=0), 1, atol=1e-6)
    # The targets' noise adds its variance v to each squared error, and to the states' variance.
    x = read("plant.csv")["x"].astype(float)
    v = (0.05 * np.ptp(x)) ** 2
    clean = values(result, "clean_r2", added_noise=0.05)
    expected = 1 - ((1 - clean) * x.var() + v) / (x.var() + v)
    np.testing.assert_allclose(values(result, "r2", added_noise=0.05), expected, atol=0.025)
    assert clean[0] < 0.95


def test_one_long_log_is_cut_into_pieces():
    write("plant.csv", logs(episodes=1, rows=500))
    with pytest.raises(ValueError, match="cut these into pieces with steps"):
        study(OWN_LOGS)
    assert values(study(OWN_LOGS + "steps = 49"), "r2")[-1] == pytest.approx(1)


def test_a_table_picks_by_validation_and_compares_within_a_seed():
    result = study(
        'metrics = ["mean_r2"]'
        + GRID
        + """
        [[table]]
        metric = "mean_r2"
        at = 5
        best = { beta = "validation_mean_r2" }
        gain_over = { loss = "one", loss_horizon = 1 }
        digits = 9
        """
    )
    header, *rows = result.summary["parts"][0]["tables"][0]["cells"]
    assert header == ["added_noise", "mean_r2"]
    for noise, cell in rows:
        where = {"added_noise": float(noise), "at": 5}
        validation = values(result, "validation_mean_r2", loss="many", **where).reshape(3, 3)
        test = values(result, "mean_r2", loss="many", **where).reshape(3, 3)
        base = values(result, "mean_r2", loss="one", **where)
        low, middle, high = sorted(100 * (test[validation.argmax(0), range(3)] - base) / abs(base))
        shown = re.fullmatch(r"(\S+) \((\S+) to (\S+)\)", cell).groups()
        np.testing.assert_allclose(np.array(shown, float), [middle, low, high], rtol=1e-7)


def test_only_what_changed_runs_again():
    def counts(text, **options):
        summary = study(text, **options).summary
        return summary["ran"], summary["reused"]

    assert counts(GRID) == (24, 0)
    assert counts(GRID.replace("[0.1, 1, 5]", "[1.0, 2]")) == (6, 12)
    assert counts(GRID, set={"loss": "one", "epochs": 3}) == (6, 0)
    for damaged in Path("farstep-study/jobs").iterdir():
        damaged.write_text(damaged.read_text()[:-9])
    assert counts(GRID, quick=True) == (8, 0)

    write("plant.csv", logs())
    # LIN has no epochs, so these are one job.
    assert counts(OWN_LOGS + "[grid]\nepochs = [1, 2]") == (1, 0)
    assert counts(OWN_LOGS) == (0, 1)
    write("plant.csv", logs(seed=1))
    assert counts(OWN_LOGS) == (1, 0)


def test_a_failed_job_spares_the_others():
    Path("own.toml").write_text(
        'kind = "data"\n[settings]\nsystem = "statespace"\nsteps = 2000\n[grid]\npole = [9, 0.5]'
    )
    done = run("study", "own.toml", status=1)
    assert "Failed: own (pole 9)" in done.stdout
    assert set(read("farstep-study/results/own.csv")["pole"]) == {"0.5"}


def test_gymnasium_runs_on_the_calling_thread(monkeypatch):
    threads = set()
    step = gymnasium.wrappers.TimeLimit.step

    def spy(self, action):
        threads.add(threading.get_ident())
        return step(self, action)

    monkeypatch.setattr(gymnasium.wrappers.TimeLimit, "step", spy)
    assert not study(GRID, set={"system": "gym:Pendulum-v1"}, threads=2).failures
    assert threads == {threading.get_ident()}


def test_a_printed_study_runs_as_the_built_in_one():
    assert "paper1/no-input" in run("study").stdout
    Path("own.toml").write_text(run("study", "paper1/no-input", "--print").stdout)
    run("study", "paper1/no-input", "--tiny")
    assert json.loads(run("study", "own.toml", "--tiny", "--json").stdout)["ran"] == 0


def test_the_study_in_the_manual_runs():
    columns = logs()
    Path("logs").mkdir()
    write("logs/plant.csv", {**columns, "v": columns["x"] ** 2})
    text = re.search(r"```toml\n(.*?)```", (ROOT / "docs/studies.md").read_text(), re.DOTALL)[1]
    (table,) = study(text, tiny=True).summary["parts"][0]["tables"]
    assert table["cells"][0] == ["network", "weight_decay", "loss_horizon 4", "loss_horizon 10"]


def test_labels_stay_text():
    result = study(GRID.replace("loss.one", 'loss."=1,</script>"') + '[[plot]]\nmetric = "r2"')
    assert "'=1,</script>" in result.columns()["loss"]
    assert "=1,</script>" in page(result)["sections"][1]["charts"][0]["series"][0]["name"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("epochs", "epocs", r'"own.toml", line 10: "epocs" is neither.*Did you mean epochs\?'),
        ("epochs = 2", "epochs = -2", "epochs is .-2.. Give a whole number"),
        ("horizon = 10", "horizon = 41", "horizon needs 41 steps, but the test episodes have"),
        ("[0.1, 1, 5]", "[0.1, 1, 0]", r"beta 0, seed 0\): beta is 0"),
        ("[0, 1, 2]", "[0, 0]", "seed has 0 twice"),
        ("[0, 1, 2]", "[]", "seed has no values"),
        ("pendulum", "pendulun", "pendulun"),
        ("steps = 40", 'state = "x"', "state applies only with data"),
        ("[settings]", 'kind = "fits"\n[settings]', "Give one of fit, data"),
        ("[settings]", "[setings]", 'no key "setings"'),
        ("[settings]", '[[plot]]\nmetric = "r3"\n[settings]', 'line 3: There is no "r3"'),
        ("[settings]", '[[table]]\nmetric = "r2"\nx = "seed"\n[settings]', 'no key "x"'),
        ("[grid]", "[grid", "not valid TOML"),
        (GRID, 'include = ["own.toml"]', "already included"),
        ("seed = [0, 1, 2]", f"seed = {[*range(200)]}\nepochs = {[*range(200)]}", "more than"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_is_refused_before_any_work(old, new, message):
    with pytest.raises(ValueError, match=message):
        study(GRID.replace(old, new, 1))
    assert not Path("farstep-study").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"set": {"epocs": 1}}, "Did you mean epochs"),
        ({"set": {"loss": "two"}}, "Give some of one, many"),
        ({"shard": "3/2"}, "shard is 3/2"),
        ({"logs": "nowhere"}, "Give a folder"),
        ({"out": "fitted"}, "that no study wrote"),
    ],
)
def test_a_bad_option_is_refused(options, message):
    Path("fitted").mkdir()
    Path("fitted/report.html").touch()
    with pytest.raises(ValueError, match=message):
        study(GRID, **options)
