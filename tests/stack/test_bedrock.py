"""The stack with Embedder=bedrock."""

from tests.stack.deployment import deployed
from tests.stack.rare_calls import to_the_inbox
from tests.support.api import Api
from tests.support.samples import World


def test_writing_searching_and_the_worker_may_call_the_model():
    with deployed(Embedder="bedrock") as deployment:
        world = World(Api(deployment.url, deployment.admin_key))
        to_the_inbox(None, world, deployment)
        world.api.add("Omar plays the violin")
        assert world.api.search("Omar plays the violin", explain=True)[0]["explain"]["similarity"] > 0.99
        embedding = {call.function for call in deployment.services.allowed if call.action == "bedrock:InvokeModel"}
        assert embedding == {"JobsWorker", "SidecarAdd", "SearchSidecar"}
        assert not deployment.services.denied
