"""timm's checkpoints: what it knows of each, and where on this machine their files are."""

from dataclasses import fields
from functools import cache
from pathlib import Path, PurePosixPath
from typing import Any

import timm
from huggingface_hub import try_to_load_from_cache
from safetensors import SafetensorError
from timm.models import PretrainedCfg, load_model_config_from_hf
from torch import nn

from askew.errors import AskewError, InputError
from askew.machine import default_cache
from askew.trainers.networks.architectures import HUB

_FILES = "model.safetensors", "open_clip_model.safetensors", "pytorch_model.bin"


@cache
def settings(name: str) -> Any:
    """What timm knows of a checkpoint, such as its size and its classes."""
    if not name.startswith(HUB):
        return timm.get_pretrained_cfg(name) or PretrainedCfg()
    repository, folder = _pinned(name.partition(":")[2], ["config.json"], default_cache())
    try:
        found, *_ = load_model_config_from_hf(repository, folder)
    except Exception as error:  # each library on the way has errors of its own
        raise InputError(
            f"{name} can't be loaded as a timm model ({_cause(error)}). Wrap any other model as "
            "module:function."
        ) from error
    known = {each.name for each in fields(PretrainedCfg)} - {"hf_hub_id"}
    given = {key: value for key, value in found.items() if key in known}
    return PretrainedCfg(**given, hf_hub_id=name.partition(":")[2])


def create(name: str, pretrained: bool, cache: Path, **shape: Any) -> nn.Module:
    """Weights that this machine has are loaded without asking the hub for newer ones."""
    folder, source = cache / "weights", name
    if repository := settings(name).hf_hub_id:
        repository, folder = _pinned(repository, _weight_files(name), cache)
        if name.startswith(HUB):
            source = f"hf-hub:{repository}"
        else:
            shape["pretrained_cfg_overlay"] = {"hf_hub_id": repository}
    try:
        return timm.create_model(source, pretrained, cache_dir=folder, **shape)
    except SafetensorError as error:
        raise AskewError(
            f"The weights of {name} in {folder} are damaged ({error}). Delete them there."
        ) from error
    except Exception as error:  # as above
        if not pretrained:
            raise
        raise AskewError(
            f"The pretrained weights of {name} could not be had ({_cause(error)}), so check your "
            f"connection, or delete a damaged copy in {folder}, and try again."
        ) from error


def files(name: str, cache: Path) -> dict[str, Path]:
    """Those of a fetched checkpoint, each under the name by which a cache would hold it."""
    if not settings(name).hf_hub_id:
        place = f"weights/{PurePosixPath(settings(name).url).name}"
        return {place: cache / place}
    repository, folder = _pinned(settings(name).hf_hub_id, _weight_files(name), cache)
    owner_and_model, _, commit = repository.partition("@")
    root = folder / f"models--{owner_and_model.replace('/', '--')}"
    found = [*root.glob("refs/*"), *root.glob(f"snapshots/{commit}/*")]
    return {f"weights/{each.relative_to(folder).as_posix()}": each for each in found}


def _weight_files(name: str) -> list[str]:
    return [each for each in (*_FILES, settings(name).hf_hub_filename) if each]


def _pinned(repository: str, wanted: list[str], cache: Path) -> tuple[str, Path]:
    """The repository and the folder to load from: our cache, or else Hugging Face's own.

    If one has a wanted file, the repository gets that commit, for which the hub is not asked.
    """
    name, _, revision = repository.partition("@")
    for folder in cache / "weights", None:
        for file in wanted:
            found = try_to_load_from_cache(name, file, folder, revision or None)
            if isinstance(found, str):  # FOLDER/models--NAME/snapshots/COMMIT/FILE
                return f"{name}@{Path(found).parent.name}", Path(found).parents[3]
    return repository, cache / "weights"


def _cause(error: Exception) -> str:
    return f"{type(error).__name__}: {' '.join(str(error).split()).rstrip('.')}"
