"""How a Web API method says no."""


class Refusal(Exception):
    """Becomes `{ok: false, error}`. The detail shows up in the SDK's exception, to ease debugging."""

    def __init__(self, error, detail=None, **extra):
        super().__init__(error)
        self.detail = detail
        self.body = {"ok": False, "error": error, **extra}
        if detail:
            self.body["response_metadata"] = {"messages": [f"[ERROR] {detail}"]}


def required(args, *names):
    for name in names:
        if args.get(name) in (None, ""):
            raise Refusal("invalid_arguments", f"missing required field: {name}")
    return [args[name] for name in names]


def flag(value):
    """Booleans arrive as JSON values or as query strings."""
    return str(value).lower() in ("1", "true")
