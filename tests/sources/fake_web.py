"""A Web site on loopback that is also a SearXNG and a MediaWiki."""

import html
import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit


class Response(NamedTuple):
    body: bytes = b""
    status: int = 200
    headers: tuple[tuple[str, str], ...] = (("Content-Type", "text/html"),)


class Request(NamedTuple):
    path: str
    query: dict[str, str]
    headers: dict[str, str]


HANG = Response(status=0)


def article(text, title="記事", encoding="utf-8"):
    paragraphs = "".join(f"<p>{html.escape(line)}</p>" for line in text.split("\n"))
    page = (
        f'<!DOCTYPE html><html><head><meta charset="{encoding}"><title>{html.escape(title)}</title></head><body>'
        f'<nav><a href="/">ホーム</a></nav><article>{paragraphs}</article><footer>無断転載禁止</footer></body></html>'
    )
    return Response(page.encode(encoding))


def redirect(location):
    return Response(status=302, headers=(("Location", location),))


def as_json(value):
    return Response(json.dumps(value).encode(), headers=(("Content-Type", "application/json"),))


class FakeWeb(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages = {}  # by path; these win over the two APIs
        self.results = []
        self.wiki = {}  # title → text
        self.has_extracts = True
        self.requests = []
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,)).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    @property
    def paths(self):
        return [request.path for request in self.requests]

    def publish(self, path, response):
        """Serve it, and list it in every search."""
        self.pages[path] = response
        self.results.append(self.url + path)
        return self.url + path

    def search(self, words):
        return self.results

    def answer(self, request):
        if request.path in self.pages:
            return self.pages[request.path]
        if request.path == "/search" and request.query.get("format") == "json":
            results = [{"url": url, "title": "", "content": ""} for url in self.search(request.query["q"].split())]
            return as_json({"query": request.query["q"], "results": results, "unresponsive_engines": []})
        return as_json(self._wiki(request.query)) if request.path == "/api.php" else Response(status=404)

    def _wiki(self, query):
        titles = list(self.wiki)
        if query.get("list") == "search":
            return {"query": {"search": [{"pageid": n, "title": title} for n, title in enumerate(titles, 1)]}}
        number = query.get("pageids") or query["pageid"]
        title = titles[int(number) - 1]
        if query["action"] == "parse":
            return {"parse": {"text": {"*": f'<div class="mw-parser-output"><p>{self.wiki[title]}</p></div>'}}}
        extract = {"extract": self.wiki[title]} if self.has_extracts else {}
        return {"query": {"pages": {number: {"title": title, "fullurl": f"{self.url}/wiki/{number}"} | extract}}}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        url = urlsplit(self.path)
        self.server.requests.append(request := Request(url.path, dict(parse_qsl(url.query)), dict(self.headers)))
        if (response := self.server.answer(request)) is HANG:
            self.server.closing.wait()
            return
        with suppress(ConnectionError):  # naze hangs up on a page that is late or too large
            self.send_response(response.status)
            for header in response.headers:
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(response.body)

    def do_CONNECT(self):
        """As a proxy that lets nothing through."""
        self.server.requests.append(Request(self.path, {}, dict(self.headers)))
        self.send_error(403)

    def log_message(self, *_):
        pass
