"""Learns with pyAgrum. Prints the seconds for reading and for learning, then each arc."""

import sys
import time

import pyagrum as gum


def main(method: str, table: str) -> None:
    gum.setNumberOfThreads(1)
    start = time.perf_counter()
    learner = gum.BNLearner(table)
    learner.setNumberOfThreads(1)
    if method == "miic":
        learner.useMIIC()
    else:
        learner.useGreedyHillClimbing()
        learner.useScoreBIC()
        learner.useNoPrior()
    read = time.perf_counter()
    graph = learner.learnDAG()
    print(read - start, time.perf_counter() - read)
    print("from,to")
    for tail, head in graph.arcs():
        print(f"{learner.nameFromId(tail)},{learner.nameFromId(head)}")


if __name__ == "__main__":
    main(*sys.argv[1:])
