"""Write brands.csv: made-up answers of 1,000 people, each rating one of six coffee chains."""

from pathlib import Path

import numpy as np
import pandas as pd

QUESTION = "How well does each word describe this chain?"
# How upmarket and how modern each chain is, and how far each word follows those two.
CHAINS = {
    "Aurora": (0.8, 0.3),
    "Bolt": (-0.1, 0.8),
    "Cedar House": (0.5, -0.5),
    "Daily Cup": (-0.8, -0.3),
    "Evergreen": (0.1, -0.2),
    "Fizz": (-0.5, 0.5),
}
WORDS = {
    "Refined": (0.8, 0),
    "Luxurious": (0.8, 0.2),
    "Trustworthy": (0.5, -0.4),
    "Calm": (0.4, -0.5),
    "Affordable": (-0.8, -0.1),
    "Convenient": (-0.6, 0.1),
    "Homely": (-0.3, -0.6),
    "Youthful": (-0.2, 0.8),
    "Innovative": (0.1, 0.7),
    "Stylish": (0.5, 0.5),
}

rng = np.random.default_rng(1)
chains = rng.choice(list(CHAINS), 1000)
impressions = np.array([CHAINS[chain] for chain in chains]) + rng.normal(size=(1000, 2))
answers = 4 + impressions @ np.transpose(list(WORDS.values())) + 0.7 * rng.normal(size=(1000, 10))
columns = [f"{QUESTION} [{word}]" for word in WORDS]
table = pd.DataFrame(answers.round().clip(1, 7).astype(int), columns=columns)
table.assign(chain=chains).to_csv(Path(__file__).with_name("brands.csv"), index=False)
