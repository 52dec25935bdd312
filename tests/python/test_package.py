import json
import multiprocessing
import pickle
import signal
from pathlib import Path

import numpy as np
import pytest

import farstep
from plant import logs, respond, run

ROLES = {"state": ["x"], "action": "u", "episode": "episode", "time": "t"}
ACTIONS = np.linspace(-0.5, 0.5, 12)[:, None]


@pytest.fixture(scope="module")
def model(model_file):
    return farstep.Model.load(model_file)


@pytest.fixture(scope="module")
def data(log_file):
    return farstep.load(log_file, **ROLES)


class Frame:
    """What farstep uses of a pandas or Polars frame."""

    def __init__(self, columns):
        self.columns = list(columns)
        self._columns = columns

    def __getitem__(self, name):
        return self._columns[name]


@pytest.mark.parametrize("wrap", [dict, Frame])
def test_columns_in_memory_load_as_the_file_does(data, wrap):
    loaded = farstep.load(wrap(logs()), **ROLES)
    assert loaded.schema.step == pytest.approx(0.01)
    assert [episode.name for episode in loaded.episodes] == list("0123456789")
    for ours, theirs in zip(loaded.episodes, data.episodes, strict=True):
        np.testing.assert_array_equal(ours.states, theirs.states)
        np.testing.assert_array_equal(ours.actions, theirs.actions)


def test_arrays_load_as_episodes():
    rng = np.random.default_rng(0)
    states, actions = rng.normal(size=(3, 50, 2)), rng.normal(size=(3, 50, 1))
    for source in (
        {"state": states, "action": actions},
        [{"state": s, "action": a} for s, a in zip(states, actions)],
    ):
        loaded = farstep.load(source, state="state", action="action", step=0.1)
        np.testing.assert_array_equal([episode.states for episode in loaded.episodes], states)
        np.testing.assert_array_equal([episode.actions for episode in loaded.episodes], actions)


def test_fit_gives_the_command_lines_model(data, model_file):
    result = farstep.fit(data, model="LIN", horizon=20, epochs=None, out="run")
    assert result.model.to_bytes() == model_file.read_bytes()
    assert json.loads(Path("run/summary.json").read_text()) == result.summary
    assert Path("run/report.html").read_text() == result.report
    assert result.summary["verdict"] == result.verdict == repr(result)
    assert "<script" not in result._repr_html_()


def test_keywords_of_every_form_reach_the_core(log_file):
    options = {"model": "D", "hidden": (4, 4), "epochs": np.int64(1), "scaling": False}
    result = farstep.fit(logs(60, seed=1), **ROLES, **options, tolerance={"x": 0.25}, test=log_file)
    assert result.summary["trust"]["channels"][0]["tolerance"] == 0.25
    assert result.summary["scores"]["episodes"] == 10
    assert "learning_rate" in farstep.fit.__doc__


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"horizn": 5}, "Did you mean horizon"),
        ({"effort": "fast"}, "quick|normal|thorough"),
        ({"state": "u"}, "already loaded"),
    ],
)
def test_bad_keywords_raise(data, options, message):
    with pytest.raises(ValueError, match=message):
        farstep.fit(data, **options)


@pytest.mark.parametrize("stop", [lambda _: False, lambda _: signal.raise_signal(signal.SIGINT)])
def test_a_stopped_fit_returns_its_model(data, stop):
    result = farstep.fit(data, model="D", hidden=8, epochs=10**6, progress=stop)
    assert result.summary["stop_reason"] == "interrupted"


def test_an_error_in_the_callback_is_raised(data):
    with pytest.raises(ZeroDivisionError):
        farstep.fit(data, model="D", hidden=8, epochs=10**6, progress=lambda _: 1 / 0)


def test_predict_takes_a_row_a_window_or_a_batch(model):
    expected = respond(0.5, ACTIONS)
    np.testing.assert_allclose(model.predict([0.5], ACTIONS), expected, atol=1e-4)
    np.testing.assert_allclose(model.predict([0.5], ACTIONS, horizon=3), expected[:3], atol=1e-4)
    window = model.predict([[0], [0.5]], [1, *ACTIONS[:, 0]])
    np.testing.assert_allclose(window, expected, atol=1e-4)
    plans = np.asfortranarray([ACTIONS[::-1], -ACTIONS[::-1]], dtype=np.float32)[:, ::-1]
    batch = model.predict(np.ones((1, 1), np.int8), plans)
    np.testing.assert_allclose(batch, [respond(1, ACTIONS), respond(1, -ACTIONS)], atol=1e-4)


@pytest.mark.parametrize(
    ("past", "actions", "message"),
    [
        ([0, 0], ACTIONS, "past_states has shape"),
        (np.zeros((13, 1)), ACTIONS, "actions has 12 rows"),
        (np.zeros((2, 1, 1)), np.zeros((3, 5, 1)), "2 windows"),
        ([np.nan], ACTIONS, "finite"),
        ([0], None, "Give actions"),
    ],
)
def test_predict_explains_bad_arrays(model, past, actions, message):
    with pytest.raises(ValueError, match=message):
        model.predict(past, actions)


def test_inputs_outside_the_training_data_are_flagged(model):
    assert model.forecast([0], [ACTIONS, 100 * ACTIONS]).outside == {1: "u"}
    with pytest.warns(RuntimeWarning, match="outside the training data"):
        model.predict([0], 100 * ACTIONS)


def test_bands_and_samples():
    noisy = farstep.fit(logs(60, noise=0.05), **ROLES, model="P", hidden=8, epochs=1).model
    forecast = noisy.forecast([0], ACTIONS)
    assert (forecast.low < forecast.states).all()
    assert (forecast.states < forecast.high).all()
    samples = noisy.sample([0], ACTIONS, samples=4)
    assert samples.shape == (4, 12, 1)
    assert len(np.unique(samples[:, 0])) == 4
    assert noisy.sample([0], [ACTIONS] * 3, samples=4).shape == (4, 3, 12, 1)


def test_episode_forecasts_are_the_command_lines(model, model_file, log_file, data):
    printed = json.loads(run("predict", model_file, log_file, "--start", 5, "--json").stdout)
    for ours, theirs in zip(model.forecast_episodes(data, start=5), printed["forecasts"]):
        assert ours.states[:, 0].tolist() == theirs["states"]["x"]


def test_models_survive_pickling_and_saving(model):
    pickle.loads(pickle.dumps(model)).save("copy.farstep")
    assert farstep.Model.load("copy.farstep").to_bytes() == model.to_bytes()
    with pytest.raises(RuntimeError, match="absent.farstep"):
        farstep.Model.load("absent.farstep")


def test_a_tracker_steps_as_the_plant_does(model):
    tracker = farstep.Tracker(model)
    tracker.observe([0.5])
    states = [tracker.step(action) for action in ACTIONS]
    np.testing.assert_allclose(states, respond(0.5, ACTIONS), atol=1e-4)
    tracker.reset()
    with pytest.raises(ValueError, match="Observe"):
        tracker.step([0])


def test_evaluate_names_the_models(model, model_file):
    scores = farstep.evaluate({"ours": model, "file": model_file}, logs(2, seed=1), horizon=5)
    assert [(m["name"], m["horizon"]) for m in scores.summary["models"]] == [
        ("ours", 5),
        ("file", 5),
    ]
    assert scores.summary["models"][0]["mean_r2"] > 0.9999
    assert "hold-last" in scores.table


def test_a_model_works_in_a_forked_process(model):
    plans = np.tile(ACTIONS, (200, 1, 1))
    expected = model.predict([0.5], plans, threads=2)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        forked = pool.apply_async(model.predict, ([0.5], plans), {"threads": 2}).get(timeout=60)
    np.testing.assert_array_equal(forked, expected)


def test_a_models_own_time_and_episode_columns_need_no_note(model_file, log_file):
    assert "was taken" not in run("predict", model_file, log_file).stderr
    assert "was taken" not in run("evaluate", model_file, "--data", log_file).stdout
