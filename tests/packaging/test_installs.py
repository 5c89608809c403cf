"""Factkeep as a user installs it, run outside the checkout. It needs a package index: `make package-check`."""

import os
import subprocess
import sys

import pytest

from tests.support import servers
from tests.support.api import Api, contents

UV = os.environ.get("UV", "uv")


def uv(*arguments):
    subprocess.run([UV, "--quiet", *arguments], cwd=servers.CHECKOUT, check=True)


def wheel(folder):
    uv("build", "--out-dir", folder)  # through the source distribution, which must be whole too
    return next(folder.glob("*.whl"))


def git_url(_):
    return f"factkeep @ git+{servers.CHECKOUT.as_uri()}"


@pytest.mark.parametrize("source", [wheel, git_url])
def test_an_install_serves_and_does_the_main_job(source):
    with servers.reachable_folder() as folder:
        uv("venv", "--python", sys.executable, folder / "venv")
        uv("pip", "install", "--python", folder / "venv", source(folder))
        program = folder / "venv" / "bin" / "factkeep"

        with servers.ServeProcess(folder / "data", program=program) as server:
            environment = servers.users_environment(FACTKEEP_URL=server.url, XDG_STATE_HOME=str(folder / "state"))
            for fact in ("prefers dark mode", "keeps bees"):
                subprocess.run([program, "add", fact], env=environment, cwd=folder, check=True)
            api = Api(server.url, None)

            assert contents(api.search("what theme does the user like", top_k=1)) == ["prefers dark mode"]
            for page in ("/openapi.json", "/docs", "/docs/swagger-ui-bundle.js", "/console"):
                assert api.get(page).status_code == 200
