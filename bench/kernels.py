"""Times farstep on nine standard workloads, beside JAX and PyTorch where their script is at hand.

Prints one JSON line a measurement, on one core and on two, and then a table on standard error.
With peers, the exit status is 1 unless farstep is the fastest on each workload in float32.
"""

import argparse
import json
import os
import subprocess
import sys
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent


class Workload(NamedTuple):
    job: str
    members: int
    hidden: list[int]
    states: int
    actions: int
    batch: int
    horizon: int
    gaussian: bool = False
    activation: str = "relu"

    def flops(self) -> int:
        sizes = [self.states + self.actions, *self.hidden, self.states * (1 + self.gaussian)]
        samples = self.members * self.batch * self.horizon
        return (6 if self.job == "train" else 2) * samples * sum(i * o for i, o in pairwise(sizes))


WORKLOADS = {
    "train-d": Workload("train", 1, [256, 256], 3, 1, 32, 1),
    "train-pe": Workload("train", 5, [256, 256], 15, 5, 64, 1, gaussian=True),
    "train-mbpo": Workload("train", 7, [200] * 4, 17, 6, 256, 1, gaussian=True),
    "train-multistep": Workload("train", 1, [256, 256], 17, 6, 64, 10),
    "train-small": Workload("train", 1, [64, 64], 12, 4, 64, 50),
    "train-silu": Workload("train", 1, [128, 128], 8, 2, 64, 25, activation="silu"),
    "rollout": Workload("predict", 5, [200] * 4, 17, 6, 500, 30),
    "rollout-small": Workload("predict", 1, [64, 64], 12, 4, 1000, 50),
    "step": Workload("predict", 1, [256, 256], 17, 6, 1, 1),
}


def run_on(cores: list[int], command: list[Any]) -> str:
    words = ["taskset", "-c", ",".join(map(str, cores)), *map(str, command)]
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def time_farstep(program: Path, name: str, precision: str, cores: list[int]) -> dict[str, Any]:
    w = WORKLOADS[name]
    shape = [int(w.gaussian), w.members, w.states, w.actions, w.batch, w.horizon, *w.hidden]
    seconds = float(run_on(cores, [program, w.job, precision, w.activation, *shape]))
    return {
        "peer": "farstep",
        "workload": name,
        # Prediction never rounds to bfloat16.
        "precision": precision if w.job == "train" else "float32",
        "cores": len(cores),
        "us": round(seconds * 1e6, 1),
        "gflops": round(w.flops() / seconds / 1e9, 1),
    }


def print_table(rows: list[dict[str, Any]]) -> bool:
    """Returns whether farstep leads everywhere."""
    times: dict[tuple[str, int], dict[str, float]] = {}
    for row in rows:
        times.setdefault((row["workload"], row["cores"]), {})[row["peer"]] = row["us"]
    print(f"{'µs':17}cores   farstep       JAX   PyTorch    lead", file=sys.stderr)
    leads = []
    for (name, cores), us in times.items():
        leads.append(min(us["jax"], us["torch"]) / us["farstep"])
        figures = "".join(f"{us[peer]:10.1f}" for peer in ("farstep", "jax", "torch"))
        print(f"{name:17}{cores:5}{figures}{leads[-1]:7.2f}x", file=sys.stderr)
    return min(leads) > 1


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help=", ".join(WORKLOADS))
    parser.add_argument("--precision", choices=["float32", "bfloat16"], default="float32")
    parser.add_argument("--program", type=Path, default=ROOT / "build/bench/kernels_bench")
    parser.add_argument("--peers", type=Path, default=ROOT.parent / "shared/bench/peers.py")
    parser.add_argument("--no-peers", action="store_true")
    args = parser.parse_args()
    if unknown := set(args.workloads) - set(WORKLOADS):
        parser.error(f"no such workload: {', '.join(sorted(unknown))}")
    peers = [] if args.no_peers or not args.peers.exists() else ["jax", "torch"]
    available = sorted(os.sched_getaffinity(0))
    rows = []
    for name in args.workloads or WORKLOADS:
        for cores in (available[:count] for count in range(1, min(len(available), 2) + 1)):
            measured = [time_farstep(args.program, name, args.precision, cores)]
            for peer in peers:
                command = [sys.executable, args.peers, peer, name, "--precision", args.precision]
                measured.append(json.loads(run_on(cores, command)))
            print("\n".join(map(json.dumps, measured)), flush=True)
            rows += measured
    return int(bool(peers) and not print_table(rows) and args.precision == "float32")


if __name__ == "__main__":
    sys.exit(main())
