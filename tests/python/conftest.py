import pytest

import plant


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def log_file(tmp_path_factory):
    return plant.write(tmp_path_factory.mktemp("logs") / "plant.csv", plant.logs())


@pytest.fixture(scope="session")
def model_file(log_file, tmp_path_factory):
    """The plant's exact linear model."""
    folder = tmp_path_factory.mktemp("fit")
    plant.run("fit", log_file, *plant.LINEAR, "--out", folder)
    return folder / "model.farstep"
