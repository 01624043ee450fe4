"""The Bot API, with the limits and refusals that the real one has."""

import html
import itertools
import json
import re
import threading
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from email import policy
from email.parser import BytesParser
from urllib.parse import parse_qsl, quote

import httpx

from tests.fakes.server import Server

TOKEN = "424242:not-a-real-token-0123456789"
SECRET_HEADER = "X-Telegram-Bot-Api-Secret-Token"
LOOPBACK = "http://127.0.0.1:"
STALL_SECONDS = 11  # just past the bot's patience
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
        # By method, what happens to its next calls: a Rejected; or it is done, and its answer is "lost" or "late";
        # or it is "swallowed", undone and unanswered.
        self.troubles = {}
        self.weather = lambda method: None  # the same, for calls that have no trouble of their own
        self.blocked, self.migrated, self.by_chat = set(), {}, defaultdict(list)
        self.keeps_rates, self.allowances, self.typing = False, {}, []
        self.secret, self.webhook_failure, self.polls, self.calls = "", {}, 0, Counter()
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

    def block(self, user, blocked=True):
        (self.blocked.add if blocked else self.blocked.discard)(user)
        old, new = [{"user": self.getMe({}), "status": each, "until_date": 0} for each in ("member", "kicked")]
        change = {"old_chat_member": old if blocked else new, "new_chat_member": new if blocked else old}
        chat = {"id": user, "type": "private"}
        return self.push(my_chat_member={"chat": chat, "from": person(user), "date": int(time.time()), **change})

    def to(self, chat):
        return list(self.by_chat[chat])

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
            self.calls[method] += 1
            trouble = self.troubles[method].pop(0) if self.troubles.get(method) else self.weather(method)
            if isinstance(trouble, Rejected):
                raise trouble
            if trouble == "swallowed":
                return time.sleep(STALL_SECONDS)
            result = getattr(self, method)(read_form(headers, body))
        except Rejected as error:
            self.rejected.append(error.description)
            extras = {"parameters": error.parameters} if error.parameters else {}
            return error.status, {"ok": False, "error_code": error.status, "description": error.description, **extras}
        if trouble == "late":
            return time.sleep(STALL_SECONDS)
        return None if trouble == "lost" else (200, {"ok": True, "result": result})

    def getMe(self, form):
        return {"id": 424242, "is_bot": True, "first_name": "Kirana", "username": "test_kirana_bot"}

    def getUpdates(self, form):
        allowed = json.loads(form["allowed_updates"])
        with self.changed:
            if self.webhook:
                raise Rejected(409, "Conflict: can't use getUpdates method while webhook is active")
            self.polls = mine = self.polls + 1
            if not self.forgets_acks:
                self.queue = [update for update in self.queue if update["update_id"] >= int(form.get("offset", 0))]
            self.changed.notify_all()
            patience = min(float(form.get("timeout", 0)), 1)
            self.changed.wait_for(lambda: self.queue or self.polls != mine or self.webhook, patience)
            if self.polls != mine or self.webhook:
                raise Rejected(409, "Conflict: terminated by other getUpdates request")
            return [update for update in self.queue if any(kind in update for kind in allowed)][:100]

    def getWebhookInfo(self, form):
        hook = {"url": self.webhook, "has_custom_certificate": False, "pending_update_count": len(self.queue)}
        return hook | self.webhook_failure

    def setWebhook(self, form):
        """It takes plain HTTP on loopback, as a self-hosted Bot API server does, and posts nowhere else."""
        if not re.fullmatch(r"[\w-]{1,256}", form["secret_token"], re.ASCII):
            raise Rejected(400, "Bad Request: secret token contains unallowed characters")
        if not form["url"].startswith(("https://", LOOPBACK)):
            raise Rejected(400, "Bad Request: bad webhook: An HTTPS URL must be provided for webhook")
        with self.changed:
            started, self.webhook, self.secret = self.webhook == form["url"], form["url"], form["secret_token"]
            self.changed.notify_all()
        if self.webhook.startswith(LOOPBACK) and not started:
            threading.Thread(target=self.deliver, args=[self.webhook], daemon=True).start()
        return True

    def deleteWebhook(self, form):
        with self.changed:
            self.webhook = ""
            if form.get("drop_pending_updates") == "true":
                self.queue.clear()
        return True

    def deliver(self, url):
        """Anything but a 2xx is sent again, and holds up what is behind it."""
        with httpx.Client(trust_env=False, timeout=10) as http:
            while self.webhook == url:
                with self.changed:
                    update = self.changed.wait_for(lambda: self.queue and self.queue[0], 0.2)
                if not update or self.webhook != url:
                    continue
                try:
                    http.post(url, json=update, headers={SECRET_HEADER: self.secret}).raise_for_status()
                    with self.changed:
                        self.queue = [each for each in self.queue if each is not update]
                        self.changed.notify_all()
                except httpx.HTTPError as error:
                    self.webhook_failure = {"last_error_date": int(time.time()), "last_error_message": str(error)[:60]}
                    time.sleep(0.3)

    def close(self):
        self.webhook = ""
        super().close()

    def getFile(self, form):
        if len(self.files[form["file_id"]]) > 20 * 2**20:
            raise Rejected(400, "Bad Request: file is too big")
        return {"file_id": form["file_id"], "file_unique_id": "u", "file_path": f"files/{form['file_id']}.oga"}

    def sendChatAction(self, form):
        with self.changed:
            self.typing.append(int(form["chat_id"]))
            self.changed.notify_all()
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
        if chat in self.blocked:
            raise Rejected(403, "Forbidden: bot was blocked by the user")
        if chat in self.migrated:
            moved = "Bad Request: group chat was upgraded to a supergroup chat"
            raise Rejected(400, moved, migrate_to_chat_id=self.migrated[chat])
        keys = [key for row in json.loads(form.get("reply_markup", "{}")).get("inline_keyboard", []) for key in row]
        if any("url" not in key and not 1 <= len(key["callback_data"].encode()) <= 64 for key in keys):
            raise Rejected(400, "Bad Request: BUTTON_DATA_INVALID")
        with self.changed:
            if self.keeps_rates:
                self.spend(chat, a_second=1 if chat > 0 else 1 / 3, burst=4 if chat > 0 else 20)
                self.spend("all", a_second=30, burst=33)
            buttons = {key["text"]: key.get("callback_data") for key in keys}
            self.sent.append(Sent(chat, next(self.ids), text, buttons, *file))
            self.by_chat[chat].append(self.sent[-1])
            self.changed.notify_all()
            return {"message_id": self.sent[-1].id, "date": int(time.time()), "chat": {"id": chat, "type": "private"}}

    def spend(self, whose, a_second, burst):
        left, then = self.allowances.get(whose, (burst, 0))
        left = min(burst, left + (time.monotonic() - then) * a_second)
        if left < 1:
            raise Rejected(429, "Too Many Requests: retry after 1", retry_after=1)
        self.allowances[whose] = (left - 1, time.monotonic())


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
