from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ...kb.errors import AdviseeError, extra
from ..model_options import AllowPickle, ClassNames, DomainOption, ModelOption, TableOption, names_in
from ..output import Json, show, show_json

MAX_MODEL_CLIENTS = 32


def serve(
    file: Annotated[Path | None, typer.Argument(help="The policy or base. It is made if it does not exist.")] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any port that is free.")] = 8000,
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    token: Annotated[
        str | None, typer.Option(envvar="ADVISEE_TOKEN", help="The secret that clients send. Otherwise it is random.")
    ] = None,
    decide_token: Annotated[
        str | None, typer.Option(envvar="ADVISEE_DECIDE_TOKEN", help="A second secret, which only asks for decisions.")
    ] = None,
    no_token: Annotated[
        bool, typer.Option("--no-token", help="Let every user of this machine read and change the rules.")
    ] = False,
    public_url: Annotated[str | None, typer.Option(help="The address of a proxy that stands in front.")] = None,
    seconds: Annotated[float, typer.Option(min=0.1, max=86400, help="The time that one request may take.")] = 30.0,
    model: ModelOption = None,
    domain: DomainOption = None,
    table: TableOption = None,
    class_names: ClassNames = None,
    allow_pickle: AllowPickle = False,
    as_json: Json = False,
) -> None:
    """Start the web page for coaching, and the HTTP API for programs.

    \b
    advisee serve phone.advice
    advisee serve --model examples/describe/brake.onnx --domain examples/describe/brake.toml
    """
    from ...dialogue.assistant import open_store
    from ...dialogue.service import Service
    from ...dialogue.serving.clients import Inquirer

    with extra("web"):
        from ...web.server import Server

    if model and file:
        raise AdviseeError("A server has either a file or a model.", "Start another one on another --port.")
    if not model and (domain or table or class_names):
        raise AdviseeError("--domain, --table and --class-names describe a model.", "Name it with --model.")
    if model:
        from ...explain.description import Describer
        from ...explain.description.describer import SECONDS
        from ...explain.models import load_model

        loaded = load_model(model, allow_pickle=allow_pickle)
        describer = partial(
            Describer, loaded, domain, table=table, seconds=min(SECONDS, seconds / 6), class_names=names_in(class_names)
        )
        describer()  # A faulty domain or table is reported now.
        service = Service(lambda: Inquirer(describer), Path(model).name, seconds, MAX_MODEL_CLIENTS)
        kept = ""
    else:
        service = Service.of(open_store(file), seconds)
        kept = f"Advice is saved in {file}. " if file else "Nothing is saved; name a file to keep your advice. "
    server = Server(service, host, port, token, decide_token=decide_token, public_url=public_url, no_token=no_token)
    if as_json:
        show_json({"url": server.url, "page": server.page, "token": None if token else server.token})
    else:
        show(f"The page is at {server.page}\nThe API is at {server.url}docs\n{kept}Ctrl-C stops the server.")
    server.run()
