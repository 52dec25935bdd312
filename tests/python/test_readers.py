import json
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_typestore

import farstep
from plant import BUILD, logs, run

LOG = logs(episodes=1, rows=120)
MICROSECONDS = 5_000_000 + 10_000 * np.arange(120)


def assert_is_the_log(data, episodes=1):
    assert data.schema.step == pytest.approx(0.01)
    assert len(data.episodes) == episodes
    for episode in data.episodes:
        np.testing.assert_allclose(episode.states[:, 0], LOG["x"], atol=1e-6)
        np.testing.assert_allclose(episode.actions[:, 0], LOG["u"], atol=1e-6)


def test_a_lerobot_folder_fits_with_no_flags():
    for folder in ("arm/meta", "arm/data/chunk-000"):
        Path(folder).mkdir(parents=True)
    Path("arm/meta/info.json").write_text("{}")
    pq.write_table(pa.table({"task_index": [0], "task": ["wave"]}), "arm/meta/tasks.parquet")
    for index in range(10):
        log = logs(episodes=1, seed=index)
        columns = {
            "observation.state": pa.array(
                np.c_[log["x"], -log["x"]].tolist(), pa.list_(pa.float32())
            ),
            "action": pa.array(np.c_[log["u"], log["u"] ** 2].tolist(), pa.list_(pa.float32(), 2)),
            "observation.images.top": [{"bytes": b"png", "path": "frame.png"}] * 200,
            "timestamp": np.float32(np.arange(200) / 30),
            "frame_index": np.arange(200),
            "episode_index": np.full(200, index),
        }
        pq.write_table(pa.table(columns), f"arm/data/chunk-000/episode_{index:06}.parquet")
    summary = json.loads(run("fit", "arm", "--model", "LIN", "--json").stdout)
    assert summary["model"]["step"] == pytest.approx(1 / 30, rel=1e-4)
    assert summary["scores"]["mean_r2"] > 0.9999
    schema = farstep.Model.load("farstep-fit/model.farstep").schema
    assert schema.state == ["observation.state[0]", "observation.state[1]"]


def test_parquet_structs_dates_labels_and_nulls():
    columns = {
        "time": pa.array(1_700_000_000_000_000 + MICROSECONDS, pa.timestamp("us")),
        "trial": pa.array(["first"] * 120).dictionary_encode(),
        "pose": [{"x": x} for x in LOG["x"]],
        "motors": [[u, 0] for u in LOG["u"]],
        "holed": [[1.0, 2.0]] * 50 + [None] + [[1.0, 2.0]] * 29 + [[1.0]] + [[1.0, 2.0]] * 39,
    }
    pq.write_table(pa.table(columns), "log.parquet", row_group_size=32)
    data = farstep.load("log.parquet", state="pose", action="motors")
    assert_is_the_log(data)
    assert data.episodes[0].name == "first"
    assert [e.rows for e in farstep.load("log.parquet", state="holed").episodes] == [50, 29, 39]


def write_ulog(path, topics):
    """The format is in PX4's manual, under ULog File Format."""

    def message(kind, content):
        return struct.pack("<Hc", len(content), kind) + content

    content = b"ULog\x01\x12\x35\x01" + bytes(8)
    for name in topics:
        content += message(b"F", f"{name}:uint64_t timestamp;float[2] xyz;".encode())
    for number, (name, values) in enumerate(topics.items()):
        content += message(b"A", struct.pack("<BH", 0, number) + name.encode())
        for time, value in zip(MICROSECONDS, values):
            content += message(b"D", struct.pack("<HQff", number, time, value, 7))
    Path(path).write_bytes(content)


def test_ulog_topics_are_joined_file_by_file():
    for name in ("a.ulg", "b.ulg"):
        write_ulog(name, {"rate": LOG["x"], "unused": LOG["t"], "torque": LOG["u"]})
    assert_is_the_log(farstep.load(".", state="rate_0:xyz", action="torque_0:xyz[0]"), episodes=2)
    assert len(farstep.load("a.ulg", state="rate_0:xyz").episodes) == 1
    with pytest.raises(RuntimeError, match="TOPIC:COLUMN"):
        farstep.load("a.ulg", state="xyz", action="torque_0:xyz[0]")
    with pytest.raises(RuntimeError, match="topics are: rate_0, torque_0, unused_0"):
        farstep.load("a.ulg")
    with pytest.raises(RuntimeError, match="such as these: torque_0:time_us, torque_0:xyz"):
        farstep.load("a.ulg", state="torque_0:xy")
    write_ulog("c.ulg", {"unused": LOG["t"]})
    with pytest.raises(RuntimeError, match='c.ulg" has no column'):
        farstep.load(".", state="rate_0:xyz")


def write_bag(storage):
    ros1 = storage == "ros1"
    store = get_typestore(Stores.ROS1_NOETIC if ros1 else Stores.LATEST)
    serialize = store.serialize_ros1 if ros1 else store.serialize_cdr
    kinds = ("sensor_msgs/msg/JointState", "geometry_msgs/msg/Twist", "geometry_msgs/msg/Vector3")
    joint_state, twist, vector = (store.types[kind] for kind in kinds)
    path = Path("run.bag" if ros1 else "run")
    plugin = None if ros1 else rosbag2.StoragePlugin[storage.upper()]
    with (
        rosbag1.Writer(path)
        if ros1
        else rosbag2.Writer(path, version=9, storage_plugin=plugin) as bag
    ):
        joints = bag.add_connection("/arm/joint_states", kinds[0], typestore=store)
        command = bag.add_connection("/cmd_vel", kinds[1], typestore=store)
        for row, (x, u) in enumerate(zip(LOG["x"], LOG["u"])):
            time = 1_700_000_000 * 10**9 + row * 10**7
            stamp = store.types["builtin_interfaces/msg/Time"](*divmod(time, 10**9))
            header = store.types["std_msgs/msg/Header"](*([row] if ros1 else []), stamp, "base")
            order = slice(None, None, 1 if row % 2 else -1)
            none = np.empty(0)
            state = joint_state(
                header, ["elbow", "wrist"][order], np.array([x, 7])[order].copy(), none, none
            )
            bag.write(joints, time, serialize(state, kinds[0]))
            bag.write(command, time, serialize(twist(vector(u, 0, 0), vector(0, 0, 0)), kinds[1]))
    return path


@pytest.mark.parametrize("storage", ["ros1", "sqlite3", "mcap"])
def test_bag_topics_are_joined_and_joints_go_by_name(storage):
    roles = {"state": "/arm/joint_states/position/elbow", "action": "/cmd_vel/linear"}
    path = write_bag(storage)
    assert_is_the_log(farstep.load(path, **roles))
    assert_is_the_log(farstep.load(path, **roles, time="stamp_ns"))


@pytest.mark.parametrize("ending", ["parquet", "ulg", "bag", "db3", "mcap"])
def test_a_damaged_file_is_named_without_a_traceback(ending):
    Path(f"log.{ending}").write_bytes(b"not what it says" * 9)
    message = run("fit", f"log.{ending}", "--out", "run", status=1).stderr
    assert message.startswith(f'farstep: "log.{ending}" cannot be read as')
    assert "Traceback" not in message


@pytest.mark.parametrize(
    ("words", "extra", "package"),
    [
        (["fit", "log.parquet"], "parquet", "pyarrow"),
        (["fit", "log.ulg"], "ulog", "pyulog"),
        (["fit", "log.mcap"], "ros", "rosbags"),
        (["export", "model.farstep", "--format", "onnx"], "onnx", "onnx"),
        (["simulate", "gym:Pendulum-v1"], "gym", "gymnasium"),
    ],
)
def test_both_programs_say_which_extra_to_install(model_file, words, extra, package):
    Path(words[1]).write_bytes(model_file.read_bytes())
    without = f"import sys, farstep.__main__ as m; sys.modules['{package}'] = None; exit(m.main())"
    for program in ([BUILD / "farstep"], [sys.executable, "-c", without]):
        done = subprocess.run([*program, *words, "--out", "out"], capture_output=True, text=True)
        assert done.returncode == 1
        assert f"pip install 'farstep[{extra}]'" in done.stderr


def test_the_script_imports_nothing_that_it_does_not_use(log_file):
    script = "import sys, farstep.__main__ as m; m.main(); print(sorted(sys.modules))"
    words = ["fit", log_file, "--state", "x", "--model", "LIN", "--out", "run"]
    modules = subprocess.run(
        [sys.executable, "-c", script, *words], capture_output=True, text=True
    ).stdout
    assert "'farstep._core'" in modules
    assert not any(f"'{name}'" in modules for name in ("numpy", "pyarrow", "onnx", "gymnasium"))
