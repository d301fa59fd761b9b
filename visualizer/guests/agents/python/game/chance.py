"""Random numbers that are the same in each run."""

import random
import secrets
from typing import Any


def seed_chance(seed: int) -> None:
    """A game that asks for a fresh seed gets the next of ours. Call it before numpy is imported."""
    seeds, reseed = random.Random(seed), random.Random.seed
    # This is where each of numpy's generators gets its seed.
    vars(secrets)["randbits"] = random.Random(seed).getrandbits

    def seeded(chance: random.Random, a: Any = None, version: int = 2) -> None:
        reseed(chance, seeds.getrandbits(64) if a is None else a, version)

    random.Random.seed = seeded  # type: ignore[method-assign,assignment]
    vars(random)["seed"] = vars(random)["_inst"].seed
    random.seed(seed)
