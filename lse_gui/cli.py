"""The command line."""

import io
import sys
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from importlib import import_module

from lse_gui.errors import InputError

_COMMANDS = {
    "fit": "print the fits, with no window",
    "export": "write a picture, the fitted data or a document, with no display",
    "sample": "draw samples from a model into a CSV file",
    "demos": "list the guided demos",
}
BAD_INPUT = 2


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    if arguments and arguments[0] in _COMMANDS:
        name = arguments.pop(0)
        parser = ArgumentParser(f"lse-gui {name}", description=_COMMANDS[name], allow_abbrev=False)
    else:
        name = "window"
        parser = ArgumentParser(
            "lse-gui",
            description="See least-squares estimation. With no command, opens the window.",
            epilog="commands:\n" + "\n".join(f"  lse-gui {key:8}{text}" for key, text in _COMMANDS.items()),
            formatter_class=RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
    command = import_module(f"lse_gui.commands.{name}")
    command.describe(parser)
    try:
        command.run(parser.parse_args(arguments))
    except InputError as error:
        print(f"lse-gui: {error}", file=sys.stderr)
        return BAD_INPUT
    return 0
