import json
from pathlib import Path

import gymnasium
import mujoco
import numpy as np
import pytest

import farstep
from plant import run


def episode(system, **options):
    return farstep.simulate(system, episodes=1, **options).episodes[0]


@pytest.fixture(scope="module")
def swings():
    """Random episodes, and one that spins the pole and rams both ends of the rail."""
    wild = episode("swingup", policy=lambda s: -np.sign(s[1] * s[4]), dither=0.3)
    episodes = [wild, *farstep.simulate("swingup", episodes=3).episodes]
    x, cosine = np.concatenate([each.states for each in episodes]).T[:2]
    assert x.min() < -1.81 and x.max() > 1.81 and cosine.max() > 0.99
    return episodes


def place(data, state):
    data.qpos, data.qvel = [state[0], np.arctan2(state[2], state[1])], state[3:]


def test_swingup_is_mujocos_step_for_step(swings):
    model = mujoco.MjModel.from_xml_path(str(Path(__file__).with_name("swingup.xml")))
    data = mujoco.MjData(model)
    for swing in swings:
        theirs = []
        for state, action in zip(swing.states[:-1], swing.actions[:-1], strict=True):
            place(data, state)
            data.ctrl = action
            mujoco.mj_step(model, data)
            theirs.append([data.qpos[0], np.cos(data.qpos[1]), np.sin(data.qpos[1]), *data.qvel])
        np.testing.assert_allclose(swing.states[1:], theirs, rtol=0, atol=1e-11)


def test_swingup_and_its_reward_are_dm_controls(swings, monkeypatch):
    monkeypatch.setenv("MUJOCO_GL", "disable")
    env = pytest.importorskip("dm_control.suite").load("cartpole", "swingup")

    def largest_error(swing, free_run):
        env.reset()
        theirs = []
        for state, action in zip(swing.states[:-1], swing.actions[:-1], strict=True):
            if not (free_run and theirs):
                with env.physics.reset_context():
                    place(env.physics.data, state)
            step = env.step(action)
            theirs.append(np.hstack([*step.observation.values(), step.reward]))
        assert step.last()
        return np.abs(np.c_[swing.states[1:], swing.outputs[:-1]] - theirs).max()

    one_step = max(largest_error(swing, False) for swing in swings)
    whole = max(largest_error(swing, True) for swing in swings[1:])
    print(f"Largest error: {one_step:.1e} in a step, {whole:.1e} in a random episode.")
    assert one_step < 1e-11 and whole < 1e-3


def test_the_authors_cartpole_is_gymnasiums():
    ours = episode("cartpole", parameters={"authors": True})
    env = gymnasium.make("CartPole-v1").unwrapped
    env.reset()
    env.theta_threshold_radians = env.x_threshold = np.inf
    env.state = ours.states[0]
    for action, expected in zip(ours.actions[:50, 0], ours.states[1:51], strict=True):
        env.force_mag = 10 * action
        env.step(1)
        np.testing.assert_allclose(env.state, expected, atol=1e-10)


def test_the_reachers_motors_work_against_its_inertia_and_damping():
    # The stretched arm's mass matrix, from links of 0.5 m and 1 kg that hang from these joints.
    def block(pivots):
        centres = np.array([0.25, 0.75, 1.25])
        levers = np.maximum(centres - np.c_[pivots], 0)
        return levers @ levers.T + 0.26 / 12 * ((levers > 0) * 1.0 @ (levers > 0).T)

    mass = np.zeros((5, 5))
    mass[np.ix_([0, 2, 3], [0, 2, 3])] = block([0, 0.5, 1])
    mass[np.ix_([1, 4], [1, 4])] = block([0, 1])
    push = np.array([0.05, -0.03, 0.02, -0.01, 0.02])
    states = episode("reacher", parameters={"encoding": "angles"}, policy=lambda _: push, steps=20)
    change = states.states[-1] - states.states[0]
    np.testing.assert_allclose(mass @ change[5:] + 2 * change[:5], 10 * push * 0.16, atol=5e-4)


def test_the_reachers_encodings_agree_and_its_pid_comes_to_rest():
    angles = episode("reacher", parameters={"encoding": "angles"}).states
    full = episode("reacher", parameters={"goal": True})
    q, rates = np.hsplit(angles, 2)
    np.testing.assert_allclose(full.states[:, :15], np.c_[np.cos(q), np.sin(q), rates], atol=1e-8)
    np.testing.assert_allclose(
        full.states[0, 15:18] + full.states[0, 18:], [0, -1.25, 0], atol=0.04
    )
    np.testing.assert_allclose(full.outputs[:-1, 0], -np.linalg.norm(full.states[1:, 18:], axis=1))
    assert len(q) == 1001 and np.abs(q[-1]).max() > 0.3
    assert np.abs(rates[-1]).max() < 0.02 * np.abs(rates).max()


def test_the_authors_reacher_is_pd_on_the_cosine():
    logged = episode("reacher", parameters={"authors": True}, steps=100)
    assert np.abs(logged.actions[:-1]).max() > 1
    for cosine, action in zip(logged.states[:-1, :5].T, logged.actions[:-1].T, strict=True):
        terms = np.c_[np.ones(99), cosine[1:], cosine[:-1]]
        np.testing.assert_allclose(terms @ np.linalg.lstsq(terms, action[1:], None)[0], action[1:])


@pytest.mark.parametrize(("rate", "step"), [(12.5, 0.08), (25, 0.04), (100, 0.01), (20, 0.05)])
def test_mujoco_runs_at_any_rate_that_its_physics_allows(rate, step):
    def push(**options):
        return farstep.simulate("swimmer", episodes=1, policy=lambda _: [0.1, -0.05], **options)

    usual, other = push(steps=10).episodes[0], push(sample_rate=rate, steps=round(0.4 / step))
    assert other.schema.step == pytest.approx(step)
    np.testing.assert_allclose(other.episodes[0].states[-1], usual.states[-1], atol=1e-9)
    assert np.nansum(other.episodes[0].outputs) == pytest.approx(np.nansum(usual.outputs))


def test_an_episode_lasts_as_long_at_another_rate():
    assert len(episode("gym:Pendulum-v1", sample_rate=20 / 3, steps=500).states) == 67 + 1
    assert len(episode("gym:Reacher-v5", sample_rate=100, steps=500).states) == 100 + 1


@pytest.mark.parametrize("name", ["halfcheetah", "gym:Pendulum-v1"])
def test_gymnasium_systems_take_noise(name):
    clean, sensed = episode(name), episode(name, sensor_noise=0.1)
    assert np.std(sensed.states - clean.states) == pytest.approx(0.1, rel=0.1)
    np.testing.assert_array_equal(sensed.outputs, clean.outputs)
    shaken = episode(name, process_noise=1e-3, steps=1).states
    np.testing.assert_array_equal(shaken, episode(name, process_noise=1e-3, steps=1).states)
    assert 1e-5 < np.abs(shaken - clean.states[:2]).max() < 0.5


def test_parameters_reach_gymnasium():
    weightless = episode("gym:Pendulum-v1", parameters={"g": 0}, policy=lambda _: 0)
    assert np.ptp(weightless.states[:, 2]) == 0


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("statespace --parameters poles=1", "It takes pole, dimension"),
        ("statespace --parameters pole", "NAME=VALUE"),
        ("gym:Pendulum-v1 --parameters mass=1", "mass"),
        ("gym:Pendulum-v1 --sample-rate 50", "such as 20"),
        ("swimmer --sample-rate 30", "such as 33.3333"),
        ("swimmer --process-noise 1,2", "10 inner states"),
    ],
)
def test_mistakes_are_explained(words, message):
    assert message in run("simulate", *words.split(), status=2).stderr


def test_the_list_gives_systems_and_parameters():
    assert "pole=0.5" in run("simulate", "list").stdout


def test_the_loop_closes_from_the_command_line_and_from_python():
    options = {"seed": 4, "dither": 0.1, "late_actions": True}
    flags = ["--seed", 4, "--dither", 0.1, "--late-actions"]
    run("simulate", "cartpole", *flags, "--out", "logs.csv")
    columns = {"state": "rate,angle,x,velocity", "action": "force"}
    model = farstep.fit("logs.csv", **columns, model="LIN", horizon=20, quiet=True).model
    model.save("model.farstep")
    command = ["evaluate", "model.farstep", "--data", "logs.csv", "--closed-loop", "cartpole"]
    closed = json.loads(run(*command, *flags, "--json").stdout)["models"][0]
    direct = farstep.simulate("cartpole", **options)
    again = farstep.evaluate(model, direct, closed_loop="cartpole", **options).summary["models"][0]
    opened = farstep.evaluate(model, direct).summary["models"][0]
    assert closed["mean_r2"] == pytest.approx(again["mean_r2"], abs=1e-9)
    assert closed["mean_r2"] != pytest.approx(opened["mean_r2"], abs=1e-4)
    raw = json.loads(run(*command, *flags, "--json", "--no-normalize").stdout)["models"][0]
    assert raw["mean_r2"] == closed["mean_r2"] and raw != closed
    assert "Give the seed" in run(*command, status=2).stderr


def test_a_policy_closes_the_loop():
    def policy(state):
        return -state[0] - state[1]

    model = farstep.fit(
        farstep.simulate("integrator", controller="random"), model="LIN", horizon=10, quiet=True
    ).model
    logs = farstep.simulate("integrator", policy=policy, episodes=2)

    def r2(policy):
        return farstep.evaluate(model, logs, policy=policy).summary["models"][0]["mean_r2"]

    assert r2(lambda state: np.clip(policy(state), -1, 1)) > 0.99999
    assert r2(lambda _: 1) < 0
    with pytest.raises(ZeroDivisionError):
        r2(lambda _: 1 / 0)
