import json
import subprocess
from pathlib import Path

import numpy as np
import pytest

import farstep
from exports import CModel, OnnxModel
from plant import BUILD, logs, read, respond, run, write

KINDS = [
    *("D", "P", "DE", "PE", "D-S", "P-S", "DE-S", "PE-S", "LIN", "ZERO", "hold-last"),
    *("observer", "linear-observer", "cubic", "saturated", "averaged", "independent", "tumbling"),
]
HOSTILE = ['"}; int broken; /*', "*/ #include <none>\n??/", "back\\slash\\", "%s{0} µ\r\t1"]


class Kind:
    def __init__(self, folder, name):
        self.file = folder / f"{name}.farstep"
        self.model = farstep.Model.load(self.file)
        self.schema = self.model.schema
        record = json.loads((folder / f"{name}.json").read_text())
        n, m, o = map(len, (self.schema.state, self.schema.action, self.schema.output))
        self.past = np.reshape(record["past_states"], (-1, n))
        self.actions = np.reshape(record["actions"], (len(self.past) + 49, m))
        self.forecast = np.hstack(
            [np.reshape(record["states"], (50, n)), np.reshape(record["outputs"], (50, o))]
        )
        logged = np.reshape(record["logged_states"], (-1, n))
        self.spread = np.hstack(
            [logged, np.reshape(record["logged_outputs"], (len(logged), o))]
        ).std(0)
        self.model.export(folder / name)
        self.c = CModel(folder / name)

    def command_line_forecast(self):
        rows = len(self.actions) + 1
        table = np.full((rows, self.past.shape[1] + self.actions.shape[1]), np.nan)
        table[: len(self.past), : self.past.shape[1]] = self.past
        table[:-1, self.past.shape[1] :] = self.actions
        columns = dict(zip([*self.schema.state, *self.schema.action], table.T))
        write("query.csv", columns | {name: np.zeros(rows) for name in self.schema.output})
        run("predict", self.file, "query.csv", "--horizon", 50, "--out", "forecast.csv")
        return np.array([read("forecast.csv")[name] for name in self.schema.state], float).T


@pytest.fixture(scope="module")
def kinds_folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kinds")
    subprocess.run([BUILD / "tests/export/write_kinds"], cwd=folder, check=True)
    assert {file.stem for file in folder.glob("*.farstep")} == set(KINDS)
    return folder


@pytest.fixture(scope="module", params=KINDS)
def kind(kinds_folder, request):
    return Kind(kinds_folder, request.param)


def test_every_interface_gives_the_forecast_of_cpp(kind, record_property, capfd):
    python = kind.model.forecast(kind.past, kind.actions)
    kind.model.export(".", format="onnx")
    forecasts = {
        "command line": kind.command_line_forecast(),
        "Python": np.hstack([python.states, python.outputs]),
        "C": np.hstack(kind.c.forecast(kind.past, kind.actions)),
        "ONNX": np.hstack(OnnxModel(".").forecast(kind.past, kind.actions)),
    }
    for interface, forecast in forecasts.items():
        width = forecast.shape[1]
        # The floor is for a constant column.
        error = np.max(
            abs(forecast - kind.forecast[:, :width]) / np.maximum(kind.spread[:width], 1e-9)
        )
        record_property(interface, error)
        assert error < 1e-4, interface
    assert "[W:" not in capfd.readouterr().err, "ONNX Runtime warned"


def test_c_jacobians_match_central_differences(kind):
    x = kind.c.filter(kind.past, kind.actions)
    point, n = np.concatenate([x, kind.actions[-1]]), len(x)
    measured = kind.forecast.shape[1]

    def results(at):
        values = np.empty(n + measured)
        kind.c.call("jacobians", at[:n], at[n:], values[:n], values[n:], None, None, None, None)
        return values

    blocks = [
        [np.full((rows, columns), np.nan) for columns in (n, len(point) - n)]
        for rows in (n, measured)
    ]
    kind.c.call("jacobians", point[:n], point[n:], None, None, *blocks[0], *blocks[1])
    nudges = 1e-3 * np.eye(len(point))
    expected = np.array([results(point + by) - results(point - by) for by in nudges]).T / 2e-3
    # Differences in float, across ReLU's kinks, are rough. The C++ tests are tight.
    scale = abs(expected).max(axis=1, keepdims=True)
    assert np.all(abs(np.block(blocks) - expected) <= 0.02 * scale + 1e-3)
    if n == len(kind.schema.state) and not kind.schema.quaternions:
        exact = kind.model.jacobians(kind.past, kind.actions[-1:])
        np.testing.assert_allclose(
            np.block(blocks),
            np.block([[exact.A[0], exact.B[0]], [exact.C[0], exact.D[0]]]),
            atol=1e-5,
        )


def test_a_state_far_from_zero_keeps_its_millimetres():
    rng = np.random.default_rng(0)
    u = rng.uniform(-1, 1, (10, 200, 1))
    y = 5_300_000 + np.cumsum(0.01 + 0.001 * u, axis=1) - (0.01 + 0.001 * u)
    model = farstep.fit({"state": y, "action": u}, model="LIN", quiet=True).model
    model.export(".")
    model.export(".", format="onnx")
    for exported in (CModel(".", optimize="-O2"), OnnxModel(".")):
        np.testing.assert_allclose(
            exported.forecast(y[0, :1], u[0, :-1])[0], y[0, 1:], rtol=0, atol=1e-3
        )


def test_column_names_stay_text():
    columns = logs()
    table = dict(zip(HOSTILE, (columns["x"], columns["x"] ** 2, columns["u"], columns["u"] ** 3)))
    roles = {"state": HOSTILE[:2], "action": HOSTILE[2:3], "output": HOSTILE[3:]}
    model = farstep.fit(table, **roles, model="LIN", quiet=True).model
    model.export(".", name="odd")
    model.export(".", format="onnx")
    compiled = CModel(".", "odd")
    metadata = OnnxModel(".").sessions["step"].get_modelmeta().custom_metadata_map
    for role, names in roles.items():
        assert compiled.names(role) == json.loads(metadata[role]) == names


def test_the_command_writes_c_that_needs_only_libm(model_file):
    printed = run("export", model_file, "--name", "plant", "--out", "firmware").stdout
    assert printed.split() == ["firmware/plant.h", "firmware/plant.c"]
    compiled = CModel("firmware", "plant", "-O2")
    actions = np.linspace(-1, 1, 20)[:, None]
    states, _ = compiled.forecast(np.array([[0.5]]), actions)
    np.testing.assert_allclose(states, respond(0.5, actions), atol=1e-4)
    assert b"alloc" not in compiled.path.read_bytes()
    subprocess.run(
        ["c++", "-fsyntax-only", "-Wall", "-Werror", "-xc++", "firmware/plant.h"], check=True
    )


def test_the_command_writes_onnx(model_file):
    printed = run("export", model_file, "--format", "onnx", "--out", "graphs", "--json").stdout
    assert sorted(json.loads(printed)["files"]) == sorted(map(str, Path("graphs").iterdir()))
    states, _ = OnnxModel("graphs").forecast(np.array([[0.5]]), np.array([[1.0]]))
    np.testing.assert_allclose(states, [[0.95]], atol=1e-4)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["export"], "--out DIR is required"),
        (["export", "more.farstep", "--out", "out"], "not expected"),
        (["export", "--out", "out", "--format", "rust"], "one of c|onnx"),
        (["export", "--out", "out", "--name", "../up"], "starting with a letter"),
        (["linearize", "--at", "v=1"], "Choose from: x, u"),
        (["linearize", "--at", "x=inf"], "a finite number"),
    ],
)
def test_mistakes_are_explained_and_write_nothing(model_file, words, message):
    assert message in run(words[0], model_file, *words[1:], status=2).stderr
    assert not list(Path().iterdir())


def test_linearize_gives_the_plants_matrices(model_file):
    done = run("linearize", model_file, "--at", "x=-1", "--out", "point.json")
    assert "Not in --at" in done.stderr
    assert "0.9" in done.stdout
    printed = json.loads(Path("point.json").read_text())
    model = farstep.Model.load(model_file)
    linear = model.linearize([-1], [0])
    for name, value in {"A": [[0.9]], "B": [[0.5]], "C": [[1]], "D": [[0]], "drift": [0.1]}.items():
        np.testing.assert_allclose(printed[name], value, atol=1e-4)
        assert getattr(linear, name).tolist() == printed[name]
    along = model.jacobians([0], np.zeros((3, 7, 1)))
    np.testing.assert_allclose(along.A, np.full((3, 7, 1, 1), 0.9), atol=1e-4, strict=True)
    with pytest.warns(RuntimeWarning, match='"u" is outside'):
        model.linearize([0], [100])
