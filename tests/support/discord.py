"""A stand-in for Discord on loopback: its API, and people who use an application's commands and controls."""

import json
import re
import threading
from collections import defaultdict, deque
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import NamedTuple

import httpx
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from tests.support import discord_limits as limits
from tests.support.mocks import MENTION
from tests.support.serving import until

APPLICATION, BOT_TOKEN = "900000000000000001", "bot-token-for-tests"
PING, COMMAND, COMPONENT, AUTOCOMPLETE, MODAL_SUBMIT = 1, 2, 3, 4, 5
ANSWERS = {PING: [1], COMMAND: [4, 5, 9], COMPONENT: [4, 5, 6, 7, 9], AUTOCOMPLETE: [8], MODAL_SUBMIT: [4, 5]}
EPHEMERAL = 64


def error(status, code):
    return status, {"code": code, "message": "Refused"}


class Message:
    def __init__(self, body, channel, flags=0):
        self.body, self.channel, self.flags = body, channel, flags

    @property
    def text(self):
        """As it is read: without the marks of escaping."""
        return re.sub(r"\\(.)", r"\1", self.body.get("content", "")).replace("\u200b", "")

    @property
    def buttons(self):
        return {each["label"]: each for each in limits.controls_of(self.body) if each["type"] == 2}

    @property
    def options(self):
        """Of all its menus, each with its menu."""
        return [(menu, each) for menu in limits.controls_of(self.body) for each in menu.get("options", ())]

    @property
    def pinged(self):
        allowed = self.body.get("allowed_mentions")
        return [
            crowd or user
            for crowd, user in MENTION.findall(self.body.get("content", ""))
            if allowed is None or allowed.get("parse") or user in allowed.get("users", ())
        ]


class Modal(NamedTuple):
    id: str
    values: dict  # by input
    on: Message


class Discord:
    """`script` holds the next answers of the API, as (status, body). `invalid` is all that broke a limit."""

    def __init__(self):
        self._key, self._ids = Ed25519PrivateKey.generate(), count(100000000000000001)
        self.public_key = self._key.public_key().public_bytes_raw().hex()
        self.commands, self.endpoint, self.guilds, self.now = {}, None, 1, None
        self.channels, self.refusals, self._nonces = defaultdict(list), {}, set()
        self.script, self.loses_answers, self.seconds_to_answer = deque(), 0, 60
        self.threads, self.may_edit_threads = {}, True  # each thread's `thread_metadata`
        self.followups = defaultdict(list)  # by an interaction's token
        self.requests, self.answers, self.invalid, self._deferred = [], [], [], {}
        self._http = httpx.Client(trust_env=False, verify=False)
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _handler_for(self))
        self.api = f"http://127.0.0.1:{self._server.server_port}/api/v10"
        threading.Thread(target=self._server.serve_forever, args=[0.05], daemon=True).start()

    @property
    def settings(self):
        return {
            "discord_api": self.api,
            "discord_public_key": self.public_key,
            "discord_bot_token": BOT_TOKEN,
        }

    def stop(self):
        self._server.shutdown()
        self._server.server_close()
        self._http.close()

    def new_id(self):
        return str(next(self._ids))

    def signed(self, body, age=0):
        timestamp = str(int(self.now().timestamp()) - age)
        signature = self._key.sign(timestamp.encode() + body).hex()
        return {"X-Signature-Timestamp": timestamp, "X-Signature-Ed25519": signature}

    def post(self, body, headers, url=None):
        headers = {"Content-Type": "application/json", **headers}
        return self._http.post(
            url or self.endpoint, content=body, headers=headers, timeout=self.seconds_to_answer
        )

    def deliver(self, interaction):
        """The application's first answer, which must be one that Discord takes."""
        body = json.dumps(interaction).encode()
        self.answers.append(answer := self.post(body, self.signed(body)).raise_for_status().json())
        limits.need(answer["type"] in ANSWERS[interaction["type"]], f"{answer} does not answer that")
        if answer["type"] in (4, 7):
            limits.check_message(answer["data"])
        elif answer["type"] == 8:
            limits.check_choices(answer["data"]["choices"])
        elif answer["type"] == 9:
            limits.check_modal(answer["data"])
        elif answer["type"] in (5, 6):
            self._deferred[interaction["token"]] = None
        return answer

    def edited(self, interaction):
        """Waits for the reply that was deferred."""
        return until(lambda: self._deferred[interaction["token"]])

    def serve(self, method, path, headers, body):
        self.requests.append((method, path, body))
        if not re.fullmatch(r"DiscordBot \(\S+, \S+\).*", headers.get("User-Agent", "")):
            return 403, "error code: 1010"
        if self.script:
            return self.script.popleft()
        try:
            if found := re.fullmatch(
                rf"PATCH /api/v10/webhooks/{APPLICATION}/(.+)/messages/@original", f"{method} {path}"
            ):
                return self._edit(found[1], body)
            if found := re.fullmatch(rf"POST /api/v10/webhooks/{APPLICATION}/([^/]+)", f"{method} {path}"):
                limits.check_message(body)
                limits.need(body["flags"] & EPHEMERAL, "a follow-up is public unless it says otherwise")
                self.followups[found[1]].append(Message(body, None, body["flags"]))
                return 200, {"id": self.new_id()}
            if headers.get("Authorization") != f"Bot {BOT_TOKEN}":
                return error(401, 0)
            return self._as_bot(f"{method} {path.removeprefix('/api/v10')}", body)
        except limits.Invalid as fault:
            self.invalid.append(fault)
            return error(400, 50035)

    def _as_bot(self, route, body):
        application = {
            "id": APPLICATION,
            "verify_key": self.public_key,
            "approximate_guild_count": self.guilds,
        }
        if route == "GET /applications/@me":
            return 200, application
        if route == "PATCH /applications/@me":
            if not self._is_sound(url := body["interactions_endpoint_url"]):
                return error(400, 50035)
            self.endpoint = url
            return 200, application
        if route == f"PUT /applications/{APPLICATION}/commands":
            limits.check_commands(body)
            self.commands = {each["name"]: each for each in body}
            return 200, body
        if found := re.fullmatch(r"POST /channels/([0-9]+)/messages", route):
            return self._create(found[1], body)
        if found := re.fullmatch(r"(GET|PATCH) /channels/([0-9]+)", route):
            return self._channel(found[2], body)
        return error(404, 0)

    def _channel(self, id, change):
        thread = self.threads.get(id)
        if change:
            if change != {"archived": False} or not (thread and self.may_edit_threads) or thread["locked"]:
                return error(403, 50013)
            thread |= change
        return 200, {"id": id, "type": 11 if thread else 0} | ({"thread_metadata": thread} if thread else {})

    def _is_sound(self, url):
        ping = json.dumps({"type": PING}).encode()
        try:
            true, forged = (
                self.post(ping, self.signed(ping), url),
                self.post(ping, self.signed(b"other"), url),
            )
        except httpx.TransportError:
            return False
        self.answers += [true.json()] * true.is_success
        return true.is_success and true.json() == {"type": 1} and forged.status_code == 401

    def _create(self, channel, body):
        if channel in self.refusals:
            return self.refusals[channel]
        if thread := self.threads.get(channel):
            if thread["locked"]:
                return error(403, 160005)
            thread["archived"] = False
        limits.check_message(body)
        limits.need(not body.get("flags", 0) & EPHEMERAL, "only a reply can be private")
        if not (body.get("enforce_nonce") and body["nonce"] in self._nonces):
            self._nonces.add(body.get("nonce"))
            self.channels[channel].append(Message(body, channel))
        if self.loses_answers:
            self.loses_answers -= 1
            return 502, "Bad Gateway"
        return 200, {"id": self.new_id()}

    def _edit(self, token, body):
        if token not in self._deferred:
            return error(404, 10015)
        limits.check_message(body)
        limits.need(not body.get("flags", 0) & EPHEMERAL, "an edit cannot make a message private")
        self._deferred[token] = body
        return 200, {"id": self.new_id()}


def _handler_for(discord):
    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, answer = discord.serve(self.command, self.path, self.headers, json.loads(body or "null"))
            data = json.dumps(answer).encode()
            self.send_response(status)
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            self.wfile.write(data)

        do_GET = do_POST = do_PUT = do_PATCH = answer

        def log_message(self, *arguments):
            pass

    return Handler


class Person:
    """An account in a channel. It can use only commands that are registered, and controls that it was shown."""

    def __init__(self, discord, channel, id=None):
        self.discord, self.channel, self.id = discord, channel, id or discord.new_id()
        self.locale = "en-US"

    def __call__(self, name, **options):
        return self.send(self.command(name, **options))

    def command(self, name, **options):
        defined = self.discord.commands[name]["options"]
        assert all(each["name"] in options for each in defined if each["required"])
        return self._interaction(COMMAND, self._data(name, options))

    def suggestions(self, name, filled=(), **option):
        data = self._data(name, option | dict(filled))
        [defined] = (each for each in self.discord.commands[name]["options"] if each["name"] in option)
        assert defined["autocomplete"]
        data["options"][0]["focused"] = True
        return self.discord.deliver(self._interaction(AUTOCOMPLETE, data))["data"]["choices"]

    def tap(self, message, label):
        [button] = (each for name, each in message.buttons.items() if name == label)
        return self._interaction(COMPONENT, {"custom_id": button["custom_id"], "component_type": 2}, message)

    def press(self, message, label):
        return self.send(self.tap(message, label))

    def choose(self, message, label):
        """The first option whose label has those words."""
        menu, option = next((menu, each) for menu, each in message.options if label in each["label"])
        data = {"custom_id": menu["custom_id"], "component_type": 3, "values": [option["value"]]}
        return self.send(self._interaction(COMPONENT, data, message))

    def fill_in(self, message, label, **values):
        return self.submit(self.open(message, label), **values)

    def open(self, message, label):
        answer = self.discord.deliver(self.tap(message, label))
        assert answer["type"] == 9, answer
        boxes = (each["component"] for each in answer["data"]["components"])
        return Modal(
            answer["data"]["custom_id"], {box["custom_id"]: box.get("value", "") for box in boxes}, message
        )

    def submit(self, modal, **values):
        assert set(values) <= set(modal.values)
        inputs = [
            {"type": 18, "component": {"type": 4, "custom_id": id, "value": value}}
            for id, value in (modal.values | values).items()
        ]
        return self.send(
            self._interaction(MODAL_SUBMIT, {"custom_id": modal.id, "components": inputs}, modal.on)
        )

    def send(self, interaction):
        return self.reply(interaction, self.discord.deliver(interaction))

    def reply(self, interaction, answer):
        """Every reply must be private, and ping nobody."""
        flags = interaction["message"]["flags"] if answer["type"] in (6, 7) else answer["data"]["flags"]
        body = self.discord.edited(interaction) if answer["type"] in (5, 6) else answer["data"]
        message = Message(body, self.channel, flags)
        message.followups = self.discord.followups[interaction["token"]]  # they come in a little later
        assert flags & EPHEMERAL and not message.pinged
        assert "The server failed" not in message.text
        return message

    def _data(self, name, options):
        types = {each["name"]: each["type"] for each in self.discord.commands[name]["options"]}
        given = [{"name": key, "type": types[key], "value": value} for key, value in options.items()]
        return {"id": "1", "type": 1, "name": name} | ({"options": given} if given else {})

    def _interaction(self, type, data, message=None):
        assert not self.discord.threads.get(self.channel, {}).get("archived"), "commands fail there"
        id = self.discord.new_id()
        return {
            "type": type, "id": id, "application_id": APPLICATION, "token": f"token-{id}", "version": 1,
            "guild_id": "1", "channel": {"id": self.channel}, "member": {"user": {"id": self.id}, "roles": []},
            "locale": self.locale, "data": data,
        } | ({"message": {"id": "1", "flags": message.flags}} if message else {})  # fmt: skip
