import os

from django.core.wsgi import get_wsgi_application

import kirana.celery  # noqa: F401 (the webhook wakes a worker)

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "kirana.settings")
application = get_wsgi_application()
