"""Conversations: each message, with what the model made of it and what was sent back."""

import re

from django.contrib import admin
from django.db.models import Count, OuterRef, Q, QuerySet, Subquery, Sum
from django.http import HttpRequest
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _

from agentbot.cards import plain
from agentbot.models import Chat, Reply, Step, Update
from store.admin.base import BookAdmin, admin_of
from store.admin.columns import Column, Table, choice, field
from store.admin.site import site
from store.admin.viewer import viewer
from store.models import Member, Voucher
from store.redaction import without_secrets

CODE = "[0-9a-fA-F]{32}"  # of an invite, or of a customer's link to their khata


def as_markup(html: str) -> SafeString:
    """A reply is escaped already. Were it ever not, still no tag but <b> would reach the page."""
    return mark_safe(re.sub(r"<(?!/?b>)", "&lt;", html))


def _block(text: str, *, escaped: bool = False) -> str | None:
    text = without_secrets(text)
    return format_html('<div class="k-text">{}</div>', as_markup(text) if escaped else text) if text else None


def _of_steps(total: Count | Sum) -> Subquery:
    return Subquery(Step.objects.filter(update=OuterRef("pk")).values("update").annotate(total=total).values("total"))


def _response(step: Step) -> str | None:
    calls = [call.get("function", {}) for call in step.message.get("tool_calls") or []]
    lines = [step.message.get("content"), *(f"{call.get('name')} {call.get('arguments')}" for call in calls)]
    return _block("\n".join(str(line) for line in lines if line))


USAGE = {
    "model_calls": _of_steps(Count("pk")),
    "tokens_in": _of_steps(Sum("prompt_tokens")),
    "tokens_out": _of_steps(Sum("completion_tokens")),
}
REPLY = (
    Column(_("Reply"), lambda reply: _block(reply.html, escaped=True)),
    Column(_("Buttons"), lambda reply: " · ".join(button["label"] for button in reply.buttons)),
    Column(_("File"), lambda reply: True if reply.documents else None),
    Column(_("Status"), lambda reply: " · ".join(filter(None, [reply.get_status_display(), reply.error]))),
)
STEP = (
    field(_("Step"), "number"),
    field(_("Model"), "model"),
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
    return without_secrets(update.text) or update.get_kind_display()


@admin.register(Update, site=site)
class UpdateAdmin(BookAdmin):
    shop_path = "member__shop"
    columns = (
        Column(_("Message"), lambda update: Truncator(_said(update)).chars(70)),
        Column(_("From"), lambda update: update.member or update.sender_name),
        field(_("When"), "received_at"),
        Column(_("Through"), lambda update: update.chat.get_channel_display()),
        Column(_("Status"), lambda update: _("Answered") if update.done_at else _("Waiting")),
        Column(_("Model calls"), lambda update: update.model_calls or 0),
        Column(_("Tokens in"), lambda update: update.tokens_in),
        Column(_("Tokens out"), lambda update: update.tokens_out),
    )
    joins = ("member", "chat")
    day_path = "received_at"
    choice_filters = ("kind",)
    search_fields = ("text",)

    def for_staff(self, member: Member) -> Q:
        return Q(member=member)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Update]:
        return super().get_queryset(request).annotate(**USAGE)

    def get_search_results(
        self, request: HttpRequest, queryset: QuerySet[Update], search_term: str
    ) -> tuple[QuerySet[Update], bool]:
        """A search that matched a hidden code would spell it out, a letter at a time."""
        rows = queryset.exclude(text__regex=f"{CODE}|/signin/") if search_term.strip() else queryset
        return super().get_search_results(request, rows, search_term)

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


@admin.register(Reply, site=site)
class ReplyAdmin(BookAdmin):
    shop_path = "member__shop"
    columns = (
        Column(_("Reply"), lambda reply: Truncator(without_secrets(plain(reply.html))).chars(70) or _("A file")),
        Column(_("To"), lambda reply: reply.member or reply.email),
        field(_("When"), "created_at"),
        Column(_("Through"), lambda reply: reply.chat.get_channel_display()),
        choice(_("Status"), "status"),
        field(_("Problem"), "error"),
    )
    facts = (field(_("Tries"), "attempts"),)
    joins = ("member", "chat")
    day_path = "created_at"
    choice_filters = ("status",)
    search_fields = ("member__name", "email", "error")

    def of_shop(self, shop_id: int) -> Q:
        return Q(member__shop=shop_id) | Q(chat__channel=Chat.Channel.EMAIL, chat__address=shop_id)

    def for_staff(self, member: Member) -> Q:
        return Q(member=member)

    def heading(self, record: Reply) -> str:
        return self.columns[0](record)

    def tables(self, request: HttpRequest, record: Reply) -> list[Table]:
        cause = [admin_of(Update).as_table(request, _("In answer to"), id=record.update_id)] if record.update_id else []
        return [Table(_("The whole reply"), REPLY[:3], [record]), *cause]
