"""Servers on loopback that behave as real ones do."""

import json

from tests.fake_judge import FakeJudge, completion


def error(status, message, **more):
    return status, json.dumps({"error": {"message": message, **more}})


class Counting(FakeJudge):
    """Counts tokens: `rate` for a Japanese character, and one for a word or for four letters."""

    def __init__(self, rate=1.0):
        super().__init__()
        self.rate = rate

    def tokens(self, text):
        wide = len(text) - len(narrow := text.encode("ascii", "ignore"))
        return round(wide * self.rate) + max(len(narrow.split()), len(narrow) // 4)

    def respond(self, path, headers, request):
        prompt = "\n".join(message["content"] for message in request["messages"])
        return self.refusal(path, headers, request) or self.answer(prompt, self.tokens(prompt), request)

    def refusal(self, path, headers, request):
        return None

    def answer(self, prompt, tokens, request):
        return completion(self.decide(prompt), usage={"prompt_tokens": tokens, "completion_tokens": 20})


class Caching(Counting):
    """Leaves out of its count the part of a prompt that it had cached."""

    def answer(self, prompt, tokens, request):
        return super().answer(prompt, tokens // 4 if "Question" in prompt else tokens, request)


class Ollama(Counting):
    """Keeps only the end of a long prompt. Unless told not to, it thinks until no room is left."""

    def __init__(self, context=4096, keeps=None, rate=1.0):
        super().__init__(rate)
        self.context, self.keeps = context, keeps

    def answer(self, prompt, tokens, request):
        if tokens > self.context:
            kept = self.keeps or self.context
            prompt, tokens = prompt[-len(prompt) * kept // tokens :], kept
        if request.get("reasoning_effort") != "none":
            return completion("Hmm", "reasoning", "length", usage={"prompt_tokens": tokens, "completion_tokens": 999})
        return super().answer(prompt, tokens, request)


class LlamaCpp(Counting):
    def __init__(self, context=4096):
        super().__init__()
        self.context = context

    def answer(self, prompt, tokens, request):
        if tokens >= self.context:
            said = f"request ({tokens} tokens) exceeds the available context size ({self.context} tokens)"
            return error(400, said, type="exceed_context_size_error", n_prompt_tokens=tokens, n_ctx=self.context)
        return super().answer(prompt, tokens, request)


class Proxy(Counting):
    """Refuses a long prompt without saying what would fit."""

    def answer(self, prompt, tokens, request):
        return (413, "Request Entity Too Large") if tokens > 4000 else super().answer(prompt, tokens, request)


class LMStudio(Counting):
    def answer(self, prompt, tokens, request):
        return completion(self.decide(prompt), "reasoning_content")


class OpenAI(Counting):
    """With a reasoning model."""

    def refusal(self, path, headers, request):
        name = next((name for name in ("max_tokens", "temperature", "reasoning_effort") if name in request), None)
        return name and error(400, f"Unsupported value: '{name}' is not supported with this model.", param=name)


class Azure(Counting):
    def __init__(self, path):
        super().__init__()
        self.url = self.url.removesuffix("/v1") + path

    def refusal(self, path, headers, request):
        if path == "/openai/v1/chat/completions":
            key = headers["Authorization"].removeprefix("Bearer ")
        elif path == "/openai/deployments/m/chat/completions?api-version=2024-10-21":
            key = headers["api-key"]
        else:
            return error(404, "Resource not found")
        return key != "k-123" and error(401, "Access denied due to invalid subscription key")


class Anthropic(Counting):
    """Ignores the schema, so the model knows only the shape that the prompt shows."""

    def answer(self, prompt, tokens, request):
        knows = '{"reasons": [{"sentences": [integer' in prompt
        return completion(f"Here it is.\n```json\n{json.dumps(self.decide(prompt) if knows else {})}\n```")


class Gemini(Counting):
    def __init__(self, status):
        super().__init__()
        self.status = status

    def refusal(self, path, headers, request):
        return '"maxItems": 200' in json.dumps(request) and error(self.status, "Request contains an invalid argument.")


class Bedrock(Counting):
    def answer(self, prompt, tokens, request):
        return completion('<reasoning>Is it {"reasons": []}?</reasoning>' + json.dumps(self.decide(prompt)))
