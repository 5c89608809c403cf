import json

import pytest
from click.testing import CliRunner

from factkeep.cli.main import main


class Cli:
    """The command, in this process, with a key of a fresh project."""

    def __init__(self, api):
        self.environment = {"FACTKEEP_URL": api.url, "FACTKEEP_API_KEY": api.key, "FORCE_COLOR": None}

    def __call__(self, *arguments, exits=0, stdin=None, **environment):
        runner = CliRunner(env=self.environment | environment, catch_exceptions=False)
        result = runner.invoke(main, list(map(str, arguments)), input=stdin)
        assert result.exit_code == exits, result.output
        return result

    def json(self, *arguments, **options):
        return json.loads(self(*arguments, "--json", **options).stdout)

    def id(self, *arguments, **options):
        return self(*arguments, "--quiet", **options).stdout.strip()


@pytest.fixture
def cli(api, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return Cli(api)
