"""The real SDKs, each told the address of a server of the test's own on loopback."""

import json
import threading
from decimal import Decimal
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from conftest import Invoice, listed, reply

from seam_review import Parser, Rejected, Store, parse

anthropic = pytest.importorskip("anthropic")
genai = pytest.importorskip("google.genai")
langchain_openai = pytest.importorskip("langchain_openai")
openai = pytest.importorskip("openai")

QUESTION = [{"role": "user", "content": "Read the invoice."}]
UNCLOSED = '{"total": 12.50, "number": "A-1"'
ARGUMENTS = {"number": "A-1", "total": 12.5}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.rfile.read(int(self.headers["Content-Length"]))
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(self.server.body).encode())


class Provider(ThreadingHTTPServer):
    def answering(self, body):
        self.body = body
        return f"http://127.0.0.1:{self.server_port}"


@pytest.fixture
def provider(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("LANGSMITH_TRACING", "false")
    with Provider(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def completion(reason, *messages):
    choices = [{"index": i, "finish_reason": reason, "message": {"role": "assistant", **m}} for i, m in enumerate(messages)]
    return {"id": "c-1", "object": "chat.completion", "created": 1, "model": "m", "choices": choices}


def chat_body(is_finished, is_call):
    call = {"id": "t-1", "type": "function", "function": {"name": "Invoice", "arguments": json.dumps(ARGUMENTS)}}
    message = {"content": None, "tool_calls": [call]} if is_call else {"content": UNCLOSED}
    return completion("stop" if is_finished else "length", message)


def openai_client(provider, body):
    return openai.OpenAI(base_url=provider.answering(body), api_key="none", max_retries=0)


def langchain_model(provider, body):
    return langchain_openai.ChatOpenAI(base_url=provider.answering(body), api_key="none", model="m", max_retries=0)


def from_openai_chat(provider, is_finished, is_call):
    return openai_client(provider, chat_body(is_finished, is_call)).chat.completions.create(model="m", messages=QUESTION)


def from_langchain(provider, is_finished, is_call):
    return langchain_model(provider, chat_body(is_finished, is_call)).invoke(QUESTION)


def from_openai_responses(provider, is_finished, is_call):
    status = "completed" if is_finished else "incomplete"
    call = {"type": "function_call", "call_id": "t-1", "name": "Invoice", "arguments": json.dumps(ARGUMENTS)}
    text = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": UNCLOSED, "annotations": []}]}
    body = {"id": "r-1", "object": "response", "model": "m", "status": status, "output": [call if is_call else text]}
    body["incomplete_details"] = None if is_finished else {"reason": "max_output_tokens"}
    return openai_client(provider, body).responses.create(model="m", input=QUESTION)


def from_anthropic(provider, is_finished, is_call):
    thinking = {"type": "thinking", "thinking": reply("draft"), "signature": "s"}
    call = {"type": "tool_use", "id": "t-1", "name": "Invoice", "input": ARGUMENTS}
    content = [thinking, call if is_call else {"type": "text", "text": UNCLOSED}]
    body = {"id": "m-1", "type": "message", "role": "assistant", "model": "m", "content": content}
    body["stop_reason"] = "end_turn" if is_finished else "max_tokens"
    client = anthropic.Anthropic(base_url=provider.answering(body), api_key="none", max_retries=0)
    return client.messages.create(model="m", max_tokens=99, messages=QUESTION)


def from_gemini(provider, is_finished, is_call):
    thinking = {"thought": True, "text": reply("draft"), "thoughtSignature": "/v8="}
    parts = [thinking, {"functionCall": {"name": "Invoice", "args": ARGUMENTS}} if is_call else {"text": UNCLOSED}]
    candidate = {"content": {"role": "model", "parts": parts}, "finishReason": "STOP" if is_finished else "MAX_TOKENS"}
    address = provider.answering({"candidates": [candidate], "modelVersion": "m"})
    with genai.Client(vertexai=False, api_key="none", http_options={"base_url": address}) as client:
        return client.models.generate_content(model="m", contents="Read the invoice.")


@pytest.mark.parametrize("is_call", [False, True])
@pytest.mark.parametrize("ask", [from_openai_chat, from_openai_responses, from_anthropic, from_gemini, from_langchain])
def test_the_answer_is_found_and_its_stop_reason_counts(provider, ask, is_call):
    finished, cut = ask(provider, True, is_call), ask(provider, False, is_call)
    assert parse(finished, Invoice) == Invoice(number="A-1", total=Decimal("12.5"))
    assert Parser(Invoice).judge(cut).faults[0].kind == "cut-off"
    with Store("seam.db", Invoice) as store:
        store.add(finished, id="a")
        store.add(cut, id="b")
    assert [(row["id"], row["state"], row["model"]) for row in listed()] == [("a", "approved", "m"), ("b", "open", "m")]


def test_a_refusal_is_a_reject(provider):
    client = openai_client(provider, completion("stop", {"content": None, "refusal": "I will not."}))
    with pytest.raises(Rejected, match="I will not"):
        parse(client.chat.completions.create(model="m", messages=QUESTION), Invoice)


def test_several_choices_are_not_one_answer(provider):
    client = openai_client(provider, completion("stop", {"content": reply("A-1")}, {"content": reply("A-2")}))
    both, parser = client.chat.completions.create(model="m", messages=QUESTION), Parser(Invoice)
    assert [result.verdict for result in parser.judge_many([both, reply(), both])] == ["reject", "accept", "reject"]
    assert [result.value.number for result in parser.judge_choices(both)] == ["A-1", "A-2"]
    assert parse(both.choices[1], Invoice).number == parse(both.choices[1].message, Invoice).number == "A-2"


@pytest.mark.filterwarnings("error:Pydantic serializer")
def test_replies_that_an_sdk_has_parsed_too(provider):
    body = completion("stop", {"content": reply(total="12345678901234567890.10")})
    parsed = openai_client(provider, body).chat.completions.parse(model="m", messages=QUESTION, response_format=Invoice)
    with_raw = langchain_model(provider, body).with_structured_output(Invoice, include_raw=True).invoke(QUESTION)
    assert str(parse(parsed, Invoice).total) == str(parse(with_raw, Invoice).total) == "12345678901234567890.10"


@pytest.mark.parametrize(
    ("ask", "part_of"),
    [
        (from_anthropic, lambda message: message.content[1]),
        (from_anthropic, lambda message: message.content),
        (from_openai_chat, lambda completion: completion.choices[0].message.tool_calls[0]),
        (from_openai_responses, lambda response: response.output[0]),
        (from_gemini, lambda response: response.candidates[0].content.parts[1]),
    ],
)
def test_a_part_of_a_reply_is_not_taken_for_the_answer(provider, ask, part_of):
    schema = {"properties": {key: {} for key in ("id", "name", "type", "input", "function", "number")}}
    assert parse(part_of(ask(provider, True, True)), schema) == ARGUMENTS


def test_an_object_with_no_answer_is_a_reject():
    assert Parser({"properties": {"candidates": {}}}).judge(genai.types.GenerateContentResponse()).verdict == "reject"
