"""What encoding will take, from a model's configuration and tokenizer alone. No weights are fetched or loaded."""

import time
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from probing.models.needs import Reading, entries_for, joined, not_among, row_count
from probing.models.origin import Saved
from probing.models.source import Source
from probing.models.store import RowLayout
from probing.models.text import Text
from probing.models.view import ModelFacts, View

if TYPE_CHECKING:
    import torch

_LIBRARY_BYTES = 700 << 20  # torch, transformers, a tokenizer and a batch
_PRODUCTS_SHARE = 0.7  # of the time of a forward pass
_SECONDS_TO_LOAD, _SECONDS_PER_LAYER_AND_BATCH = 0.7, 3e-4
_DISK_BYTES_PER_SECOND = 1e9
_SAMPLED_TEXTS = 500


class Estimate(NamedTuple):
    download: int  # bytes
    disk: int
    memory: int  # of the machine itself, at the peak
    seconds: float


class Forecast:
    def __init__(self, source: Source) -> None:
        assert isinstance(source.origin, Saved), "a model in memory has nothing to fetch or load"
        self._source, self._saved = source, source.origin

    @cached_property
    def facts(self) -> ModelFacts:
        """As found in an earlier run, or else as the model declares them."""
        if noted := self._saved.is_here and self._source.noted_facts:
            return noted
        from probing.models.habits import declared_facts

        return declared_facts(self._shapes)

    def estimate(self, views: Mapping[View, Iterable[Reading]], timed: bool = True, again: bool = False) -> Estimate:
        """Of what is not stored yet. `timed` tries the device for a moment; the time leaves out the download."""
        layout = RowLayout(self.facts.layers, self.facts.hidden_size)
        disk, work = 0, {}
        for view, datasets in views.items():
            stored = self._source.store(view).entries if self._saved.is_here else {}
            used = entries_for(joined(datasets), view, layout, stored)
            missing = not_among(used, stored)
            disk += row_count(missing) * layout.row_bytes
            if texts := list(used if again else missing):
                work[view] = texts
        download = sum(self._saved.described[1].values())
        if not work:
            return Estimate(download, 0, 0, 0)
        return Estimate(download, disk, self._memory(work), self._seconds(work, disk) if timed else 0)

    @cached_property
    def _shapes(self) -> Any:
        import torch

        from probing.models.loading import load_config, skeleton

        return skeleton(load_config(self._saved.described[0]), getattr(torch, self._saved.precision))

    @cached_property
    def _device(self) -> "torch.device":
        import torch

        from probing.hardware.device import usable_device

        kind = usable_device(self._saved.device)
        return torch.device(kind) if kind == "cpu" else torch.device(kind, 0)

    @cached_property
    def _spread(self) -> tuple[int, int, int]:
        """The bytes of weights on accelerators, on the host and on disk."""
        from probing.models.placement import check_sizes, limits_for, weight_bytes

        check_sizes(self._shapes, self._device, self._saved.name)
        size = weight_bytes(self._shapes)
        limits = limits_for(size, self._device, self._saved.settings.max_memory)
        if limits is None:
            return (0, size, 0) if self._device.type == "cpu" else (size, 0, 0)
        accelerated = min(size, sum(limit for device, limit in limits.items() if device != "cpu"))
        on_host = min(size - accelerated, limits.get("cpu", 0))
        return accelerated, on_host, size - accelerated - on_host

    def _memory(self, views: Iterable[View]) -> int:
        from probing.models.running import MOST_PACKED_BYTES

        size = sum(self._spread)
        if self._device.type == "cpu" and size <= MOST_PACKED_BYTES and not self._saved.settings.max_memory:
            return _LIBRARY_BYTES + 2 * size
        drawn_on_host = any(view.random_seed is not None for view in views)
        return _LIBRARY_BYTES + (size if drawn_on_host else self._spread[1])

    def _seconds(self, work: Mapping[View, list[Text]], disk: int) -> float:
        import torch

        from probing.hardware.matmul import frozen_linear
        from probing.models.encoder import token_budget
        from probing.models.habits import count_parameters

        dtype, width = getattr(torch, self._saved.precision), self.facts.hidden_size
        budget = token_budget(self._device, self.facts)
        weight, inputs = (torch.ones(rows, width, dtype=dtype, device=self._device) for rows in (2048, budget))
        linear = frozen_linear(weight, None, pack=False)
        per_multiplication = _shortest(lambda: linear(inputs)[0, 0].item()) / (budget * weight.numel())
        drawn = torch.empty(1 << 20, dtype=dtype)
        per_draw = 2 * _shortest(lambda: drawn.normal_(generator=torch.Generator())) / len(drawn)
        tables = [module for module in self._shapes.modules() if isinstance(module, torch.nn.Embedding)]
        multiplications = self.facts.parameters - count_parameters(torch.nn.ModuleList(tables))

        per_load = _SECONDS_TO_LOAD + sum(self._spread) / _DISK_BYTES_PER_SECOND
        per_batch = self.facts.layers * _SECONDS_PER_LAYER_AND_BATCH + self._spread[2] / _DISK_BYTES_PER_SECOND
        seconds = per_load + disk / _DISK_BYTES_PER_SECOND  # the model is loaded once more, to be tried
        for view, texts in work.items():
            sample = texts[:: -(-len(texts) // _SAMPLED_TEXTS)]
            lengths = [length * (1 + view.twice) + 2 for length in self._lengths(sample)]
            pieces = sum(lengths) * len(texts) / len(sample)
            seconds += per_load + pieces * multiplications * per_multiplication / _PRODUCTS_SHARE
            seconds += per_batch * (pieces / budget + len(set(lengths)) / 2)
            seconds += 0 if view.random_seed is None else self.facts.parameters * per_draw
        return seconds

    @cached_property
    def _tokenizer(self) -> Any:
        from probing.models.loading import load_tokenizer

        return load_tokenizer(self._saved.described[0])

    def _lengths(self, texts: list[Text]) -> list[int]:
        strings = [" ".join(text.words + (text.second or ())) for text in texts]
        return [len(ids) for ids in self._tokenizer(strings, add_special_tokens=False, verbose=False)["input_ids"]]


def _shortest(call: Callable[[], object]) -> float:
    times = []
    for _ in range(5):
        started = time.perf_counter()
        call()
        times.append(time.perf_counter() - started)
    return min(times)
