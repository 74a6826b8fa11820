"""Prints the median seconds that pyAgrum takes for all marginals, then each one's first entry."""

import sys
import time

import pyagrum as gum


def main(model: str, *evidence: str) -> None:
    gum.setNumberOfThreads(1)
    network = gum.loadBN(model)
    given = {name: int(state) for name, state in (pair.split("=") for pair in evidence)}
    times = []
    for _ in range(3):
        start = time.perf_counter()
        engine = gum.LazyPropagation(network)
        engine.setNumberOfThreads(1)
        engine.setEvidence(given)
        engine.makeInference()
        firsts = [engine.posterior(node)[0] for node in sorted(network.nodes())]
        times.append(time.perf_counter() - start)
    print(sorted(times)[1], *firsts)


if __name__ == "__main__":
    main(*sys.argv[1:])
