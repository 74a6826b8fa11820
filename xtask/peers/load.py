"""Loads a model file with pyAgrum, and prints the log probability of each row of a CSV file."""

import csv
import math
import sys

import pyagrum as gum


def main(model: str, table: str) -> None:
    network = gum.loadBN(model)
    with open(table, encoding="utf-8", newline="") as file:
        for row in csv.DictReader(file):
            states = network.completeInstantiation()
            for name, state in row.items():
                states.chgVal(name, network.variable(name).index(state))
            print(repr(network.log2JointProbability(states) * math.log(2)))


if __name__ == "__main__":
    main(*sys.argv[1:])
