"""Bayesian networks from experts who disagree, and from little data.

Each function is a command of the `synod` program, and its keywords are that command's flags.

>>> import synod
>>> panel = synod.demo()
>>> answer = panel.model.query("ware", given={"rim": "flared", "cluster": 2})
"""

from ._adjust import Adjustment, adjust
from ._commands import check, demo, learn, neighbors, panel, posterior, review_prior
from ._convert import convert
from ._effect import Effect, effect
from ._impute import impute
from ._inspect import Inspection, inspect
from ._model import Model, load
from ._native import VERSION
from ._result import Result
from ._results import Analysis, Check, Learned, Neighbors, Panel, Posterior, Review
from .errors import InputError, QueryError, ReadError, SynodError, WriteError

__version__ = VERSION
__all__ = [
    "Adjustment",
    "Analysis",
    "Check",
    "Effect",
    "InputError",
    "Inspection",
    "Learned",
    "Model",
    "Neighbors",
    "Panel",
    "Posterior",
    "QueryError",
    "ReadError",
    "Result",
    "Review",
    "SynodError",
    "WriteError",
    "adjust",
    "check",
    "convert",
    "demo",
    "effect",
    "impute",
    "inspect",
    "learn",
    "load",
    "neighbors",
    "panel",
    "posterior",
    "review_prior",
]
