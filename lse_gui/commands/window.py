"""lse-gui: the window."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from lse_gui.commands.options import FILE_HELP, add_data_options, request_of
from lse_gui.errors import InputError
from lse_gui.files.demos import demo_steps


def describe(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("file", nargs="?", metavar="FILE", help=FILE_HELP)
    source.add_argument("--demo", metavar="NAME", help="start a demo, as `lse-gui demos` lists them")
    parser.add_argument("--present", action="store_true", help="start full screen, with large type")
    add_data_options(parser)


def run(given: Namespace) -> None:
    request = request_of(given)
    if given.file and not Path(given.file).is_file():
        raise InputError(f"There is no file named {given.file}.")
    if given.demo:
        demo_steps(given.demo)
    from lse_gui.app import launch

    launch(Path(given.file) if given.file else None, request, given.demo, given.present)
