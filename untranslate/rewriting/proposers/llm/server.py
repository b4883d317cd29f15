"""One chat request to an OpenAI-compatible server, with every failure turned into one line."""

import os
import time
from typing import Any
from urllib.parse import urlsplit

import openai
from pydantic import BaseModel, Field, ValidationError

from untranslate.errors import UserError

KEY_VARIABLE = "OPENAI_API_KEY"
_TRIES = 4
_FIRST_PAUSE_SECONDS = 0.5
_LONGEST_QUOTE = 200


class Message(BaseModel):
    content: Any = None
    refusal: Any = None
    reasoning: Any = None
    reasoning_content: Any = None


class Choice(BaseModel):
    message: Message = Message()
    finish_reason: str | None = None


class Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class Reply(BaseModel):
    """What we read of a chat completion. The `openai` package checks none of it."""

    choices: list[Choice] = Field(min_length=1)
    usage: Usage | None = None


class ChatServer:
    """Threads may share one."""

    def __init__(self, url: str, model: str, *, max_tokens: int, timeout: float) -> None:
        self.url, self.model, self.max_tokens = url.rstrip("/"), model, max_tokens
        self._name, self._timeout = _public_name(self.url), timeout
        self._key = os.environ.get(KEY_VARIABLE, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise UserError(f"{KEY_VARIABLE} holds characters that no key has")
        self._options: dict[str, Any] = {"max_tokens": max_tokens, "temperature": 0}
        # The package waits and tries again after a time-out, a 429 or a 5xx, and honours Retry-After.
        self._client = openai.OpenAI(
            base_url=self.url, api_key=self._key or "none", timeout=timeout, max_retries=_TRIES - 1
        )

    def ask(self, messages: list[Any]) -> Reply:
        """Raises UserError if the job cannot go on."""
        for attempt in range(_TRIES):
            options = self._options
            try:
                body = self._client.chat.completions.with_raw_response.create(
                    model=self.model, messages=messages, **options
                ).text
                return Reply.model_validate_json(body)
            except ValidationError:  # Gateways send their errors with status 200.
                failure = f"sent no chat completion but: {self._quoted(body)}"
                time.sleep(_FIRST_PAUSE_SECONDS * attempt)
            except openai.BadRequestError as error:
                if error.code == "content_filter":
                    return Reply(choices=[Choice(finish_reason="content_filter")])
                failure = self._explained(error)
                if not self._gives_way(options, error.message):
                    break
            except openai.APIError as error:
                failure = self._explained(error)
                break
        raise UserError(f"the server at {self._name} {failure}")

    def _gives_way(self, sent: dict[str, Any], complaint: str) -> bool:
        """Reasoning models take no temperature, and know the token limit by another name."""
        options = dict(sent)
        if "max_completion_tokens" in complaint and "max_tokens" in options:
            options["max_completion_tokens"] = options.pop("max_tokens")
        elif "temperature" in complaint:
            options.pop("temperature", None)
        if options != sent:
            self._options = options
        return options != sent

    def _explained(self, error: openai.APIError) -> str:
        if isinstance(error, openai.APITimeoutError):
            return f"gave no answer within {self._timeout:g} s, {_TRIES} times; see --llm-timeout"
        if not isinstance(error, openai.APIStatusError):
            return f"cannot be reached: {self._quoted(str(error.__cause__ or error))}"
        if (status := error.status_code) in (401, 403):  # Their text may spell out part of the key.
            wrong = f"refuses the key in {KEY_VARIABLE}" if self._key else f"wants a key in {KEY_VARIABLE}"
            return f"{wrong} (status {status})"
        said = error.body.get("message") if isinstance(error.body, dict) else None
        advice = {404: "; check --llm-model, and that the URL ends in /v1", 429: "; try fewer --llm-jobs"}
        return f"answered {status} ({self._quoted(str(said or error.message))}){advice.get(status, '')}"

    def _quoted(self, text: str) -> str:
        text = text.replace(self._key, "[key]") if self._key else text
        return "".join(filter(str.isprintable, " ".join(text.split())))[:_LONGEST_QUOTE]


def _public_name(url: str) -> str:
    """Without a password or a query, either of which may be secret."""
    try:
        parts = urlsplit(url)
        valid = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and url.isprintable()
    except ValueError:
        valid = False
    if not valid:
        raise UserError("--llm takes a server's base URL, such as http://localhost:8080/v1")
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
