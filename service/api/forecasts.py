"""Routes of the GM's forecasts."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from projections.view import View
from service.api.calls import LARGEST, Call, answer, the_gm
from service.api.schema import described
from service.app.campaign.forecasts import ForecastView, NewForecast, ReplayView
from service.store.records.forecasts import ForecastCard

router = APIRouter(tags=["forecasts"])
Breath = Annotated[int, Query(ge=0, le=LARGEST, description="The field just after this breath")]


class ForecastList(View):
    forecasts: list[ForecastCard]


@router.get("/campaigns/{id}/forecasts", **described(ForecastList))
async def forecasts(request: Request, id: str) -> Response:
    """For the GM, as is every route of a forecast. The latest comes first."""
    return await answer(request, lambda call: ForecastList(call.app.forecasts.of(call.caller(id))))


@router.post("/campaigns/{id}/forecasts", **described(ForecastView, NewForecast, 202, True))
async def ask_for_a_forecast(request: Request, id: str) -> Response:
    """Of a draft, or of an encounter as it stands. It is played outside the request: read it until it is done."""

    def create(call: Call) -> ForecastView:
        gm = call.caller(id)
        return call.app.forecasts.view(gm, call.app.forecasts.create(gm, call.body(NewForecast), call.key))

    return await answer(request, create, 202, sender=the_gm(id, "ask for a forecast"))


@router.get("/campaigns/{id}/forecasts/{forecast}", **described(ForecastView))
async def read_forecast(request: Request, id: str, forecast: str) -> Response:
    """Its progress, and in the end its figures."""
    return await answer(request, lambda call: call.app.forecasts.view(call.caller(id), forecast))


@router.get("/campaigns/{id}/forecasts/{forecast}/replay", **described(ReplayView))
async def replay_forecast(request: Request, id: str, forecast: str, at: Breath = 0) -> Response:
    """A typical run."""
    return await answer(request, lambda call: call.app.forecasts.replay(call.caller(id), forecast, at))


@router.delete("/campaigns/{id}/forecasts/{forecast}", **described(status=204))
async def delete_forecast(request: Request, id: str, forecast: str) -> Response:
    """If it is running, that stops it."""
    return await answer(request, lambda call: call.app.forecasts.delete(call.caller(id), forecast), 204)
