from django.http import HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from whitenoise.middleware import WhiteNoiseMiddleware  # type: ignore[import-untyped]
from whitenoise.responders import StaticFile  # type: ignore[import-untyped]


class CompressedStaticFilesMiddleware(WhiteNoiseMiddleware):  # type: ignore[misc]
    """WhiteNoise only sends files that a build step has compressed, and we have no build step."""

    @staticmethod
    def serve(static_file: StaticFile, request: HttpRequest) -> HttpResponseBase:
        plain: HttpResponseBase = WhiteNoiseMiddleware.serve(static_file, request)
        if request.method != "GET" or plain.status_code != 200:
            return plain
        etag = plain["ETag"]
        response = GZipMiddleware(lambda _: plain).process_response(request, plain)
        response["ETag"] = etag  # Django weakens it, and WhiteNoise would then never answer 304.
        return response
