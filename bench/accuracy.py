"""Runs the accuracy suite, which is kept with its data beside the checkout, on this build.

The arguments are the suite's own: [NAME...] [--effort normal|thorough] [--seed N].
"""

import subprocess
import sys
from pathlib import Path

SUITE = Path(__file__).resolve().parents[2] / "shared/bench/accuracy.py"

if __name__ == "__main__":
    if not SUITE.exists():
        sys.exit(f"There is no {SUITE}. docs/benchmarks.md says where its data come from.")
    sys.exit(subprocess.run([sys.executable, "-B", SUITE, *sys.argv[1:]], check=False).returncode)
