import os

from celery import Celery

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "tournament.settings")

app = Celery("nightpact", include=["tournament.tasks"])
app.config_from_object("django.conf:settings", namespace="CELERY")
# Without this, a worker in a thread of its own receives tasks and silently drops them.
app.set_default()
