import gzip
import json

import pytest

from factkeep.files.folder import FolderFiles
from factkeep.swap import folders, source

LINES = b'{"fact_text": "a"}\n\n{"fact_text": "b"}\n'
PACKED = gzip.compress(LINES)


def folder_of(tmp_path, kind, payload=None, listed=None, **changes):
    name, content = (folders.PACKED_PAYLOAD, PACKED) if kind == "packed" else (folders.PAYLOAD, LINES)
    written = folders.Written(name, len(content), folders.digest([content]), folders.digest([LINES]), 2, "id")
    manifest = json.loads(
        folders.snapshot_manifest(written) if kind == "v2" else folders.package_manifest(written, "m", 1)
    )
    manifest["files"][name].update(listed or {})
    files = FolderFiles(tmp_path)
    files.write(f"f/{name}", payload or content)
    files.write("f/manifest.json", json.dumps(manifest | changes).encode())
    return files


@pytest.mark.parametrize("kind", ["v2", "package", "packed"])
def test_a_sound_folder_gives_its_payload(tmp_path, kind):
    assert source.pin(folder_of(tmp_path, kind), "f").path.startswith("f/memories.jsonl")


@pytest.mark.parametrize(
    ("kind", "changes", "reason"),
    [
        ("v2", {"format": "hotmem-snapshot-v3"}, "unsupported_format"),
        ("v2", {"schema_version": 3, "files": "in a new shape"}, "unsupported_schema"),
        ("v2", {"files": []}, "malformed"),
        ("v2", {"files": {}, "overall_sha256": None}, "missing_file"),
        ("v2", {"files": {"../x": {"size": 1, "sha256": ""}}}, "path_escape"),
        ("v2", {"files": {"gone": {"size": 1, "sha256": ""}}}, "missing_file"),
        ("v2", {"payload": LINES + b" "}, "mismatch"),
        ("v2", {"overall_sha256": "0"}, "mismatch"),
        ("package", {"schema_version": 2}, "unsupported_schema"),
        ("package", {"files": {}}, "missing_payload"),
        ("package", {"payload": LINES + b" "}, "size_mismatch"),
        ("package", {"payload": LINES.upper()}, "digest_mismatch"),
        ("package", {"record_count": 3}, "record_count_mismatch"),
        ("packed", {"listed": {"decompressed_sha256": None}}, "missing_decompressed_digest"),
        ("packed", {"listed": {"decompressed_sha256": "0"}}, "decompressed_digest_mismatch"),
        ("packed", {"payload": PACKED[:-8] + bytes(8)}, "corrupt_compression"),
    ],
)
def test_each_fault_has_its_reason(tmp_path, kind, changes, reason):
    with pytest.raises(folders.FolderError) as caught:
        source.pin(folder_of(tmp_path, kind, **changes), "f")
    assert caught.value.meta["reason"] == reason


def test_without_a_manifest_a_folder_needs_a_payload(tmp_path):
    files = FolderFiles(tmp_path)
    files.write("f/notes.txt", b"")
    with pytest.raises(folders.FolderError, match="missing_manifest"):
        source.pin(files, "f")
    files.write("f/memories.jsonl", LINES)
    assert source.pin(files, "f").path == "f/memories.jsonl"
