"""A generator exits at any error in its event loop, so a dial that is given up must leave none."""

import asyncio
import gc
import socket
from contextlib import ExitStack, suppress

from cutcard_tools import process
from cutcard_tools.load.generator.raw_websocket import dial, on_loop_error
from cutcard_tools.load.plan import Encoding


def test_a_cancelled_tls_dial_is_no_error_though_a_callbacks_is():
    errors = []

    async def cancel_after(steps, listener, accepted):
        url = f"wss://127.0.0.1:{listener.getsockname()[1]}"
        dialing = asyncio.create_task(dial(url, Encoding.JSON, print, print, 20))
        for _ in range(steps):
            await asyncio.sleep(0)
            with suppress(OSError):
                accepted.enter_context(listener.accept()[0]).shutdown(socket.SHUT_WR)
        dialing.cancel()
        await asyncio.gather(dialing, return_exceptions=True)

    async def cancel_at_each_step(listener, accepted):
        on_loop_error(lambda context: errors.append(type(context["exception"])))
        for steps in range(8):
            await cancel_after(steps, listener, accepted)
        asyncio.get_running_loop().call_soon(lambda: 1 / 0)
        await asyncio.sleep(0.05)
        gc.collect()

    with socket.create_server(("127.0.0.1", 0)) as listener, ExitStack() as accepted:
        listener.setblocking(False)
        process.run(cancel_at_each_step(listener, accepted))
    assert errors == [ZeroDivisionError]
