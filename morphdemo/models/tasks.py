"""The table of tasks."""

from typing import Any

from morphdemo.glossing.task import Glossing
from morphdemo.inflection.task import Inflection
from morphdemo.learning.task import Task
from morphdemo.tagging.task import Tagging

AnyTask = Task[Any, Any, Any]

TAGGER = Tagging.name
INFLECTOR = Inflection.name
GLOSSER = Glossing.name

TASKS: dict[str, AnyTask] = {task.name: task for task in (Tagging(), Inflection(), Glossing())}
PRETRAINED = [name for name, task in TASKS.items() if task.pretrained]
