"""Times farstep on nine standard workloads, beside JAX and PyTorch where their script is at hand.

Prints one JSON line a measurement, in each precision and on one core and two, and then tables on
standard error. With peers, the exit status is 1 if a target is missed.
"""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from statistics import geometric_mean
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


Row = dict[str, Any]
PRECISIONS = ["float32", "bfloat16"]
WITHOUT_AVX512 = {
    "ATEN_CPU_CAPABILITY": "avx2",
    "MKL_ENABLE_INSTRUCTIONS": "AVX2",
    "ONEDNN_MAX_CPU_ISA": "AVX2",
    "XLA_FLAGS": "--xla_cpu_max_isa=AVX2",
}
# Runs the peers' script, with torch.compile around whatever it times.
COMPILED = """
import json, runpy, sys, torch
with_torch = runpy.run_path(sys.argv[1])["with_torch"]
script = with_torch.__globals__
eager = script["seconds_per_call"]
script["seconds_per_call"] = lambda run: eager(torch.compile(run))
for name in sys.argv[3:]:
    torch.compiler.reset()
    seconds = with_torch(script["WORKLOADS"][name], sys.argv[2] == "bfloat16")
    print(json.dumps({"workload": name, "us": round(seconds * 1e6, 1)}))
"""


def run_on(cores: int, *command: Any) -> str:
    chosen = ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))
    return subprocess.check_output(["taskset", "-c", chosen, *map(str, command)], text=True)


def time_farstep(program: Path, name: str, precision: str, cores: int) -> Row:
    w = WORKLOADS[name]
    shape = [int(w.gaussian), w.members, w.states, w.actions, w.batch, w.horizon, *w.hidden]
    seconds = float(run_on(cores, program, w.job, precision, w.activation, *shape))
    gflops = w.flops() / seconds / 1e9
    return {"workload": name, "us": round(seconds * 1e6, 1), "gflops": round(gflops, 1)}


def measure(args: argparse.Namespace, precision: str, cores: int) -> Iterator[Row]:
    names = args.workloads or list(WORKLOADS)
    peak = None if args.avx2 else 1e-9 / float(run_on(cores, args.program, "peak", precision))
    for name in names:
        row = time_farstep(args.program, name, precision, cores)
        yield {"peer": "farstep", **row, "of_peak": peak and round(row["gflops"] / peak, 2)}
    if args.no_peers:
        return
    peers = {
        peer: [args.peers, peer, *names, "--precision", precision] for peer in ("jax", "torch")
    }
    if args.compile:
        peers["compiled"] = ["-c", COMPILED, args.peers, precision, *names]
    for peer, words in peers.items():
        for line in run_on(cores, sys.executable, *words).splitlines():
            yield {"peer": peer, **json.loads(line)}


def judge(rows: list[Row], avx2: bool) -> list[str]:
    """Prints the tables, and returns the targets that were missed."""

    def best(key: str = "us", **wanted: Any) -> float:
        return min(row[key] for row in rows if row.items() >= wanted.items())

    def lead(name: str, ours: str, theirs: str) -> float:
        peer = min(best(workload=name, precision=theirs, peer=peer) for peer in peers)
        return peer / best(workload=name, precision=ours, peer="farstep", cores=most)

    names, precisions, peers = (
        list(dict.fromkeys(row[key] for row in rows)) for key in ("workload", "precision", "peer")
    )
    peers.remove("farstep")
    most = max(row["cores"] for row in rows)
    lines, missed = [], []
    for precision in precisions:
        titles = ["1 core", f"{most} cores", *peers, "lead", "of peak"]
        lines += ["", f"{precision + ', µs':17}" + "".join(f"{title:>10}" for title in titles)]
        for name in names:
            case = {"workload": name, "precision": precision}
            times = [best(**case, peer="farstep", cores=cores) for cores in (1, most)]
            times += [best(**case, peer=peer) for peer in peers]
            ratio = lead(name, precision, precision)
            share = best("of_peak", **case, peer="farstep", cores=most)
            figures = "".join(f"{us:10.1f}" for us in times) + f"{ratio:9.2f}x"
            lines.append(f"{name:17}{figures}" + ("" if avx2 else f"{share:10.0%}"))
            if not (ratio > 1 if avx2 else ratio >= 2 or share >= 0.8):
                missed.append(f"{name} in {precision}")
        mean = geometric_mean(lead(name, precision, precision) for name in names)
        lines.append(f"Geometric mean: {mean:.2f}x")
        if mean < 2 and not avx2:
            missed.append(f"the mean in {precision}")
    if precisions == PRECISIONS:
        mean = geometric_mean(max(lead(n, ours, "float32") for ours in precisions) for n in names)
        lines += ["", f"At the better precision, against float32: {mean:.2f}x"]
        if mean < 3:
            missed.append("the mean at the better precision")
    print(*lines, sep="\n", file=sys.stderr)
    return missed


def build_without_avx512() -> Path:
    folder = ROOT / "build/avx2"
    options = ["-B", folder, "-DFARSTEP_AVX512=OFF", "-DFARSTEP_PYTHON=OFF", "--log-level=WARNING"]
    for words in (["--preset", "release", *options], ["--build", folder, "-t", "kernels_bench"]):
        subprocess.run(["cmake", *words], cwd=ROOT, check=True, stdout=sys.stderr)
    return folder / "bench/kernels_bench"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", metavar="WORKLOAD", help=", ".join(WORKLOADS))
    parser.add_argument("--precision", choices=PRECISIONS, help="only this one")
    parser.add_argument("--avx2", action="store_true", help="switch AVX-512 off for everyone")
    parser.add_argument("--compile", action="store_true", help="also try torch.compile (slow)")
    parser.add_argument("--program", type=Path, default=ROOT / "build/bench/kernels_bench")
    parser.add_argument("--peers", type=Path, default=ROOT.parent / "shared/bench/peers.py")
    parser.add_argument("--no-peers", action="store_true")
    args = parser.parse_args()
    if unknown := set(args.workloads) - set(WORKLOADS):
        parser.error(f"no such workload: {', '.join(sorted(unknown))}")
    args.no_peers |= not args.peers.exists()
    if args.avx2:
        args.program, args.precision = build_without_avx512(), "float32"
        os.environ.update(WITHOUT_AVX512)
    rows = []
    for precision in [args.precision] if args.precision else PRECISIONS:
        for cores in range(1, min(len(os.sched_getaffinity(0)), 2) + 1):
            for row in measure(args, precision, cores):
                rows.append(row | {"precision": precision, "cores": cores})
                print(json.dumps(rows[-1]), flush=True)
    missed = [] if args.no_peers else judge(rows, args.avx2)
    if missed:
        print("Missed:", "; ".join(missed), file=sys.stderr)
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
