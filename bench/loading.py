"""Times the loader against pandas.read_csv on one generated CSV file.

usage: python bench/loading.py BUILD/tests/io/load_once [--megabytes 1000]

Exits with 1 unless the loader is twice as fast as pandas, in 1.5 times the memory of the columns.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

STATES, ACTIONS = 12, 4
RUNS = 7
LEAST_SPEEDUP, MOST_MEMORY = 2.0, 1.5
# The import is left out of pandas' time, whereas the loader's time includes starting its program.
PANDAS = """
import sys, time, pandas
began = time.perf_counter()
pandas.read_csv(sys.argv[1])
print(time.perf_counter() - began)
"""


def write_log(path: Path, megabytes: int) -> int:
    """Writes one long episode at 100 Hz, and returns its number of rows."""
    rng = random.Random(0)
    names = [f"s{i}" for i in range(STATES)] + [f"a{i}" for i in range(ACTIONS)]
    block = [",".join(f"{rng.gauss(0, 1):.9g}" for _ in names) for _ in range(5000)]
    rows = 0
    with path.open("w") as log:
        log.write(",".join(["t", *names]) + "\n")
        while log.tell() < megabytes * 1e6:
            log.writelines(f"{(rows + k) / 100},{cells}\n" for k, cells in enumerate(block))
            rows += len(block)
    return rows


def measure(command: list[str]) -> tuple[float, float, int]:
    """Returns the number that the command prints, its seconds and its peak bytes."""
    began = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - began
        printed, _ = process.communicate()
    if status != 0:
        sys.exit(f"{command[0]} failed")
    return float(printed), seconds, usage.ru_maxrss * 1024


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    program = Path(__file__).resolve().parent.parent / "build/tests/io/load_once"
    parser.add_argument("load_once", nargs="?", default=str(program))
    parser.add_argument("--megabytes", type=int, default=1000)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "log.csv"
        rows = write_log(path, args.megabytes)
        # A VM hands idle memory back to its host, and getting it again can take longer than the
        # reading. So each program runs several times in a row, on the pages that it just freed.
        ours = [measure([args.load_once, str(path)]) for _ in range(RUNS)]
        theirs = [measure([sys.executable, "-c", PANDAS, str(path)]) for _ in range(RUNS)]
    used, seconds, peak = min(ours, key=lambda run: run[1])
    pandas_seconds, _, pandas_peak = min(theirs)
    if used != rows * (STATES + ACTIONS) * 8:
        sys.exit("the loader did not return every row")
    result = {
        "rows": rows,
        "seconds": seconds,
        "pandas_seconds": pandas_seconds,
        "speedup": pandas_seconds / seconds,
        "median_speedup": median(run[0] for run in theirs) / median(run[1] for run in ours),
        "memory_ratio": peak / used,
        "pandas_memory_ratio": pandas_peak / used,
    }
    print(json.dumps({name: round(value, 2) for name, value in result.items()}))
    return int(result["speedup"] < LEAST_SPEEDUP or result["memory_ratio"] > MOST_MEMORY)


if __name__ == "__main__":
    sys.exit(main())
