"""A server of the OpenAI and Anthropic APIs on loopback, whose replies a test scripts."""

import base64
import contextlib
import io
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from PIL import Image


def completion(text, finish_reason="stop", **message):
    choice = {"message": {"role": "assistant", "content": text, **message}, "finish_reason": finish_reason}
    return 200, {"choices": [choice], "usage": {"prompt_tokens": 700, "completion_tokens": 5}}


def png_in(request):
    image = next(part for part in request["messages"][-1]["content"] if part["type"] == "image_url")
    return base64.b64decode(image["image_url"]["url"].removeprefix("data:image/png;base64,"))


def text_in(request):
    return next(part["text"] for part in request["messages"][-1]["content"] if part["type"] == "text")


def image_in(request):
    return Image.open(io.BytesIO(png_in(request)))


class ModelServer(ThreadingHTTPServer):
    """`answer` takes a request's JSON and returns a status, a JSON body and, optionally, headers."""

    request_queue_size = 64

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.answer = lambda request: completion("Answer: A")
        self.requests = []
        self.authorizations = set()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.shutdown()
        self.socket.close()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.reply(200, {"data": [{"id": "tiny-vlm"}]})

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request)
        self.server.authorizations.add(self.headers["Authorization"] or self.headers["X-Api-Key"])
        self.reply(*self.server.answer(request) if self.path in {"/v1/chat/completions", "/v1/messages"} else (404, {}))

    def reply(self, status, body, *headers):
        content = json.dumps(body).encode()
        with contextlib.suppress(ConnectionError):  # Some tests kill the caller.
            self.send_response(status)
            for name, value in {"Content-Length": len(content), **dict(*headers)}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

    def log_message(self, *arguments):
        pass
