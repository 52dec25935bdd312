"""Fits a pendulum, forecasts it, balances it with a gain from the model, and exports the model."""

import numpy as np

import farstep

# For logs in files: farstep.load("logs/*.csv", state=["angle", "rate"], action=["torque"], ...).
data = farstep.simulate("pendulum", episodes=60, steps=100)

# Without `model` and the options after it, fit searches for the best model.
network = {"model": "D", "hidden": [32, 32], "activation": "silu", "learning_rate": 3e-3}
result = farstep.fit(data, horizon=25, **network, epochs=40, quiet=True)
print(result.verdict)
model = result.model

log = farstep.simulate("pendulum", episodes=1, seed=1).episodes[0]
forecast = model.forecast(log.states[0], log.actions[:25])
print(f"rate after 25 steps: {forecast.states[-1, 1]:.2f}; logged: {log.states[25, 1]:.2f}")

upright = model.linearize([np.pi, 0], [0])
A, B = upright.A, upright.B
P = np.eye(2)
for _ in range(500):
    K = np.linalg.solve(100 + B.T @ P @ B, B.T @ P @ A)
    P = np.eye(2) + A.T @ P @ (A - B @ K)
print(f"upright pole: {max(abs(np.linalg.eigvals(A))):.3f}")
print(f"with LQR: {max(abs(np.linalg.eigvals(A - B @ K))):.3f}")

result.save("pendulum")
print(*model.export("pendulum", format="c", name="pendulum"))
