from django.apps import AppConfig

from tournament.payments.methods import methods


class TournamentConfig(AppConfig):
    name = "tournament"
    default_auto_field = "django.db.models.BigAutoField"

    def ready(self) -> None:
        # A processor that can't be loaded must stop the start, and not someone's payment.
        methods()
