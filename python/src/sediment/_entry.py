"""What datasets and tables have in common."""

from datetime import datetime
from typing import Any

from sediment._http import Api, Body, resource


class Entry:
    """A handle on something in the catalog. It goes by id, so it outlives a rename."""

    def __init__(self, api: Api, json: Any) -> None:
        self._api = api
        self.id: str = json["id"]
        self.name: str = json["name"]
        """The name when this handle was made, or the last one that it set."""
        self.kind: str = json["kind"]
        self.created_at = datetime.fromisoformat(json["created_at"])
        self._entry_path = resource("entries", self.id)

    @property
    def version(self) -> int:
        """The current version, as the server has it now."""
        return int(self._api.get(self._entry_path)["version"])

    @property
    def updated_at(self) -> datetime:
        return datetime.fromisoformat(self._api.get(self._entry_path)["updated_at"])

    def set_name(self, name: str, *, request_id: str | None = None) -> None:
        self._api.write("PATCH", self._entry_path, request_id, body=Body.json(name=name))
        self.name = name

    def delete(self, *, request_id: str | None = None) -> None:
        """Removes the whole entry from the catalog, and frees its name."""
        self._api.write("DELETE", self._entry_path, request_id)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Entry) and other.id == self.id

    def __hash__(self) -> int:
        return hash(self.id)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.name!r}, id={self.id!r})"
