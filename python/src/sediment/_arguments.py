"""Arguments in the form that REST takes them."""

from collections.abc import Iterable
from datetime import datetime

from sediment._errors import InvalidError
from sediment._http import Query

Names = str | Iterable[str]
"""One name, or several."""


def names(given: Names) -> list[str]:
    return [given] if isinstance(given, str) else list(given)


def selection(given: Names | None, what: str) -> list[str] | None:
    """None means all. An empty list is refused, because a URL cannot tell it from None."""
    if given is None:
        return None
    if chosen := names(given):
        return chosen
    raise InvalidError(f"The list of {what} is empty. Name at least one, or pass None for all.")


def predicate(where: str) -> str:
    if not isinstance(where, str) or not where.strip():
        raise InvalidError("`where` must be a condition in SQL, such as \"id < 5\" or 'true'.")
    return where


def as_of(version: int | None, at: datetime | None) -> Query:
    if at is not None and at.utcoffset() is None:
        raise InvalidError("`at` has no time zone. Add one, such as with .astimezone().")
    return {"version": version, "at": None if at is None else at.isoformat()}
