"""Forms that change the books: each calls services, asks what they ask, and posts once."""

import hashlib
import secrets
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.core import signing
from django.db.models import Model
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from store.admin.base import admin_of
from store.admin.columns import Text, url_of
from store.admin.fields import explained
from store.admin.log import log_change, logged
from store.admin.site import site
from store.admin.viewer import actor_of
from store.books import Actor, open_books
from store.errors import NeedsApproval, Refused

CONFIRMATION_LIFE = timedelta(minutes=45)


@dataclass(frozen=True)
class Done:
    record: Model  # what the log points to
    words: str
    then: str = ""  # where to go, if not to the record


class Act(forms.Form):
    title: Text
    button: Text = gettext_lazy("Save")
    page = "form"

    # New each time the form is opened, so that the same entry can be made again on purpose.
    ticket = forms.CharField(widget=forms.HiddenInput, max_length=32, initial=lambda: secrets.token_hex(16))

    def __init__(self, request: HttpRequest, **options: Any) -> None:
        super().__init__(request.POST if request.method == "POST" else None, label_suffix="", **options)
        self.actor = actor_of(request)

    def perform(self, actor: Actor) -> Done:
        """Runs under the shop's lock, all or nothing. Anything slow belongs in `clean`."""
        raise NotImplementedError

    def refuse(self, refusal: Refused) -> None:
        self.add_error(None, explained(refusal))


def run(request: HttpRequest, form: Act, **facts: Any) -> HttpResponse:
    if request.method not in ("GET", "HEAD", "POST"):
        return HttpResponseNotAllowed(["GET", "HEAD", "POST"])
    if form.is_valid():
        key = _key(request, form)
        signer = signing.TimestampSigner(salt=f"kirana.confirm:{key}")
        actor = replace(form.actor, granted=_granted(signer, request.POST.get("confirm", "")))
        try:
            return _post_once(request, form, actor, key)
        except NeedsApproval as doubt:
            if doubt.for_owner:
                words = _("Only an owner can agree to this, so nothing was recorded. Say it at the Counter to ask one.")
                form.add_error(None, f"{doubt} {words}")
            else:
                facts |= {"question": explained(doubt), "confirm": signer.sign_object([*actor.granted, doubt.concern])}
        except Refused as refusal:
            form.refuse(refusal)
        actor.shop.refresh_from_db()  # the rollback does not reach the copy in memory
    return site.show(request, form.page, form=form, title=form.title, **facts)


def _key(request: HttpRequest, form: Act) -> str:
    """Who sent which form, holding what. A confirmation fits only this, and only one posting can have it."""
    said = sorted(pair for pair in request.POST.lists() if pair[0] not in ("confirm", "csrfmiddlewaretoken"))
    return hashlib.sha256(ascii([form.actor.member.pk, request.get_full_path(), said]).encode()).hexdigest()[:32]


def _granted(signer: signing.TimestampSigner, token: str) -> frozenset[str]:
    try:
        return frozenset(signer.unsign_object(token, max_age=CONFIRMATION_LIFE))
    except signing.BadSignature:
        return frozenset()


def _post_once(request: HttpRequest, form: Act, actor: Actor, key: str) -> HttpResponse:
    with open_books(actor):
        if earlier := logged(actor, key):
            messages.info(request, _("That form was sent twice, and is recorded once."))
            return redirect(_way_to(request, earlier.get_edited_object()))
        done = form.perform(actor)
        log_change(actor, done.record, str(form.title), done.words, key=key)
    messages.success(request, done.words)
    return redirect(done.then or _way_to(request, done.record))


def _way_to(request: HttpRequest, record: Model) -> str:
    has_page = site.is_registered(type(record)) and admin_of(type(record)).get_object(request, str(record.pk))
    return url_of(record) if has_page else "admin:index"
