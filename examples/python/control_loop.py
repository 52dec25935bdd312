"""Fits a model to random swings of Gymnasium's pendulum, and then swings it up with the model."""

import gymnasium
import numpy as np

import farstep

env = gymnasium.make("Pendulum-v1")
logs = farstep.simulate(env, episodes=20)
# Without `model` and the options after it, fit searches for the best model.
fitted = farstep.fit(
    logs, horizon=20, model="D", hidden=[32, 32], activation="silu", optimizer="soap", quiet=True
)


def cost(plans):
    """Of each step of every plan at once. The states are the cosine, the sine and the rate."""
    cosine, _, rate = np.moveaxis(plans.states, -1, 0)
    return 5 * (1 - cosine) + 0.1 * rate**2 + 0.001 * plans.actions[..., 0] ** 2


controller = farstep.Controller(fitted.model, cost=cost, horizon=30)
returns = []
for seed in range(3):
    observation, _ = env.reset(seed=seed)
    controller.reset()
    total, over = 0.0, False
    while not over:
        observation, reward, terminated, truncated, _ = env.step(controller.act(observation))
        total, over = total + float(reward), terminated or truncated
    returns.append(total)
print(f"mean return: {np.mean(returns):.0f}")
print(f"final height: {observation[0]:.3f}")
