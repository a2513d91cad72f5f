"""A model server on the loopback interface that replies from a script."""

import contextlib
import json
import threading
from collections.abc import Callable, Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from . import wire
from .wire import Json, Refuse, Reply, Say

# A script gets all the text of a request.
Script = Callable[[str], Reply]


def in_order(*replies: Reply) -> Script:
    """Gives each reply once, and the last one from then on."""
    remaining = iter(replies)
    return lambda _request: next(remaining, replies[-1])


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


class Model(ThreadingHTTPServer):
    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self._lock = threading.Lock()
        self.play(in_order(Say("Done.")))
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def play(self, script: Script) -> None:
        self._script = script
        self.requests: list[str] = []

    def reply(self, body: Json) -> tuple[Reply, str]:
        """The next reply, and an id for it."""
        with self._lock:
            self.requests.append("\n".join(_strings(body)))
            return self._script(self.requests[-1]), f"reply_{len(self.requests)}"

    def reported_usage(self) -> dict[str, int]:
        """The tokens of all replies to the current script."""
        counts = {
            "input": wire.INPUT,
            "cached": wire.CACHED,
            "output": wire.OUTPUT,
            "reasoning": wire.REASONING,
        }
        return {name: count * len(self.requests) for name, count in counts.items()}

    def close(self) -> None:
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    server: Model

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        path = urlsplit(self.path).path
        api = next((api for end, api in wire.APIS.items() if path.endswith(end)), None)
        if api is None:
            self._refuse(Refuse(404, "no such endpoint"))
            return
        request = json.loads(body)
        reply, uid = self.server.reply(request)
        if isinstance(reply, Refuse):
            self._refuse(reply)
            return
        stream = wire.event_stream(api(reply, uid, request.get("model", "")))
        ending = "data: [DONE]\n\n" if api is wire.openai_chat else ""
        self._send(200, "text/event-stream", stream + ending)

    def _refuse(self, refusal: Refuse) -> None:
        error = {"type": "error", "code": refusal.status, "message": refusal.message}
        self._send(refusal.status, "application/json", json.dumps({"error": error}))

    def _send(self, status: int, kind: str, text: str) -> None:
        body = text.encode()
        self.send_response(status)
        self.send_header("content-type", kind)
        self.send_header("content-length", str(len(body)))
        # A host hangs up when its turn is cancelled.
        with contextlib.suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, format: str, *args: object) -> None:
        """Requests are kept in `Model.requests` instead."""
