"""train-policy, policies in use, and their exports."""

import json
import pickle
import signal
import subprocess
import time
from pathlib import Path

import gymnasium
import numpy as np
import onnxruntime
import pytest

import farstep
from exports import CModel
from plant import SCRIPT, read, run

STORED = Path(__file__).parent / "stored"
SMALL = {"hidden": "16,16", "batch_size": 32, "warm_up_steps": 100, "threads": 1}
FLAGS = [f"--{name.replace('_', '-')}={value}" for name, value in SMALL.items()]
FILTERED = {
    "algorithm": "mbpo",
    "history": 3,
    "members": 2,
    "model_hidden": 8,
    "refit_updates": 20,
    "rollouts": 64,
    "updates_per_step": 1,
}


@pytest.fixture(scope="module", params=["plain", "filtered"])
def policy(request):
    more = FILTERED if request.param == "filtered" else {}
    noisy = {"sensor_noise": 0.05, "action_low": -0.5, "temperature": 0.01, "learning_rate": 3e-3}
    return farstep.train_policy("pendulum", steps=400, quiet=True, **SMALL, **noisy, **more).policy


def episode_of(policy):
    """Observations, and the actions that `act` gives for them."""
    observations = np.random.default_rng(0).normal(size=(30, 2)).cumsum(axis=0) * 0.3
    policy.reset()
    return observations, np.array([policy.act(row) for row in observations])


def test_sac_swings_gymnasiums_pendulum_up():
    env = gymnasium.make("Pendulum-v1")
    settings = {"hidden": [64, 64], "batch_size": 64, "learning_rate": 2e-3, "threads": 1}
    result = farstep.train_policy(env, steps=8000, evaluate_every=8000, quiet=True, **settings)
    total = 0
    for seed in range(10):
        observation, _ = env.reset(seed=seed)
        result.policy.reset()
        for _ in range(200):
            observation, reward, *_ = env.step(result.policy.act(observation))
            total += reward / 10
    # Random actions get -1200.
    assert total > -300
    assert result.summary["return"] == pytest.approx(np.mean(result.summary["returns"]))


def test_the_command_and_python_give_the_same_policy_and_files():
    done = run("train-policy", "--system=pendulum", "--steps=600", "--replay=2", *FLAGS, "--json")
    folder = Path("farstep-policy")
    summary = json.loads(done.stdout)
    assert summary == json.loads((folder / "summary.json").read_text())
    assert read(folder / "curve.csv")["step"].tolist() == ["200", "400", "600"]
    assert set(read(folder / "replay.csv")["episode"]) == {"0", "2"}
    assert "Return on the system" in (folder / "report.html").read_text()
    result = farstep.train_policy("pendulum", steps=600, quiet=True, **SMALL)
    assert result.policy.to_bytes() == (folder / "policy.farstep").read_bytes()
    assert result.summary["returns"] == summary["returns"]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_run_goes_on_to_the_same_bytes(stop):
    words = ["train-policy", "--system=gym:Pendulum-v1", "--evaluation-episodes=1", *FLAGS]
    endless = [SCRIPT, *words, "--steps=100000000", "--checkpoint-every=0.05", "--out=a"]
    with subprocess.Popen(endless, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while not Path("a/policy.checkpoint").exists() and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(stop)
    assert process.returncode == (130 if stop == signal.SIGINT else -stop)
    settings = {**SMALL, "evaluation_episodes": 1, "quiet": True}
    halted = farstep.train_policy("gym:Pendulum-v1", out="a", steps=10**8, time_limit=0, **settings)
    steps = halted.summary["steps"] + 300
    assert "went on from a checkpoint" in run(*words, f"--steps={steps}", "--out=a").stdout
    straight = farstep.train_policy("gym:Pendulum-v1", steps=steps, **settings)
    assert straight.policy.to_bytes() == Path("a/policy.farstep").read_bytes()


def test_ctrl_c_inside_an_environments_step_returns_the_policy_so_far():
    class Interrupting(gymnasium.Wrapper):
        steps = 0

        def step(self, action):
            self.steps += 1
            if self.steps == 150:
                signal.raise_signal(signal.SIGINT)
            return super().step(action)

    env = Interrupting(gymnasium.make("Pendulum-v1"))
    summary = farstep.train_policy(env, steps=10**7, quiet=True, **SMALL).summary
    assert (summary["stop_reason"], summary["return"]) == ("interrupted", None)
    assert summary["steps"] == env.steps
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_nothing_is_replaced_by_accident(model_file):
    words = ["train-policy", "--system=pendulum", "--steps=150", *FLAGS]
    assert "not written by" in run(*words, "--out", model_file.parent, status=2).stderr
    run(*words, "--out=a")
    saved = Path("a/policy.farstep").read_bytes()
    other = run(*words, "--out=a", "--process-noise=0.1", status=2)
    assert "process_noise" in other.stderr
    Path("a/policy.checkpoint").unlink()
    assert "no checkpoint" in run(*words, "--out=a", status=2).stderr
    onto = run(
        "simulate", "pendulum", "--policy=a/policy.farstep", "--out=a/policy.farstep", status=2
    )
    assert "is an input" in onto.stderr
    assert Path("a/policy.farstep").read_bytes() == saved
    run(*words, "--out=a", "--seed=1", "--no-resume")
    assert Path("a/policy.farstep").read_bytes() != saved


def test_offline_from_a_file_in_d4rls_layout():
    # The best action is 0.4, and an episode terminates after x passes 1.
    rng = np.random.default_rng(0)
    actions, rows, x = rng.uniform(-1, 1, 1500), [], 0.0
    for u in actions:
        after = x + 0.1 + 0.05 * u
        rows.append((x, after, 1 - (u - 0.4) ** 2, after > 1))
        x = rng.uniform(0, 0.1) if after > 1 else after
    columns = dict(zip(("observations", "next_observations", "rewards", "terminals"), zip(*rows)))
    np.savez("d4rl.npz", actions=actions, **columns)
    agent = ["--hidden=32,32", "--batch-size=64", "--learning-rate=3e-3", "--discount=0"]
    more = ["--effort=quick", "--steps=1500", "--rollouts=2000", "--rollout-length=50"]
    summary = json.loads(run("train-policy", "d4rl.npz", *agent, *more, "--json").stdout)
    assert summary["return"] is None
    assert 4 < summary["curve"][0]["imagined_steps"] < 8
    assert farstep.Policy.load("farstep-policy/policy.farstep").act([0.5]) == pytest.approx(
        0.4, abs=0.1
    )
    assert summary["model"] in repr(farstep.Model.load("farstep-policy/model.farstep"))


def test_offline_takes_its_columns_from_the_system_or_the_model():
    run("simulate", "pendulum", "--episodes=3", "--out=logs.csv")
    model = farstep.fit("logs.csv", state="angle,rate", action="torque", model="LIN", quiet=True)
    small = {"hidden": 8, "steps": 10, "rollouts": 16, "quiet": True, "model": model.model}
    result = farstep.train_policy("pendulum", data="logs.csv", **small)
    assert len(result.summary["returns"]) == 10
    assert result.model is None
    with pytest.raises(ValueError, match="never to logs"):
        farstep.train_policy(data="logs.csv", sensor_noise=0.1, **small)
    with pytest.raises(ValueError, match="penalty needs a model"):
        farstep.train_policy(data="logs.csv", penalty=1, **small)
    with pytest.raises(ValueError, match='those of "swingup"'):
        farstep.train_policy("swingup", data="logs.csv", **small)


def test_simulate_runs_a_saved_policy_afresh_in_each_episode(policy):
    policy.save("p.farstep")
    words = ["simulate", "pendulum", "--policy=p.farstep", "--episodes=2", "--steps=20"]
    run(*words, "--out=plain.csv")
    logs = read("plain.csv")
    states = np.stack([logs["angle"], logs["rate"]], axis=1).astype(float)
    for first in (0, 21):
        policy.reset()
        actions = [policy.act(state)[0] for state in states[first : first + 20]]
        assert actions == logs["torque"][first : first + 20].astype(float).tolist()
    run(*words, "--explore", "--out=drawn.csv")
    assert read("drawn.csv")["torque"][0] != logs["torque"][0]
    with pytest.raises(ValueError, match='those of "swingup"'):
        farstep.simulate("swingup", policy=policy)
    with pytest.raises(ValueError, match="explore needs a policy"):
        farstep.simulate("pendulum", explore=True)


def test_a_policy_pickles_and_checks_its_input(policy):
    copy = pickle.loads(pickle.dumps(policy))
    np.testing.assert_array_equal(episode_of(copy)[1], episode_of(policy)[1])
    assert np.array(copy.bounds).tolist() == [[-0.5], [1]]
    with pytest.raises(ValueError, match='"rate" is nan'):
        copy.act([0, np.nan])
    with pytest.raises(ValueError, match="Give one row"):
        copy.act([[0, 0]])


def test_exported_c_gives_the_same_actions(policy):
    policy.save("p.farstep")
    run("export", "p.farstep", "--out=c")
    c = CModel("c", "policy")
    observations, expected = episode_of(policy)
    assert np.ptp(expected) > 0.05
    x, state, action = np.empty(c.sizes["X_SIZE"]), np.empty(2), np.empty(1)
    for row, observation in enumerate(observations):
        state[:] = observation
        if policy.filter and row == 0:
            c.call("start", observation, x)
        elif policy.filter:
            c.call("update", x, action, observation, row, x, state)
        c.call("act", state, action)
        np.testing.assert_allclose(action, expected[row], atol=1e-4)


def test_exported_onnx_gives_the_same_actions(policy):
    paths = policy.export("onnx", format="onnx", name="p")
    graphs = {path.stem[2:]: onnxruntime.InferenceSession(path) for path in paths}
    assert set(graphs) == ({"start", "update", "act"} if policy.filter else {"act"})
    observations, expected = episode_of(policy)
    action = None
    for row, state in enumerate(observations[:, None]):
        if policy.filter and row == 0:
            (x,) = graphs["start"].run(None, {"observation": state})
        elif policy.filter:
            feed = {"x": x, "action": action, "observation": state, "row": np.array([[row + 0.0]])}
            x, state = graphs["update"].run(None, feed)
        (action,) = graphs["act"].run(None, {"state": state})
        np.testing.assert_allclose(action[0], expected[row], atol=1e-4)


def test_a_file_of_format_1_keeps_its_actions():
    record = json.loads((STORED / "policy-1.json").read_text())
    policy = farstep.Policy.load(STORED / "policy-1.farstep")
    assert policy.filter.history == 3
    actions = [policy.act(state) for state in record["states"]]
    np.testing.assert_allclose(actions, record["actions"], rtol=0, atol=1e-4)


STUDY = """
kind = "policy"
[settings]
system = "pendulum"
episodes = 12
test_episodes = 3
agent = "replay"
agent_steps = 6000
agent_hidden = [32, 32]
agent_batch_size = 64
agent_learning_rate = 3e-3
horizon = 20
policy_steps = 4000
policy_hidden = [32, 32]
policy_batch_size = 64
policy_learning_rate = 3e-3
policy_rollouts = 2000
policy_real_share = 0
[grid]
method.learned = { model = "D", hidden = [32, 32], optimizer = "soap" }
method.useless = { model = "ZERO" }
"""


def test_in_a_study_a_better_model_gives_a_better_policy():
    Path("own.toml").write_text(STUDY)
    columns = farstep.study("own.toml", quiet=True, threads=1).columns()
    found = dict(zip(zip(columns["method"], columns["metric"]), columns["value"]))
    assert found["learned", "return"] > max(found["useless", "return"], 105)
    assert found["learned", "return"] != found["learned", "validation_return"]
    assert found["learned", "trusted_horizon"] > found["useless", "trusted_horizon"]
    Path("own.toml").write_text(STUDY.replace("policy_real_share = 0", "policy_members = 2"))
    with pytest.raises(ValueError, match="members does not apply"):
        farstep.study("own.toml")
