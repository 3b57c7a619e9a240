"""The floor: a bare FastAPI route that appends one event through `eventsourcing`, set up by its environment."""

from datetime import UTC, datetime
from itertools import count
from uuid import uuid4

from eventsourcing.application import Application
from eventsourcing.domain import DomainEvent
from fastapi import FastAPI


class Posted(DomainEvent):
    pass


def create_app():
    app, store, stream, versions = FastAPI(), Application(), uuid4(), count(1)

    @app.post("/append", status_code=201)
    def append():
        version = next(versions)
        store.events.put([Posted(stream, version, datetime.now(UTC))])
        return {"seq": version}

    return app
