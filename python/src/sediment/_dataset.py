"""Datasets: recordings, by segment and layer."""

import os
import uuid
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from pathlib import Path
from typing import Any, Literal

import pyarrow as pa

from sediment import _recordings
from sediment._arguments import Names, names, selection
from sediment._entry import Entry
from sediment._errors import Error, InvalidError, error_of
from sediment._http import Body, resource
from sediment._receiving import Download, fetch_rows
from sediment._recordings import Location, Locations
from sediment._records import DatasetColumn, Layer, Outcome, Watch, parse
from sediment._sending import PIECE_BYTES

OnDuplicate = Literal["error", "skip", "replace"]
Time = int | datetime | timedelta
"""A sequence number, nanoseconds, or a time. A datetime with no zone is in UTC."""

_FAILURES_SHOWN = 5


class Dataset(Entry):
    """Reads return a `pyarrow.Table`, or with `stream=True` a `pyarrow.RecordBatchReader`."""

    def register(
        self,
        paths_or_urls: Locations,
        *,
        layer_name: str = "base",
        on_duplicate: OnDuplicate = "error",
        segment_id: str | None = None,
        salvage: bool = False,
        request_id: str | None = None,
    ) -> int:
        """Adds the recordings in files, folders or prefixes that the server can read.

        Returns the new version. If only some recordings fail, the others are registered, and the
        error's `outcome` tells which.
        """
        body = Body.json(
            urls=_recordings.urls_of(paths_or_urls),
            layer=layer_name,
            on_duplicate=on_duplicate,
            segment=segment_id,
            salvage=salvage,
        )
        reply = self._api.write("POST", self._path("register"), request_id, body=body)
        outcome = parse(Outcome, reply)
        if outcome.failed:
            raise _partial_failure(outcome)
        return outcome.version

    def write_segments(
        self,
        local_paths: Locations,
        *,
        layer_name: str = "base",
        on_duplicate: OnDuplicate = "error",
        segment_id: str | None = None,
        salvage: bool = False,
        request_id: str | None = None,
    ) -> int:
        """Uploads the files that the server lacks, then registers its copies as `register` does."""
        copies = _recordings.upload(self._api, local_paths)
        try:
            return self.register(
                copies,
                layer_name=layer_name,
                on_duplicate=on_duplicate,
                segment_id=segment_id,
                salvage=salvage,
                request_id=request_id,
            )
        except Error as error:
            message = str(error)
            for url, path in copies.items():
                message = message.replace(url, str(path))
            error.args = (message,)
            raise

    def unregister(
        self,
        *,
        segments_to_drop: Names | None = None,
        layers_to_drop: Names | None = None,
        request_id: str | None = None,
    ) -> int:
        """Removes these layers from these segments. One of the two may be None, for all."""
        body = Body.json(
            segments=selection(segments_to_drop, "segments"),
            layers=selection(layers_to_drop, "layers"),
        )
        reply = self._api.write("POST", self._path("unregister"), request_id, body=body)
        return int(reply["version"])

    def watch(
        self,
        path_or_url: Location,
        *,
        layer_name: str = "base",
        on_duplicate: OnDuplicate = "skip",
        request_id: str | None = None,
    ) -> Watch:
        """Registers the files in a folder or prefix, and each one that arrives."""
        url = _recordings.url_of(path_or_url)
        body = Body.json(url=url, layer=layer_name, on_duplicate=on_duplicate)
        return parse(Watch, self._api.write("POST", self._path("watches"), request_id, body=body))

    def layers(self) -> list[Layer]:
        return [parse(Layer, layer) for layer in self._api.pages(self._path("layers"), "layers")]

    def segment_ids(self) -> list[str]:
        layers = self._api.pages(self._path("layers"), "layers")
        return list(dict.fromkeys(layer["segment"] for layer in layers))

    def columns(self) -> list[DatasetColumn]:
        """The timelines and components of all layers."""
        return parse(list[DatasetColumn], self._api.get(self._path("columns"))["columns"])

    def segment_table(
        self, version: int | None = None, *, stream: bool = False
    ) -> pa.Table | pa.RecordBatchReader:
        """One row for each segment, with its properties."""
        return fetch_rows(self._api, self._path("segments"), {"version": version}, stream=stream)

    def dataframe(
        self,
        index: str | None,
        contents: Names | None = None,
        segments: Names | None = None,
        fill_latest_at: bool = False,
        version: int | None = None,
        *,
        columns: Names | None = None,
        start: Time | None = None,
        end: Time | None = None,
        using_index_values: Iterable[Time] | Mapping[str, Iterable[Time]] | None = None,
        stream: bool = False,
    ) -> pa.Table | pa.RecordBatchReader:
        """One row for each segment and value of the timeline `index`; with None, the static data.

        `contents` holds entity filters, such as "/arm/**". `start` and `end` are both included.
        `using_index_values` asks for rows at these times, in every segment or by segment.
        """
        bounds = {"start": start, "end": end}
        options = {
            "contents": None if contents is None else names(contents),
            "segments": None if segments is None else names(segments),
            "columns": selection(columns, "columns"),
            "range": {k: _ticks([v])[0] for k, v in bounds.items() if v is not None} or None,
            "index_values": _index_values(using_index_values),
            "fill_latest_at": fill_latest_at,
            "version": version,
        }
        given = {name: value for name, value in options.items() if value is not None}
        body = Body.json_object({"index": index, **given})
        return fetch_rows(self._api, self._path("dataframe"), body=body, stream=stream)

    def logged(
        self,
        entity: str,
        segments: Names | None = None,
        version: int | None = None,
        *,
        stream: bool = False,
    ) -> pa.Table | pa.RecordBatchReader:
        """Every row of one entity as it was logged, with its layer and row id."""
        query = {"entity": entity, "segment": selection(segments, "segments"), "version": version}
        return fetch_rows(self._api, self._path("logged"), query, stream=stream)

    def export(
        self,
        segment_id: str,
        path: str | os.PathLike[str],
        *,
        include_assets: bool = True,
        version: int | None = None,
    ) -> None:
        """Saves a segment as one .rrd file, which appears only once it is whole."""
        query = {"segment": segment_id, "assets": str(include_assets).lower(), "version": version}
        partial = Path(path).with_name(f".{uuid.uuid4().hex}.partial")
        reply = self._api.call("GET", self._path("export"), query, stream=True)
        try:
            with Download(reply) as download, partial.open("xb") as file:
                while piece := download.read(PIECE_BYTES):
                    file.write(piece)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)

    def _path(self, part: str) -> str:
        return resource("datasets", self.id, part)


def _partial_failure(outcome: Outcome) -> Error:
    failures = [(source.url, source.error) for source in outcome.sources if source.error]
    lines = [f"{url}: {failure.detail}" for url, failure in failures[:_FAILURES_SHOWN]]
    summary = f"Of the recordings, {outcome.failed} failed and {outcome.registered} went in."
    error = error_of(failures[0][1].code, "\n".join([summary, *lines]))
    error.request_id, error.outcome = outcome.request, outcome
    return error


def _index_values(values: Iterable[Time] | Mapping[str, Iterable[Time]] | None) -> object:
    if isinstance(values, Mapping):
        return {segment: _ticks(times) for segment, times in values.items()}
    return None if values is None else _ticks(values)


def _ticks(times: Any) -> list[int]:
    """Sequence numbers stay as they are, and times become nanoseconds."""
    refusal = InvalidError("Give index values as integers, as datetimes or as timedeltas.")
    try:
        array = times if isinstance(times, pa.Array | pa.ChunkedArray) else pa.array(times)
        if array.null_count:
            raise refusal
        if pa.types.is_timestamp(array.type):
            array = array.cast(pa.timestamp("ns", array.type.tz))
        elif pa.types.is_duration(array.type):
            array = array.cast(pa.duration("ns"))
        elif len(array) and not pa.types.is_integer(array.type):
            raise refusal
        return list(array.cast(pa.int64()).to_pylist())
    except (pa.ArrowException, TypeError, OverflowError) as cause:
        raise refusal from cause
