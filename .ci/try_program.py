"""Uses an installed or bundled `lse-gui` from an empty folder, reaching each library that loads late.

Usage: try_program.py PATH_OF_LSE_GUI
"""

import json
import math
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import openpyxl

ROWS = [("Größe", "Länge"), (0, 1), (0, 3), (1, 4), (1, 6), (2, 4), (2, 6)]
SIGNATURES = {"png": b"\x89PNG", "svg": b"<?xml", "pdf": b"%PDF", "lse": b"PK"}


def try_program(program: Path, folder: Path) -> None:
    def run(line: str) -> bytes:
        return subprocess.check_output([program, *line.split()], cwd=folder, timeout=300)

    (folder / "table.csv").write_text("".join(f"{x};{y}\n" for x, y in ROWS), "cp1252")
    book = openpyxl.Workbook()
    for row in ROWS:
        book.active.append(row)
    book.save(folder / "table.xlsx")
    for name in ("table.csv", "table.xlsx"):
        report = json.loads(run(f"fit {name} --absolute --json"))
        assert (report["x"], report["llse"]["coefficients"]) == (["Größe"], [2.5, 1.5]), report
        assert math.isclose(report["absolute"]["mae"], 1), report

    # Given the sum of two like variables, each is expected to be half of it.
    (folder / "sum.model").write_text("Y ~ Gamma(2.5, 1)\nZ ~ Gamma(2.5, 1)\nX = Y + Z\n")
    report = json.loads(run("fit sum.model --at 3 --json"))
    assert math.isclose(report["mmse"]["at"][0], 1.5, rel_tol=1e-3), report
    run("sample sum.model -n 10 -o draws.csv")
    assert len((folder / "draws.csv").read_bytes().splitlines()) == 11

    for suffix, signature in SIGNATURES.items():
        run(f"export table.csv -o out.{suffix}")
        assert (folder / f"out.{suffix}").read_bytes().startswith(signature), suffix
    for demo in json.loads(run("demos --json"))[::6]:
        run(f"export --demo {demo['name']} --step {demo['steps']} --view window -o {demo['name']}.png")
        assert (folder / f"{demo['name']}.png").stat().st_size > 20_000, demo


if __name__ == "__main__":
    with TemporaryDirectory() as empty:
        try_program(Path(sys.argv[1]).absolute(), Path(empty))
    print("The commands work.")
