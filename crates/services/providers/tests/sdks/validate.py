"""Reads [{"api", "body"}] on standard input, and prints for each why its vendor's types refuse it, or null."""

import json
import sys
import warnings
from collections.abc import Iterator
from functools import cache

from anthropic.types import message_create_params
from anthropic.types.beta import message_create_params as beta_create_params
from google.genai import types as gemini
from ollama import _types as ollama
from openai.types.chat import completion_create_params
from openai.types.responses import response_create_params
from pydantic import TypeAdapter

adapter = cache(TypeAdapter)
# Gemini's types only warn of an unknown enum value.
warnings.filterwarnings("error", ".*is not a valid")


def walked(value):
    """Lists are checked only as they are read."""
    if isinstance(value, dict):
        return {key: walked(inner) for key, inner in value.items()}
    if isinstance(value, (list, Iterator)):
        return [walked(inner) for inner in value]
    return value


def same(read, sent, path="request"):
    """Unknown keys are dropped in silence, so what was read is compared with what was sent."""
    if isinstance(sent, dict):
        for key, inner in sent.items():
            assert key in read, f"{path}.{key} is unknown"
            # Declared as any dictionary or a narrower type, and pydantic prefers the narrower.
            if key != "input_schema":
                same(read[key], inner, f"{path}.{key}")
    elif isinstance(sent, list):
        for index, pair in enumerate(zip(read, sent, strict=True)):
            same(*pair, f"{path}[{index}]")
    else:
        assert read == sent, f"{path} was changed"


def typed(kind, body):
    same(walked(adapter(kind).validate_python(body)), body)


def check_chat(body):
    # An extension of llama.cpp and vLLM, which have no types to check it by.
    body.pop("chat_template_kwargs", None)
    typed(completion_create_params.CompletionCreateParamsNonStreaming, body)


def check_gemini(body):
    kinds = {
        "contents": list[gemini.Content],
        "systemInstruction": gemini.Content,
        "generationConfig": gemini.GenerationConfig,
        "tools": list[gemini.Tool],
        "toolConfig": gemini.ToolConfig,
    }
    for key, value in body.items():
        adapter(kinds[key]).validate_json(json.dumps(value))


def check_ollama(body):
    # The server has taken these since 0.12.6, and its Python package has not caught up.
    body = {key: value for key, value in body.items() if key not in ("truncate", "shift")}
    same(ollama.Options(**body["options"]).model_dump(), body["options"])
    # A plain dictionary would pass for a message unchecked.
    messages = [
        ollama.Message(**{**it, "images": [ollama.Image(value=image) for image in it.get("images", [])]})
        for it in body["messages"]
    ]
    same(ollama.ChatRequest(**{**body, "messages": messages}).model_dump(), body)


CHECKS = {
    "anthropic": lambda body: typed(message_create_params.MessageCreateParamsNonStreaming, body),
    "anthropic-beta": lambda body: typed(beta_create_params.MessageCreateParamsNonStreaming, body),
    "responses": lambda body: typed(response_create_params.ResponseCreateParamsNonStreaming, body),
    "chat": check_chat,
    "gemini": check_gemini,
    "ollama": check_ollama,
}


def fault(check, body):
    try:
        check(body)
    except Exception as error:  # noqa: BLE001 Each SDK has errors of its own.
        return repr(error)[:2000]


json.dump([fault(CHECKS[case["api"]], case["body"]) for case in json.load(sys.stdin)], sys.stdout)
