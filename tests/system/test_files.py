import os
import random
import tracemalloc

import pytest

from apm_tui.system import files as module
from apm_tui.system.files import MAX_LINE_CHARACTERS, Files

TEXT = "# Título\n\n日本語\n"


@pytest.fixture
def files(tmp_path):
    (tmp_path / "root").mkdir()
    (tmp_path / "outside.md").write_text("private")
    return Files(tmp_path / "root")


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_marks_and_line_ends_read_like_a_clean_file(files, encoding, end):
    (files.root / "a.md").write_bytes(("\ufeff" + TEXT.replace("\n", end)).encode(encoding))
    assert (files.text("a.md"), files.take_problems()) == (TEXT, [])


def sparse_gigabytes(path):
    with path.open("wb") as file:
        file.truncate(3 * 2**30)


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (sparse_gigabytes, "is 3,072 MiB; the limit is 16 MiB"),
        (lambda path: path.write_bytes(random.Random(1).randbytes(50_000)), "is not text"),
        (lambda path: path.write_text("x" * (MAX_LINE_CHARACTERS + 1)), "a line of 200,001 characters"),
        (lambda path: path.write_text("\n" * 500_001), "has 500,001 lines; the limit is 500,000"),
        (lambda path: os.mkfifo(path), "is not a regular file"),
        (lambda path: path.mkdir(), "is not a regular file"),
        (lambda path: path.symlink_to("../outside.md"), "leads out of the workspace"),
        (lambda path: path.symlink_to(path.name), "cannot be read"),
    ],
)
def test_what_is_no_ordinary_file_is_a_problem_with_its_cause(files, make, cause):
    make(files.root / "a.md")
    assert files.text("a.md") is None
    (problem,) = files.take_problems()
    assert (problem.path, problem.level) == ("a.md", "fail")
    assert cause in problem.text


def test_no_path_leads_out_but_a_link_inside_is_followed(files):
    (files.root / "up").symlink_to("..")
    (files.root / "b.md").write_text("x" * MAX_LINE_CHARACTERS)
    (files.root / "a.md").symlink_to("b.md")
    for path in ("../outside.md", "up/outside.md", str(files.root.parent / "outside.md"), "nul\0"):
        assert files.text(path) is None
    assert files.listing("up") == []
    assert len(files.text("a.md")) == MAX_LINE_CHARACTERS


def test_a_stray_byte_is_named_and_the_rest_is_read(files):
    (files.root / "a.md").write_bytes(b"one\ncaf\xe9\n")
    assert files.text("a.md") == "one\ncaf\ufffd\n"
    assert [(one.line, one.level) for one in files.take_problems()] == [(2, "warn")]


def test_the_last_good_value_stays_marked_until_the_file_reads_again(files):
    for content, value, outdated in ((b"1", 1, False), (b"\0", 1, True), (b"2", 2, False)):
        (files.root / "a").write_bytes(content)
        parsed = files.parsed("a", int)
        assert (parsed.value, parsed.outdated, bool(files.take_problems())) == (value, outdated, outdated)


def test_a_passing_failure_is_not_remembered(files, monkeypatch):
    def no_descriptors(*_):
        raise OSError(24, "Too many open files")

    (files.root / "a.md").write_text("here")
    monkeypatch.setattr(module, "_SETTLED_SECONDS", -1)
    with monkeypatch.context() as patch:
        patch.setattr(module, "_read", no_descriptors)
        assert files.text("a.md") is None
    assert files.text("a.md") == "here"


def test_reading_a_small_file_takes_little_memory(tmp_path):
    (tmp_path / "report.md").write_text("Done.\n")
    tracemalloc.start()
    try:
        assert Files(tmp_path).text("report.md") == "Done.\n"
        assert tracemalloc.get_traced_memory()[1] < 2**20
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(("grown", "read"), [(60, 60), (500, 100)])
def test_a_file_that_grows_after_its_stat_is_read_up_to_the_limit(tmp_path, monkeypatch, grown, read):
    file = tmp_path / "report.md"
    file.write_text("a")
    status = file.stat()
    file.write_text("a" * grown)
    monkeypatch.setattr(module, "MAX_FILE_BYTES", 100)
    assert module._read(str(file), status) == "a" * read
