"""The clients of the fault run. They never retry, and each keeps account of what it was told."""

import json
import random
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field

import httpx

from factkeep import settings
from tests.support import tables

SHARED_FACTS = [f"Everyone knows rule {number}" for number in range(5)]
_WORDS = ("bees", "kiln", "ledger", "van", "locker", "boiler", "studio", "harbour", "violin", "orchard")
_PAUSE_AFTER_FAILURE = 0.2


@dataclass
class Fact:
    """What may be true of one text. A call that failed may have been carried out, so it widens the bounds."""

    store: str
    least: int = 0  # writes that were acknowledged
    most: int = 0  # writes that were sent
    states: set = field(default_factory=lambda: {"absent", "valid"})
    memory_id: str | None = None


class Client:
    def __init__(self, api, stores, number, seed):
        self.facts = {}
        self.outcomes = Counter()
        self.problems = []
        self.job_ids = []
        self._api = api
        self._stores = stores
        self._name = f"client-{number}"
        self._random = random.Random(f"{seed} {number}")
        self._valid = []  # texts known to be valid, which only this client changes
        self._transfers = httpx.Client(timeout=60, trust_env=False)

    @property
    def successes(self):
        return self.outcomes["2xx"]

    def run(self, stop):
        calls = {self.add: 20, self.write: 15, self.repeat: 8, self.search: 20, self.hydrate: 2, self.snapshot: 0.1}
        changes = {self.supersede: 8, self.retract: 3, self.delete: 4, self.read: 20}
        while not stop.is_set():
            weights = calls | changes if self._valid else calls
            self._random.choices(list(weights), list(weights.values()))[0]()

    def add(self):
        text, store = self._new_text(), self._random.choice(self._stores)
        answer = self._call("POST", "/v1/add", identifier=self._name, fact=text, memory_store_id=store)
        self._record_write(text, store, answer, answer and answer["memory_id"])

    def write(self):
        text, store = self._new_text(), self._stores[1]
        answer = self._call("POST", "/api/v1/memories", content=text, memory_store_id=store)
        self._record_write(text, store, answer, answer and answer["id"])

    def repeat(self):
        text, store = self._random.choice(SHARED_FACTS), self._stores[0]
        self._record_write(text, store, self._call("POST", "/api/v1/memories", content=text, memory_store_id=store))

    def supersede(self):
        old, text = self._take_valid(), self._new_text()
        answer = self._call(
            "POST", "/api/v1/memories", content=text, memory_store_id=old.store, supersedes=old.memory_id
        )
        self._record_write(text, old.store, answer, answer and answer["id"])
        self._record_change(old, "retired", answer)

    def retract(self):
        fact = self._take_valid()
        self._record_change(fact, "retired", self._call("POST", f"/api/v1/memories/{fact.memory_id}/retract"))

    def delete(self):
        fact = self._take_valid()
        self._record_change(fact, "absent", self._call("DELETE", f"/api/v1/memories/{fact.memory_id}"))

    def read(self):
        text = self._random.choice(self._valid)
        answer = self._call("GET", f"/api/v1/memories/{self.facts[text].memory_id}")
        if answer and (answer["content"], answer["invalidated_at"]) != (text, None):
            self.problems.append(f"reading {text!r} gave {answer}")

    def search(self):
        self._call("POST", "/v1/search", query=" ".join(self._random.sample(_WORDS, 2)))

    def hydrate(self):
        """Three facts by way of a file: within the request, or as a job."""
        texts, path = [self._new_text() for _ in range(3)], f"{self._name}/{self._random.getrandbits(48)}.jsonl"
        lines = "\n".join(json.dumps({"identifier": self._name, "fact_text": text}) for text in texts)
        link = self._call("POST", "/api/v1/files/uploads", path=path)
        if link and self._transfers.put(link["url"], content=lines).is_success:
            answer = self._call("POST", "/v1/hydrate", path=path, background=self._random.random() < 0.5)
            for text in texts:
                self._record_write(text, self._stores[0], answer)

    def snapshot(self):
        self._call("POST", "/v1/snapshot", path=f"{self._name}/snapshot.jsonl", include_vectors=False)

    def _call(self, method, url, /, **body):
        """The answer, or None if the call failed."""
        try:
            response = self._api.request(method, url, json=body or None)
        except (httpx.NetworkError, httpx.RemoteProtocolError):
            self.outcomes["dropped"] += 1
        else:
            self.outcomes["2xx" if response.is_success else str(response.status_code)] += 1
            if response.status_code == 202:
                self.job_ids.append(response.json()["job_id"])
            if response.is_success:
                return response.json() if response.content else {}
            if response.status_code != 503 or "Retry-After" not in response.headers:
                self.problems.append(f"{method} {url}: {response.status_code} {response.text[:300]}")
        time.sleep(_PAUSE_AFTER_FAILURE)
        return None

    def _new_text(self):
        return f"{self._name} noted {' '.join(self._random.sample(_WORDS, 3))} {self._random.getrandbits(64):x}"

    def _take_valid(self):
        return self.facts[self._valid.pop(self._random.randrange(len(self._valid)))]

    def _record_write(self, text, store, answer, memory_id=None):
        fact = self.facts.setdefault(text, Fact(store, memory_id=memory_id))
        fact.most += 1
        if answer is not None:
            fact.least += 1
            fact.states = {"valid"}
        if memory_id:
            self._valid.append(text)

    @staticmethod
    def _record_change(fact, state, answer):
        fact.states = {state} if answer is not None else {state, "valid"}


def problems_in_tables(clients, project_id):
    """Where the database, which FACTKEEP_DATABASE_URL names, contradicts what the clients were told."""
    settings.current.cache_clear()
    states = defaultdict(list)
    for row in tables.sql("SELECT content, invalidated_at FROM memories JOIN texts ON texts.key = text_key"):
        states[row["content"]].append("retired" if row["invalidated_at"] else "valid")
    written = "SELECT content FROM assertions JOIN texts ON texts.key = text_key WHERE outcome <> 'retracted'"
    assertions = Counter(row["content"] for row in tables.sql(written))
    accounts = defaultdict(list)
    for client in clients:
        for text, fact in client.facts.items():
            accounts[text].append(fact)

    problems = tables.broken_invariants(project_id)
    problems += [f"nobody wrote {text!r}" for text in states.keys() - accounts.keys()]
    for text, facts in accounts.items():
        found, count = states.get(text, ["absent"]), assertions[text]
        possible = set.intersection(*(fact.states for fact in facts))
        least, most = max(1, sum(fact.least for fact in facts)), sum(fact.most for fact in facts)
        if len(found) > 1 or found[0] not in possible:
            problems.append(f"{text!r} is {found}, and should be one of {possible}")
        elif not (count == 0 if found == ["absent"] else least <= count <= most):
            problems.append(f"{text!r} is {found[0]} with {count} assertions, after {least} to {most} writes")
    retirements = """
        SELECT (SELECT count(*) FROM memories WHERE invalidated_at IS NOT NULL)
            - (SELECT count(*) FROM assertions WHERE outcome IN ('superseded', 'retracted')) AS unrecorded"""
    if unrecorded := tables.sql(retirements)[0]["unrecorded"]:
        problems.append(f"retired memories and their assertions differ by {unrecorded}")
    return problems
