"""However a study is run, and whatever stops it, its results are the same bytes."""

import json
import signal
import subprocess
import time
from pathlib import Path

import distributed
import pytest

import farstep
from plant import SCRIPT, run

JOBS = 24
STUDY = """
[settings]
system = "swingup"
episodes = 4
steps = 200
horizon = 10
model = "D"
hidden = [32, 32]
epochs = 60

[grid]
added_noise = [0, 0.01, 0.02, 0.03]
loss_horizon = [2, 3]
seed = [0, 1, 2]
"""


@pytest.fixture(scope="module")
def study_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("study") / "own.toml"
    path.write_text(STUDY)
    return path


@pytest.fixture(scope="module")
def expected(study_file):
    result = farstep.study(study_file, out=study_file.parent / "out", threads=2, quiet=True)
    assert result.summary["ran"] == JOBS
    return result.csv["own"].read_bytes()


def results(out="farstep-study"):
    return Path(out, "results/own.csv").read_bytes()


def stored():
    return len(list(Path("farstep-study/jobs").glob("*.json")))


@pytest.mark.parametrize(
    ("sent", "status"), [(signal.SIGKILL, -signal.SIGKILL), (signal.SIGINT, 130)]
)
def test_a_killed_study_resumes(study_file, expected, sent, status):
    command = [SCRIPT, "study", study_file, "--threads", "1", "--quiet"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while stored() < JOBS // 3 and process.poll() is None:
            time.sleep(0.002)
        process.send_signal(sent)
    assert process.returncode == status
    kept = stored()
    assert JOBS // 3 <= kept < JOBS

    partial = farstep.study(study_file, report_only=True)
    assert (partial.summary["ran"], partial.summary["reused"]) == (0, kept)
    assert f"{JOBS - kept} of {JOBS} jobs are not done" in partial.report.read_text()
    assert sum(partial.columns()["metric"] == "diverged") == kept
    first_seed = partial.columns()["seed"] == 0
    assert sum(first_seed & (partial.columns()["metric"] == "diverged")) == JOBS // 3

    assert json.loads(run("study", study_file, "--json").stdout)["ran"] == JOBS - kept
    assert results() == expected


def test_shards_share_the_jobs_and_the_last_reports(study_file, expected):
    for shard in (1, 2, 3):
        result = farstep.study(study_file, shard=f"{shard}/3", quiet=True)
        assert result.summary["ran"] == JOBS // 3
        assert (result.report is not None) == (shard == 3)
    assert results() == expected


def test_an_exception_from_progress_stops_the_study(study_file):
    def interrupt(progress):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        farstep.study(study_file, progress=interrupt, set={"epochs": 10**8})
    assert stored() == 0


@pytest.fixture
def cluster():
    """A scheduler on loopback, and two workers in processes that nothing restarts."""
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address=None) as local:
        command = [SCRIPT.with_name("python"), "-m", "distributed.cli.dask_worker"]
        command += [local.scheduler_address, "--host", "127.0.0.1", "--nthreads", "1"]
        command += ["--no-nanny", "--no-dashboard", "--local-directory", "."]
        workers = [subprocess.Popen(command, stderr=subprocess.DEVNULL) for _ in range(2)]
        try:
            with distributed.Client(local) as client:
                client.wait_for_workers(2, timeout=120)
            yield local, workers
        finally:
            for worker in workers:
                worker.kill()
                worker.wait()


def test_dask_gives_the_same_also_when_a_worker_dies(study_file, expected, cluster):
    local, workers = cluster
    run("study", study_file, "--scheduler", local.scheduler_address, "--out", "whole")
    assert results("whole") == expected

    killed_at = []

    def kill_half_way(progress):
        if progress.fraction >= 0.4 and not killed_at:
            assert all(worker.processing for worker in local.scheduler.workers.values())
            workers[0].kill()
            killed_at.append(progress.fraction)

    result = farstep.study(study_file, scheduler=local.scheduler_address, progress=kill_half_way)
    assert killed_at[0] < 1
    assert len(local.scheduler.workers) == 1
    assert result.summary["ran"] == JOBS
    assert results() == expected
