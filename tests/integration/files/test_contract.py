"""What holds for files in S3 and in a folder alike."""

import os
import shutil

import boto3
import pytest
from moto import mock_aws

from factkeep import errors
from factkeep.files import s3
from factkeep.files.folder import FolderFiles
from factkeep.files.interface import FileChangedError, FileMissingError
from factkeep.files.paths import BadPathError

LARGE = os.urandom(1024) * (s3.PART_BYTES // 1024 + 1500)


@pytest.fixture(params=["folder", "s3"])
def area(request, tmp_path, monkeypatch):
    """Makes areas that are neighbours in one bucket or folder."""
    if request.param == "folder":
        yield lambda name: FolderFiles(tmp_path / name)
        return
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    with mock_aws():
        client = boto3.client("s3", region_name="us-east-1", aws_access_key_id="test", aws_secret_access_key="test")
        client.create_bucket(Bucket="files")
        yield lambda name: s3.S3Files("files", name, client)
        assert not client.list_multipart_uploads(Bucket="files").get("Uploads")


@pytest.fixture
def files(area):
    return area("one")


@pytest.mark.parametrize("content", [b"", b"a\nb", LARGE], ids=["empty", "small", "large"])
def test_a_file_reads_back_as_written(files, content):
    with files.create("./déjà vu/a+b.bin") as stream:
        for start in range(0, len(content), 100_000):
            stream.write(content[start : start + 100_000])
    info = files.stat("déjà vu/a+b.bin")
    assert (info.path, info.size) == ("déjà vu/a+b.bin", len(content))
    with files.open(info.path, version=info.version) as stream:
        assert stream.read() == content


@pytest.mark.parametrize("offset", [0, 1, 4, 7])
def test_reading_can_start_at_an_offset(files, offset):
    files.write("a", b"one\ntwo")
    with files.open("a", offset=offset) as stream:
        assert b"".join(stream) == b"one\ntwo"[offset:]


@pytest.mark.parametrize("content", [b"new", LARGE], ids=["small", "large"])
def test_a_write_shows_only_when_complete(files, content):
    files.write("a", b"old")

    def fail_halfway():
        with files.create("a") as stream:
            stream.write(content)
            stream.flush()
            assert [(info.path, info.size) for info in files.list()] == [("a", 3)]
            raise ZeroDivisionError

    with pytest.raises(ZeroDivisionError):
        fail_halfway()
    assert files.read("a", limit=10) == b"old"


def test_a_pinned_version_is_never_answered_with_another(files):
    files.write("a", b"first")
    version = files.stat("a").version
    files.write("a", b"other")
    with pytest.raises(FileChangedError):
        files.open("a", version=version)


def test_an_open_stream_outlives_a_replacement(files):
    files.write("a", b"first")
    with files.open("a") as stream:
        files.write("a", b"other")
        assert stream.read() == b"first"


@pytest.mark.parametrize("path", ["nothing", "folder", "folder/a/below", "."])
def test_only_files_exist(files, path):
    files.write("folder/a", b"")
    assert files.stat(path) is None
    with pytest.raises(FileMissingError):
        files.open(path)
    files.delete(path)
    assert files.stat("folder/a")


def test_listing_is_ordered_by_path_and_can_continue(files):
    names = ["a-b", "a.txt", "a/b", "a/c/d", "ab", "b", "é"]
    for name in reversed(names):
        files.write(name, b"x")

    def listed(*prefix, **after):
        return [info.path for info in files.list(*prefix, **after)]

    assert listed() == names
    assert listed("./a/") == ["a/b", "a/c/d"]
    assert listed("a") == names[:5]
    assert listed("nothing/") == []
    for position, name in enumerate(names):
        assert listed(after=name) == names[position + 1 :]
    assert next(files.list("b")).version == files.stat("b").version


def test_deleting_twice_is_harmless(files):
    files.write("a", b"x")
    files.delete("a")
    files.delete("a")
    assert list(files.list()) == []


def test_an_area_cannot_reach_its_neighbour(area):
    files = area("one")
    area("one2").write("secret", b"x")
    assert list(files.list()) == []
    for use in (files.stat, files.open, files.list, files.delete, lambda path: files.write(path, b"")):
        with pytest.raises(BadPathError):
            use("../one2/secret")
    for sign in (files.upload_url, files.download_url):
        with pytest.raises(BadPathError):
            sign("../one2/secret", seconds=60)


def test_a_whole_read_has_a_limit(files):
    files.write("a", b"12345")
    with pytest.raises(errors.TooLargeError, match="4 bytes"):
        files.read("a", limit=4)


def test_a_link_does_not_lead_out_of_a_folder(tmp_path):
    FolderFiles(tmp_path).write("outside/secret", b"x")
    files = FolderFiles(tmp_path / "area")
    files.write("a", b"")
    (tmp_path / "area/folder").symlink_to(tmp_path / "outside")
    (tmp_path / "area/file").symlink_to(tmp_path / "outside/secret")
    assert [info.path for info in files.list()] == ["a"]
    for path in ("file", "folder/secret"):
        with pytest.raises(BadPathError):
            files.open(path)
        with pytest.raises(BadPathError):
            files.write(path, b"")


def test_a_folder_notices_a_file_rewritten_in_place(tmp_path):
    files = FolderFiles(tmp_path)
    files.write("a", b"first")
    with files.open("a") as stream:
        (tmp_path / "a").write_bytes(b"rewritten")
        with pytest.raises(FileChangedError):
            stream.read()


def test_a_file_and_a_folder_cannot_share_a_name(tmp_path):
    files = FolderFiles(tmp_path)
    files.write("a/b", b"")
    for path in ("a", "a/b/c"):
        with pytest.raises(errors.ConflictError):
            files.write(path, b"")
    assert [path.name for path in tmp_path.rglob("*")] == ["a", "b"]


def test_a_folder_goes_with_its_last_file(tmp_path):
    files = FolderFiles(tmp_path)
    for path in ("a/b/c/1", "a/2"):
        files.write(path, b"")
    files.delete("a/b/c/1")
    assert [path.name for path in tmp_path.rglob("*")] == ["a", "2"]
    files.delete("a/2")
    assert list(tmp_path.iterdir()) == []


def test_a_copied_folder_keeps_its_versions(tmp_path):
    files = FolderFiles(tmp_path / "one")
    files.write("a", b"x")
    assert FolderFiles(shutil.copytree(files.root, tmp_path / "two")).stat("a") == files.stat("a")
