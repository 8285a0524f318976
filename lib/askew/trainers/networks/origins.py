"""What a user's network or method is made from, so that a change to any of it makes new runs."""

import ast
import hashlib
import inspect
import os
import re
import site
import sys
import sysconfig
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache
from importlib.machinery import PathFinder
from pathlib import Path
from typing import Any

import torch
from torch import nn

from askew.files import PACKAGE

_LIBRARIES = "torch", "timm", "torchvision", "askew"
_WEIGHT_FILES = ".pt", ".pth", ".bin", ".ckpt", ".safetensors"

_listeners: list[set[Path]] = []
# What each network has ever opened in this process. A module reads its files only when imported.
_opened: dict[str, set[Path]] = {}


@dataclass(frozen=True)
class Origin:
    code: frozenset[Path]
    data: frozenset[Path]  # such as a file of settings, or of weights
    loaded: str = ""  # a digest of the parameters that it loads, if there are any

    @property
    def digest(self) -> str:
        """The same on any machine that has the same files."""
        return _digest(self.code | self.data, self.loaded)

    def name(self, model: nn.Module, with_weights: bool) -> str:
        """The digest in a run's name. The printed network shows a change in a library's layer."""
        layers = re.sub(r" at 0x[0-9a-f]+", "", repr(model))
        if not with_weights:
            return _digest(self.code | self.data, layers + self.loaded)
        others = {file for file in self.data if file.suffix not in _WEIGHT_FILES}
        return _digest(self.code | others, layers + _of_tensors(list(model.state_dict().values())))


def of(
    name: str, function: Callable[..., Any], build: Callable[[int], nn.Module], images: torch.Tensor
) -> Origin:
    """`build` takes a random seed. The images go through the network, which may read files then."""
    with watching(name):
        model = build(0)
        model(images)
        other = build(1)
        other(images)
    layers = {type(each) for each in model.modules()}
    found = of_function(
        name, function, *(one for one in layers if _top(one.__module__) not in _LIBRARIES)
    )
    # Weights that no seed changes were loaded, unless the function sets a seed of its own.
    pairs = zip(model.parameters(), other.parameters(), strict=True)
    fixed = [one for one, two in pairs if torch.equal(one, two) and len(one.unique()) > 2]
    if fixed and torch.initial_seed() == 1:
        return replace(found, loaded=_of_tensors(fixed))
    return found


def of_function(name: str, *owners: Any) -> Origin:
    """The files of these functions and classes, and all that `name` imports or was seen to read."""
    # A partial or another callable object has no file, but its module is among the imports.
    defined = (each for each in owners if inspect.isfunction(each) or inspect.isclass(each))
    code = {Path(file).resolve() for each in defined if (file := inspect.getsourcefile(each))}
    module = name.partition(":")[0]
    opened = {file for file in _opened[name] if file.is_file() and not _is_installed(file)}
    code |= _imported(module, _top(module), set()) | {f for f in opened if f.suffix == ".py"}
    # Libraries keep tokens and downloads in hidden folders, and those say nothing of the network.
    homes = {Path.cwd(), *(file.parent for file in code if not _is_installed(file))}
    data = {file for file in opened - code if any(_is_visible(file, home) for home in homes)}
    return Origin(frozenset(code), frozenset(data))


@contextmanager
def watching(name: str) -> Iterator[None]:
    """Note the files that are read within the block as this network's."""
    _listen()
    _listeners.append(_opened.setdefault(name, set()))
    try:
        yield
    finally:
        _listeners.pop()


@cache
def _listen() -> None:
    def note(event: str, arguments: tuple[Any, ...]) -> None:
        if event != "open" or not _listeners or isinstance(arguments[0], int):
            return
        # torch formats its callers' stack, for which Python reads their files. Those are no input.
        if sys._getframe(1).f_globals.get("__name__") == "tokenize":
            return
        path, _, flags = arguments
        if flags & os.O_ACCMODE == os.O_RDONLY:
            # Importing a module may read only its compiled copy.
            source = re.sub(r"__pycache__/(\w+)\..*\.pyc$", r"\1.py", os.fsdecode(path))
            _listeners[-1].add(Path(os.path.realpath(source)))

    sys.addaudithook(note)


def _imported(module: str, package: str, found: set[Path]) -> set[Path]:
    """The files of a module, and of all of the user's that it imports, even inside a function."""
    search, parts = None, module.split(".")
    for depth in range(1, len(parts) + 1):
        spec = PathFinder.find_spec(parts[depth - 1], search)
        if spec is None or parts[0] in _LIBRARIES:
            break
        file = Path(spec.origin).resolve() if spec.origin else None
        if file and _is_installed(file) and parts[0] != package:
            break
        if file and file not in found:
            found.add(file)
            within = parts[: depth if file.stem == "__init__" else depth - 1]
            for other in _imports(file, within) if file.suffix == ".py" else ():
                _imported(other, package, found)
        if not (search := list(spec.submodule_search_locations or ())):
            break
    return found


def _imports(file: Path, package: list[str]) -> Iterator[str]:
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (each.name for each in node.names)
        elif isinstance(node, ast.ImportFrom):
            above = package[: len(package) - node.level + 1] if node.level else []
            for each in node.names:
                yield ".".join(filter(None, [*above, node.module, each.name]))


def _top(module: str) -> str:
    return module.partition(".")[0]


def _is_installed(file: Path) -> bool:
    folders = sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages()
    places = PACKAGE, *(Path(each).resolve() for each in folders)
    return any(map(file.is_relative_to, places)) or "site-packages" in file.parts


def _is_visible(file: Path, folder: Path) -> bool:
    if not file.is_relative_to(folder) or folder == Path(folder.root):
        return False
    return not any(part.startswith(".") for part in file.relative_to(folder).parts)


def _digest(files: frozenset[Path], text: str) -> str:
    contents = sorted(file.read_bytes() for file in files)
    return hashlib.sha256(b"".join([*contents, text.encode()])).hexdigest()


def _of_tensors(tensors: list[Any]) -> str:
    digest = hashlib.sha256()
    for tensor in tensors:
        digest.update(tensor.detach().double().numpy().tobytes())
    return digest.hexdigest()
