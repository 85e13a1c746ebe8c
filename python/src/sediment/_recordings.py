"""Where recordings are: URLs for the server to read, or local files to upload."""

import hashlib
import os
import re
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from sediment._errors import InvalidError, NotFoundError
from sediment._http import Api, Body, resource
from sediment._sending import PIECE_BYTES

Location = str | os.PathLike[str]
Locations = Location | Iterable[Location]

_URL = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*://")
_UPLOADS_AT_ONCE = 4


def url_of(location: Location) -> str:
    return os.fspath(location) if _URL.match(os.fspath(location)) else _path(location).as_uri()


def urls_of(locations: Locations) -> list[str]:
    return [url_of(location) for location in _each(locations)]


def upload(api: Api, locations: Locations) -> dict[str, Path]:
    """Sends the files that the server lacks, and returns them all by the URLs of its copies."""
    files = [file for location in _each(locations) for file in _recordings(location)]
    with ThreadPoolExecutor(_UPLOADS_AT_ONCE) as pool:
        return dict(zip(pool.map(lambda file: _upload(api, file), files), files, strict=True))


def _each(locations: Locations) -> Iterable[Location]:
    return [locations] if isinstance(locations, str | os.PathLike) else locations


def _path(location: Location) -> Path:
    # Usually an unset variable, which must not come to mean the current folder.
    if not os.fspath(location):
        raise InvalidError("A path is empty. Write '.' for the current folder.")
    path = Path(location).expanduser().absolute()
    return path.resolve() if ".." in path.parts else path


def _recordings(location: Location) -> list[Path]:
    if _URL.match(os.fspath(location)):
        raise InvalidError(f"'{location}' is not a local path. Use register for a URL.")
    path = _path(location)
    if path.is_file():
        return [path]
    if not path.exists():
        raise NotFoundError(f"'{path}' does not exist. Check the path.")
    tree = os.walk(path, onerror=_raise, followlinks=True)
    files = (Path(folder, name) for folder, _, names in tree for name in names)
    if found := sorted(file for file in files if file.suffix.lower() == ".rrd"):
        return found
    raise NotFoundError(f"'{path}' holds no .rrd files. Check the path.")


def _raise(failure: OSError) -> None:
    raise failure


def _upload(api: Api, path: Path) -> str:
    with path.open("rb") as file:
        copy = resource("uploads", hashlib.file_digest(file, "sha256").hexdigest())
        size_bytes = file.tell()
    try:
        return str(api.get(copy)["url"])
    except NotFoundError:
        body = Body("application/octet-stream", _Content(path, size_bytes), size_bytes)
        return str(api.call("PUT", copy, body=body).json()["url"])


@dataclass(frozen=True)
class _Content:
    """As much of a file as its checksum covers."""

    path: Path
    size_bytes: int

    def __iter__(self) -> Iterator[bytes]:
        with self.path.open("rb") as file:
            while left := self.size_bytes - file.tell():
                if not (piece := file.read(min(left, PIECE_BYTES))):
                    raise InvalidError(f"'{self.path}' shrank while it was sent. Send it again.")
                yield piece
