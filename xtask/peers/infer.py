"""Prints the seconds that pyAgrum takes for all marginals, then each marginal's first entry."""

import sys
import time

import pyagrum as gum


def main(model: str, *evidence: str) -> None:
    gum.setNumberOfThreads(1)
    network = gum.loadBN(model)
    given = {name: int(state) for name, state in (pair.split("=") for pair in evidence)}
    start = time.perf_counter()
    engine = gum.LazyPropagation(network)
    engine.setNumberOfThreads(1)
    engine.setEvidence(given)
    engine.makeInference()
    firsts = [engine.posterior(node)[0] for node in sorted(network.nodes())]
    print(time.perf_counter() - start, *firsts)


if __name__ == "__main__":
    main(*sys.argv[1:])
