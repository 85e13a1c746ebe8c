"""Watched folders."""

import pytest

from e2e.support.reading import series
from e2e.support.rest import ok
from e2e.support.waiting import until


@pytest.fixture
def watch(rest, folder, name):
    """Starts a watch of the test's folder, and stops what is left of it afterwards."""
    yield lambda **options: ok(
        rest.post(f"/datasets/{name}/watches", json={"url": folder.url, **options})
    )
    for started in rest.watches(name):
        ok(rest.delete(f"/watches/{started['id']}"), 204)


def test_present_and_new_files_are_registered_once(rest, watch, folder, name):
    folder.episode("present")
    started = watch(layer="raw", on_duplicate="replace")
    until(lambda: rest.segments(name) == ["present"], "the file that was there")

    folder.episode("new", file="deeper/new.RRD")
    folder.file("notes.txt", b"no recording")

    until(lambda: rest.watches(name)[0]["registered"] == 2, "the new file")
    assert rest.segments(name) == ["new", "present"]
    assert {layer["layer"] for layer in rest.layers(name)} == {"raw"}
    assert rest.entry(name)["version"] == 2
    assert watch(layer="raw", on_duplicate="replace")["id"] == started["id"]
    assert [listed["failures"] for listed in rest.watches(name)] == [[]]


def test_a_file_is_registered_only_once_it_is_complete(rest, dataset, watch, folder, name):
    path = folder.episode("slow", range(100))
    content = path.read_bytes()
    path.write_bytes(content[: len(content) // 2])
    watch()
    folder.episode("quick", [1])
    until(lambda: rest.segments(name), "a pass over the folder")
    assert rest.segments(name) == ["quick"]

    path.write_bytes(content)

    until(lambda: "slow" in rest.segments(name), "the finished file")
    assert series(dataset) == {"quick": [1], "slow": list(range(100))}


def test_a_file_without_a_footer_is_registered_once_it_is_quiet(rest, dataset, watch, folder, name):
    folder.footerless("a")

    watch()

    until(lambda: rest.segments(name), "the quiet period")
    assert series(dataset) == {"a": [1, 2, 3]}


def test_a_file_that_changes_replaces_its_own_layer_only(rest, dataset, watch, folder, name):
    folder.episode("a", [1])
    watch()
    until(lambda: rest.segments(name), "the first content")

    folder.episode("a", [2, 3])
    until(lambda: rest.entry(name)["version"] == 2, "the second content")
    folder.episode("a", [4], file="another.rrd")
    folder.episode("b", [5])
    until(lambda: "b" in rest.segments(name), "a later file")

    assert series(dataset) == {"a": [2, 3], "b": [5]}


def test_a_failing_file_is_shown_until_it_is_mended(rest, watch, folder, name):
    bad = folder.file("bad.rrd", b"This is no recording, only some text.")
    folder.episode("good")
    watch()

    [failure] = until(lambda: rest.watches(name)[0]["failures"], "the failure")
    assert failure["url"] == bad.as_uri()
    assert "not a" in failure["detail"]
    until(lambda: rest.segments(name) == ["good"], "the good file")

    folder.episode("mended", file=bad.name)
    until(lambda: rest.segments(name) == ["good", "mended"], "the mended file")
    until(lambda: not rest.watches(name)[0]["failures"], "the failure to go")


def test_a_stopped_watch_registers_nothing_more(rest, watch, folder, name):
    stopped = watch(layer="stopped")
    watch(layer="running")

    ok(rest.delete(f"/watches/{stopped['id']}"), 204)

    # The running watch is the clock: its second file shows that a whole pass is over.
    for segment in "ab":
        folder.episode(segment)
        until(lambda segment=segment: segment in rest.segments(name), "the running watch")
    assert {layer["layer"] for layer in rest.layers(name)} == {"running"}
