"""The REST API."""

import hashlib
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import httpx
import pytest

from e2e.support.reading import layers, series
from e2e.support.recordings import SPEED, columns, noise, sample
from e2e.support.rest import ok, problem
from e2e.support.settings import MULTIPART_BYTES


def counts(outcome):
    return {k: outcome[k] for k in ("registered", "skipped", "failed", "removed") if outcome[k]}


def test_an_entrys_life(rest, catalog, name):
    created = ok(rest.post("/datasets", json={"name": name}), 201)
    expected = {"name": name, "kind": "dataset", "version": 0, "segments": 0, "layers": 0}
    assert created.items() >= expected.items()
    assert datetime.fromisoformat(created["created_at"]).tzinfo is not None
    assert created["id"] == str(catalog.get_dataset(name).id)
    assert rest.entry(name) == rest.entry(created["id"]) == created
    assert name in problem(rest.post("/datasets", json={"name": name}), 409, "ALREADY_EXISTS")

    new_name = f"{name} [v2]:x"
    renamed = ok(rest.patch(f"/entries/{name}", json={"name": new_name}))
    assert (renamed["id"], renamed["name"], renamed["version"]) == (created["id"], new_name, 0)
    assert rest.entry(new_name) == renamed
    assert name in problem(rest.get(f"/entries/{name}"), 404, "NOT_FOUND")

    ok(rest.delete(f"/entries/{created['id']}"), 204)
    problem(rest.get(f"/entries/{created['id']}"), 404, "NOT_FOUND")
    problem(rest.delete(f"/entries/{created['id']}"), 404, "NOT_FOUND")


def test_entries_come_in_pages_and_hidden_ones_on_request(rest, name):
    ids = [ok(rest.post("/datasets", json={"name": f"{name}-{n}"}), 201)["id"] for n in range(5)]

    assert len(ok(rest.get("/entries", params={"limit": 2}))["entries"]) == 2
    listed = [entry["name"] for entry in rest.listing("/entries", "entries", limit=4)]
    assert sorted(entry for entry in listed if name in entry) == [f"{name}-{n}" for n in range(5)]
    assert not any(entry.startswith("__") for entry in listed)
    hidden = rest.listing("/entries", "entries", hidden="true")
    owned = {entry["kind"] for entry in hidden if entry["name"].endswith(ids[0])}
    assert owned == {"blueprints", "assets"}


def test_registering_creates_the_dataset_and_describes_each_source(rest, catalog, folder, name):
    file = folder.episode("a")
    folder.episode("b", file="in/b.rrd")

    outcome = ok(rest.register(name, file, folder.path / "in", layer="raw"))

    assert (outcome["error"], outcome["version"], counts(outcome)) == (None, 1, {"registered": 2})
    assert outcome["sources"][0] == {
        "url": file.as_uri(),
        "segment": "a",
        "layer": "raw",
        "status": "registered",
        "error": None,
    }
    assert ok(rest.get(f"/requests/{outcome['request']}")) == outcome
    entry = rest.entry(name)
    assert (entry["id"], entry["segments"], entry["layers"]) == (outcome["entry"], 2, 2)
    assert entry["size_bytes"] == sum(layer["size_bytes"] for layer in rest.layers(name)) > 0
    assert layers(catalog.get_dataset(name)) == {"a": ["raw"], "b": ["raw"]}


def test_layers_come_in_pages(rest, folder, name):
    paths = [folder.episode(f"s{n}") for n in range(5)]
    ok(rest.register(name, *paths))
    ok(rest.register(name, paths[0], layer="extra", segment="s1"))

    page = ok(rest.get(f"/datasets/{name}/layers", params={"limit": 2}))
    rows = rest.listing(f"/datasets/{name}/layers", "layers", limit=2)

    assert (page["version"], len(page["layers"]), len(rows)) == (2, 2, 6)
    assert rows == rest.layers(name)
    [extra] = [row for row in rows if row["layer"] == "extra"]
    expected = {"segment": "s1", "url": paths[0].as_uri(), "chunks": 1, "version": 2}
    assert extra.items() >= {**expected, "incomplete": False, "sha256": None}.items()


def test_columns(rest, folder, name):
    ok(rest.register(name, folder.episode("a"), folder.recording("b", columns("/x", {}, n=[1]))))

    reply = ok(rest.get(f"/datasets/{name}/columns"))

    assert reply["version"] == 1
    assert {column["name"]: (column["kind"], column["static"]) for column in reply["columns"]} == {
        "frame": ("index", False),
        "elapsed": ("index", False),
        SPEED: ("component", False),
        "/x:n": ("component", True),
    }


@pytest.mark.parametrize(
    ("mode", "counted", "version", "speeds"),
    [
        ("error", {"failed": 1}, 1, [1]),
        ("skip", {"skipped": 1}, 1, [1]),
        ("replace", {"registered": 1}, 2, [2]),
    ],
)
def test_a_duplicate(rest, dataset, folder, name, mode, counted, version, speeds):
    ok(rest.register(name, folder.episode("a", [1])))

    outcome = ok(rest.register(name, folder.episode("a", [2], file="2.rrd"), on_duplicate=mode))

    assert counts(outcome).items() >= counted.items()
    [source] = outcome["sources"]
    assert [source["status"]] == list(counted)
    assert (source["error"] or {}).get("code") == ("ALREADY_EXISTS" if mode == "error" else None)
    assert rest.entry(name)["version"] == version
    assert series(dataset) == {"a": speeds}


def test_unregistering(rest, dataset, folder, name):
    for layer in ("base", "extra"):
        paths = [folder.episode(segment, file=f"{segment}-{layer}.rrd") for segment in "abc"]
        ok(rest.register(name, *paths, layer=layer))

    def unregister(**body):
        return rest.post(f"/datasets/{name}/unregister", json=body)

    with rest.unchanged(name):
        for body in ({}, {"segments": []}, {"segments": [], "layers": ["base"]}, {"layers": []}):
            problem(unregister(**body), 400, "INVALID")
    assert counts(ok(unregister(segments=["a"]))) == {"removed": 2}
    assert counts(ok(unregister(segments=["b"], layers=["base"]))) == {"removed": 1}
    assert ok(unregister(layers=["extra"]))["version"] == 5
    assert layers(dataset) == {"c": ["base"]}


def test_a_repeated_key_gets_its_first_outcome_and_changes_nothing(rest, folder, name):
    path = folder.episode("a")

    def send(_):
        return ok(rest.register(name, path, key=name, on_duplicate="replace"))

    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(send, range(4))
    path.unlink()

    assert [*others, send(None)] == [first] * 4
    assert (first["request"], rest.entry(name)["version"]) == (name, 1)


def test_a_repeated_creation_gets_the_same_entry(rest, name):
    def create():
        return ok(
            rest.post("/datasets", json={"name": name}, headers={"Idempotency-Key": name}), 201
        )

    assert create()["id"] == create()["id"]


def test_of_racing_registrations_of_one_layer_one_wins(rest, folder, name):
    path = folder.episode("a")

    with ThreadPoolExecutor(8) as pool:
        outcomes = list(pool.map(lambda _: ok(rest.register(name, path)), range(8)))

    assert sorted(outcome["registered"] for outcome in outcomes) == [0] * 7 + [1]
    assert len({outcome["entry"] for outcome in outcomes}) == 1


@pytest.mark.parametrize(
    "body",
    [
        "{not json",
        "{}",
        '{"urls": []}',
        '{"urls": [null]}',
        '{"urls": ["no url"]}',
        '{"urls": ["%s"], "on_duplicate": "maybe"}',
        '{"urls": ["%s"], "segment": ""}',
    ],
)
def test_a_malformed_registration(rest, dataset, name, body):
    content = body.replace("%s", sample("0.47.0").as_uri())
    headers = {"Content-Type": "application/json"}

    with rest.unchanged(name):
        response = rest.post(f"/datasets/{name}/register", content=content, headers=headers)
        assert problem(response, 400, "INVALID")


def test_unknown_things_are_named(rest, name):
    for path in (f"/requests/{name}", f"/datasets/{name}/layers", f"/datasets/{name}/columns"):
        assert name in problem(rest.get(path), 404, "NOT_FOUND")
    assert name in problem(rest.delete(f"/watches/{name}"), 404, "NOT_FOUND")


def test_an_upload_is_kept_by_its_checksum(rest, dataset, folder, name):
    content = folder.recording("a", noise(MULTIPART_BYTES)).read_bytes()
    checksum = hashlib.sha256(content).hexdigest()
    problem(rest.get(f"/uploads/{checksum}"), 404, "NOT_FOUND")

    upload = ok(rest.put(f"/uploads/{checksum}", content=content))

    assert upload["size_bytes"] == len(content)
    assert ok(rest.get(f"/uploads/{checksum}")) == upload
    assert ok(rest.put(f"/uploads/{checksum}", content=content)) == upload
    ok(rest.register(name, upload["url"]))
    assert [layer["sha256"] for layer in rest.layers(name)] == [checksum]
    assert dataset.reader(None).count() == 1


def test_an_upload_with_another_checksum_stores_nothing(rest, name):
    checksum = hashlib.sha256(name.encode()).hexdigest()

    assert checksum in problem(rest.put(f"/uploads/{checksum}", content=b"other"), 400, "INVALID")

    problem(rest.get(f"/uploads/{checksum}"), 404, "NOT_FOUND")
    problem(rest.put("/uploads/not-a-checksum", content=b"other"), 400, "INVALID")


def test_openapi_describes_resources_and_streaming_routes(sediment):
    described = httpx.get(f"{sediment.http}/q/openapi?format=json", trust_env=False).json()["paths"]

    assert set(described["/api/v1/uploads/{sha256}"]) >= {"get", "put"}
    assert set(described["/api/v1/datasets/{dataset}/register"]) == {"post"}
