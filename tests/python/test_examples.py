import re
import subprocess
import sys
from pathlib import Path

import pytest

from plant import BUILD, ROOT, SCRIPT


def call(*command):
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def figure(label, text):
    return float(re.search(rf"{label}: (-?[0-9.]+)", text)[1])


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """It is moved, so that nothing can depend on where it was installed."""
    folder = tmp_path_factory.mktemp("install")
    call("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "second")


def build(source, prefix, *options):
    call("cmake", "-S", source, "-B", "build", "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}", *options)
    call("cmake", "--build", "build")


def test_the_python_walkthrough():
    printed = call(sys.executable, ROOT / "examples/python/walkthrough.py")
    assert figure("after 25 steps", printed) == pytest.approx(figure("logged", printed), abs=0.5)
    # exp(0.02 s) for the unstable root of s^2 + 0.3 s = 9.81.
    assert figure("upright pole", printed) == pytest.approx(1.062, abs=0.02)
    assert figure("with LQR", printed) < 1
    assert Path("pendulum/pendulum.c").exists()


def test_the_tutorial(monkeypatch):
    monkeypatch.setenv("PATH", str(SCRIPT.parent), prepend=":")
    blocks = re.findall(r"```(sh|python)\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.S)
    shells = {"sh": ["sh", "-e"], "python": [sys.executable]}
    printed = "".join(call(*shells[language], "-c", code) for language, code in blocks)
    assert "angle stays within 0.1 for at least 50 steps" in printed
    assert figure("Return on pendulum", printed) > 160
    assert Path("firmware/model.c").exists()


def test_the_python_control_loop():
    printed = call(sys.executable, ROOT / "examples/python/control_loop.py")
    # Random actions return about -1200.
    assert figure("mean return", printed) > -250
    assert figure("final height", printed) > 0.99


def test_the_cpp_examples_build_against_the_installed_package(prefix):
    assert call(prefix / "bin/farstep", "--version").startswith("farstep ")
    # Without that flag, the linker could hide a library that is linked but unused.
    build(ROOT / "examples/cpp", prefix, "-DCMAKE_EXE_LINKER_FLAGS=-Wl,--no-as-needed")
    call("build/walkthrough")
    printed = call("build/run_model")
    position, speed = 0.5, 0
    for _ in range(20):
        speed += 0.05 * (-2 * position - position**3 - 0.5 * speed)
        position += 0.05 * speed
    assert figure("after 1 s", printed) == pytest.approx(position, abs=0.05)
    assert figure("unit of force", printed) == pytest.approx(0.2, abs=0.01)
    assert figure("after 5 s", call("build/control_loop")) == pytest.approx(0.5, abs=0.03)
    formats = r"hdf5|matio|libzip|libcsv|toml"
    assert re.search(formats, call("ldd", "build/walkthrough"))
    assert not re.search(formats, call("ldd", "build/run_model", "build/control_loop"))


@pytest.mark.parametrize(
    ("part", "program"), [("predict", "run_model"), ("control", "control_loop")]
)
def test_a_robots_component_needs_no_format_library(prefix, part, program):
    Path("CMakeLists.txt").write_text(f"""
        cmake_minimum_required(VERSION 3.22)
        project(robot CXX)
        find_package(farstep REQUIRED COMPONENTS {part})
        add_executable(robot "{ROOT}/examples/cpp/{program}.cc")
        target_link_libraries(robot farstep::{part})
    """)
    build(
        ".", prefix, *(f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("HDF5", "PkgConfig"))
    )


def test_a_build_that_lacks_libraries_names_their_packages():
    absent = [f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON" for name in ("hwy", "HDF5")]
    done = subprocess.run(
        ["cmake", "-S", ROOT, "-B", "build", *absent], capture_output=True, text=True
    )
    assert done.returncode != 0
    assert "apt-get install libhwy-dev libhdf5-dev" in done.stderr
