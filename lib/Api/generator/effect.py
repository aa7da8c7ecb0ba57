"""Builds an effect from a `does` statement."""

from __future__ import annotations

import ast

from .formula import Formula, constant
from .model import NO_PARAMETER, Code, Effect
from .scope import Scope
from .signature import Slot
from .vocabulary import parse

# What each argument of an effect fills; an attribute is an object and an id.
ARGUMENTS = {
    "Create": ["object"],
    "Destroy": ["object"],
    "Set": ["attribute", "value"],
    "Get": ["attribute", "pointer"],
    "SetFrom": ["object", "id", "pointer", "value"],
    "GetInto": ["object", "id", "pointer", "value"],
    "Allocate": ["pointer", "value"],
    "Free": ["pointer"],
    "Heuristic": ["pointer", "object", "value"],
    "FetchError": [],
    "Start": [],
    "Shutdown": [],
}


def is_pointer(slot: Slot) -> bool:
    return slot.type is not None and slot.type.c_type.endswith("*")


def build_effect(scope: Scope, kind: str, listed: str) -> Effect:
    nodes = [parse(text) for text in listed.split(",") if text]
    if len(nodes) != len(ARGUMENTS[kind]):
        raise ValueError(f"{kind} takes ({', '.join(ARGUMENTS[kind])})")
    parameters = {"object": NO_PARAMETER, "pointer": NO_PARAMETER}
    formulas: dict[str, Formula] = {}
    for member, node in zip(ARGUMENTS[kind], nodes):
        if member in parameters:
            parameters[member] = scope.slot(node).index
        elif member != "attribute":
            formulas[member] = scope.formula(node)
        elif isinstance(node, ast.Attribute):
            parameters["object"] = scope.slot(node.value).index
            formulas["id"] = constant(scope.attribute_id(node))
        else:
            raise ValueError(f"'{ast.unparse(node)}' is not an attribute")
    if kind == "Create" and not is_pointer(scope.slot(nodes[0])):
        kind = "Initialize"
        if size := scope.find("size"):
            formulas["value"] = size
    return Effect(
        Code(f"EffectKind::{kind}"),
        parameters["object"],
        parameters["pointer"],
        formulas.get("id"),
        formulas.get("value"),
    )
