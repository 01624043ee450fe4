"""The Bot API, with the limits and refusals that the real one has."""

import html
import itertools
import json
import re
import threading
import time
from dataclasses import dataclass, field
from email import policy
from email.parser import BytesParser
from urllib.parse import parse_qsl, quote

from tests.fakes.server import Server

TOKEN = "424242:not-a-real-token-0123456789"
TAGS = {"a", "b", "strong", "i", "em", "s", "u", "code", "pre", "blockquote"}


class Rejected(Exception):
    def __init__(self, status, description, **parameters):
        self.status, self.description, self.parameters = status, description, parameters


@dataclass
class Sent:
    chat: int
    id: int
    text: str
    buttons: dict = field(default_factory=dict)
    file_name: str = ""
    file: bytes = b""
    at: float = field(default_factory=time.perf_counter)


class FakeTelegram(Server):
    def __init__(self):
        self.changed = threading.Condition()
        self.queue, self.sent, self.rejected, self.answered = [], [], [], []
        self.known_chats, self.files, self.webhook = set(), {}, ""
        self.ids = itertools.count(1000)
        self.troubles = {}  # method: what happens to its next calls; a Rejected, or "lost" for a send with no answer
        self.forgets_acks = False
        super().__init__()

    # The person's side

    def push(self, **content):
        with self.changed:
            update = {"update_id": next(self.ids), **content}
            self.queue.append(update)
            self.changed.notify_all()
        return update

    def message(self, user, chat=None, **content):
        chat = chat or {"id": user, "type": "private"}
        self.known_chats.add(chat["id"])
        return {"message_id": next(self.ids), "date": int(time.time()), "chat": chat, "from": person(user), **content}

    def say(self, user, text, **extras):
        return self.push(message=self.message(user, text=text, **extras))

    def send_file(self, user, kind, content, name="", **extras):
        """A photo, voice or document."""
        file_id = f"file{next(self.ids)}"
        self.files[file_id] = content
        file = {"file_id": file_id, "file_unique_id": f"u{file_id}", "file_size": len(content)}
        shapes = {
            "photo": [file | {"width": 9, "height": 9}],
            "voice": file | {"duration": extras.pop("seconds", 3)},
            "document": file | {"file_name": name},
        }
        return self.push(message=self.message(user, **{kind: shapes[kind]}, **extras))

    def edit(self, update, text):
        return self.push(edited_message=update["message"] | {"text": text, "edit_date": int(time.time())})

    def tap(self, user, label, data=None):
        if data is None:
            data = next(d for sent in self.to(user)[::-1] for text, d in sent.buttons.items() if label in text)
        query = {"id": str(next(self.ids)), "from": person(user), "chat_instance": "1", "data": data}
        return self.push(callback_query=query | {"message": self.message(user)})

    def to(self, chat):
        return [sent for sent in self.sent if sent.chat == chat]

    def wait_for(self, condition, seconds=40):
        with self.changed:
            assert self.changed.wait_for(condition, seconds), f"Timed out. Last sent: {self.sent[-3:]}"

    # The bot's side

    def handle(self, path, headers, body):
        if path.startswith(f"/file/bot{quote(TOKEN)}/"):
            return 200, self.files[path.rpartition("/")[2].removesuffix(".oga")]
        token, _, method = path.removeprefix("/bot").partition("/")
        try:
            if token != TOKEN:
                raise Rejected(401, "Unauthorized")
            trouble = self.troubles[method].pop(0) if self.troubles.get(method) else None
            if isinstance(trouble, Rejected):
                raise trouble
            result = getattr(self, method)(read_form(headers, body))
        except Rejected as error:
            self.rejected.append(error.description)
            extras = {"parameters": error.parameters} if error.parameters else {}
            return error.status, {"ok": False, "error_code": error.status, "description": error.description, **extras}
        return None if trouble == "lost" else (200, {"ok": True, "result": result})

    def getMe(self, form):
        return {"id": 424242, "is_bot": True, "first_name": "Kirana", "username": "test_kirana_bot"}

    def getUpdates(self, form):
        allowed = json.loads(form["allowed_updates"])
        with self.changed:
            if not self.forgets_acks:
                self.queue = [update for update in self.queue if update["update_id"] >= int(form.get("offset", 0))]
            self.changed.notify_all()
            self.changed.wait_for(lambda: self.queue, min(float(form.get("timeout", 0)), 1))
            return [update for update in self.queue if any(kind in update for kind in allowed)][:100]

    def getWebhookInfo(self, form):
        return {"url": self.webhook, "has_custom_certificate": False, "pending_update_count": 0}

    def getFile(self, form):
        if len(self.files[form["file_id"]]) > 20 * 2**20:
            raise Rejected(400, "Bad Request: file is too big")
        return {"file_id": form["file_id"], "file_unique_id": "u", "file_path": f"files/{form['file_id']}.oga"}

    def sendChatAction(self, form):
        return True

    def answerCallbackQuery(self, form):
        with self.changed:
            self.answered.append(form["callback_query_id"])
            self.changed.notify_all()
        return True

    def sendMessage(self, form):
        if not (text := shown_text(form, "text", 4096)).strip():
            raise Rejected(400, "Bad Request: message text is empty")
        return self.record(form, text)

    def sendDocument(self, form):
        return self.record(form, shown_text(form, "caption", 1024), *form["document"])

    def sendPhoto(self, form):
        return self.record(form, shown_text(form, "caption", 1024), *form["photo"])

    def record(self, form, text, *file):
        chat = int(form["chat_id"])
        if chat not in self.known_chats:
            raise Rejected(403, "Forbidden: bot can't initiate conversation with a user")
        keys = [key for row in json.loads(form.get("reply_markup", "{}")).get("inline_keyboard", []) for key in row]
        if any("url" not in key and not 1 <= len(key["callback_data"].encode()) <= 64 for key in keys):
            raise Rejected(400, "Bad Request: BUTTON_DATA_INVALID")
        with self.changed:
            buttons = {key["text"]: key.get("callback_data") for key in keys}
            self.sent.append(Sent(chat, next(self.ids), text, buttons, *file))
            self.changed.notify_all()
            return {"message_id": self.sent[-1].id, "date": int(time.time()), "chat": {"id": chat, "type": "private"}}


def person(user):
    return {"id": user, "is_bot": False, "first_name": f"User{user}"}


def read_form(headers, body):
    kind = headers.get("Content-Type", "")
    if not kind.startswith("multipart"):
        return dict(parse_qsl(body.decode()))
    parts = BytesParser(policy=policy.HTTP).parsebytes(f"Content-Type: {kind}\r\n\r\n".encode() + body).iter_parts()
    return {
        part.get_param("name", header="content-disposition"): (
            (part.get_filename(), part.get_payload(decode=True))
            if part.get_filename()
            else part.get_payload(decode=True).decode()
        )
        for part in parts
    }


def shown_text(form, name, limit):
    text = form.get(name, "")
    if form.get("parse_mode") == "HTML":
        opened = []
        for closing, tag, end in re.findall(r"<(/?)([a-z-]*)[^<>]*(>?)", text):
            if tag not in TAGS or not end or (closing and (not opened or opened.pop() != tag)):
                raise Rejected(400, "Bad Request: can't parse entities")
            opened += [] if closing else [tag]
        if opened:
            raise Rejected(400, "Bad Request: can't parse entities")
        text = html.unescape(re.sub("<[^>]*>", "", text))
    if len(text.encode("utf-16-le")) // 2 > limit:
        raise Rejected(400, "Bad Request: message is too long")
    return text
