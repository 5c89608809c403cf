import random

import pytest

from factkeep import deadline
from factkeep.errors import InvalidInputError, UnavailableError
from factkeep.files.folder import FolderFiles
from factkeep.handoff import format as fmt
from factkeep.handoff import local, prepare
from factkeep.handoff.errors import BadSourceError, ConsentMissingError, OutputTakenError
from factkeep.handoff.location import Location
from tests.unit.handoff.samples import (
    CONSENT,
    EXPORT_LINES,
    GOAL,
    ClaudeLog,
    CodexLog,
    orchard,
    prepared,
    write_export,
)

TOKEN = "sk-ant-" + "Zq7" * 10


@pytest.fixture
def export(tmp_path):
    return write_export(tmp_path / "export")


@pytest.mark.parametrize("consent", [None, "", " \n"])
def test_without_consent_no_file_is_touched(consent):
    untouchable = Location(files=None, path="x", shown="x")

    with pytest.raises(ConsentMissingError):
        prepare.prepare(untouchable, untouchable, consent=consent)


def test_mode_and_session_are_checked(export):
    with pytest.raises(InvalidInputError, match="mode must be"):
        prepared(export, "full")
    with pytest.raises(BadSourceError, match="holds session 'orchard-1'"):
        prepared(export, session="other")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ({"type": "turn", "role": "user", "text": " "}, "text is missing or blank"),
        ({"type": "turn", "role": "user", "text": "a\0b"}, "text contains a NUL"),
        ({"type": "turn", "role": "\ud800", "text": "a"}, "role contains a lone surrogate"),
        ({"type": "decision", "text": ["a"]}, "text must be a string"),
        ({"type": "decision", "text": "a", "id": "n1"}, "id repeats"),
        ({"type": "decision", "text": "a", "seq": 1}, "seq must be an integer above 1"),
        ({"type": "memory_item", "identifier": "u", "fact": "a", "importance": 7}, "importance must be"),
    ],
)
def test_a_bad_export_line_is_named_and_nothing_is_written(tmp_path, line, words):
    with pytest.raises(BadSourceError, match=f"session.jsonl, line 2: {words}"):
        prepared(write_export(tmp_path / "export", [EXPORT_LINES[1], line]))
    assert not (tmp_path / "package").exists()


@pytest.mark.parametrize("files", [{"notes.txt": "mine"}, {"memories.jsonl": "{}", "manifest.json": '{"format": "x"}'}])
def test_an_output_with_other_files_is_left_alone(export, tmp_path, files):
    (output := tmp_path / "package").mkdir()
    for name, text in files.items():
        (output / name).write_text(text)

    with pytest.raises(OutputTakenError):
        prepared(export)
    assert {file.name: file.read_text() for file in output.iterdir()} == files


def test_an_earlier_package_is_replaced_and_files_beside_it_stay(export):
    earlier = prepared(export, "resume")
    (earlier.path / "notes.txt").write_text("mine")

    later = prepared(export, "archive")

    assert later.manifest["mode"] == "archive"
    assert {file.name for file in later.path.iterdir()} == {*later.manifest["files"], fmt.MANIFEST, "notes.txt"}


@pytest.mark.parametrize("failing_step", range(5))
def test_a_package_is_visible_only_when_complete_and_a_retry_works(export, tmp_path, monkeypatch, failing_step):
    earlier = prepared(export, "resume")
    path_type = type(tmp_path)
    replace, steps = path_type.replace, iter(range(5))

    def fail_once(self, target):
        if next(steps) == failing_step:
            raise UnavailableError("no space")
        return replace(self, target)

    with monkeypatch.context() as patch:
        patch.setattr(path_type, "replace", fail_once)
        files = FolderFiles(tmp_path)
        with pytest.raises(UnavailableError):
            prepare.prepare(
                Location.within(files, "export"), Location.within(files, "package"), consent=CONSENT, mode="archive"
            )

    report = local.inspect(earlier.path)
    assert (
        report.get("handoff_id") == earlier.manifest["handoff_id"]
        if report["valid"]
        else (report["failure"]["reason"] == "missing_manifest")
    )
    assert prepared(export).manifest["mode"] == "archive"


def test_a_secret_in_any_string_of_an_export_stays_out(tmp_path):
    def spiked(record):
        return {
            key: f"{value} {TOKEN}" if key != "type" and isinstance(value, str) else value
            for key, value in record.items()
        }

    lines = [spiked({"id": f"n{n}", "timestamp": "t"} | line) | {TOKEN: 1} for n, line in enumerate(EXPORT_LINES)]
    lines += [{"type": TOKEN}, {"type": "memory_item", "identifier": "u", "fact": "f", "tags": [TOKEN]}]
    lines += [{"type": "decision", "text": "same id once redacted", "id": TOKEN + end} for end in "ab"]
    about = spiked(dict.fromkeys(["id", "label", "started_at", "ended_at", "codex_version"], "x"))
    source = write_export(tmp_path / "export", lines, **about)

    local.prepare(source, tmp_path / "out", consent=f"yes {TOKEN}", session=about["id"])

    assert local.verify(tmp_path / "out")["valid"]
    assert not [file.name for file in (tmp_path / "out").iterdir() if "Zq7" in file.read_text()]


@pytest.mark.parametrize("make_log", [CodexLog, ClaudeLog])
def test_a_secret_in_a_log_stays_out_even_where_a_label_would_cut_it(tmp_path, make_log):
    log = make_log()
    log.say("user", f"{'word ' * 9}{TOKEN}")
    log.edit(f"keys/{TOKEN}.txt")
    log.plan({f"Rotate {TOKEN}": "pending"})
    log.tool("deploy", {"command": "up", "env": [{"DB": {"password": "Zq7 plum Zq7"}}], "note": f"a\n{TOKEN}"})
    log.run("psql postgres://app:Zq7plum99@db/main", "bad password Zq7plum99")

    assert "Zq7" not in prepared(log.write(tmp_path / "log.jsonl")).everything


def test_nothing_in_a_package_depends_on_a_secret(tmp_path):
    def files(password):
        fact = {"type": "memory_item", "identifier": "db", "fact": f"password: {password}"}
        return prepared(write_export(tmp_path / "export", [fact])).manifest["files"]

    assert files("plumplum") == files("pearpear")


def test_the_goal_is_found_however_an_export_spells_its_roles(tmp_path):
    lines = [{"type": "turn", "role": " User", "text": GOAL}, {"type": "turn", "role": "user", "text": "More"}]

    assert f"## Goal\n{GOAL}" in prepared(write_export(tmp_path / "export", lines)).brief["text"]


def test_a_source_that_outlasts_the_request_is_sent_to_the_command(export):
    with deadline.within(0), pytest.raises(BadSourceError, match="factkeep handoff prepare"):
        prepared(export)


def test_long_text_is_cut_to_its_limit_and_counted(tmp_path):
    lines = [{"type": "decision", "text": "é " * 50_000}, {"type": "tool_result", "result_summary": "é " * 6000}]

    package = prepared(write_export(tmp_path / "export", lines))

    for entry, limit in zip(package.entries, (65536, 16384), strict=True):
        assert limit - 2 <= len(entry["text"].encode()) <= limit
    assert package.omitted("truncated") == 2


def test_any_brief_fits_its_budget_and_passes_verify(tmp_path):
    chance = random.Random(6)
    pieces = ["token:", "bearer", "pwd=", " ", "\n", "\x1b", "abc", "abcdefgh", "word " * 150, "AKIA" + "A" * 15]

    def text():
        return "a" + "".join(chance.choices(pieces, k=chance.randint(1, 12)))

    for _ in range(25):
        lines = [
            {
                key: text() if isinstance(value, str) and key not in ("type", "role") else value
                for key, value in line.items()
            }
            for line in chance.choices(EXPORT_LINES, k=80)
        ]
        brief = prepared(write_export(tmp_path / "export", lines, label=text(), id=text()), "resume").brief

        assert brief["char_count"] <= fmt.MAX_BRIEF_CHARS
        assert "\x1b" not in brief["text"]


def test_a_crowded_brief_keeps_the_first_open_steps_and_the_changed_files(tmp_path):
    log = orchard(ClaudeLog())
    for number in range(200):
        log.tool("Read", {"file_path": f"docs/{'deep/' * 20}{number}.md"})
    log.plan({f"Step {number} {'of many ' * 30}": "pending" for number in range(40)})

    brief = prepared(log.write(tmp_path / "log.jsonl")).brief["text"]

    assert len(brief) <= fmt.MAX_BRIEF_CHARS
    for words in (GOAL, "- Step 0 of", "ical.py (edited)", "more in the package"):
        assert words in brief


def test_only_the_handoff_id_and_times_differ_between_two_prepares(export):
    first, second = (prepared(export).manifest for _ in range(2))

    assert {key for key in first if first[key] != second[key]} == {"handoff_id", "created_at", "consent"}


def test_a_name_that_starts_with_a_tilde_but_names_no_user_is_a_plain_name(export, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    local.prepare(export, "~package", consent="yes")

    assert local.files_to_upload("~package")["manifest.json"].resolve() == tmp_path / "~package" / "manifest.json"
