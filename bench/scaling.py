"""Checks that the time and memory of inspect and fit grow no faster than the rows.

Logs a noisy damped oscillator as NPY files of 100,000 to 10 million rows. Exits with 1 if, from
one size to the next, CPU time or peak memory grows over 1.5 times as much as the rows do.
"""

import argparse
import itertools
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

SLACK = 1.5
LOGS = 10
COMMANDS = {
    "inspect": ["inspect"],
    "fit": ["fit", "--effort", "quick", "--threads", "1", "--quiet"],
}


def write_logs(folder: Path, rows: int) -> None:
    import numpy as np

    rng = np.random.default_rng(0)
    length = rows // LOGS
    response = np.append(0, 0.1 * (0.95 * np.exp(0.2j)) ** np.arange(400))
    folder.mkdir()
    for log in range(LOGS):
        action = rng.uniform(-1, 1, length)
        parts = [np.convolve(action, part)[:length] for part in (response.real, response.imag)]
        np.save(folder / f"x_{log}.npy", np.stack(parts, 1) + rng.normal(0, 0.003, (length, 2)))
        np.save(folder / f"u_{log}.npy", action)


def measure(command: list[str | Path]) -> tuple[float, float]:
    """Returns the command's CPU seconds and peak megabytes."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode != 0:
        sys.exit(f"farstep {command[1]} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[10**5, 10**6, 10**7])
    parser.add_argument("--commands", nargs="+", choices=COMMANDS, default=list(COMMANDS))
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[1] / "build")
    args = parser.parse_args()
    costs = {}
    for rows in args.rows:
        with tempfile.TemporaryDirectory() as folder:
            logs = Path(folder) / "logs"
            # In another process, since a child's peak memory starts from its parent's.
            with ProcessPoolExecutor(1) as pool:
                pool.submit(write_logs, logs, rows).result()
            for name in args.commands:
                flags = ["--state", "x", "--action", "u", "--out", Path(folder) / name]
                command = [args.build / "farstep", *COMMANDS[name], *flags, logs]
                seconds, megabytes = costs[name, rows] = measure(command)
                print(f"{name:8} {rows:10,} rows {seconds:7.2f} s {megabytes:6.0f} MB", flush=True)
    linear = all(
        large / small <= SLACK * more / fewer
        for name in args.commands
        for fewer, more in itertools.pairwise(args.rows)
        for small, large in zip(costs[name, fewer], costs[name, more], strict=True)
    )
    print("No faster than linear." if linear else "MISS: faster than linear.")
    return 0 if linear else 1


if __name__ == "__main__":
    sys.exit(main())
