"""The counter page: the same conversation as Telegram, for when Telegram is down."""

from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.db import transaction
from django.db.models import Max
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBadRequest, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from agentbot.admin.conversations import as_markup
from agentbot.admin.documents import download
from agentbot.inbox import MAX_TEXT
from agentbot.models import Chat, Reply, Update
from agentbot.outbox import button_data
from agentbot.terminal import Seat
from store.admin.log import log_change
from store.admin.site import site
from store.admin.viewer import actor_of
from store.books import Actor
from store.redaction import without_secrets

SHOWN = 30  # messages each way
LINK_SCHEMES = ("https", "http", "upi", "tel")


class Sent(forms.Form):
    key = forms.UUIDField()  # made by the browser, which sends it again until it hears back
    kind = forms.ChoiceField(choices=[(kind, kind) for kind in (Update.Kind.TEXT.value, Update.Kind.TAP.value)])
    text = forms.CharField()


@site.page("counter/", "counter")
def counter(request: HttpRequest) -> HttpResponse:
    seat = Seat(actor_of(request).member, Chat.Channel.COUNTER)
    return site.show(request, "counter", title=_("Counter"), max_text=MAX_TEXT, **_transcript(seat, _edition(seat)))


@site.page("counter/messages/", "counter_messages")
@require_http_methods(["GET", "POST"])
def counter_messages(request: HttpRequest) -> HttpResponse:
    """Take a message, if one is sent, and give the latest ones unless the page has them already."""
    actor = actor_of(request)
    seat = Seat(actor.member, Chat.Channel.COUNTER)
    if request.method == "POST":
        sent = Sent(request.POST)
        if not sent.is_valid():
            return HttpResponseBadRequest(_("That message cannot be read."), content_type="text/plain; charset=utf-8")
        _take(actor, seat, sent.cleaned_data)
        seat.answer()
    if (edition := _edition(seat)) == request.GET.get("have"):
        return HttpResponse(status=204)
    return render(request, "admin/transcript.html", _transcript(seat, edition))


@site.page("counter/file/<int:reply>/", "counter_file")
def counter_file(request: HttpRequest, reply: int) -> HttpResponseBase:
    member = actor_of(request).member
    found = get_object_or_404(member.replies, pk=reply, chat__channel=Chat.Channel.COUNTER)
    if not found.documents:
        raise Http404
    return download(request, found.documents[0], or_back_to="admin:counter")


@transaction.atomic
def _take(actor: Actor, seat: Seat, sent: dict[str, Any]) -> None:
    """Logged as it arrives, since its turn may be finished by another process."""
    update = seat.put(sent["kind"], sent["text"], sent["key"])
    if Update.objects.filter(pk=update.pk, member=None).update(member=actor.member):
        said = Truncator(without_secrets(_words(update))).chars(200)
        log_change(actor, update, _("Counter message"), said, key=update.key)


def _words(update: Update) -> str:
    return update.text.partition(" ")[2] if update.kind == Update.Kind.TAP else update.text


def _edition(seat: Seat) -> str:
    return "-".join(str(rows.aggregate(last=Max("pk"))["last"]) for rows in (seat.chat.updates, seat.chat.replies))


def _transcript(seat: Seat, edition: str) -> dict[str, Any]:
    """The edition is read first, so a reply that lands meanwhile is fetched again rather than missed."""
    updates = list(seat.chat.updates.order_by("-pk")[:SHOWN])
    replies = list(seat.chat.replies.order_by("-pk")[:SHOWN])
    seat.mark_seen(replies)
    entries: list[dict[str, Any]] = [
        *({"id": f"said-{each.pk}", "at": each.received_at, "said": _words(each)} for each in reversed(updates)),
        *(_card(reply) for reply in reversed(replies)),
    ]
    return {"entries": sorted(entries, key=lambda entry: entry["at"])[-SHOWN:], "edition": edition}


def _card(reply: Reply) -> dict[str, Any]:
    buttons = []
    for position, button in enumerate(reply.buttons):
        url = button["arguments"].get("url", "")
        url = url if urlsplit(url).scheme in LINK_SCHEMES else ""
        buttons.append({"label": button["label"], "url": url, "data": button_data(reply, position)})
    return {
        "id": f"reply-{reply.pk}",
        "at": reply.created_at,
        "reply": reply,
        "html": as_markup(reply.html),
        "file": reply.documents[0]["kind"] if reply.documents else "",
        "buttons": buttons,
    }
