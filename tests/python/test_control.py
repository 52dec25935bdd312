import json
import signal
import subprocess
import time
from pathlib import Path

import gymnasium
import numpy as np
import pytest

import farstep
from plant import SCRIPT

QUICK = {"system": "pendulum", "steps": 60, "episodes": 2, "samples": 32, "horizon": 10}
LEARN = {**QUICK, "learn": True, "random_episodes": 2, "learn_episodes": 3, "updates": 100}


def flags(options):
    words = (f"--{name.replace('_', '-')}={value}" for name, value in options.items())
    return [word.removesuffix("=True") for word in words]


def step(x, u, wind):
    return 0.9 * x + 0.5 * u + wind


def windy_logs():
    rng = np.random.default_rng(0)
    u, wind, x = *rng.uniform(-1, 1, (2, 400)), np.zeros(400)
    for row in range(399):
        x[row + 1] = step(x[row], u[row], wind[row])
    return {"time": 0.01 * np.arange(400), "x": x, "wind": wind, "u": u}


@pytest.fixture(scope="module")
def model():
    roles = {"state": "x", "action": "u", "disturbance": "wind"}
    return farstep.fit(windy_logs(), model="LIN", horizon=10, quiet=True, **roles).model


def test_a_disturbance_is_an_input_that_the_file_remembers(model):
    schema = farstep.Model.from_bytes(model.to_bytes()).schema
    assert (schema.action, schema.disturbance) == (["u", "wind"], ["wind"])
    obvious = farstep.load(windy_logs(), disturbance="wind").schema
    assert (obvious.state, obvious.action) == (["x"], ["u", "wind"])
    with pytest.raises(ValueError, match="both --action and --disturbance"):
        farstep.load(windy_logs(), state="x", action="u", disturbance="u")


@pytest.mark.parametrize(
    "cost", [{"target": {"x": 1}}, {"cost": lambda plans: (plans["x"] - 1) ** 2}]
)
def test_a_controller_holds_its_target_against_the_wind(model, cost):
    controller = farstep.Controller(model, action_low=[-0.9], action_high=0.9, **cost)
    x = 0.0
    for _ in range(30):
        (u,) = controller.act([x], disturbance={"wind": -0.2})
        assert abs(u) <= 0.9
        x = step(x, u, -0.2)
    assert x == pytest.approx(1, abs=0.02)
    decision = controller.decision
    assert (decision.status, decision.outside, decision.plan.shape) == ("planned", None, (10, 1))
    assert decision.forecast[0, 0] == pytest.approx(x, abs=1e-4)
    assert controller.act([np.nan]) == [0]
    assert controller.decision.status == "bad_observation"


def test_mistakes_are_named(model):
    def act(**options):
        farstep.Controller(model, **options).act([0], disturbance={"wind": 0})

    with pytest.raises(ValueError, match=r"gave shape \(\)"):
        act(cost=lambda plans: 0)
    with pytest.raises(KeyError, match='no column "y"'):
        act(cost=lambda plans: plans["y"])
    with pytest.raises(ValueError, match="control only"):
        act(episodes=3)
    with pytest.raises(ValueError, match="action_low has 2 values"):
        act(action_low=[0, 0])
    controller = farstep.Controller(model, cost=lambda plans: controller.act([0]))
    with pytest.raises(RuntimeError, match="in use"):
        controller.act([0], disturbance={"wind": 0})


def test_the_command_tracks_a_reference_and_reports_what_the_logs_show():
    wanted = 0.2 * np.sin(0.1 * np.arange(61))
    rows = "".join(f"{value}\n" for value in wanted)
    Path("wanted.csv").write_text("roll\n" + rows)
    options = {**QUICK, "system": "quadrotor", "reference": "wanted.csv", "out": "run"}
    options |= {"weight": "pitch=1", "samples": 128}
    printed = subprocess.check_output([SCRIPT, "control", *flags(options), "--json", "--quiet"])
    summary = json.loads(printed)
    assert summary == json.loads(Path("run/summary.json").read_text())
    logs = np.genfromtxt("run/episodes.csv", delimiter=",", names=True).reshape(2, 61)[:, :60]
    error = logs["roll"] - wanted[:60]
    assert summary["rms_error"]["roll"] == pytest.approx(np.sqrt(np.mean(error**2)))
    assert np.abs(error[:, 30:]).max() < 0.03
    assert summary["returns"] == pytest.approx(logs["reward"].sum(1))
    assert "Control of quadrotor" in Path("run/report.html").read_text()


def test_learning_survives_a_kill():
    command = [SCRIPT, "control", *flags(LEARN), "--out=run", "--quiet"]
    with subprocess.Popen([*command, "--learn-episodes=10000"]) as first:
        while first.poll() is None and not Path("run/checkpoint.bin").exists():
            time.sleep(0.001)
        first.send_signal(signal.SIGKILL)
    subprocess.run(command, check=True)
    learning = json.loads(Path("run/summary.json").read_text())["learning"]
    assert learning["resumed_episodes"] > 0
    whole = farstep.control(**LEARN | {"learn_episodes": learning["episodes"] - 2}, quiet=True)
    assert Path("run/model.farstep").read_bytes() == whole.model.to_bytes()
    with pytest.raises(ValueError, match='"32" as samples, and now it is "64"'):
        farstep.control(**LEARN | {"samples": 64}, out="run")
    with pytest.raises(ValueError, match="holds a model"):
        farstep.control(**QUICK, out="run")


def test_a_gymnasium_task_is_learned_with_its_reward():
    result = farstep.control(
        system=gymnasium.make("Pendulum-v1"), learn=True, learn_episodes=3, episodes=3, quiet=True
    )
    # Random actions return about -1200.
    assert np.mean(result.returns) > -350
    assert result.model.schema.output == ["reward"]
    assert len(result.learning_logs.episodes) == 8


def test_ctrl_c_stops_a_run():
    def interrupt(progress):
        signal.raise_signal(signal.SIGINT)

    with pytest.raises(KeyboardInterrupt):
        farstep.control(system="swingup", episodes=1000, progress=interrupt)


def test_a_timed_reference_is_held_between_its_rows_and_must_be_one_run():
    Path("ramp.csv").write_text("time,rate\n" + "".join(f"{k / 10},{k / 10}\n" for k in range(20)))
    options = {**QUICK, "episodes": 1, "quiet": True}
    from_file = farstep.control(**options, reference="ramp.csv")
    from_array = farstep.control(**options, reference={"rate": np.arange(100) // 5 / 10})
    assert from_file.summary["rms_error"] == pytest.approx(from_array.summary["rms_error"])
    Path("two.csv").write_text("episode,rate\n0,1\n0,1\n1,2\n1,2\n")
    with pytest.raises(ValueError, match="has 2 episodes"):
        farstep.control(**options, reference="two.csv")
