"""One turn of a model, as the server-sent events of four APIs. A turn is text or a Call."""

import json
from typing import NamedTuple


class Call(NamedTuple):
    tool: str
    arguments: dict | str


def _named(*events):
    return "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)


def _plain(*events):
    return "".join(f"data: {json.dumps(event)}\n\n" for event in events)


def anthropic(turn, key):
    if isinstance(turn, Call):
        block = {"type": "tool_use", "id": f"toolu_{key}", "name": turn.tool, "input": {}}
        delta, stop = {"type": "input_json_delta", "partial_json": json.dumps(turn.arguments)}, "tool_use"
    else:
        block, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": turn}, "end_turn"
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": f"msg_{key}", "type": "message", "role": "assistant", "model": "m", "content": [], "usage": usage}
    return _named(
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
        {"type": "message_stop"},
    )


def responses(turn, key):
    if not isinstance(turn, Call):
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": turn}]}
    else:
        # Codex's default model reaches its tools through JavaScript.
        code = f"text(await tools.{turn.tool}({json.dumps(turn.arguments)}))"
        item = {"type": "custom_tool_call", "call_id": f"call_{key}", "name": "exec", "input": code}
    usage = {"input_tokens": 1, "output_tokens": 1, "total_tokens": 2}
    return _named(
        {"type": "response.created", "response": {"id": f"resp_{key}"}},
        {"type": "response.output_item.done", "item": {"id": f"item_{key}", **item}},
        {"type": "response.completed", "response": {"id": f"resp_{key}", "usage": usage}},
    )


def chat(turn, key):
    if isinstance(turn, Call):
        function = {"name": turn.tool, "arguments": json.dumps(turn.arguments)}
        call = {"index": 0, "id": f"call_{key}", "type": "function", "function": function}
        delta, stop = {"tool_calls": [call]}, "tool_calls"
    else:
        delta, stop = {"content": turn}, "stop"
    chunk = {"id": f"chat_{key}", "object": "chat.completion.chunk", "created": 1, "model": "m"}
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    stream = _plain(
        {**chunk, "choices": [{"index": 0, "delta": {"role": "assistant", **delta}, "finish_reason": None}]},
        {**chunk, "choices": [{"index": 0, "delta": {}, "finish_reason": stop}], "usage": usage},
    )
    return stream + "data: [DONE]\n\n"


def gemini(turn, key):
    part = {"functionCall": {"name": turn.tool, "args": turn.arguments}} if isinstance(turn, Call) else {"text": turn}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": 1, "candidatesTokenCount": 1, "totalTokenCount": 2}
    return _plain({"candidates": [candidate], "usageMetadata": usage, "responseId": str(key)})


BY_PATH = {"/messages": anthropic, "/responses": responses, "/chat/completions": chat, ":streamGenerateContent": gemini}
