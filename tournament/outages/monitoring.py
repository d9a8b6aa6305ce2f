"""Serving a process's metrics, on a port of their own that no visitor can reach."""

import logging
import math
from collections.abc import Iterator

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import Error, connection
from django.utils import timezone
from prometheus_client import start_http_server
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from tournament.jobs.models import Job
from tournament.jobs.queue import JOB_TYPES
from tournament.outages import downtime
from tournament.outages.models import Pulse
from tournament.spending.models import ModelCall
from tournament.tables.models import IN_PLAY, Phase, Tournament

logger = logging.getLogger(__name__)


class SiteGauges(Collector):
    """Gauges that are read from the database, and so describe the whole site."""

    def describe(self) -> list[GaugeMetricFamily]:
        # Otherwise registering it would need the database to be up.
        return []

    def collect(self) -> Iterator[GaugeMetricFamily]:
        try:
            yield from self._gauges()
        except Error as error:
            logger.warning("The site's metrics could not be read: %s", error)
        finally:
            connection.close()

    def _gauges(self) -> Iterator[GaugeMetricFamily]:
        yield GaugeMetricFamily(
            "nightpact_tick_lag_seconds", "Since a tick last finished.", tick_lag()
        )
        yield GaugeMetricFamily(
            "nightpact_downtime_seconds",
            "For how long coaches have been unable to reach the site.",
            downtime.down_for().total_seconds(),
        )
        yield GaugeMetricFamily(
            "nightpact_site_check_counts",
            "1 if beat's check of the site would notice an outage of nginx.",
            site_check_counts(),
        )
        yield GaugeMetricFamily(
            "nightpact_paused_tables", "Tables paused by an outage.", tables_in_outage()
        )
        yield GaugeMetricFamily(
            "nightpact_model_calls",
            "Calls now waiting for the model.",
            ModelCall.objects.in_the_air().count(),
        )
        yield GaugeMetricFamily(
            "nightpact_queued_calls",
            "Calls waiting for a slot.",
            ModelCall.objects.queued().count(),
        )
        depth = GaugeMetricFamily(
            "nightpact_queue_depth", "Jobs that are due and unclaimed.", labels=["queue", "task"]
        )
        for job_type in JOB_TYPES:
            depth.add_metric([job_type.queue, job_type.task_name], unclaimed(job_type))
        yield depth


def serve_metrics() -> None:
    if address := settings.METRICS_ADDRESS:
        host, _, port = address.rpartition(":")
        try:
            start_http_server(int(port), host.strip("[]") or "127.0.0.1")
        except (OSError, OverflowError, ValueError) as error:
            raise ImproperlyConfigured(
                f"Can't serve metrics at {address}: {error}. Set NIGHTPACT_METRICS to a free"
                " address such as 127.0.0.1:9100."
            ) from None


def site_check_counts() -> bool:
    return Pulse.objects.filter(address=settings.CHECK_URL).exists()


def tick_lag() -> float:
    """Seconds since a tick last got to its end; infinite if none has."""
    last = Pulse.objects.values_list("finished_at", flat=True).first()
    return (timezone.now() - last).total_seconds() if last else math.inf


def unclaimed(job_type: type[Job]) -> int:
    return job_type.objects.filter(done_at=None, held_until__lte=timezone.now()).count()


def tables_in_outage() -> int:
    unfinished = Tournament.objects.filter(phase__in=(Phase.OPEN, *IN_PLAY, Phase.HEATS))
    return unfinished.filter(paused_at__isnull=False, paused_by_organizer=False).count()
