"""An OpenAI-compatible server that answers after a fixed delay, and costs as little as it can.

python -m perf.model_server PORT SECONDS
"""

import asyncio
import contextlib
import json
import re
import sys

MESSAGE = {"role": "assistant", "content": "The second keeps the thin edges.\nAnswer: B"}
BODY = json.dumps(
    {
        "id": "reply",
        "object": "chat.completion",
        "created": 0,
        "model": "judge",
        "choices": [{"index": 0, "message": MESSAGE, "finish_reason": "stop"}],
        "usage": {"prompt_tokens": 900, "completion_tokens": 12, "total_tokens": 912},
    }
).encode()
REPLY = b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s" % (len(BODY), BODY)


async def serve(port: int, delay: float) -> None:
    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with contextlib.closing(writer), contextlib.suppress(asyncio.IncompleteReadError, ConnectionError):
            while length := re.search(rb"(?i)content-length: (\d+)", await reader.readuntil(b"\r\n\r\n")):
                await reader.readexactly(int(length[1]))
                await asyncio.sleep(delay)
                writer.write(REPLY)

    await (await asyncio.start_server(answer, "127.0.0.1", port, limit=2**22)).serve_forever()


if __name__ == "__main__":
    asyncio.run(serve(int(sys.argv[1]), float(sys.argv[2])))
