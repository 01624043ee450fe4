"""Conversations: each message, with what the model made of it and what was sent back."""

import re

from django.contrib import admin
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.safestring import mark_safe
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from agentbot.models import Step, Update
from store.admin.base import BookAdmin, admin_of
from store.admin.columns import Column, Table, field
from store.admin.site import site
from store.admin.viewer import viewer
from store.models import Voucher
from store.signin import without_links


def _block(text: str, *, escaped: bool = False) -> str | None:
    text = without_links(text)
    # A reply is escaped already. Were it ever not, still no tag but <b> would reach the page.
    content = mark_safe(re.sub(r"<(?!/?b>)", "&lt;", text)) if escaped else text
    return format_html('<div class="k-text">{}</div>', content) if text else None


def _response(step: Step) -> str | None:
    calls = [call.get("function", {}) for call in step.message.get("tool_calls") or []]
    lines = [step.message.get("content"), *(f"{call.get('name')} {call.get('arguments')}" for call in calls)]
    return _block("\n".join(str(line) for line in lines if line))


REPLY = (
    Column(_("Reply"), lambda reply: _block(reply.html, escaped=True)),
    Column(_("Buttons"), lambda reply: " · ".join(button["label"] for button in reply.buttons)),
    Column(_("File"), lambda reply: True if reply.documents else None),
    Column(_("Status"), lambda reply: " · ".join(filter(None, [reply.get_status_display(), reply.error]))),
)
STEP = (
    field(_("Step"), "number"),
    Column(_("Response"), _response),
    field(_("Tokens in"), "prompt_tokens"),
    field(_("Tokens out"), "completion_tokens"),
)
CALL = (
    field(_("Tool"), "tool"),
    field(_("Step"), "step"),
    Column(_("Outcome"), lambda call: call.get_status_display()),
    Column(_("Result"), lambda call: _block(call.result)),
)


def _said(update: Update) -> str:
    if update.kind == Update.Kind.TAP:
        return _("Tapped “{label}”").format(label=update.text.partition(" ")[2] or "?")
    return without_links(update.text) or update.get_kind_display()


@admin.register(Update, site=site)
class UpdateAdmin(BookAdmin):
    shop_path = "member__shop"
    private_to = "member"
    columns = (
        Column(_("Message"), lambda update: Truncator(_said(update)).chars(70)),
        Column(_("From"), lambda update: update.member or update.sender_name),
        field(_("When"), "received_at"),
        Column(_("Through"), lambda update: update.chat.get_channel_display()),
        Column(_("Status"), lambda update: _("Answered") if update.done_at else _("Waiting")),
    )
    joins = ("member", "chat")
    day_path = "received_at"
    choice_filters = ("kind",)
    search_fields = ("text",)

    def heading(self, record: Update) -> str:
        return self.columns[0](record)

    def of_voucher(self, voucher: Voucher) -> dict[str, int] | None:
        return {"id": voucher.update_id} if voucher.update_id else None

    def tables(self, request: HttpRequest, record: Update) -> list[Table]:
        cut_short = [record] if self.heading(record) != _said(record) or "\n" in record.text else []
        said = Table(_("The whole message"), [Column(_("Text"), lambda update: _block(_said(update)))], cut_short)
        posted = admin_of(Voucher).as_table(request, update_id=record.pk)
        if not viewer(request).is_owner:
            # A message from staff can raise a question for the owner, and that may name a cost.
            return [said, Table(_("Replies"), REPLY, record.replies.filter(chat=record.chat)), posted]
        return [
            said,
            Table(_("Replies"), REPLY, record.replies.all()),
            posted,
            Table(_("The model's steps"), STEP, record.steps.all()),
            Table(_("Tool calls"), CALL, record.calls.all()),
        ]
