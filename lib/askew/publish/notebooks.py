"""Executing a chapter through papermill."""

import logging
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import jupytext
import papermill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import DeadKernelError

from askew.errors import AskewError
from askew.files import PACKAGE
from askew.publish.chapters import Chapter
from askew.runs.options import Options

# Altair's schema checks would import this optional parser, which no chart needs. That
# takes two seconds, in every chapter.
_SKIP_SLOW_IMPORT = "__import__('sys').modules['rfc3987_syntax'] = None"


class ThisPython(AsyncKernelManager):
    """Starts `sys.executable`, whatever kernels the user has installed."""

    def __init__(self, **settings: Any) -> None:
        super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]), **settings)


def execute(chapter: Chapter, values: Mapping[str, Any], options: Options, target: Path) -> None:
    """Write the executed notebook to `target`. If a cell fails, it goes as far as that cell."""
    notebook = jupytext.read(chapter.file, fmt="py:percent")
    notebook.metadata = {
        "kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}
    }
    target.parent.mkdir(parents=True, exist_ok=True)
    jupytext.write(notebook, target)
    paths = filter(None, [str(PACKAGE.parent), os.environ.get("PYTHONPATH")])
    os.environ.update(options.to_environment(), PYTHONPATH=os.pathsep.join(paths))
    # papermill can't read every annotation, and would call such a parameter unknown.
    logging.getLogger("papermill").setLevel(logging.ERROR)
    try:
        papermill.execute_notebook(
            target,
            target,
            dict(values),
            progress_bar=False,
            request_save_on_cell_execute=False,
            kernel_manager_class=ThisPython,
            extra_arguments=["--log-level=ERROR", f"--IPKernelApp.exec_lines={_SKIP_SLOW_IMPORT}"],
            shutdown_kernel="immediate",
        )
    except papermill.PapermillExecutionError as error:
        code = "\n".join(f"    {line}" for line in error.source.splitlines())
        raise AskewError(
            f"{chapter.id} failed in cell [{error.exec_count}]:\n{code}\n"
            f"{error.ename}: {error.evalue}"
        ) from error
    except DeadKernelError as error:
        cells = jupytext.read(target).cells
        running = [cell for cell in cells if cell.metadata.papermill.status != "pending"][-1]
        raise AskewError(
            f"{chapter.id} killed its kernel in this cell:\n{running.source}"
        ) from error
