"""Writes a model's one-page report: plain HTML with inline SVG, which opens anywhere and loads nothing."""

import math
from collections.abc import Sequence
from html import escape
from typing import Any

from onword.models.model import REPORT, Model
from onword.models.summary import describe_model

_STYLE = """
body { font: 15px/1.45 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; color: #222 }
main { display: grid; grid-template-columns: repeat(auto-fit, minmax(24rem, 1fr)); gap: 0 2.5rem }
h2 { font-size: 1.05rem; margin: 1.4rem 0 .4rem } table { border-collapse: collapse; width: 100% }
td, th { padding: .1rem .2rem; border-bottom: 1px solid #e5e5e5; text-align: right; font-weight: normal }
th:first-child { text-align: left; white-space: pre } svg text { font-size: 11px; fill: #555 }
"""
_COLOURS = ("#1f5fbf", "#c2410c")


def write_report(model: Model) -> None:
    described = model.manifest
    curve: list[dict[str, Any]] = []
    done = 0
    for run in described.runs:
        curve += [{**point, "tokens": done + point["tokens"]} for point in run["curve"]]
        done += run["tokens"]
    parts = {"Layers, parameters and n-gram counts": _table(describe_model(model)[1:])}
    if curve:
        loss = {
            "training batch": [(point["tokens"], point["loss"]) for point in curve],
            "held out, full softmax": [(point["tokens"], math.log(point["perplexity"])) for point in curve],
        }
        accuracy = {"held out": [(point["tokens"], 100 * point["accuracy"]) for point in curve]}
        kept = described.runs[-1].get("perplexity", curve[-1]["perplexity"])
        parts[f"Loss in nats (perplexity {kept:.1f} with the weights kept)"] = _chart(loss, "tokens trained on")
        parts["Next token right, %"] = _chart(accuracy, "tokens trained on")
    coverage = {"": [(size, 100 * share) for size, share in described.corpus["coverage"]]}
    parts["Tokens covered, %"] = _chart(coverage, "vocabulary size", logarithmic=True)
    if classifier := described.classifier:
        rows = [
            [name, *map(str, row)] for name, row in zip(classifier["classes"], classifier["confusion"], strict=True)
        ]
        title = f"Classes of held-out texts: {classifier['accuracy']:.1%} right, classes weighing the same"
        parts[title] = _table([["true", *(name[:4] for name in classifier["classes"])], *rows])
    body = "".join(f"<section><h2>{escape(title)}</h2>{part}</section>\n" for title, part in parts.items())
    page = f'<!doctype html><html><meta charset="utf-8"><title>Model report</title><style>{_STYLE}</style>\n'
    (model.folder / REPORT).write_text(f"{page}<h1>Model report</h1>\n<main>\n{body}</main></html>\n", encoding="utf-8")


def _table(rows: Sequence[Sequence[str]]) -> str:
    cells = (
        f"<tr><th>{escape(name)}</th>{''.join(f'<td>{escape(v)}</td>' for v in values)}</tr>" for name, *values in rows
    )
    return f"<table>{''.join(cells)}</table>"


def _chart(lines: dict[str, list[tuple[float, float]]], across: str, logarithmic: bool = False) -> str:
    scale, unscale = (math.log, math.exp) if logarithmic else (float, float)
    xs, ys = zip(*((scale(x), y) for points in lines.values() for x, y in points), strict=True)
    width, height = max(xs) - min(xs) or 1, max(ys) - min(ys) or 1
    marks = []
    for n in range(5):
        x, y = 45 + 90 * n, 190 - 45 * n
        marks.append(f'<path d="M45 {y}h360" stroke="#e5e5e5"/>')
        marks.append(f'<text x="38" y="{y + 4}" text-anchor="end">{min(ys) + height * n / 4:.3g}</text>')
        marks.append(f'<text x="{x}" y="206" text-anchor="middle">{unscale(min(xs) + width * n / 4):,.0f}</text>')
    for n, (name, points) in enumerate(lines.items()):
        path = " ".join(
            f"{45 + 360 * (scale(x) - min(xs)) / width:.1f},{190 - 180 * (y - min(ys)) / height:.1f}" for x, y in points
        )
        marks.append(f'<polyline points="{path}" fill="none" stroke="{_COLOURS[n]}" stroke-width="2"/>')
        marks.append(f'<text x="{55 + 130 * n}" y="240" style="fill:{_COLOURS[n]}">{name}</text>')
    marks.append(f'<text x="225" y="223" text-anchor="middle">{across}</text>')
    return f'<svg viewBox="0 0 450 246" role="img">{"".join(marks)}</svg>'
