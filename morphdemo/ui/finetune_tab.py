"""The Fine-tune tab."""

from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

import gradio as gr

from annotate import archive, versions
from annotate.jobs import CANCELLED, WAITING, Job
from annotate.project import Project
from annotate.texts import progress
from morphdemo.errors import UserError
from morphdemo.formats.files import Json
from morphdemo.models.cards import describe_estimate
from morphdemo.models.checkpoint import INFLECTOR, TAGGER, TASKS
from morphdemo.models.config import About
from morphdemo.ui import charts
from morphdemo.ui.access import Mode, Visitor
from morphdemo.ui.site import Site, on, on_download, tell, view

_UNITS = {TAGGER: "sentences", INFLECTOR: "forms"}


class FinetuneTab:
    def __init__(self, site: Site) -> None:
        self.site = site
        with gr.Row(equal_height=True):
            self.project = gr.Dropdown([], label="Project", allow_custom_value=True, scale=2, elem_id="tune-project")
            tasks = gr.CheckboxGroup(list(TASKS), value=list(TASKS), label="What to train", scale=2)
            train = gr.Button("Fine-tune", variant="primary", elem_id="train")
            cancel = gr.Button("Cancel", visible=False)
        status = view("report", name="training-status")
        with gr.Row():
            loss = gr.Plot(show_label=False, visible=False, elem_id="loss-chart")
            curve = gr.Plot(show_label=False, visible=False, elem_id="curve-chart")
        results = view("report", name="training-results")
        with gr.Column(visible=False) as tools:
            with gr.Row(equal_height=True):
                version = gr.Dropdown([], label="Version", allow_custom_value=True, elem_id="version")
                use = gr.Button("Use this version")
                on_download(gr.Button("Download this version"), self.download, [self.project, version])
            with gr.Accordion("Publish this version on the Hugging Face Hub", open=False):
                gr.Markdown("The weights and the model card are uploaded. Your annotations are not.")
                with gr.Row():
                    repository = gr.Textbox(label="Repository", placeholder="OWNER/NAME", max_lines=1)
                    local = site.access.mode == Mode.LOCAL
                    token = gr.Textbox(
                        label="Token with write access",
                        type="password",
                        info="Empty for this computer's saved login." if local else None,
                    )
                    public = gr.Checkbox(label="Public")
                publish = gr.Button("Publish")
        timer = gr.Timer(0.7, active=False)
        self.outputs = [status, loss, timer, train, cancel, results, curve, tools, version]
        on([train.click], self.start, [self.project, tasks], self.outputs)
        on([cancel.click], self.cancel, [self.project], self.outputs)
        on([timer.tick], self.show, [self.project], self.outputs)
        on([version.input], self.show, [self.project, version], self.outputs)
        on([use.click], self.use, [self.project, version], self.outputs)
        on(
            [publish.click],
            self.publish,
            [self.project, version, repository, token, public],
            [token],
            show_progress="minimal",
        )

    def start(self, visitor: Visitor, name: str, tasks: list[str]) -> list[Any]:
        if not tasks:
            raise UserError("Tick the tagger, the inflector or both.")
        self.site.jobs.start(
            self.site.project(visitor, name), tasks, each_workspace_once=self.site.access.mode == Mode.SPACE
        )
        return self.show(visitor, name)

    def cancel(self, visitor: Visitor, name: str) -> list[Any]:
        if job := self.site.jobs.latest(self.site.project(visitor, name)):
            self.site.jobs.cancel(job)
        return self.show(visitor, name)

    def use(self, visitor: Visitor, name: str, number: str) -> list[Any]:
        versions.use(self.site.project(visitor, name), _number(number), list(TASKS))
        tell(f"Version {number} is now in use.")
        return self.show(visitor, name, number)

    def download(self, visitor: Visitor, name: str, number: str) -> str:
        model = versions.version(self.site.project(visitor, name), _number(number))

        def write(path: Path) -> None:
            with ZipFile(path, "w", ZIP_DEFLATED) as file:
                archive.write_model(file, model)

        return self.site.offer(visitor, f"{name}-model-{number}.zip", write)

    def publish(self, visitor: Visitor, name: str, number: str, repository: str, token: str, public: bool) -> str:
        from morphdemo.models import hub

        token = (token or "").strip()
        if not token and self.site.access.mode != Mode.LOCAL:  # the host's login is not the visitor's to use
            raise UserError("Paste a token of your own, from huggingface.co/settings/tokens.")
        model = versions.version(self.site.project(visitor, name), _number(number))
        tell(f"Published at {hub.publish(model, (repository or '').strip(), public, token or None)}")
        return ""

    def show(self, visitor: Visitor, name: str | None, chosen: str | None = None) -> list[Any]:
        project = self.site.project(visitor, name) if name else None
        job = self.site.jobs.latest(project) if project else None
        busy, numbers = bool(job and job.active), versions.numbers(project) if project else []
        updates = list(job.updates) if job else []
        number = _number(chosen) if chosen else max(numbers, default=0)
        results, curves = _results(project, number) if project and number else ([], {})
        return [
            {"blocks": self._status(visitor, project, job)},
            gr.Plot(charts.losses(updates) if updates else None, visible=bool(updates)),
            gr.Timer(active=busy),
            gr.Button(interactive=not busy),
            gr.Button(visible=busy),
            {"blocks": results},
            gr.Plot(charts.learning_curves(curves) if curves else None, visible=bool(curves)),
            gr.Column(visible=bool(numbers)),
            gr.Dropdown(list(map(str, numbers)), value=str(number) if number else None),
        ]

    def _status(self, visitor: Visitor, project: Project | None, job: Job | None) -> list[Json]:
        if not project:
            return [
                {"text": "Start a project in the Annotate tab. Its reviewed words and collected forms are learnt here."}
            ]
        if not job:
            with project.reading() as db:
                done = progress(db, visitor.author).done
            return [{"text": f"Reviewed sentences: {done:,}. Only reviewed words and collected forms are learnt."}]
        blocks: list[Json] = [{"text": message, "strong": True} for message in job.messages]
        if job.state == WAITING:
            blocks.append({"text": f"Waiting for {self.site.jobs.ahead_of(job)} other jobs. You may close this tab."})
        elif job.active:
            last: Json = (
                job.updates[-1]
                if job.updates
                else {"stage": "Choosing the nearest source language", "step": 0, "steps": 1}
            )
            blocks.append(
                {
                    "text": f"{last['stage']}… You may close this tab; training goes on.",
                    "progress": last["step"] / last["steps"],
                }
            )
        elif job.state == CANCELLED:
            blocks.append({"text": "Cancelled. The model in use is unchanged."})
        return blocks


def _number(choice: str | None) -> int:
    return int(choice) if choice and str(choice).isdecimal() else 0


def _results(project: Project, number: int) -> tuple[list[Json], dict[str, list[Any]]]:
    config, settings = versions.version(project, number).config, project.settings()
    blocks, curves = [], {}
    for task in (task for task in TASKS if task in config):
        about = config[task]
        blocks += [{"heading": f"Version {number}: {task}"}, *_estimate(task, about)]
        if estimate := about.estimate:
            between = settings.curves.get(f"{number} {task}", [])
            curves[f"{task} ({_UNITS[task]})"] = [
                (0, estimate.accuracy_before),
                *between,
                (estimate.trained_on, estimate.accuracy),
            ]
    rows = [
        [
            n,
            task,
            f"{about.size:,} {_UNITS[task]}",
            f"{about.estimate.accuracy:.1%}" if about.estimate else "",
            "in use" * (settings.in_use.get(task) == n),
        ]
        for n in reversed(versions.numbers(project))
        for task, about in versions.version(project, n).config.items()
        if task in TASKS
    ]
    return [
        *blocks,
        {"heading": "Versions"},
        {"tables": [[["version", "model", "learnt from", "accuracy", ""], *rows]]},
    ], curves


def _estimate(task: str, about: About) -> list[Json]:
    unit, estimate = _UNITS[task], about.estimate
    learnt = f"Learnt from {about.size:,} {unit}, starting from the nearest source, {about.source}."
    if not estimate:
        return [{"text": f"{learnt} Accuracy can be estimated from five {unit} on."}]
    before, after = estimate.before, estimate.after
    summary = f"Accuracy: {describe_estimate(estimate)}."
    method = (
        f"{learnt} Scored on {estimate.held_out} {unit} that a trial run never saw; the model then learnt those too."
    )
    blocks: list[Json] = [{"text": summary, "strong": True}, {"text": method}]
    if task == TAGGER:
        f1 = [
            [name, f"{before['feature_f1'].get(name, 0):.0%}", f"{score:.0%}"]
            for name, score in after["feature_f1"].items()
        ]
        confusions = [["none" if value == "_" else value for value in row] for row in after["confusions"]]
        blocks.append(
            {
                "tables": [
                    [["F1 by feature", "before", "after"], *f1],
                    [["commonest confusions", "yours", "the model's", "times"], *confusions],
                ]
            }
        )
    return blocks
