import asyncio

from service.core import Core


async def serve(core: Core, stopping: asyncio.Event) -> None:
    await stopping.wait()
