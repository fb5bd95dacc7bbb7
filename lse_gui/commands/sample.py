"""lse-gui sample: independent draws from a model, as CSV."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lse_gui.commands.options import protect_input
from lse_gui.errors import InputError
from lse_gui.files.opening import Request, open_source
from lse_gui.files.results import write_csv
from lse_gui.model.modelling import model_of

_MOST = 20_000_000


def describe(parser: ArgumentParser) -> None:
    parser.add_argument("model", metavar="MODEL", help="a .model text, or a .lse document that holds one")
    parser.add_argument("-n", dest="count", type=int, required=True, metavar="K", help="how many draws")
    parser.add_argument("--seed", type=int, metavar="S", help="the same seed gives the same draws")
    parser.add_argument("-o", dest="out", required=True, metavar="OUT.csv")


def run(given: Namespace) -> None:
    source, out = Path(given.model), Path(given.out)
    if not 1 <= given.count <= _MOST:
        raise InputError(f"-n must be from 1 to {_MOST:,}.")
    if given.seed is not None and given.seed < 0:
        raise InputError("--seed must be 0 or more.")
    protect_input(source, out)
    if out.suffix.lower() != ".csv":
        raise InputError(f"The output's name must end in .csv; {out.name} does not.")
    if (text := open_source(source, Request()).document.model) is None:
        raise InputError(f"{source.name} holds data, not a model to draw from.")
    write_csv(iter([list(model_of(text).sample(given.count, given.seed).items())]), out)
