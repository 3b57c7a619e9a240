"""Routes of the GM's forecasts."""

from typing import Annotated

from fastapi import Query

from projections.view import View
from service.api.calls import LARGEST, Body, Call, Router, the_gm
from service.app.campaign.forecasts import ForecastView, NewForecast, ReplayView
from service.store.records.forecasts import ForecastCard

router = Router(tags=["forecasts"])
Breath = Annotated[int, Query(ge=0, le=LARGEST, description="The field just after this breath")]


class ForecastList(View):
    forecasts: list[ForecastCard]


@router.serve("GET", "/campaigns/{id}/forecasts")
def forecasts(call: Call, id: str) -> ForecastList:
    """For the GM, as is every route of a forecast. The latest comes first."""
    return ForecastList(call.app.forecasts.of(call.caller(id)))


@router.serve(
    "POST", "/campaigns/{id}/forecasts", 202, body=Body(NewForecast, the_gm("ask for a forecast")), keyed=True
)
def ask_for_a_forecast(call: Call, id: str) -> ForecastView:
    """Of a draft, or of an encounter as it stands. It is played outside the request: read it until it is done."""
    gm = call.caller(id)
    return call.app.forecasts.view(gm, call.app.forecasts.create(gm, call.body(NewForecast), call.key))


@router.serve("GET", "/campaigns/{id}/forecasts/{forecast}")
def read_forecast(call: Call, id: str, forecast: str) -> ForecastView:
    """Its progress, and in the end its figures."""
    return call.app.forecasts.view(call.caller(id), forecast)


@router.serve("GET", "/campaigns/{id}/forecasts/{forecast}/replay")
def replay_forecast(call: Call, id: str, forecast: str, at: Breath = 0) -> ReplayView:
    """A typical run."""
    return call.app.forecasts.replay(call.caller(id), forecast, at)


@router.serve("DELETE", "/campaigns/{id}/forecasts/{forecast}", 204)
def delete_forecast(call: Call, id: str, forecast: str) -> None:
    """If it is running, that stops it."""
    call.app.forecasts.delete(call.caller(id), forecast)
