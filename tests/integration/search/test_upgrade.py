"""A database of the first release, whose schema is 6, opens whole."""

from unittest import mock

from factkeep import deployment
from factkeep.database import schema
from tests.benchmarks.search_corpus import fill
from tests.support.api import Api, contents


def test_stores_from_before_the_log_of_changes_are_searched_mirrored_and_written(
    server, empty_database, scripted, mirrors
):
    released = {version: path for version, path in schema._files().items() if version <= 6}
    api, texts = Api(server.url, server.admin_key), ["fox den", "hen house"]
    with mock.patch.object(schema, "_files", return_value=released):
        store_id = deployment.prepare(server.admin_key).default_store_id
        fill(store_id, [{"text": text, "vector": scripted.embed(text)[0]} for text in texts])

    assert schema.migrate()[0] == 7
    assert contents(api.search("fox")) == texts
    api.add("oak tree")
    assert contents(api.search("oak"))[0] == "oak tree"
    assert contents(api.memories(store_id)) == [*texts, "oak tree"]
