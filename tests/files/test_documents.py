import json
import os
import zipfile
from dataclasses import replace
from functools import reduce
from operator import getitem
from pathlib import Path

import msgspec
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lse_gui.errors import InputError
from lse_gui.files.demos import demo_steps, demos
from lse_gui.files.documents import load_document, save_document, title_of
from lse_gui.files.opening import Request, open_source
from lse_gui.files.results import save_fitted
from lse_gui.model.analysis import analyse
from lse_gui.model.document import Document, Grip
from lse_gui.model.edits import hold
from lse_gui.model.example import example
from lse_gui.model.preparing import prepared
from lse_gui.model.remarks import notes, rows_left_out
from lse_gui.model.settings import Display, Fits, Variables
from lse_gui.model.table import Column, Origin, Table
from tests.files.specimens import contents, every_field

VERSION_1 = Path(__file__).with_name("version1.lse")


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return tmp_path_factory.mktemp("documents") / "work.lse"


def round_trip(document, path):
    save_document(document, path)
    return load_document(path)


def members():
    with zipfile.ZipFile(VERSION_1) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(path, changes, compression=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, data in (members() | changes).items():
            archive.writestr(name, data)
    return path


@st.composite
def documents(draw):
    rows = draw(st.integers(0, 8))
    names = draw(st.lists(st.text(min_size=1, max_size=5), min_size=2, max_size=4, unique=True))

    def cells(values):
        return np.array(draw(st.lists(values, min_size=rows, max_size=rows)), float)

    columns, values = [], []
    for name in names:
        kind = draw(st.sampled_from(["number", "date", "time", "text"]))
        labels = tuple(draw(st.lists(st.text(), min_size=1, max_size=3, unique=True))) * (kind == "text")
        present = st.integers(0, len(labels) - 1) if labels else st.floats(-1e150, 1e150)
        values.append(cells(present | st.just(np.nan)))
        unread = {int(row): draw(st.text()) for row in np.flatnonzero(np.isnan(values[-1]))[:2]}
        columns.append(Column(name, kind, draw(st.text(max_size=3)), labels, unread))
    origin = Origin(np.arange(2, 2 + draw(st.integers(0, rows)), dtype=np.int32))
    span = st.none() | st.lists(st.floats(-1e150, 1e150), min_size=2, max_size=2, unique=True).map(
        sorted
    ).map(tuple)
    shown = st.frozensets(st.sampled_from(["mean", "llse", "qlse", "polynomial", "mmse"]))
    return Document(
        Table.of(columns, values, origin, cells(st.integers(0, 2)).astype(np.uint8)),
        variables=Variables((names[0],), (names[1],)),
        fits=Fits(draw(shown), draw(st.integers(0, 10))),
        display=Display(draw(span), draw(span)),
        title=draw(st.text()),
    )


@given(documents())
def test_a_document_comes_back_bit_for_bit(path, document):
    assert contents(round_trip(document, path)) == contents(document)
    assert title_of(path) == document.title


def test_a_table_of_many_blocks(path):
    x = np.random.default_rng(0).normal(size=300_001)
    origin = Origin(np.arange(len(x), dtype=np.int32))
    document = Document(Table.of([Column("x"), Column("y")], [x, -x], origin))
    written, read = [], []
    save_document(document, path, written.append)
    assert contents(load_document(path, read.append)) == contents(document)
    for shares in (written, read):
        assert len(shares) > 2 and shares == sorted(shares) and shares[-1] == 1


@pytest.mark.parametrize("name", demos())
def test_every_demo_is_a_lesson_that_can_be_saved(path, name):
    lesson = Document(steps=demo_steps(name))
    assert contents(round_trip(lesson, path)) == contents(lesson)


def test_points_in_the_hand_and_numpy_numbers_are_saved(path):
    document = hold(example(), Grip(np.array([0])), np.array([4.5]), np.array([9.0]))
    saved = round_trip(document.with_display(x_range=(np.float64(0), np.int64(7))), path)
    assert (saved.table.cells(0)[0], saved.table.cells(1)[0], saved.display.x_range) == (4.5, 9, (0, 7))


def test_a_file_name_that_is_not_text_can_be_saved(tmp_path, path):
    source = tmp_path / "caf\udce9.csv"
    try:
        source.write_text("x,y\n1,2\n")
    except (OSError, UnicodeError):
        pytest.skip("this file system takes only text as names")
    assert round_trip(open_source(source, Request()).document, path).title == "caf?.csv"


def test_version_1_opens_whole():
    document = load_document(VERSION_1)
    assert contents(document) == contents(every_field())
    assert document.steps[0].scene.table is document.table


def test_version_1_has_every_setting_away_from_its_default():
    document = load_document(VERSION_1)
    experiment = document.steps[1].scene.experiment
    index = json.loads(members()["document.json"])["scene"]
    saved = index["variables"] | index["fits"] | index["display"] | index["experiment"]
    saved |= index["experiment"]["guess"]
    for part in (document.variables, document.fits, document.display, experiment, experiment.guess):
        for field in msgspec.structs.fields(part):
            # A field that was added later is not in the file.
            assert field.name not in saved or getattr(part, field.name) != field.default


def test_a_document_that_was_zipped_again(path):
    assert contents(load_document(zipped(path, {}, zipfile.ZIP_DEFLATED))) == contents(every_field())


def test_a_newer_version_is_refused_by_its_number(path):
    zipped(path, {"document.json": '{"format": "lse-gui document", "version": 7, "scene": "new"}'})
    with pytest.raises(InputError, match=r"^work.lse is a version 7 document.*Update lse-gui"):
        load_document(path)


def test_what_is_no_document_is_refused_by_name(tmp_path):
    (tmp_path / "text.lse").write_text("x,y\n1,2\n")
    (tmp_path / "folder.lse").mkdir()
    zipfile.ZipFile(tmp_path / "other.lse", "w").close()
    for name in ("text.lse", "folder.lse", "other.lse", "absent.lse"):
        with pytest.raises(InputError, match=name):
            load_document(tmp_path / name)


def test_a_changed_byte_is_harmless_or_refused(path):
    whole, expected, random = VERSION_1.read_bytes(), contents(every_field()), np.random.default_rng(1)
    refused = 0
    # The archive's directory is at the end, and has the most ways to go wrong.
    for place in [*random.integers(len(whole), size=200), *range(len(whole) - 400, len(whole))]:
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 1 << random.integers(8)]) + whole[place + 1 :])
        try:
            assert contents(load_document(path)) == expected
        except InputError as error:
            assert "work.lse" in str(error)
            refused += 1
    assert refused > 200


def test_a_document_cut_short_is_refused(path):
    whole = VERSION_1.read_bytes()
    for length in range(0, len(whole), 97):
        path.write_bytes(whole[:length])
        with pytest.raises(InputError, match="damaged"):
            load_document(path)


def places(value, trail=()):
    inner = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, item in inner:
        yield (*trail, key)
        yield from places(item, (*trail, key))


def is_usable_or_refused(path):
    try:
        document = load_document(path)
    except InputError as error:
        return "work.lse" in str(error)
    for scene in (document, *(step.scene for step in document.steps)):
        analysis = prepared(analyse(scene))
        notes(analysis), list(rows_left_out(analysis))
        if analysis.sampled:
            save_fitted(analysis, path.with_suffix(".csv"))
    return contents(round_trip(document, path)) == contents(document)


PLACES = list(places(json.loads(members()["document.json"])))
ODD_VALUES = [None, True, -1, 0, 1, 3, 10**9, 10**30, 1e150, 0.5, [], [1], [2, 1], [1, 2, 3], {}, {"99": "a"}]
ODD_VALUES += [
    "",
    "pot",
    "w",
    "day",
    "X",
    "text",
    "date",
    ["pot"],
    ["w", "w"],
    ["Z"],
    "none",
    "online",
    "Y = 1/0",
]


@settings(max_examples=int(os.environ.get("FUZZ", 250)))
@given(st.lists(st.tuples(st.sampled_from(PLACES), st.sampled_from(ODD_VALUES)), min_size=1, max_size=2))
def test_an_edited_index_is_usable_or_refused(path, edits):
    index = json.loads(members()["document.json"])
    for (*trail, key), value in sorted(edits, key=lambda edit: -len(edit[0])):
        reduce(getitem, trail, index)[key] = value
    assert is_usable_or_refused(zipped(path, {"document.json": json.dumps(index)}))


@given(st.sampled_from([name for name in members() if name.startswith("table0")]), st.data())
def test_edited_cells_are_usable_or_refused(path, name, data):
    size = len(members()[name])
    floats = st.lists(st.floats(), min_size=5, max_size=5).map(lambda cells: np.array(cells).tobytes())
    cells = data.draw(floats | st.binary(min_size=size, max_size=size))
    assert is_usable_or_refused(zipped(path, {name: cells}))


def test_a_lesson_stores_a_shared_table_once(path):
    lesson = every_field()
    save_document(replace(lesson, steps=lesson.steps[:1] * 5), path)
    with zipfile.ZipFile(path) as archive:
        assert {name.partition("/")[0] for name in archive.namelist()} == {"document.json", "table0"}
