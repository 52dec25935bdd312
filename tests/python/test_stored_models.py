"""A model file of each format version keeps opening, and keeps its forecast."""

import json
from pathlib import Path

import numpy as np
import pytest

import farstep

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize("version", [1, 2])
def test_forecast_is_the_one_recorded_with_the_file(version):
    model = farstep.Model.load(STORED / f"format-{version}.farstep")
    record = json.loads((STORED / f"format-{version}.json").read_text())
    assert model.schema.disturbance == record.get("disturbance", [])
    forecast = model.forecast(record["past_states"], record["actions"])
    for name in ("states", "outputs", "low", "high"):
        np.testing.assert_allclose(getattr(forecast, name), record[name], rtol=0, atol=1e-4)
