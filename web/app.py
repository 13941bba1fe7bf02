"""The ASGI application: the page, the API and its OpenAPI page."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from pathlib import Path

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse
from fastapi.staticfiles import StaticFiles
from fastapi_offline import FastAPIOffline
from starlette.exceptions import HTTPException

from ..dialogue.service import Service
from ..kb.errors import AdviseeError
from .access import Access, chosen_token
from .api import api
from .bodies import Failure, failure, malformed, refused
from .decide_route import Deciding, described
from .guard import Gate
from .sheet_routes import sheet_routes

STATIC = Path(__file__).parent / "static"

_CONTENT_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'"


def create_app(
    service: Service,
    token: str | None = None,
    any_host: bool = False,
    *,
    decide_token: str | None = None,
    public_url: str | None = None,
    no_token: bool = False,
) -> FastAPI:
    """The options are those of `advisee serve`. Without a `token` it makes one, which is `app.state.access.token`."""
    access = Access(chosen_token(token, no_token), decide_token, any_host, public_url)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        yield
        service.close()

    app = FastAPIOffline(
        lifespan=lifespan,
        title="Advisee",
        summary="Decide by rules that people teach in English.",
        version=version("advisee"),
        redoc_url=None,
        responses={422: {"model": Failure, "description": "Refused. Nothing changed."}},
        favicon_url="static/icon.svg",
        swagger_ui_parameters={"validatorUrl": None, "tryItOutEnabled": True, "defaultModelsExpandDepth": 0},
        exception_handlers={AdviseeError: _refused, RequestValidationError: _malformed, HTTPException: _failed},
    )
    app.state.service, app.state.access = service, access
    app.include_router(api)
    app.include_router(sheet_routes)
    app.include_router(described)
    app.add_middleware(Deciding, service=service)
    app.add_middleware(Gate, access=access)
    app.mount("/static", StaticFiles(directory=STATIC))

    @app.get("/", include_in_schema=False)
    async def page() -> FileResponse:
        return FileResponse(STATIC / "index.html", headers={"Content-Security-Policy": _CONTENT_POLICY})

    if access.token:  # The guard checks it; this gives the OpenAPI page its "Authorize" button.
        schema = app.openapi()
        schema["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
        schema["security"] = [{"token": []}]
    return app


async def _refused(request: Request, error: AdviseeError) -> Response:
    return refused(error)


async def _malformed(request: Request, error: RequestValidationError) -> Response:
    return malformed(error.errors())


async def _failed(request: Request, error: HTTPException) -> Response:
    return failure(error.detail, error.status_code)
