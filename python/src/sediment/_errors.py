"""One exception for each of the server's error codes."""

from sediment._records import Outcome


class Error(Exception):
    """A call failed. The message gives the cause and the remedy."""

    code: str = "INTERNAL"
    request_id: str | None = None
    """The id of the write that failed."""
    outcome: Outcome | None = None
    """What became of each recording, if a registration failed for only some of them."""


class InvalidError(Error, ValueError):
    """A bad argument, row or file."""

    code = "INVALID"


class ForbiddenError(Error):
    """An access rule refused the call."""

    code = "FORBIDDEN"


class NotFoundError(Error, LookupError):
    """There is no such entry, version, file or request."""

    code = "NOT_FOUND"


class AlreadyExistsError(Error):
    """The name, layer or key is taken."""

    code = "ALREADY_EXISTS"


class ConflictError(Error):
    """Two schemas conflict."""

    code = "CONFLICT"


class SourceChangedError(Error):
    """A file changed after it was registered."""

    code = "SOURCE_CHANGED"


class PreconditionFailedError(Error):
    """The entry is not at the expected version."""

    code = "PRECONDITION_FAILED"


class TooLargeError(Error):
    """The request is over a limit."""

    code = "TOO_LARGE"


class InternalError(Error):
    """A fault in the server, whose log has more."""

    code = "INTERNAL"


class UnsupportedError(Error):
    """The server does not serve this call."""

    code = "UNSUPPORTED"


class UnavailableError(Error):
    """The server cannot be reached, is busy, or broke off its reply."""

    code = "UNAVAILABLE"


class OutcomeUnknownError(Error):
    """The write may still take effect. Ask `Catalog.outcome`, or repeat it with `request_id`."""

    code = "OUTCOME_UNKNOWN"


_BY_CODE = {kind.code: kind for kind in Error.__subclasses__()}


def error_of(code: str, detail: str) -> Error:
    """A code that only a newer server knows gives a plain `Error`."""
    error = _BY_CODE.get(code, Error)(detail)
    error.code = code
    return error
