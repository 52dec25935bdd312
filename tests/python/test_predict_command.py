import json
from pathlib import Path

import numpy as np
import pytest

from plant import COLUMNS, LINEAR, logs, read, run, write

WINDOW = ["--start", 5, "--horizon", 20]


def test_forecasts_follow_the_plant_and_never_read_the_future(model_file):
    columns = logs(2, 26, seed=1)
    truth = columns["x"].reshape(2, 26)[:, 6:].ravel()
    future = np.tile(np.arange(26) > 5, 2)
    for name, filler in (("blank", ""), ("text", "unknown")):
        cells = np.where(future, filler, columns["x"].astype(object))
        write(f"{name}.csv", dict(reversed({**columns, "x": cells}.items())))
        run("predict", model_file, f"{name}.csv", *WINDOW, "--out", f"{name}.out")
    forecast = read("blank.out")
    assert list(forecast)[:3] == ["episode", "step", "x"]
    assert forecast["episode"].tolist() == ["0"] * 20 + ["1"] * 20
    assert forecast["step"].astype(int).tolist() == [*range(1, 21)] * 2
    np.testing.assert_allclose(forecast["x"].astype(float), truth, atol=1e-4)
    assert Path("text.out").read_text() == Path("blank.out").read_text()


def test_standard_output_gets_the_same_numbers_as_csv_or_json(model_file, log_file):
    words = ["predict", model_file, log_file, "--start", 190, "--horizon", "all"]
    run(*words, "--out", "new/forecast.csv")
    assert run(*words).stdout == Path("new/forecast.csv").read_text()
    first = json.loads(run(*words, "--json").stdout)["forecasts"][0]
    assert first["states"]["x"] == read("new/forecast.csv")["x"][:9].astype(float).tolist()


def test_map_coordinates_keep_their_millimetres():
    columns = logs()
    columns["x"] = 5_300_000 + 0.01 * np.tile(np.arange(200), 10)
    write("map.csv", columns)
    run("fit", "map.csv", *LINEAR, "--out", "run")
    run("predict", "run/model.farstep", "map.csv", *WINDOW, "--out", "forecast.csv")
    forecast = read("forecast.csv")["x"][:20].astype(float)
    np.testing.assert_allclose(forecast, columns["x"][6:26], rtol=0, atol=1e-3)


def test_bands_and_outputs_are_further_columns():
    columns = logs(60, noise=0.01)
    columns["reward"] = 2 * columns["x"] - columns["u"]
    write("logs.csv", columns)
    run("fit", "logs.csv", *LINEAR, "--output", "reward", "--out", "run")
    run("predict", "run/model.farstep", "logs.csv", *WINDOW, "--out", "forecast.csv")
    forecast = {name: cells.astype(float) for name, cells in read("forecast.csv").items()}
    assert list(forecast) == ["episode", "step", "x", "x_low", "x_high", "reward"]
    truth = {name: cells.reshape(60, 200)[:, 6:26].ravel() for name, cells in columns.items()}
    assert (
        0.8 < np.mean((forecast["x_low"] < truth["x"]) & (truth["x"] < forecast["x_high"])) < 0.98
    )
    np.testing.assert_allclose(forecast["reward"], truth["reward"], atol=0.15)


def test_samples_differ_and_repeat_with_the_seed(log_file):
    tiny = ["--model", "PE", "--hidden", 8, "--epochs", 1, "--horizon", 20]
    run("fit", log_file, *COLUMNS, *tiny, "--out", "run")
    words = ["predict", "run/model.farstep", log_file, *WINDOW, "--samples", 3]
    run(*words, "--out", "samples.csv")
    table = read("samples.csv")
    assert table["sample"][table["step"] == "1"].tolist() == ["0", "1", "2"] * 10
    assert len(set(table["x"][table["step"] == "1"])) == 30
    assert run(*words).stdout == Path("samples.csv").read_text() != run(*words, "--seed", 1).stdout


def test_hostile_names_stay_text():
    columns = logs()
    episodes = np.repeat(["=2+2", "-3", "@a", 'b,"c"', *"efghij"], 200)
    x, u = columns["x"], columns["u"]
    write("logs.csv", {"episode": episodes, "=1+1": x, "</script><b>": np.roll(x, 1), "a,b": u})
    roles = ["--state", "=1+1,</script><b>", "--action", r"a\,b", "--episode", "episode"]
    run("fit", "logs.csv", *roles, "--model", "LIN", "--out", "run")
    assert "</script><b>" not in Path("run/report.html").read_text()
    run("predict", "run/model.farstep", "logs.csv", *WINDOW, "--out", "forecast.csv")
    forecast = read("forecast.csv")
    assert list(forecast)[2:4] == ["'=1+1", "</script><b>"]
    assert set(forecast["episode"]) == {"'=2+2", "-3", "'@a", 'b,"c"', *"efghij"}


def test_episodes_outside_the_training_data_are_named(model_file):
    columns = logs(3, seed=1)
    columns["u"][200:400] *= 50
    done = run("predict", model_file, write("wild.csv", columns), *WINDOW)
    assert "1 of 3 episodes went outside the training data" in done.stderr
    assert "1 (in u)" in done.stderr


@pytest.mark.parametrize("data", ["logs/a.csv", "logs", "logs/*.csv"])
@pytest.mark.parametrize("out", ["logs/a.csv", "link.csv", "model.farstep"])
def test_no_input_is_overwritten(model_file, data, out):
    Path("logs").mkdir()
    write("logs/a.csv", logs(1))
    Path("link.csv").symlink_to("logs/a.csv")
    Path("model.farstep").write_bytes(model_file.read_bytes())
    before = Path(out).read_bytes()
    assert "an input" in run("predict", "model.farstep", data, "--out", out, status=2).stderr
    assert Path(out).read_bytes() == before


def test_a_cut_off_model_is_named(model_file, log_file):
    Path("cut.farstep").write_bytes(model_file.read_bytes()[:-40])
    done = run("predict", "cut.farstep", log_file, "--out", "forecast.csv", status=1)
    assert "cut.farstep" in done.stderr
    assert not Path("forecast.csv").exists()


def test_a_short_episode_is_named(model_file):
    done = run("predict", model_file, write("short.csv", logs(1, 10)), *WINDOW, status=2)
    assert "short.csv" in done.stderr
    assert done.stdout == ""


def test_evaluate_scores_models_on_the_same_windows(model_file, log_file):
    tiny = ["--model", "D", "--hidden", 8, "--epochs", 1, "--history", 4, "--horizon", 10]
    run("fit", log_file, *COLUMNS, *tiny, "--out", "tiny")
    columns = logs(2, 100, seed=1)
    words = ["evaluate", model_file, "tiny/model.farstep", "--data", write("new.csv", columns)]
    assert "hold-last" in run(*words, "--out", "scores.json").stdout
    scores = json.loads(Path("scores.json").read_text())
    assert scores == json.loads(run(*words, "--json").stdout)
    exact, rough = scores["models"]
    assert exact["windows"] == rough["windows"] == scores["hold_last"]["windows"] == 2 * (100 - 24)
    assert exact["mean_r2"] > 0.9999 > rough["mean_r2"]
    x = columns["x"].reshape(2, 100)
    held = np.sqrt(np.mean((x[:, 24:] - x[:, 4:-20]) ** 2))
    assert scores["hold_last"]["channels"][0]["final_rmse"] == pytest.approx(held, rel=1e-5)
