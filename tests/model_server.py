"""A Chat Completions server on loopback: the far end of the socket, and nothing nearer."""

import json
import random
import re
import sys
import threading
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from agents.llm.providers import Providers
from nightpact.conformance.playouts import sample
from nightpact.conformance.strict_schemas import objections

KEY = "sk-test-0123456789"
CHAT_ANSWER = "Understood, coach."


@dataclass
class Call:
    body: dict
    headers: object

    @property
    def text(self):
        contents = (message["content"] for message in self.body["messages"])
        return "\n".join(
            content if isinstance(content, str) else "".join(part["text"] for part in content)
            for content in contents
        )

    @property
    def schema(self):
        if shown := re.match("Reply in JSON of this schema: (.*)", self.text):
            return json.loads(shown[1])
        return self.body.get("response_format", {}).get("json_schema", {}).get("schema")

    @property
    def parts(self):
        return self.schema["properties"] if self.schema else {}

    @property
    def is_probe(self):
        return "This is a test of the connection." in self.text

    @property
    def is_move(self):
        return "thought" in self.parts and not self.is_probe

    @property
    def is_folding(self):
        return "add" in self.parts

    @property
    def is_planning(self):
        return "verdict" in self.parts

    @property
    def new_messages(self):
        """Those that a folding call was given."""
        return [json.loads(line) for line in self.text.split("new messages\n")[-1].splitlines()]

    @property
    def is_chat(self):
        return self.schema is None

    @property
    def player(self):
        named = re.search(r"^Your name is (.*)\.$", self.text, re.MULTILINE)
        return named and named[1]


@dataclass
class Raw:
    """An HTTP response exactly as given. A body that is an iterator is sent piece by piece."""

    status: int = 200
    body: object = ""
    headers: dict = field(default_factory=dict)


def completion(content, finish="stop", usage=None, **message):
    choice = {"message": {"role": "assistant", "content": content, **message}}
    return Raw(body={"choices": [choice | {"finish_reason": finish}], "usage": usage})


def failure(status, message="It failed.", code=None, **headers):
    return Raw(status, {"error": {"message": message, "code": code}}, headers)


def willing(call):
    """A legal reply that speaks and refuses nobody. The same call always gets the same one."""
    if call.is_chat:
        return CHAT_ANSWER
    if call.is_folding:
        return {"add": [text for text in call.new_messages if not text.endswith("?")]}
    if call.is_planning:
        # A message that begins with a yes accepts the whole of the agent's last reply.
        chat, message = call.text.split("# The coach's new message\n")
        numbers = re.findall(r"^Agent, (\d+)", chat.split("\nCoach: ")[-1], re.MULTILINE)
        verdict = "accepts" if message.startswith('"Yes') else "neither"
        return {"verdict": verdict, "accepted": numbers, "dropped": []}
    reply = sample(call.schema, random.Random(call.text))
    if "say" in reply:
        reply["say"] = [*reply["say"][:1], {"to": "all", "text": f"{call.player} is here."}]
    if "refuse" in reply:
        reply["refuse"] = None
    return reply


def flooding(letter, speakers=None):
    """Replies in which these players, or all, say as much as they may in public."""

    def reply(call):
        made = willing(call)
        if "say" in call.parts and call.player in (speakers or [call.player]):
            made["say"] = [{"to": "all", "text": f"{n}{letter * 499}"} for n in range(4)]
        return made

    return reply


def small_context(size, *, halves=False, made=50, reply=willing, tokens=lambda text: len(text) / 4):
    """Answers as Ollama does: a prompt that overflows is cut, and only its count shows it."""

    def respond(call):
        count = int(tokens(call.text))
        if count > size:
            count = size // 2 + 2 if halves else size
        given, usage = reply(call), {"prompt_tokens": count, "completion_tokens": made}
        return completion(given if isinstance(given, str) else json.dumps(given), usage=usage)

    return respond


class ModelServer(ThreadingHTTPServer):
    """Gives what is scripted, then what `respond` returns. Probes never use up the script."""

    request_queue_size = 2_048

    def __init__(self, port=0):
        super().__init__(("127.0.0.1", port), Handler)
        self.calls = []
        self.respond = willing
        # Refuse any strict schema that a real provider is known to refuse.
        self.is_strict = True
        self.after_each_call = lambda: None
        self.closing = threading.Event()
        self._scripts = defaultdict(deque)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *exception):
        self.closing.set()
        self.shutdown()
        self.server_close()

    @property
    def prompts(self):
        return [call for call in self.calls if not call.is_probe]

    def script(self, *replies, to=None):
        """A window's seats call at once, so name the player if there are several."""
        self._scripts[to].extend(replies)

    def environment(self, **settings):
        return {
            "OPENAI_BASE_URL": f"http://127.0.0.1:{self.server_port}/v1",
            "OPENAI_API_KEY": KEY,
            "NIGHTPACT_MODEL": "test-model",
            "NIGHTPACT_INPUT_PRICE": "0.10",
            "NIGHTPACT_OUTPUT_PRICE": "0.50",
        } | {f"NIGHTPACT_{name.upper()}": str(value) for name, value in settings.items()}

    def providers(self, **settings):
        return Providers.from_environment(self.environment(**settings))

    def provider(self, **settings):
        providers = self.providers(**settings)
        return providers.find(providers.default)

    def handle_error(self, request, address):
        # A client that was killed in mid-request is no fault of the server's.
        if not isinstance(sys.exception(), ConnectionError | json.JSONDecodeError):
            super().handle_error(request, address)

    def reply_to(self, call):
        self.calls.append(call)
        enforced = call.body.get("response_format", {}).get("json_schema")
        if self.is_strict and enforced and (found := objections(enforced["schema"])):
            return failure(400, f"Invalid schema for response_format 'reply': {found[0]}")
        script = self._scripts and (self._scripts.get(call.player) or self._scripts.get(None))
        reply = script.popleft() if script and not call.is_probe else self.respond(call)
        self.after_each_call()
        if isinstance(reply, Raw):
            return reply
        return completion(reply if isinstance(reply, str) else json.dumps(reply))


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.server.closing.is_set():
            self.close_connection = True
            return
        reply = self.server.reply_to(Call(body, self.headers))
        pieces, framing = reply.body, {"Connection": "close"}
        if isinstance(pieces, dict | str):
            pieces = [pieces if isinstance(pieces, str) else json.dumps(pieces)]
            # A reply with headers of its own may be one that breaks off.
            framing = framing if reply.headers else {"Content-Length": len(pieces[0].encode())}
        with suppress(ConnectionError):
            self.send_response(reply.status)
            for name, value in (
                {"Content-Type": "application/json"} | framing | reply.headers
            ).items():
                self.send_header(name.replace("_", "-"), value)
            self.end_headers()
            for piece in pieces:
                self.wfile.write(piece.encode())

    def log_message(self, *message):
        pass
