"""lse-gui demos: the guided demos, in teaching order."""

import json
from argparse import ArgumentParser, Namespace

from lse_gui.files.demos import demos


def describe(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print JSON")


def run(given: Namespace) -> None:
    listed = demos().values()
    if given.json:
        print(
            json.dumps(
                [{"name": demo.name, "title": demo.title, "steps": len(demo.steps)} for demo in listed]
            )
        )
    else:
        print("\n".join(f"{demo.name:25}{len(demo.steps)} steps  {demo.title}" for demo in listed))
