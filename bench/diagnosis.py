"""Plants each cause of error in three systems, and counts how often inspect ranks it first.

Exits with 1 unless each cause is ranked first, as an alarm, for 90% of the seeds, and each clean
system raises an alarm for at most 5%.
"""

import argparse
import json
import subprocess
import sys
from collections import Counter
from pathlib import Path

LEAST_HITS, MOST_FALSE_ALARMS = 0.9, 0.05


def judge(trial: dict) -> tuple[bool, str]:
    """Returns whether the target was met, and a line of the table."""
    seeds = len(trial["firsts"])
    labels = Counter(name if alarm else f"no alarm ({name})" for name, alarm in trial["firsts"])
    if trial["cause"]:
        count = labels.pop(trial["cause"], 0)
        met, what = count >= LEAST_HITS * seeds, "first"
    else:
        labels = Counter(name for name, alarm in trial["firsts"] if alarm)
        count = labels.total()
        met, what = count <= MOST_FALSE_ALARMS * seeds, "alarms"
    sizing = f"{trial['size']:8.3g} {trial['ratio']:6.2f}" if trial["size"] else " " * 15
    others = ", ".join(f"{name} {times}" for name, times in labels.most_common())
    line = f"{trial['case']:22} {trial['system']:9} {sizing} {count:4}/{seeds} {what:6}"
    return met, f"{line} {'' if met else 'MISS':4} {others}".rstrip()


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=100)
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--case", help='only this one, such as "hidden state"')
    parser.add_argument("--build", type=Path, default=Path(__file__).parents[1] / "build")
    args = parser.parse_args()
    command = [args.build / "bench/diagnosis_bench", str(args.first_seed), str(args.seeds)]
    command += [args.case] if args.case else []
    printed = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    trials = [json.loads(line) for line in printed.splitlines()]
    if not trials or args.seeds < 1:
        parser.error("there is nothing to run")
    cases = [trial["case"] for trial in trials]
    verdicts = [judge(trial) for trial in sorted(trials, key=lambda t: cases.index(t["case"]))]
    print(f"{'case':22} {'system':9} {'size':>8} {'error':>6}")
    for _, line in verdicts:
        print(line)
    return 0 if all(met for met, _ in verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
