import gzip

import pytest
from hypothesis import given
from hypothesis import strategies as st

from factkeep import limits
from factkeep.files.folder import FolderFiles
from factkeep.swap import lines

PIECES = st.lists(st.sampled_from([b"\n", b"\r\n", b"\r", b" ", b"{}", "\u2028".encode()]), max_size=20).map(b"".join)


@given(PIECES, st.integers(1, 7))
def test_lines_and_their_numbers_do_not_depend_on_where_chunks_end(content, size):
    found = list(lines.split(content[at : at + size] for at in range(0, len(content), size)))
    numbered = enumerate(content.splitlines(keepends=True), 1)
    assert [(position.line, line) for position, line in found] == [each for each in numbered if each[1].strip()]
    for done, (position, _) in enumerate(found, 1):
        assert list(lines.split(iter([content[position.offset :]]), position)) == found[done:]


@pytest.mark.parametrize("name", ["a.jsonl", "a.jsonl.gz"])
def test_reading_resumes_at_any_position(tmp_path, name):
    files, content = FolderFiles(tmp_path), b"\xef\xbb\xbf1\r\n\n2\n3"
    files.write(name, gzip.compress(content) if name.endswith("gz") else content)
    read = list(lines.values(files, files.stat(name)))
    assert [(position.line, value) for position, value in read] == [(1, 1), (3, 2), (4, 3)]
    for done, (position, _) in enumerate(read, 1):
        assert list(lines.values(files, files.stat(name), position)) == read[done:]


def test_a_line_may_be_exactly_as_long_as_the_limit():
    assert len(list(lines.split(iter([b"x" * limits.SWAP_LINE_BYTES + b"\r\n"])))) == 1


def test_a_line_without_end_is_refused_without_being_read():
    with pytest.raises(lines.BadSwapFileError, match="line 1: longer"):
        list(lines.split(iter(lambda: b"x" * 100_000, None)))


@pytest.mark.parametrize("line", [b"[" * 100_000, b"9" * 100_000], ids=["deep", "long"])
def test_json_too_large_for_the_parser_is_refused_by_line(tmp_path, line):
    files = FolderFiles(tmp_path)
    files.write("a.jsonl", b"{}\n" + line)
    with pytest.raises(lines.BadSwapFileError, match="line 2"):
        list(lines.values(files, files.stat("a.jsonl")))
