"""A server on loopback that speaks OpenAI's chat completions, as a judge does."""

import json
import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def numbers_of(case, words):
    """The numbered sentences that hold the words."""
    return [int(number) for number, text in re.findall(r"\[(\d+)\] ([^\[\n]*)", case) if words in text]


def choosing(*grounds, against="\0"):
    """Each ground is the words of its sentences, and a label."""
    return lambda case: {
        "reasons": [{"sentences": numbers_of(case, words), "label": label} for words, label in grounds],
        "against": numbers_of(case, against),
    }


def completion(verdict, field="content", finish="stop", **more):
    message = {"role": "assistant", "content": "", field: verdict if isinstance(verdict, str) else json.dumps(verdict)}
    return 200, json.dumps({"choices": [{"message": message, "finish_reason": finish}], **more})


class FakeJudge:
    """`decide` turns a case into a verdict, raw text, or a status with its body."""

    def __init__(self):
        self.decide, self.requests, self.keys = choosing(), [], []
        self.finished = threading.Event()
        fake = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
                fake.requests.append(request)
                fake.keys.append(self.headers["Authorization"])
                status, body = fake.respond(self.path, self.headers, request)
                self.send_response(status)
                self.send_header("Location", self.path)
                self.end_headers()
                self.wfile.write(body.encode())

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self._server.handle_error = lambda *_: None  # naze may have hung up
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def respond(self, path, headers, request):
        if path != "/v1/chat/completions":
            return 404, ""
        verdict = self.decide(request["messages"][-1]["content"])
        return verdict if isinstance(verdict, tuple) else completion(verdict)

    @property
    def cases(self):
        return [request["messages"][-1]["content"] for request in self.requests]

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.finished.set()
        self._server.shutdown()
        self._server.server_close()
