"""The playground's server: one page and two JSON requests, on loopback."""

import logging
import webbrowser
from typing import Any

from flask import Flask, Response, abort, request
from werkzeug.exceptions import HTTPException
from werkzeug.serving import make_server

from onword import OnwordError, Predictor

MAX_REQUEST_BYTES = 2_000_000
GENERATED_WORDS = 30


def create_app(predictor: Predictor) -> Flask:
    app = Flask(__name__)
    # Another site can point its own name at this address, but cannot send our name as its Host.
    app.config.update(TRUSTED_HOSTS=["127.0.0.1", "localhost"], MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES)

    @app.before_request
    def refuse_other_origins() -> None:
        if request.origin not in (None, f"http://{request.host}"):
            abort(403, "The playground answers only its own page.")

    @app.after_request
    def confine_the_page(response: Response) -> Response:
        response.headers["Content-Security-Policy"] = "default-src 'self'; img-src data:; frame-ancestors 'none'"
        response.headers["X-Content-Type-Options"] = "nosniff"
        return response

    @app.errorhandler(HTTPException)
    def explain(error: HTTPException) -> tuple[dict[str, Any], int]:
        too_long = f"The playground takes at most {MAX_REQUEST_BYTES:,} bytes of text."
        return {"error": too_long if error.code == 413 else error.description}, error.code or 500

    @app.errorhandler(OnwordError)
    def explain_ours(error: OnwordError) -> tuple[dict[str, Any], int]:
        return {"error": str(error)}, 400

    @app.get("/")
    def page() -> Response:
        return app.send_static_file("index.html")

    @app.post("/predict")
    def predict() -> dict[str, Any]:
        """The text comes in two halves, as JavaScript and Python count offsets differently."""
        before, after = _text("before"), _text("after")
        text, cursor = before + after, len(before)
        phrase = predictor.phrase(text, cursor)
        words = [
            {
                "word": candidate.word,
                "probability": candidate.probability,
                "shares": candidate.shares,
                "insertion": candidate.insertion,
                "replaces": [text[candidate.start : cursor], text[cursor : candidate.end]],
            }
            for candidate in predictor.suggest(text, cursor)
        ]
        return {"ghost": phrase.text if phrase else "", "words": words, "status": predictor.status._asdict()}

    @app.post("/generate")
    def generate() -> dict[str, Any]:
        return {"text": predictor.generate(_text("before"), GENERATED_WORDS, temperature=0.8)}

    return app


def _text(name: str) -> str:
    body = request.get_json()
    if not isinstance(body, dict) or not isinstance(value := body.get(name, ""), str):
        abort(400, f"Expected a JSON object in which {name} is text.")
    return value


def serve(predictor: Predictor, port: int, open_browser: bool) -> None:
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = make_server("127.0.0.1", port, create_app(predictor), threaded=True)
    address = f"http://127.0.0.1:{server.port}/"
    print(f"The playground is at {address} (Ctrl+C ends it)", flush=True)
    if open_browser:
        webbrowser.open(address)
    server.serve_forever()
