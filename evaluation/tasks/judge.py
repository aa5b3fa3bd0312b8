"""Whether a ground is among what naze sends to an LLM, which bounds how well any LLM can do."""

import json
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from statistics import mean
from typing import Any

from evaluation.data import Row, read_cases, talk
from evaluation.figures import Marks
from evaluation.matching import fold
from evaluation.plain import search
from evaluation.task import Task
from evaluation.tasks import answer

_JAPANESE_RUN = re.compile(r"[ぁ-んァ-ヶー一-龠]{10,}")


class Judge(Task):
    @property
    def _workspace(self) -> str:
        return answer.WORKSPACE if self.part == "answer" else self.part

    def load(self) -> list[Row]:
        if self.part == "answer":
            cases = [case | {"grounds": [place for place, _ in case["answers"]]} for case in read_cases("answer")]
        else:
            cases = read_cases(f"slack-{self.part}")
        messages = self.data.messages(self._workspace)
        return [case | {"texts": [messages[at]["text"] for at in case["grounds"]]} for case in cases if case["grounds"]]

    def run(self) -> list[Row]:
        store = self.naze.store(self._workspace, self.data.export(self._workspace))
        with recording_llm() as (url, prompts):
            settings = {"NAZE_LLM_URL": url, "NAZE_LLM_MODEL": "fake", "NAZE_LLM_FOR": "why,answer"}
            if self.part == "answer":
                self.naze.ask(store, self.questions, ["--now", answer.NOW], settings)
            else:
                self.naze.why(store, self.questions, settings)
        folded = [(fold(prompt), prompt) for prompt in prompts]
        return [
            {"sent": "".join(prompt for text, prompt in folded if question in text)}
            for question in map(fold, self.questions)
        ]

    def baseline(self) -> list[Row]:
        """BM25's best messages, up to the mean size of what naze sent."""
        size = round(mean(len(reply["sent"]) for reply in self.replies))
        texts = talk(self.data.messages(self._workspace))
        rankings = search(texts, self.questions, len(texts))
        return [{"sent": "\n".join(texts[place] for place in ranking)[:size]} for ranking in rankings]

    def mark(self, case: Row, reply: Row) -> Marks:
        return {"sent": [_holds_a_ground(case, reply["sent"])], "characters": [len(reply["sent"])]}

    def show(self, case: Row, reply: Row) -> Iterator[str]:
        yield f"{'sent' if _holds_a_ground(case, reply['sent']) else 'missed':9}{case['question']}"


def _holds_a_ground(case: Row, sent: str) -> bool:
    """All of it, or a long run of its Japanese, since naze rewrites mentions and links."""
    return any(run in sent for text in case["texts"] for run in (text, *_JAPANESE_RUN.findall(text)))


@contextmanager
def recording_llm() -> Iterator[tuple[str, list[str]]]:
    """An OpenAI-compatible server on loopback that never chooses anything: its address, and the prompts so far."""
    prompts: list[str] = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            prompts.append(prompt := "\n".join(str(message["content"]) for message in request["messages"]))
            schema = request.get("response_format", {}).get("json_schema", {}).get("schema", {})
            message = {"role": "assistant", "content": json.dumps(_emptiest(schema))}
            choice = {"index": 0, "finish_reason": "stop", "message": message}
            usage = {"prompt_tokens": len(prompt), "completion_tokens": 9, "total_tokens": len(prompt) + 9}
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [choice], "usage": usage}).encode())

        def log_message(self, *_: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1", prompts
        finally:
            server.shutdown()


def _emptiest(schema: Row) -> Any:
    """The least that a JSON schema accepts."""
    if schema.get("type") == "object":
        return {name: _emptiest(part) for name, part in schema.get("properties", {}).items()}
    return {"array": [], "string": "", "boolean": False, "integer": 0}.get(str(schema.get("type")))
