"""Starting the app: on this machine only, behind a shared link, or in a Space."""

import os
import threading
from collections.abc import Sequence
from pathlib import Path

import gradio as gr
import torch
from platformdirs import user_data_path
from starlette.middleware import Middleware

from annotate.jobs import Jobs
from annotate.project import OWNER, default_folder
from annotate.recovery import Recovery
from morphdemo import limits
from morphdemo.models.checkpoint import INFLECTOR, TAGGER
from morphdemo.models.library import Library, bundled, load_model
from morphdemo.ui import charts
from morphdemo.ui.access import Access, Guard, Mode
from morphdemo.ui.actions import action_routes
from morphdemo.ui.page import build
from morphdemo.ui.routes import routes
from morphdemo.ui.site import Site
from morphdemo.ui.theme import stylesheets, theme

_SPACE_STRIP = '<script type="module" src="/morphdemo/static/space.js"></script>'
_BUCKET = Path("/data")  # where a Space's storage is usually mounted


def _access(share: bool, folder: Path | None) -> Access:
    if not os.environ.get("SPACE_ID"):
        return Access(Mode.SHARED if share else Mode.LOCAL, folder or default_folder())
    folder = (folder or (_BUCKET / "morphdemo" if os.path.ismount(_BUCKET) else user_data_path("morphdemo"))).resolve()
    return Access(Mode.SPACE, folder, durable=any(map(os.path.ismount, [folder, *folder.parents][:-1])))


def _warm_up(library: Library) -> None:
    """Load the widest model while the visitor is still reading the page. The others wait until they are asked for."""
    model = max(library.models, key=lambda model: len(model.languages(TAGGER)))
    for lang in list(model.languages(TAGGER))[:1]:
        model.tagger.analyse([["a"]], lang)
    for lang in list(model.languages(INFLECTOR))[:1]:
        model.inflector.paradigms(lang, ["a"])
    charts.alternatives("", {"": {"": 1}})


def launch(share: bool, data_dir: Path | None, models: Sequence[str], port: int | None) -> gr.Blocks:
    extra = [load_model(name) for names in models for name in names.split(",") if name]
    for model in extra:  # a damaged one should stop the start, not a visitor's first request
        model.check()
    library, access = Library([*extra, *bundled().values()]), _access(share, data_dir)
    access.folder.mkdir(parents=True, exist_ok=True)
    in_space, shared = access.mode == Mode.SPACE, access.mode == Mode.SHARED
    torch.set_num_threads(1)  # requests run side by side, and training has a process of its own
    jobs = Jobs(library, limits.SPACE_TRAINING_SENTENCES if in_space else None)
    site = Site(access, library, jobs, Recovery(jobs))
    page = build(site)
    page.launch(
        share=shared,
        server_name=os.environ.get("GRADIO_SERVER_NAME", "0.0.0.0") if in_space else "127.0.0.1",
        server_port=port,
        auth=access.log_in if shared else None,
        auth_message="Type your own name, under which your work is kept, and the password that you were given.",
        app_kwargs={"routes": [*action_routes(site), *routes(site)], "middleware": [Middleware(Guard, access)]},
        head=stylesheets() + (_SPACE_STRIP if in_space else ""),
        theme=theme(),
        max_file_size=f"{access.upload_mb}mb",
        footer_links=["api", "settings"],
        run_history=False,
        ssr_mode=False,
        enable_monitoring=False,
        mcp_server=False,
        prevent_thread_lock=True,
    )
    if shared:
        print(f"Password: {access.password}")
        print(f"Collaborators log in under their own names. To go on with your own work, log in as: {OWNER}")
    print(f"Projects are kept in {access.folder}", flush=True)
    threading.Thread(target=_warm_up, args=[library], daemon=True).start()
    return page
