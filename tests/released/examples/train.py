"""Trains a small policy against random play, with numpy alone: python train.py [GAME] [--hands N]

The method is REINFORCE with a learned baseline. It writes policy.npz beside this file, which trained_bot.py plays.
"""

import argparse
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cutcard_tools import rl

HIDDEN_UNITS = 32
HANDS_A_BATCH = 200
LEARNING_RATE = 0.005
POLICY_FILE = Path(__file__).with_name("policy.npz")

Array = NDArray[np.floating]
Weights = dict[str, Array]


def forward(weights: Weights, inputs: Array, masks: NDArray[np.int8]) -> tuple[Array, Array]:
    """The hidden layer and each action's probability, for one observation or for a batch."""
    hidden = np.tanh(inputs @ weights["hidden"] + weights["hidden_bias"])
    scores = np.where(masks, hidden @ weights["policy"] + weights["policy_bias"], -np.inf)
    odds = np.exp(scores - scores.max(-1, keepdims=True))
    return hidden, odds / odds.sum(-1, keepdims=True)


def play_batch(env: rl.CardEnv, weights: Weights, rng: np.random.Generator) -> tuple[list[tuple], float]:
    """The learner's steps as (observation, mask, action, reward), and its mean reward. Other seats play at random."""
    steps, total = [], 0.0
    for _ in range(HANDS_A_BATCH):
        learner, own_steps = env.possible_agents[rng.integers(len(env.possible_agents))], []
        env.reset()
        while not (env.terminations[learner] or env.truncations[learner]):
            seen = env.observe(env.agent_selection)
            inputs, mask = seen["observation"], seen["action_mask"]
            odds = forward(weights, inputs, mask)[1] if env.agent_selection == learner else mask
            cumulative = odds.cumsum()
            action = cumulative.searchsorted(rng.random() * cumulative[-1], side="right")
            if env.agent_selection == learner:
                own_steps.append((inputs, mask, action))
            env.step(action)
        steps += [(*step, env.rewards[learner]) for step in own_steps]
        total += env.rewards[learner]
    return steps, total / HANDS_A_BATCH


def gradients(weights: Weights, steps: list[tuple]) -> Weights:
    """The direction that makes actions likelier if they did better than the baseline, and corrects the baseline."""
    inputs, masks, actions, rewards = map(np.array, zip(*steps, strict=True))
    hidden, odds = forward(weights, inputs, masks)
    advantage = (rewards / (rewards.std() or 1) - hidden @ weights["value"]) / len(steps)
    by_score = -odds
    by_score[np.arange(len(steps)), actions] += 1
    by_score *= advantage[:, None]
    by_hidden = (by_score @ weights["policy"].T + np.outer(advantage, weights["value"])) * (1 - hidden**2)
    return {
        "hidden": inputs.T @ by_hidden,
        "hidden_bias": by_hidden.sum(0),
        "policy": hidden.T @ by_score,
        "policy_bias": by_score.sum(0),
        "value": hidden.T @ advantage,
    }


def train(env: rl.CardEnv, hands: int, seed: int) -> Weights:
    rng, features, actions = np.random.default_rng(seed), len(env.encoding.features), len(env.encoding.actions)
    env.reset(seed=seed)
    weights: Weights = {
        "hidden": rng.normal(0, 0.1, (features, HIDDEN_UNITS)),
        "hidden_bias": np.zeros(HIDDEN_UNITS),
        "policy": np.zeros((HIDDEN_UNITS, actions)),
        "policy_bias": np.zeros(actions),
        "value": np.zeros(HIDDEN_UNITS),
    }
    mean, square = ({name: np.zeros_like(each) for name, each in weights.items()} for _ in range(2))
    batches, rewards = max(hands // HANDS_A_BATCH, 1), []
    for batch in range(1, batches + 1):
        steps, reward = play_batch(env, weights, rng)
        for name, gradient in gradients(weights, steps).items():  # Adam, with a rate that falls to nothing.
            mean[name] += 0.1 * (gradient - mean[name])
            square[name] += 0.01 * (gradient**2 - square[name])
            step = mean[name] / (1 - 0.9**batch) / (np.sqrt(square[name] / (1 - 0.99**batch)) + 1e-8)
            weights[name] += LEARNING_RATE * (1 - (batch - 1) / batches) * step
        rewards.append(reward)
        if batch % 50 == 0 or batch == batches:
            print(f"{batch * HANDS_A_BATCH:>7,} hands: {np.mean(rewards):+.1f} a hand", flush=True)
            rewards.clear()
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", default="holdem")
    parser.add_argument("--hands", type=int, default=60_000)
    parser.add_argument("--seed", type=int, default=0)
    flags = parser.parse_args()
    env = rl.env(flags.game)
    np.savez(POLICY_FILE, encoding=env.encoding.to_json(), **train(env, flags.hands, flags.seed))
    print(f"Now try: cutcard match {flags.game} {POLICY_FILE.with_name('trained_bot.py')} random --local --hands 4000")


if __name__ == "__main__":
    main()
