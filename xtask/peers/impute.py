"""Hides a fifth of each table's cells, and fills them with Synod and with scikit-learn's IterativeImputer.

Usage: impute.py SYNOD TABLE.csv...
"""

import io
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.experimental import enable_iterative_imputer  # noqa: F401
from sklearn.impute import IterativeImputer

HIDDEN = 0.2
SEEDS = 10
COPIES = 10
MOST_STATES = 10
# Intervals are judged on small resamples of a table, whose own means are then the truth.
RESAMPLES = 20
RESAMPLED_ROWS = 200


def by_synod(synod: str, table: pd.DataFrame, *flags: str) -> pd.DataFrame:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "table.csv")
        table.to_csv(path, index=False)
        done = subprocess.run([synod, "impute", path, "--quiet", *flags], capture_output=True, text=True, check=True)
    return read(io.StringIO(done.stdout))


def by_scikit_learn(table: pd.DataFrame, numbers: list[str]) -> pd.DataFrame:
    """A category goes in as indicators, and comes out as the state with the largest."""
    parts = {name: pd.get_dummies(table[name], dtype=float).where(table[name].notna()) for name in table}
    parts.update({name: table[[name]] for name in numbers})
    coded = pd.concat(parts, axis=1)
    # The indicators of one category fix each other, which would leave the peer's regressions nothing else to learn.
    free = coded.drop(columns=[(name, parts[name].columns[0]) for name in table if name not in numbers])
    centre, spread = free.mean(), free.std()
    filled = IterativeImputer(max_iter=30, random_state=0).fit_transform(((free - centre) / spread).to_numpy())
    coded[free.columns] = filled * spread.to_numpy() + centre.to_numpy()
    result = {}
    for name in table:
        part = coded[name].copy()
        if name not in numbers:
            part.iloc[:, 0] = 1 - part.iloc[:, 1:].sum(axis=1)
        result[name] = part[name] if name in numbers else part.idxmax(axis=1)
    return pd.DataFrame(result)


def read(source: str | io.StringIO) -> pd.DataFrame:
    return pd.read_csv(source, keep_default_na=False, na_values=["", "NA"])


def errors(truth: pd.DataFrame, filled: pd.DataFrame, hidden: pd.DataFrame, numbers: list[str]) -> list[float]:
    """The numbers' mean RMSE in standard deviations, and the categories' mean share of wrong states."""
    misses = ((filled[numbers] - truth[numbers]) / truth[numbers].std()).where(hidden[numbers])
    labels = [name for name in truth if name not in numbers]
    wrong = (filled[labels] != truth[labels]).astype(float).where(hidden[labels])
    return [np.sqrt((misses**2).mean()).mean(), wrong.mean().mean()]


def covered(synod: str, table: pd.DataFrame, numbers: list[str], seed: int) -> list[bool]:
    """For each number's mean, whether the 95% interval by Rubin's rules holds that of the whole table."""
    random = np.random.default_rng(seed)
    rows = table.sample(RESAMPLED_ROWS, replace=True, random_state=seed)
    rows = rows.mask(random.random(rows.shape) < HIDDEN)
    copies = by_synod(synod, rows, "--copies", str(COPIES), "--seed", str(seed)).groupby("copy")[numbers]
    between = (1 + 1 / COPIES) * copies.mean().var()
    variance = copies.var().mean() / RESAMPLED_ROWS + between
    half_width = stats.t.ppf(0.975, (COPIES - 1) * (variance / between) ** 2) * np.sqrt(variance)
    return list((copies.mean().mean() - table[numbers].mean()).abs() < half_width)


def main(synod: str, *paths: str) -> None:
    print("| Table | RMSE, Synod / peer | Wrong states, Synod / peer | Pooled intervals cover |\n|---|---|---|---|")
    for path in paths:
        table = read(path)
        numbers = [name for name in table.select_dtypes("number") if table[name].nunique() > MOST_STATES]
        ours, theirs = [], []
        for seed in range(SEEDS):
            hidden = table.notna() & (np.random.default_rng(seed).random(table.shape) < HIDDEN)
            ours.append(errors(table, by_synod(synod, table.mask(hidden)), hidden, numbers))
            theirs.append(errors(table, by_scikit_learn(table.mask(hidden), numbers), hidden, numbers))
        pairs = zip(np.mean(ours, axis=0), np.mean(theirs, axis=0), strict=True)
        cells = ["–" if np.isnan(own) else f"{own:.3f} / {peer:.3f}" for own, peer in pairs]
        coverage = np.mean([covered(synod, table.dropna(), numbers, seed) for seed in range(RESAMPLES)])
        print(f"| {Path(path).stem} | {' | '.join(cells)} | {coverage:.0%} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
