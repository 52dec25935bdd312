"""Runs exported models: C through ctypes, and ONNX through ONNX Runtime."""

import ctypes
import re
import subprocess
from pathlib import Path

import numpy as np
import onnxruntime

STRICT = ["-std=c99", "-pedantic", "-Wall", "-Wextra", "-Wshadow", "-Wdouble-promotion", "-Werror"]


class CModel:
    def __init__(self, folder, name="model", optimize="-O0"):
        source, library = (Path(folder, name + ending).resolve() for ending in (".c", ".so"))
        link = ["-shared", "-fPIC", "-Wl,--no-undefined", "-o", library, "-lm"]
        subprocess.run(["cc", *STRICT, optimize, source, *link], check=True)
        self.path, self.name, self.library = library, name, ctypes.CDLL(library)
        sizes = re.findall(
            rf"#define {name.upper()}_(\w+) (\d+)", source.with_suffix(".h").read_text()
        )
        self.sizes = {size: int(value) for size, value in sizes}

    def call(self, function, *arguments):
        """Results are written into the arrays, which may be None."""
        passed = [a.ctypes if isinstance(a, np.ndarray) else a for a in arguments]
        getattr(self.library, f"{self.name}_{function}")(*passed)

    def names(self, role):
        texts = ctypes.c_char_p * self.sizes[f"{role.upper()}S"]
        return [text.decode() for text in texts.in_dll(self.library, f"{self.name}_{role}_names")]

    def filter(self, past_states, actions):
        x = np.empty(self.sizes["X_SIZE"])
        self.call("start", past_states[0], x)
        for row in range(1, len(past_states)):
            self.call("update", x, actions[row - 1], past_states[row], row, x, None)
        return x

    def forecast(self, past_states, actions):
        x, future = self.filter(past_states, actions), actions[len(past_states) - 1 :]
        states, outputs = (np.empty((len(future), self.sizes[k])) for k in ("STATES", "OUTPUTS"))
        for action, state, output in zip(future, states, outputs):
            self.call("step", x, action, x, state, output)
        return states, outputs


class OnnxModel:
    def __init__(self, folder):
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self.sessions = {
            function: onnxruntime.InferenceSession(f"{folder}/model_{function}.onnx", options)
            for function in ("start", "update", "step")
        }

    def call(self, function, **inputs):
        """Runs a batch whose second row is the given one, and whose first is another."""
        session = self.sessions[function]
        feed = {
            i.name: np.array([inputs[i.name] + 0.1, inputs[i.name]]) for i in session.get_inputs()
        }
        return {
            o.name: value[1] for o, value in zip(session.get_outputs(), session.run(None, feed))
        }

    def forecast(self, past_states, actions):
        x = self.call("start", observation=past_states[0])["x"]
        for row in range(1, len(past_states)):
            history = {"observation": past_states[row], "row": np.array([float(row)])}
            x = self.call("update", x=x, action=actions[row - 1], **history)["next_x"]
        steps = []
        for action in actions[len(past_states) - 1 :]:
            steps.append(self.call("step", x=x, action=action))
            x = steps[-1]["next_x"]
        return tuple(
            np.array([step.get(key, []) for step in steps]) for key in ("state", "outputs")
        )
