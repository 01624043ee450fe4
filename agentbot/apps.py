from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class AgentbotConfig(AppConfig):
    name = "agentbot"
    verbose_name = _("Chat")
