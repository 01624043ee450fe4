"""The Celery application. Whatever sends or runs a task imports this first."""

from celery import Celery

app = Celery("kirana")
app.config_from_object("django.conf:settings", namespace="CELERY")
app.conf.imports = ["agentbot.tasks"]
app.set_default()  # tasks are sent from other threads too
