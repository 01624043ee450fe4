from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class KhataConfig(AppConfig):
    name = "khata"
    verbose_name = _("Khata")
