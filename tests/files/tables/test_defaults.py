import json

import pytest

from lse_gui.cli import main
from lse_gui.files.tables import read_table
from lse_gui.model.choosing import choose_columns


@pytest.mark.parametrize(
    ("text", "chosen"),
    [
        (",a,b\n9,1,2\n3,4,7\n", ("a", "b")),
        (",Unnamed: 0,a,b\n0,0,1,2\n1,1,4,7\n", ("a", "b")),
        (",a,b\n2001,1,2\n2002,4,7\n", ("Column 1", "a")),
        (",a,b\n2024-01-05,1,2\n2024-01-06,4,7\n", ("Column 1", "a")),
        ("Gain,10,,0,5\n" + "".join(f",,,{n},{n % 4}\n" for n in range(1, 9)), ("Column 4", "Column 5")),
    ],
)
def test_row_numbers_and_settings_are_passed_over(text, chosen):
    variables = choose_columns(read_table(text).table)
    assert variables.x + variables.y == chosen


def test_unread_text_is_noted_for_the_columns_in_use(tmp_path, capsys):
    path = tmp_path / "flow.csv"
    path.write_text("x,y,z\n1,2,3\n2,Ice,4\n3,5,lost\n4,9,1\n")
    main(["fit", str(path), "--json"])
    notes = json.loads(capsys.readouterr().out)["notes"]
    assert notes == ["y has 1 unread cell, counted as missing: line 3 holds “Ice”."]
