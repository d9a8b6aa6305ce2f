from django.urls import path
from drf_spectacular.views import SpectacularJSONAPIView

from tournament.api.tournaments import TournamentList

urlpatterns = [
    path("tournaments/", TournamentList.as_view(), name="api_tournaments"),
    path("schema/", SpectacularJSONAPIView.as_view(), name="api_schema"),
]
