"""Turn a language model's replies into records that you can answer for.

This package drives the seam binary that it was installed with, which does all the judging.
"""

from ._parser import Parser, parse
from ._process import SeamError
from ._result import Correction, Doubt, Doubted, Fault, NeedsPerson, Rejected, Result, Suggestion
from ._store import Record, Store

__all__ = [
    "Correction",
    "Doubt",
    "Doubted",
    "Fault",
    "NeedsPerson",
    "Parser",
    "Record",
    "Rejected",
    "Result",
    "SeamError",
    "Store",
    "Suggestion",
    "parse",
]
