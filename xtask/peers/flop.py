"""Learns with FLOP, on `raw` values or normal `scores`. Prints the seconds for reading and learning, then each arc."""

import sys
import time

import flopsearch
import numpy as np
import pandas as pd
from scipy.stats import norm


def read_numbers(table: str) -> pd.DataFrame:
    """FLOP takes only numbers, so labels become codes in the order of the alphabet, and gaps medians."""
    rows = pd.read_csv(table, keep_default_na=False, na_values=[""])
    for name in rows.select_dtypes(exclude="number"):
        codes = rows[name].astype("category").cat.codes
        rows[name] = codes.where(rows[name].notna())
    return rows.fillna(rows.median())


def main(scale: str, table: str) -> None:
    start = time.perf_counter()
    rows = read_numbers(table)
    data = rows.to_numpy(dtype=float)
    if scale == "scores":
        data = norm.ppf(rows.rank() / (len(rows) + 1))
    read = time.perf_counter()
    graph = flopsearch.flop(data, 2.0, restarts=20)
    print(read - start, time.perf_counter() - read)
    print("from,to")
    # An undirected edge is in the matrix both ways, which is also how a list of arcs gives it.
    for tail, head in np.argwhere(graph):
        print(f"{rows.columns[tail]},{rows.columns[head]}")


if __name__ == "__main__":
    main(*sys.argv[1:])
