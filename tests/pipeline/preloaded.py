"""Imports all that is slow to import. It leaves out `pipeline` and Luigi, whose first import is under test."""

import pkgutil
from importlib import import_module

import probing

for module in pkgutil.walk_packages(probing.__path__, "probing."):
    import_module(module.name)
for name in ("auto.modeling_auto", "auto.tokenization_auto", "bert.modeling_bert", "gpt2.modeling_gpt2"):
    import_module(f"transformers.models.{name}")
import_module("openpyxl")
