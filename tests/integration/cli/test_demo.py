import re
import socket
import subprocess

import psutil
import pytest

from tests.support import servers

STORY = ["created", "skipped", "created", "superseded"]


def outcomes(text):
    return re.findall(r"^  ([a-z]+) mem_", text, re.MULTILINE)


@pytest.fixture
def no_server():
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{not_listening.getsockname()[1]}"


def test_the_demo_tells_its_story_and_leaves_nothing(cli, api):
    told = cli("demo").stdout
    assert outcomes(told) == STORY
    assert re.search(r"MEMORY\n.*Maya's .* 6:40", told)
    assert (len(cli.json("stores", "list")), api.used_bytes()) == (1, 0)

    kept = re.search(r"--store (demo-\w+)", cli("demo", "--keep").stdout)[1]
    assert len(cli.json("list", "--store", kept)) == 2


def test_without_a_server_the_demo_brings_its_own(no_server, folder):
    # It must not touch the database that its user has set.
    environment = servers.users_environment(
        FACTKEEP_URL=no_server, FACTKEEP_DATABASE_URL="unusable", TMPDIR=str(folder)
    )
    told = subprocess.check_output([servers.FACTKEEP, "demo"], env=environment, text=True, timeout=120)
    assert outcomes(told) == STORY
    assert list(folder.glob("factkeep-demo-*")) == []
    assert not [each for each in psutil.process_iter(["cmdline"]) if str(folder) in str(each.info["cmdline"])]


def test_without_a_server_other_commands_say_how_to_start_one(cli, no_server):
    assert "factkeep serve" in cli("status", "--url", no_server, exits=3).stderr
