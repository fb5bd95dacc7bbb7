import errno
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from lse_gui.errors import Cancelled, InputError
from lse_gui.files.documents import load_document, save_document
from lse_gui.files.saving import name_for
from lse_gui.model.example import example
from tests.files.specimens import contents, every_field

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits, modes or links")

PRELUDE = """
import os, sys
from pathlib import Path
from lse_gui.files.documents import save_document
from lse_gui.model.example import example
"""


@pytest.fixture
def old(tmp_path):
    save_document(every_field(), tmp_path / "work.lse")
    return tmp_path / "work.lse"


def is_as_it_was(old):
    return contents(load_document(old)) == contents(every_field()) and list(old.parent.iterdir()) == [old]


def errors_of(script, old):
    run = [sys.executable, "-c", PRELUDE + script + "\nsave_document(example(), Path('work.lse'))"]
    return subprocess.run(run, cwd=old.parent, capture_output=True, text=True).stderr


def test_being_killed_during_a_save(old):
    script = "save_document(example(), Path(sys.argv[1]), lambda done: done > 0.5 and input('half way\\n'))"
    run = [sys.executable, "-c", PRELUDE + script, old]
    with subprocess.Popen(run, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "half way\n"
        process.kill()
    assert contents(load_document(old)) == contents(every_field())
    save_document(example(), old)
    assert contents(load_document(old)) == contents(example())


@posix_only
def test_running_out_of_room_half_way(old):
    errors = errors_of("import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (1500, 1500))", old)
    assert "Could not write work.lse: File too large. The earlier file is unchanged." in errors
    assert is_as_it_was(old)


def test_a_disk_that_turns_out_full_at_the_end(old, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match=r"No space left on device\. The earlier file is unchanged"):
        save_document(example(), old)
    assert is_as_it_was(old)


@posix_only
@pytest.mark.parametrize(("folder", "file", "why"), [(0o555, 0o666, "denied"), (0o777, 0o444, "read-only")])
def test_a_read_only_folder_or_file(folder, file, why):
    # Nothing is read-only to root, so the process gives that up, in a folder that any user can reach.
    with tempfile.TemporaryDirectory() as place:
        save_document(every_field(), old := Path(place) / "work.lse")
        old.chmod(file)
        old.parent.chmod(folder)
        errors = errors_of("if not os.getuid(): os.setuid(65534)", old)
        assert f"{why}. The earlier file is unchanged." in errors
        assert is_as_it_was(old)


def test_cancelling(old):
    def cancel(done):
        if done > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        save_document(example(), old, cancel)
    assert is_as_it_was(old)


@pytest.mark.parametrize("name", ["absent/work.lse", "folder", "work.lse/inside.lse", "x" * 300])
def test_places_that_cannot_be_written(old, name):
    (old.parent / "folder").mkdir()
    with pytest.raises(InputError, match=f"Could not write {Path(name).name}"):
        save_document(example(), old.parent / name)


@posix_only
def test_a_link_and_a_private_file_stay_so(old):
    old.chmod(0o600)
    (link := old.with_name("link.lse")).symlink_to(old)
    save_document(example(), link)
    assert link.is_symlink() and old.stat().st_mode & 0o777 == 0o600
    assert load_document(old).title == example().title


@pytest.mark.parametrize(
    ("title", "name"),
    [("run.csv", "run"), ("E[Y|X]: a/b?", "E[Y X] a b"), ("p = 0.25", "p = 0 25"), ("", "Untitled")],
)
def test_suggested_names(title, name):
    assert name_for(title) == name
