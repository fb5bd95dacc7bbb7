"""The command line."""

import io
import os
import sys
import traceback
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout
from importlib import import_module

from lse_gui.errors import InputError

_COMMANDS = {
    "fit": "print the fits, with no window",
    "export": "write a picture, the fitted data or a document, with no display",
    "sample": "draw samples from a model into a CSV file",
    "demos": "list the guided demos",
}
BAD_INPUT = 2
_INTERRUPTED = 130


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    # No matrix here is large enough to gain from threads, and on a busy machine waiting for them is slow.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if sys.stderr is None:
        return _run_without_console(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    return _run(arguments)


def _run_without_console(arguments: list[str]) -> int:
    """The Windows launcher has no streams, so what would have been printed is shown in a box."""
    from lse_gui.app import show_message

    with redirect_stdout(io.StringIO()) as output, redirect_stderr(io.StringIO()) as errors:
        try:
            status = _run(arguments)
        except Exception:
            traceback.print_exc()
            status = 1
    if text := (errors if status else output).getvalue().strip():
        show_message(text)
    return status


def _run(arguments: list[str]) -> int:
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
        sys.stdout.flush()
    except InputError as error:
        print(f"lse-gui: {error}", file=sys.stderr)
        return BAD_INPUT
    except BrokenPipeError:
        # The reader has seen enough. Python would otherwise fail again on flushing at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except SystemExit as parsed:
        return int(parsed.code or 0)
    except KeyboardInterrupt:
        return _INTERRUPTED
    return 0
