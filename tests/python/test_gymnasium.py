import signal

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import farstep
from farstep.gym import ModelEnv, ModelVectorEnv
from plant import logs, run


class Recorder(gymnasium.Wrapper):
    def reset(self, **keywords):
        observation, info = super().reset(**keywords)
        self.observations, self.rewards = [observation], []
        return observation, info

    def step(self, action):
        result = super().step(action)
        self.observations.append(result[0])
        self.rewards.append(result[1])
        return result


@pytest.fixture(scope="module")
def data():
    columns = logs()
    return farstep.load(
        columns | {"reward": columns["x"] - columns["u"]}, state="x", action="u", output="reward"
    )


@pytest.fixture(scope="module")
def model(data):
    return farstep.fit(data, model="LIN", horizon=3, quiet=True).model


def test_logs_of_an_environment_are_what_it_gave():
    env = Recorder(gymnasium.make("InvertedPendulum-v5"))
    data = farstep.simulate(env, episodes=1, policy=lambda state: 100 * np.sign(state[:1]))
    episode = data.episodes[0]
    np.testing.assert_array_equal(episode.states, env.observations)
    np.testing.assert_array_equal(episode.outputs[:-1, 0], env.rewards)
    np.testing.assert_array_equal(episode.actions[:-1], 3 * np.sign(episode.states[:-1, :1]))
    assert episode.terminated
    assert data.schema.step == pytest.approx(0.04)


@pytest.mark.parametrize(("name", "states"), [("HalfCheetah-v5", 17), ("Hopper-v5", 11)])
def test_the_commands_logs_load_with_no_options(name, states):
    run("simulate", f"gym:{name}", "--episodes", 2, "--steps", 60, "--seed", 3, "--out", "logs.csv")
    loaded, direct = (
        farstep.load("logs.csv"),
        farstep.simulate(f"gym:{name}", episodes=2, steps=60, seed=3),
    )
    assert len(loaded.schema.state) == states
    for ours, theirs in zip(loaded.episodes, direct.episodes, strict=True):
        for field in ("states", "actions", "outputs", "terminated"):
            np.testing.assert_array_equal(getattr(ours, field), getattr(theirs, field))
        assert ours.terminated == (name == "Hopper-v5")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("gym:CartPole-v1", "with a Box"),
        ("gym:Nothing-v0", "cannot make"),
        ("cart", "Give pendulum, swingup"),
    ],
)
def test_unusable_systems_are_explained(name, message):
    assert message in run("simulate", name, status=2).stderr


def test_a_policys_faults_and_ctrl_c_reach_the_caller():
    for policy, error in [
        (lambda _: [0, 0], ValueError),
        (lambda _: np.nan, ValueError),
        (lambda _: 1 / 0, ZeroDivisionError),
        (lambda _: signal.raise_signal(signal.SIGINT), KeyboardInterrupt),
    ]:
        with pytest.raises(error):
            farstep.simulate("pendulum", policy=policy)


@pytest.mark.filterwarnings("ignore:.*(infinity|symmetric and normalized)")
@pytest.mark.parametrize("propagation", ["expectation", "ts1"])
def test_a_model_passes_gymnasiums_checker(data, propagation):
    options = {"model": "PE", "members": 2, "hidden": 4, "epochs": 1, "history": 2, "quiet": True}
    env = ModelEnv(
        farstep.fit(data, **options).model, data, propagation=propagation, start_anywhere=True
    )
    check_env(env, skip_render_check=True)


def test_the_environment_is_the_plant(model, data):
    env = ModelEnv(model, data, action_bounds=(-1, 1))
    assert env.reset(seed=0)[0] == [0]
    steps = [env.step([u]) for u in (1, 5, -1)]
    expected = [[0.5, -1, 0, 0], [0.95, -0.5, 0, 0], [0.355, 1.95, 0, 1]]
    np.testing.assert_allclose([np.hstack(step[:4]) for step in steps], expected, atol=1e-4)


def test_vectorised_episodes_end_and_restart_one_at_a_time(model, data):
    rules = {"reward": lambda _x, _u, x: 2 * x[:, 0], "terminated": lambda _x, _u, x: x[:, 0] > 0.3}
    env = gymnasium.wrappers.vector.RecordEpisodeStatistics(ModelVectorEnv(model, data, 2, **rules))
    env.reset(seed=0)
    steps = np.array([np.c_[env.step([[0.8], [-0.2]])[:4]] for _ in range(4)])
    np.testing.assert_allclose(steps[:, 0], [[0.4, 0.8, 1, 0], [0, 0, 0, 0]] * 2, atol=1e-4)
    expected = [[-0.1, -0.2, 0, 0], [-0.19, -0.38, 0, 0], [-0.271, -0.542, 0, 1], [0, 0, 0, 0]]
    np.testing.assert_allclose(steps[:, 1], expected, atol=1e-4)


def test_a_diverged_episode_is_truncated_with_a_finite_state(model, data):
    env = ModelEnv(model, data, action_bounds=(-np.inf, np.inf))
    env.reset(seed=0)
    state, *rest = env.step([1e300])
    assert (state.tolist(), *rest) == ([0], 0, False, True, {"diverged": True})


def test_mistakes_with_an_environment_are_explained(model, data):
    with pytest.raises(ValueError, match='no output "cost"'):
        ModelEnv(model, data, reward="cost")
    env = ModelVectorEnv(model, data, 2)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step([[0], [0]])
    env.reset()
    for actions, message in (([0, 0, 0], "shape"), ([[0], [np.nan]], "finite")):
        with pytest.raises(ValueError, match=message):
            env.step(actions)
