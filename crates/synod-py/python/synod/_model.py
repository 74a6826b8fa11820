"""Networks and multinets."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

from . import _native
from ._inputs import Names, Path, SavedAs, Settings, Table, keywords, names, table_input, values_by_text, whole_number
from ._progress import Runner
from ._question import Likelihoods, Question, evidence, interventions, soft_evidence
from ._result import Result
from .errors import InputError

if TYPE_CHECKING:
    import networkx
    import pandas
    from typing_extensions import Unpack


class Model:
    """A Bayesian network, or a multinet whose variable `cluster` picks one. Get it from a result or from `load`."""

    def __init__(self, native: _native.Model) -> None:
        self._native = native

    @property
    def states(self) -> dict[str, list[str]]:
        """The states of each variable."""
        return dict(self.to_dict()["states"])

    def to_dict(self, *, tables: bool = False) -> dict[str, Any]:
        """The object that `synod show --json` prints, with the probabilities if `tables` is true."""
        content: dict[str, Any] = json.loads(self._native.json(tables))
        return content

    def query(
        self,
        *variables: Names,
        given: Mapping[str, object] | None = None,
        do: Mapping[str, object] | None = None,
        likelihood: Likelihoods | None = None,
        joint: bool = False,
        map: bool = False,
        binned: bool = False,
        draws: int | None = None,
        seed: int = 1,
        quiet: bool = False,
    ) -> Result:
        """The distribution of the variables, or of all that are not given.

        Probabilities are in `result["posterior"]`, and a number's mean and interval in `result["numeric"]`. With
        `joint`, every combination is in `result["joint"]`; with `map`, the most probable one is in `result["map"]`.
        `likelihood` is soft evidence, as in `{"smoker": {"yes": 9, "no": 1}}`. An answer that cannot be exact is
        sampled, and has a `standard_error`; `draws` always samples. `binned` puts each number in its bin.
        `do` sets variables from outside, as in `{"smoker": "no"}`, which changes only their effects.
        """
        if joint and map:
            raise InputError("give `joint` or `map`, not both")
        if any(hasattr(some, "items") for some in variables) or not (given is None or hasattr(given, "items")):
            raise TypeError('evidence goes in a dict after `given`, as in query("relapse", given={"smoker": "yes"})')
        question = Question(
            variables=[name for some in variables for name in names(some)],
            given=evidence(given),
            interventions=interventions(do),
            likelihoods=soft_evidence(likelihood),
            kind="joint" if joint else "map" if map else "marginals",
            binned=bool(binned),
            draws=None if draws is None else whole_number("draws", draws, 0),
            seed=whole_number("seed", seed, 0),
        )
        with Runner(quiet=quiet) as runner:
            outcome = _native.query(runner, self._native, question)
        return Result(outcome, runner)

    def predict(
        self,
        table: Table,
        target: str,
        *,
        keep: Names = (),
        binned: bool = False,
        seed: int | None = None,
        study: Settings | None = None,
        ignore: Names = (),
        threads: int | None = None,
        quiet: bool = False,
        **saved_as: Unpack[SavedAs],
    ) -> pandas.DataFrame:
        """For each row, the columns in `keep`, the most probable state of `target`, and each state's probability.

        A number also gets its mean and a 95% interval; `binned` predicts from the bins alone.
        States are text, unless the table is a pandas frame whose `target` column has them in another type.
        """
        import pandas

        options = keywords(target=target, keep=names(keep), binned=binned, seed=seed)
        with Runner(threads, quiet) as runner:
            given = table_input(table, study, ignore, saved_as)
            outcome, header = _native.predict(runner, self._native, given, options)
        result = json.loads(outcome.json())
        runner.notes(outcome.reading_notes + result["notes"])
        columns = [*result.get("kept", {}).values(), result["predictions"], *zip(*result["probabilities"], strict=True)]
        columns += [result[part] for part in ("mean", "low", "high") if part in result]
        if not isinstance(table, pandas.DataFrame):
            return pandas.DataFrame(dict(zip(header, columns, strict=True)))
        # The frame's own values stand for their texts, so that the result can be compared and joined with it.
        frame = table.rename(columns=str)
        kept = result.get("kept", {})
        columns[: len(kept)] = [frame[name].array if name in frame else texts for name, texts in kept.items()]
        values = values_by_text(frame[str(target)]) if str(target) in frame else {}
        if set(result["predictions"]) <= set(values):
            columns[len(kept)] = [values[text] for text in result["predictions"]]
        return pandas.DataFrame(dict(zip(header, columns, strict=True)), index=table.index)

    def sample(self, rows: int, *, numbers: bool = False, seed: int = 1, quiet: bool = False) -> pandas.DataFrame:
        """Simulated rows, the same that `synod sample` draws. With `numbers`, those stand in place of bins."""
        import numpy
        import pandas

        draw = self._native.sample_numbers if numbers else self._native.sample
        with Runner(quiet=quiet) as runner:
            drawn = draw(runner, whole_number("rows", rows, 0, 2**32), whole_number("seed", seed, 0))
        content = self.to_dict()
        columns: dict[str, Any] = {}
        for (name, states), packed in zip(content["states"].items(), drawn, strict=True):
            values = numpy.frombuffer(packed, numpy.float64 if numbers else numpy.uint8)
            is_number = numbers and "range" in content.get("nodes", {}).get(name, {})
            columns[name] = values if is_number else pandas.Categorical.from_codes(values.astype(numpy.int16), states)
        return pandas.DataFrame(columns)

    def save(self, path: Path, *, quiet: bool = False) -> None:
        """Writes the format that the extension names: .synod, .json, .bif, .xdsl, .net, .xmlbif or .dsc."""
        Runner(quiet=quiet).notes(self._native.save(path))

    def to_networkx(self) -> networkx.DiGraph:
        """The arcs. In a multinet, each has the `clusters` whose network holds it."""
        import networkx

        content, graph = self.to_dict(), networkx.DiGraph()
        for cluster, network in enumerate(content["networks"], 1):
            for child, parents in network["parents"].items():
                graph.add_node(child, states=content["states"][child])
                for parent in parents:
                    graph.add_edge(parent, child)
                    if "selector" in content:
                        graph.edges[parent, child].setdefault("clusters", []).append(str(cluster))
        return graph

    def to_svg(self) -> str:
        """The drawing that `synod show -o FILE.svg` writes."""
        return self._native.svg()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Model) and self._native == other._native

    def __reduce__(self) -> tuple[Callable[[bytes], Model], tuple[bytes]]:
        return _unpickle, (self._native.stored(),)

    def __repr__(self) -> str:
        return self._native.summary()

    def _repr_svg_(self) -> str:
        return self.to_svg()


def load(path: Path) -> Model:
    """Reads a model file in any format that Synod knows."""
    return Model(_native.Model(_native.read(path)))


def _unpickle(stored: bytes) -> Model:
    """Stored pickles name this function, so it keeps its name and its module."""
    return Model(_native.Model(("the pickled model", stored)))
