"""Playing one conversation through the real inbox and turns, as Telegram would bring it."""

import itertools
from io import BytesIO
from pathlib import PurePath
from typing import Any

from django.conf import settings
from PIL import Image, ImageDraw, ImageFont

from agentbot import model
from agentbot.attachments import attachments
from agentbot.cards import plain
from agentbot.inbox import Incoming, accept
from agentbot.models import Call, Chat, Reply, Update, Upload
from agentbot.outbox import button_data
from agentbot.turns import run_turns
from billing.audit import audit
from evals.books import read_books
from evals.conversation import Conversation, Step
from evals.grading import grade, posted_early
from evals.results import Fault, Result
from evals.shop import TELEGRAM_IDS
from store.models import Shop


class Meter:
    """The size of each request as it leaves for the provider, second tries included."""

    def __init__(self) -> None:
        self.sizes: list[int] = []
        for provider in model.providers():
            provider.client._client.event_hooks["request"].append(self._note)

    def _note(self, request: Any) -> None:
        self.sizes.append(len(request.content))


class Play:
    def __init__(self, talk: Conversation, shop: Shop) -> None:
        self.talk, self.shop, self.ids = talk, shop, itertools.count(1)
        self.transcript: list[str] = []
        self.faults: list[Fault] = []
        self.replies: list[Reply] = []  # to the latest step
        self.heard: list[str] = []
        self.files: list[str] = []

    def run(self, meter: Meter) -> Result:
        talk = self.talk
        meter.sizes.clear()
        for step in talk.setup:
            update = self._take(step)
            if update and set(update.calls.values_list("status", flat=True)) != {Call.Status.DONE}:
                self.faults.append(Fault.miss(f"the set-up did not go through: {step}"))
        self.heard, self.files = [], []
        before = read_books(self.shop)
        for step in talk.steps:
            if step.asks or step.waits:
                self._take_without_posting(step)
            else:
                self._take(step)
        self.faults += grade(talk, before, read_books(self.shop), "\n".join(self.heard), self.files)
        self.faults += [Fault.wrong(f"audit: {problem}") for problem in audit(self.shop)]
        return Result(
            **talk.model_dump(include={"name", "topic", "language", "part"}),
            model=settings.KIRANA_MODEL,
            messages=sum(step.is_message for step in talk.steps),
            calls=len(meter.sizes),
            request_bytes=sum(meter.sizes),
            faults=self.faults,
            transcript=self.transcript,
        )

    def _take_without_posting(self, step: Step) -> None:
        before = read_books(self.shop)
        update = self._take(step)
        self.faults += posted_early(self.talk, before, read_books(self.shop))
        asked = (update and update.questions.exists()) or any("?" in reply.html for reply in self.replies)
        if step.asks and not asked:
            self.faults.append(Fault.miss(f"no question followed {step}"))

    def _take(self, step: Step) -> Update | None:
        command, _space, label = step.say.partition(" ")
        if command not in ("/tap", "/tap?"):
            update = self._send(step)
        elif data := self._button(step, label):
            update = self._accept(step, Update.Kind.TAP, data)
        else:
            if command == "/tap":
                self.faults.append(Fault.miss(f"there was no button for {step}"))
            return None
        run_turns(update.chat_id)
        update.refresh_from_db()
        if update.stalled:  # or a model that is down would pass whatever must post nothing
            self.faults.append(Fault.miss(f"the model did not answer {step}"))
        self._note(step, update)
        return update

    def _send(self, step: Step) -> Update:
        if step.photo:
            update = self._accept(step, Update.Kind.PHOTO, step.say)
            member = self.shop.members.get(telegram_id=TELEGRAM_IDS[step.by])
            Upload.objects.create(member=member, update=update, name="photo.jpg", content=_photograph(step.photo))
            return update
        update = self._accept(step, Update.Kind.TEXT, step.forward or step.say, forwarded=bool(step.forward))
        if step.forward and step.say:
            self._accept(step, Update.Kind.TEXT, step.say)
        return update

    def _accept(self, step: Step, kind: str, text: str, *, forwarded: bool = False) -> Update:
        number, sender = next(self.ids), TELEGRAM_IDS[step.by]
        details: dict[str, Any] = {"sender_id": sender, "forwarded": forwarded, "message_id": number}
        return accept(Incoming(f"eval:{number}", Chat.Channel.TELEGRAM, sender, kind, text, **details))

    def _button(self, step: Step, label: str) -> str:
        """In the latest replies: by its words or, since labels are translated, as `#1` for the first option."""
        buttons = [
            (button, button_data(reply, at))
            for reply in self.replies
            if reply.chat.address == TELEGRAM_IDS[step.by]
            for at, button in enumerate(reply.buttons)
        ]
        if label.startswith("#"):
            fits = [data for button, data in buttons if button["tool"] == "choose"][int(label[1:]) - 1 :]
        else:
            fits = [data for button, data in buttons if label.casefold() in button["label"].casefold()]
        return fits[0] if fits else ""

    def _note(self, step: Step, update: Update) -> None:
        self.transcript.append(f"> {step}")
        outcomes = {(call.step, call.position): call for call in update.calls.all()}
        for response in update.steps.all():
            for position, request in enumerate(response.message.get("tool_calls") or ()):
                call = outcomes.get((response.number, position))
                outcome = call and (call.result if call.status in ("refused", "malformed") else call.status)
                self.transcript.append("call: {name} {arguments}".format(**request["function"]) + f" -> {outcome}")
            if words := response.message.get("content"):
                self.transcript.append(f"model: {words}")
        self.replies = list(update.replies.filter(chat__channel=Chat.Channel.TELEGRAM).select_related("chat"))
        for reply in self.replies:
            names = [file.name for file in attachments(reply)]
            extras = "".join(f" [{each}]" for each in (*(button["label"] for button in reply.buttons), *names))
            self.transcript.append(f"< {plain(reply.html)}{extras}")
            self.files += [PurePath(name).suffix[1:] for name in names]
            if step.is_message and reply.chat_id == update.chat_id:
                self.heard.append(plain(reply.html))


def _photograph(words: str) -> bytes:
    page, content = Image.new("RGB", (900, 100 + 44 * len(words.splitlines())), "ivory"), BytesIO()
    ImageDraw.Draw(page).multiline_text((40, 40), words, "navy", ImageFont.load_default(28), spacing=16)
    page.save(content, "JPEG")
    return content.getvalue()
