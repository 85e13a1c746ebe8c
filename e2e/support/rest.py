"""The REST API, by plain HTTP."""

import contextlib
from urllib.parse import quote

import httpx

from e2e.support.waiting import PATIENCE_SECONDS


def ok(response, status=200):
    """Checks the status, and returns the body."""
    assert response.status_code == status, response.text
    return response.json() if response.content else None


def problem(response, status, code):
    """Checks that the response is this error, and returns its detail."""
    body = ok(response, status)
    assert response.headers["content-type"].startswith("application/problem+json")
    assert (body["status"], body["code"]) == (status, code), body
    return body["detail"]


class Rest(httpx.Client):
    def __init__(self, server):
        # With no TLS in use, loading the certificates would only make a client slow to create.
        options = {"timeout": PATIENCE_SECONDS, "trust_env": False, "verify": False}
        super().__init__(base_url=f"{server.http}/api/v1", **options)

    def register(self, dataset, *sources, key=None, **options):
        """Sends paths or URLs, and returns the response."""
        urls = [source if isinstance(source, str) else source.as_uri() for source in sources]
        return self.post(
            f"/datasets/{quote(dataset)}/register",
            json={"urls": urls, **options},
            headers={"Idempotency-Key": key} if key else {},
        )

    def entry(self, entry):
        return ok(self.get(f"/entries/{quote(entry)}"))

    def layers(self, dataset):
        return self.listing(f"/datasets/{quote(dataset)}/layers", "layers")

    def segments(self, dataset):
        return sorted({layer["segment"] for layer in self.layers(dataset)})

    def watches(self, dataset):
        watches = ok(self.get("/watches"))["watches"]
        return [watch for watch in watches if watch["dataset"] == dataset]

    def listing(self, path, field, **params):
        """Returns the rows of every page."""
        rows = []
        while True:
            page = ok(self.get(path, params=params))
            rows += page[field]
            if page["next"] is None:
                return rows
            params["after"] = page["next"]

    @contextlib.contextmanager
    def unchanged(self, dataset):
        """Checks that the block leaves the dataset's entry, version and layers as they were."""
        before = self.entry(dataset), self.layers(dataset)
        yield
        assert (self.entry(dataset), self.layers(dataset)) == before
