"""Every public name of release 0.1.0 is still there, and takes the calls that it took."""

import inspect
from functools import cached_property
from inspect import Parameter

import pytest
import synod


class Released:
    """The package, as the source of that release declares it. Add to this, and change nothing."""

    def demo(*, seed=None, threads=None, quiet=False): ...
    def panel(
        ratings=None,
        *,
        expert="expert",
        item=None,
        attribute=None,
        value=None,
        networks=None,
        clusters="auto",
        method=None,
        min_ratings=None,
        target=None,
        covariates=None,
        max_parents=None,
        pool=None,
        bootstrap=None,
        samples=None,
        representative=None,
        draws=None,
        study=None,
        ignore=(),
        seed=None,
        threads=None,
        quiet=False,
        **saved_as,
    ): ...
    def learn(
        table,
        *,
        method=None,
        target=None,
        score=None,
        ess=None,
        test=None,
        alpha=None,
        max_conditioning=None,
        min_rows_per_cell=None,
        max_parents=None,
        bins=None,
        restrict=None,
        maximize=None,
        prior=None,
        temper=None,
        bootstrap=None,
        threshold=None,
        subsample=None,
        executor=None,
        shards=32,
        study=None,
        ignore=(),
        seed=None,
        threads=None,
        quiet=False,
        **saved_as,
    ): ...
    def neighbors(
        table,
        variable,
        *,
        method=None,
        depth=None,
        test=None,
        alpha=None,
        max_conditioning=None,
        min_rows_per_cell=None,
        bins=None,
        study=None,
        ignore=(),
        seed=None,
        threads=None,
        quiet=False,
        **saved_as,
    ): ...
    def posterior(
        table,
        *,
        prior=None,
        temper=None,
        score=None,
        ess=None,
        sampler=None,
        steps=None,
        max_parents=None,
        bins=None,
        study=None,
        ignore=(),
        seed=None,
        threads=None,
        quiet=False,
        **saved_as,
    ): ...
    def review_prior(
        prior,
        *,
        table=None,
        temper=None,
        samples=None,
        study=None,
        ignore=(),
        seed=None,
        threads=None,
        quiet=False,
        **saved_as,
    ): ...

    class Model:
        @property
        def states(self): ...
        def to_dict(self, *, tables=False): ...
        def query(self, *variables, given=None, joint=False, map=False): ...
        def predict(self, table, target, *, keep=(), study=None, ignore=(), threads=None, quiet=False, **saved_as): ...
        def sample(self, rows, *, seed=1, quiet=False): ...
        def save(self, path, *, quiet=False): ...
        def to_networkx(self): ...
        def to_svg(self): ...
        def __eq__(self, other): ...
        def __reduce__(self): ...
        def __repr__(self): ...
        def _repr_svg_(self): ...

    def load(path): ...

    class Result:
        def to_dict(self): ...
        @property
        def notes(self): ...
        def save(self, folder): ...
        def to_svg(self): ...
        def __getitem__(self, key): ...
        def __iter__(self): ...
        def keys(self): ...
        def __repr__(self): ...
        def _repr_svg_(self): ...
        def _repr_html_(self): ...

    class Review(Result):
        def report(self): ...

    class Analysis(Result):
        def report(self): ...
        @property
        def model(self): ...
        @property
        def tables(self): ...

    class Panel(Analysis):
        @property
        def membership(self): ...
        def to_networkx(self): ...

    class Learned(Analysis):
        @property
        def edges(self): ...
        def to_networkx(self): ...

    class Posterior(Analysis):
        @property
        def edges(self): ...
        def to_networkx(self): ...

    class Neighbors(Result):
        @property
        def neighbors(self): ...
        @property
        def edges(self): ...
        def to_networkx(self): ...

    class SynodError(Exception): ...

    class InputError(SynodError, ValueError): ...

    class ReadError(InputError): ...

    class QueryError(InputError): ...

    class WriteError(SynodError, OSError): ...


SAVED_AS = {"separator": ",", "decimal": "point", "encoding": "utf-8", "header_line": 1, "sheet": None}
POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD, Parameter.VAR_POSITIONAL)
VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


def members(owner):
    kinds = (inspect.isfunction, inspect.isclass, lambda member: isinstance(member, property))
    return {name: member for name, member in vars(owner).items() if any(kind(member) for kind in kinds)}


NAMES = members(Released)
CLASSES = [name for name in NAMES if inspect.isclass(NAMES[name])]


def assert_takes_the_same_calls(released, present):
    old, new = (inspect.signature(function).parameters for function in (released, present))
    for place, (name, was) in enumerate(old.items()):
        if was.kind == Parameter.VAR_KEYWORD:
            inspect.signature(present).bind_partial(**SAVED_AS)
            continue
        assert name in new, f"`{name}` is gone"
        assert (name, new[name].kind, new[name].default) == (name, was.kind, was.default)
        assert was.kind not in POSITIONAL or list(new)[place] == name, f"`{name}` has moved"
    for name in new.keys() - old.keys():
        assert new[name].default is not Parameter.empty or new[name].kind in VARIADIC, f"`{name}` is new and required"


def test_names_are_exported():
    assert NAMES.keys() <= set(synod.__all__)
    assert isinstance(synod.VERSION, str)
    assert synod.__version__ == synod.VERSION


@pytest.mark.parametrize("name", [name for name in NAMES if name not in CLASSES])
def test_function(name):
    assert_takes_the_same_calls(NAMES[name], getattr(synod, name))


@pytest.mark.parametrize("name", CLASSES)
def test_base_classes(name):
    present = getattr(synod, name)
    for base in NAMES[name].__mro__:
        assert issubclass(present, getattr(synod, base.__name__) if base in NAMES.values() else base)
    if issubclass(present, Exception):
        assert getattr(synod.errors, name) is present


@pytest.mark.parametrize(
    ("owner", "name"), [(owner, name) for owner in CLASSES for base in NAMES[owner].__mro__ for name in members(base)]
)
def test_method_or_property(owner, name):
    released, present = (inspect.getattr_static(getattr(package, owner), name) for package in (Released, synod))
    if isinstance(released, property):
        assert isinstance(present, property | cached_property)
    else:
        assert inspect.isfunction(present)
        assert_takes_the_same_calls(released, present)


def test_keywords_on_how_a_table_was_saved(clinic):
    """No signature shows these, as they hide in `**saved_as`."""
    assert synod.neighbors(clinic, "age", **SAVED_AS).to_dict() == synod.neighbors(clinic, "age").to_dict()


def test_the_function_that_stored_pickles_name(fixtures):
    path = fixtures / "simulated_multinet_v1.synod"
    assert synod._model._unpickle(path.read_bytes()) == synod.load(path)
