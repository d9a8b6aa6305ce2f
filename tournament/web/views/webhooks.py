from http import HTTPStatus

from django.http import Http404, HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from tournament.payments import Forged
from tournament.payments.methods import processor_named
from tournament.services import paying


@csrf_exempt
@require_POST
def webhook(request: HttpRequest, method: str) -> HttpResponse:
    if (processor := processor_named(method)) is None:
        raise Http404
    try:
        news = processor.read_webhook(request.body, request.headers)
    except Forged:
        return HttpResponse("The signature is wrong.\n", "text/plain", HTTPStatus.BAD_REQUEST)
    if news:
        paying.hear(method, news)
    return HttpResponse("ok\n", "text/plain")
