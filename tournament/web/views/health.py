from django.db import Error
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache

from tournament.models import Tournament


@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        Tournament.objects.exists()
    except Error:
        return HttpResponse("The database is not answering.\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")
