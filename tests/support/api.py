"""Calling the API as one credential."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx

# Plain HTTP throughout; loading the system's certificates for every client would dominate the tests.
_TRANSPORT = httpx.HTTPTransport(limits=httpx.Limits(max_connections=64))


def ok(response, status=None):
    """The answer's JSON, once its status is the given one or any success."""
    assert response.status_code == status if status else response.is_success, (response.status_code, response.text)
    return response.json() if response.content else None


def refused(response, status, code=None):
    """The `error` of a memories API refusal."""
    error = ok(response, status)["error"]
    assert code in (None, error["code"]), error
    return error


def allow(*actions, **fields):
    return {"effect": "Allow", "action": list(actions), **fields}


def deny(*actions, **fields):
    return {"effect": "Deny", "action": list(actions), **fields}


def at_once(count, call):
    """The results of `call(0)` to `call(count - 1)`, released together."""
    barrier = threading.Barrier(count)

    def when_all_are_ready(index):
        barrier.wait()
        return call(index)

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(when_all_are_ready, range(count)))


class Api(httpx.Client):
    def __init__(self, url, key, project=None):
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        super().__init__(base_url=url, headers=headers, timeout=60, transport=_TRANSPORT, trust_env=False)
        self.url = url
        self.key = key
        self.project_id = project and project["id"]
        self.store_id = project and project["default_store_id"]  # where `write` and `memories` go unless told

    def new_project(self, **fields):
        """As the admin: a new project, and an Api with an unrestricted key of it."""
        project = ok(self.post("/api/v1/projects", json={"name": "test", **fields}))
        key = ok(self.post("/api/v1/api-keys", json={"name": "test", "project_id": project["id"]}))
        return Api(self.url, key["key"], project)

    def new_key(self, *statements, **fields):
        """An Api with another key of this project, confined to the statements if there are any."""
        policy = {"policy": {"statement": list(statements)}} if statements else {}
        key = ok(self.post("/api/v1/api-keys", json={"name": "confined", **policy, **fields}))
        return Api(self.url, key["key"], {"id": self.project_id, "default_store_id": self.store_id})

    def new_store(self, **fields):
        return ok(self.post("/api/v1/memory-stores", json={"name": "test", **fields}), 201)["id"]

    def try_write(self, content, store=None, **fields):
        return self.post(
            "/api/v1/memories", json={"memory_store_id": store or self.store_id, "content": content, **fields}
        )

    def write(self, content, store=None, **fields):
        return ok(self.try_write(content, store, **fields))

    def add(self, fact, identifier="user", **fields):
        return ok(self.post("/v1/add", json={"identifier": identifier, "fact": fact, **fields}))

    def search(self, query, **fields):
        return ok(self.post("/v1/search", json={"query": query, **fields}))["memories"]

    def memory(self, memory_id):
        return ok(self.get(f"/api/v1/memories/{memory_id}"))

    def memories(self, store=None, **query):
        query = {"memory_store_id": store or self.store_id, "limit": 100, **query}
        return ok(self.get("/api/v1/memories", params=query))["data"]

    def assertions(self, memory_id):
        return ok(self.get(f"/api/v1/memories/{memory_id}/assertions"))["data"]

    def ledger(self, store=None, **query):
        path = f"/api/v1/memory-stores/{store or self.store_id}/assertions"
        return ok(self.get(path, params={"limit": 100, **query}))["data"]

    def finished_job(self, job_id):
        for _ in range(1200):
            job = ok(self.get(f"/api/v1/jobs/{job_id}"))
            if job["state"] in ("succeeded", "failed"):
                return job
            time.sleep(0.05)
        raise AssertionError(f"the job never finished: {job}")

    def used_bytes(self):
        return ok(self.get(f"/api/v1/projects/{self.project_id}"))["storage_bytes_used"]


def contents(rows):
    return [row["content"] for row in rows]
