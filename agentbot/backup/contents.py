"""What a backup holds: every model of our own apps that is not left out here, found by walking the models."""

from collections import deque
from graphlib import TopologicalSorter
from typing import Any

from django.apps import apps
from django.core.exceptions import ImproperlyConfigured
from django.db.models import Field, Model

from store.models import Shop

# Django's own tables hold passwords, sessions and the admin's log, and all stay behind.
APPS = ("store", "khata", "billing", "agentbot")

LEFT_OUT = frozenset(
    {
        # Codes that let someone in.
        "store.invite",
        "agentbot.subscription",
        # Conversations and queues.
        "agentbot.call",
        "agentbot.chat",
        "agentbot.lease",
        "agentbot.pulse",
        "agentbot.question",
        "agentbot.reply",
        "agentbot.step",
        "agentbot.update",
        "agentbot.upload",
    }
)
# Ids of rows that stay behind, where no foreign key says so.
_LOOSE_ENDS = frozenset({("store.voucher", "update_id")})


def our_models() -> list[type[Model]]:
    return [model for app in APPS for model in apps.get_app_config(app).get_models(include_auto_created=True)]


def is_kept(model: type[Model]) -> bool:
    return model._meta.app_label in APPS and model._meta.label_lower not in LEFT_OUT


def kept_models() -> list[type[Model]]:
    """Each after those that it points to."""
    parents = {
        model: [parent for _field, parent in _links(model) if parent is not model]
        for model in our_models()
        if is_kept(model)
    }
    return list(TopologicalSorter(parents).static_order())


def kept_fields(model: type[Model]) -> list[Field[Any, Any]]:
    """The others come back empty."""
    return [
        field
        for field in model._meta.concrete_fields
        if (model._meta.label_lower, field.name) not in _LOOSE_ENDS
        and (not field.is_relation or is_kept(_parent(field)))
    ]


def way_to_shop(model: type[Model]) -> str:
    """The shortest lookup from a row to its shop's id, by keys that are never empty."""
    ways: deque[tuple[type[Model], list[str]]] = deque([(model, [])])
    while ways:
        here, way = ways.popleft()
        if here is Shop:
            return "__".join([*way, "pk"])
        ways += [(parent, [*way, field.name]) for field, parent in _links(here) if not field.null]
    raise ImproperlyConfigured(f"{model._meta.label} belongs to no shop. Give it one, or add it to LEFT_OUT.")


def _links(model: type[Model]) -> list[tuple[Field[Any, Any], type[Model]]]:
    return [(field, _parent(field)) for field in kept_fields(model) if field.is_relation]


def _parent(field: Any) -> type[Model]:
    return field.related_model
