"""Every error as an RFC 9457 problem."""

from collections.abc import Mapping
from http import HTTPStatus

import msgspec
from fastapi import Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from domain.errors import Coded, Forbidden, Malformed, NotFound, Refused, Rejected, TooLarge
from domain.messages import N_, message
from domain.words import Value
from projections.language.i18n import translated
from service.errors import StoreAway, TooFast, Unauthorized, Unreadable


class TooSlow(Coded):
    code = "too-slow"


class HeadTooLarge(TooLarge):
    pass


MEDIA_TYPE = "application/problem+json"
STATUS: dict[type[Rejected], int] = {
    TooSlow: 408, HeadTooLarge: 431,
    Unauthorized: 401, Forbidden: 403, NotFound: 404, Refused: 409, TooLarge: 413, Malformed: 422, TooFast: 429,
    StoreAway: 503, Unreadable: 503,
}  # fmt: skip
# By the type of fault that FastAPI finds in an address.
FAULTS = {
    "missing": N_("Field required."),
    "int_parsing": N_("Input should be a valid integer, unable to parse string as an integer."),
    "bool_parsing": N_("Input should be a valid boolean, unable to interpret input."),
    "greater_than_equal": N_("Input should be greater than or equal to %(ge)s."),
    "less_than_equal": N_("Input should be less than or equal to %(le)s."),
    "literal_error": N_("Input should be one of %(expected)s."),
}
NO_ROUTE = {404: message("Not Found"), 405: message("Method Not Allowed")}


class Problem(Value):
    type: str
    title: str
    status: int
    code: str
    detail: str
    field: str | None = None


def status_of(error: Rejected) -> int:
    return next(status for kind, status in STATUS.items() if isinstance(error, kind))


def headers_for(error: Rejected) -> dict[str, str]:
    if isinstance(error, Unauthorized):
        return {"WWW-Authenticate": "Bearer"}
    if isinstance(error, TooFast | StoreAway):
        return {"Retry-After": str(error.retry_after if isinstance(error, TooFast) else 1)}
    return {}


def problem_for(error: Rejected) -> Response:
    field = error.field if isinstance(error, Malformed) else ""
    detail = (
        f"{field}: {translated(error.fault)}"
        if isinstance(error, Malformed) and field
        else translated(error.message)
    )
    return _problem(status_of(error), error.code, detail, headers_for(error), field or None)


def as_problem(error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        first = error.errors()[0]  # without the input, which may not even be text
        values = {name: str(each).replace("' or '", "', '") for name, each in first.get("ctx", {}).items()}
        why = message(FAULTS[first["type"]], **values) if first["type"] in FAULTS else f"{first['msg']}."
        error = Malformed(str(first["loc"][-1]), why)
    if isinstance(error, Rejected):
        return problem_for(error)
    if not isinstance(error, HTTPException):
        return _unexpected()
    code = HTTPStatus(error.status_code).name.lower().replace("_", "-")
    detail = message(
        "%(what)s. The routes are listed in /openapi.json.",
        what=NO_ROUTE.get(error.status_code, error.detail),
    )
    return _problem(error.status_code, code, translated(detail), error.headers)


def _unexpected() -> Response:
    detail = message(
        "The server failed, and its log says where. It is safe to try again with the same Idempotency-Key."
    )
    return _problem(500, "internal-error", translated(detail), None)


def _problem(
    status: int, code: str, detail: str, headers: Mapping[str, str] | None, field: str | None = None
) -> Response:
    problem = Problem("about:blank", HTTPStatus(status).phrase, status, code, detail, field)
    return Response(msgspec.json.encode(problem), status, headers, MEDIA_TYPE)
