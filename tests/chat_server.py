"""An OpenAI-compatible server on loopback, which answers as a test tells it to."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

SILENCE = object()


class Response(NamedTuple):
    body: object
    status: int = 200
    wait_ms: int = 1  # sent as Retry-After


def completion(content, finish_reason="stop", **message):
    choice = {"message": {"role": "assistant", "content": content, **message}, "finish_reason": finish_reason}
    return Response({"choices": [choice], "usage": {"prompt_tokens": 100, "completion_tokens": 10}})


def failure(status, message="it went wrong", wait_ms=1, **details):
    return Response({"error": {"message": message, **details}}, status, wait_ms)


def editing(sentence):
    return sentence.replace("in order to", "to").replace("numerous", "many")


class ChatServer(ThreadingHTTPServer):
    """`answer` takes a sentence, and returns a text, a Response or SILENCE. Those in `first` go before it."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/v1"
        self.answer, self.first, self.requests, self.keys = editing, [], [], []
        self.closing = threading.Event()

    @property
    def sentences(self):
        return [request["messages"][-1]["content"] for request in self.requests]


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request, server = json.loads(self.rfile.read(int(self.headers["Content-Length"]))), self.server
        server.requests.append(request)
        server.keys.append(self.headers["Authorization"])
        reply = server.first.pop(0) if server.first else server.answer(request["messages"][-1]["content"])
        if reply is SILENCE:
            server.closing.wait()
            return
        body, status, wait_ms = reply if isinstance(reply, Response) else completion(reply)
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(content)))
        self.send_header("Retry-After", str(wait_ms / 1000))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
