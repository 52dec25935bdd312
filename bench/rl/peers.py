"""The peers of bench/rl.py.

peers.py rltools PROGRAM   compiles RLtools' benchmark, as its Python package would, with OpenBLAS
peers.py sbx|sb3           prints the seconds for one update of 2 x 256 at batch 256, on Pendulum-v1
"""

import importlib.util
import os
import subprocess
import sys
import time
from pathlib import Path

# SBX compiles a loop over the updates of one call, so it is at its best with many.
UPDATES_IN_CALL = 20


def folder_of(package: str) -> Path:
    spec = importlib.util.find_spec(package)
    if spec is None or spec.origin is None:
        sys.exit(f"{package} is not installed. Run ./dev bench rl, or pass --no-peers.")
    return Path(spec.origin).parent


def compile_rltools(program: str) -> None:
    blas = folder_of("scipy_openblas32")
    command = [
        *("g++", "-std=c++17", "-O3", "-march=native", "-ffast-math", "-w"),
        *("-DRL_TOOLS_BACKEND_ENABLE_OPENBLAS", "-DRL_TOOLS_DISABLE_UNALIGNED_MEMORY_ALLOCATIONS"),
        *(f"-Dcblas_{name}=scipy_cblas_{name}" for name in ("sgemm", "dgemm")),
        f"-I{folder_of('rltools') / 'external/rl_tools/include'}",
        f"-I{blas / 'include'}",
        str(Path(__file__).with_name("rltools_sac.cpp")),
        *(f"-L{blas / 'lib'}", f"-Wl,-rpath,{blas / 'lib'}", "-lscipy_openblas", "-o", program),
    ]
    subprocess.run(command, check=True)


def time_update(peer: str) -> float:
    if peer == "sbx":
        from sbx import SAC
    else:
        import torch
        from stable_baselines3 import SAC

        torch.set_num_threads(len(os.sched_getaffinity(0)))
    agent = SAC("MlpPolicy", "Pendulum-v1", learning_starts=1000, seed=0, device="cpu")
    agent.learn(1000)
    times = []
    for _ in range(10):
        began = time.perf_counter()
        agent.train(gradient_steps=UPDATES_IN_CALL, batch_size=256)
        times.append(time.perf_counter() - began)
    return min(times) / UPDATES_IN_CALL


if __name__ == "__main__":
    if sys.argv[1] == "rltools":
        compile_rltools(sys.argv[2])
    else:
        print(time_update(sys.argv[1]))
