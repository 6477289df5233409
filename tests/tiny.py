"""Projects and models that train in seconds."""

import shutil

from golden import FORMATS
from samples import STEMS, toy_sentences

from annotate import versions
from morphdemo.models.library import Library

BASE = FORMATS / "2/base"  # knows the invented languages `aa` and `bb`
TOYISH = FORMATS / "2/model"  # a tagger and an inflector


def library():
    return Library.of(BASE)


def toy_project(workspace, sentences=6, language="Toyish", relative=None):
    return workspace.create(language, relative=relative, sentences=toy_sentences(STEMS, sentences))


def add_version(project, use=True):
    """A stored model stands in for a run."""
    number = versions.add(project, shutil.copytree(TOYISH, versions.models_folder(project) / "new"))
    if use:
        versions.use(project, number)
    return number


def truncate(path):
    path.write_bytes(path.read_bytes()[:100])
