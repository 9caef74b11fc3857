"""Writes the comments of the declarations as JSON, for the npm package's TypeScript types."""

import json
from collections.abc import Iterable

from tools.api.signatures import Signature


def comments_file(signatures: Iterable[Signature]) -> str:
    """By each function's dotted name, its comment and those of its keywords."""
    comments = {
        signature.dotted_name: {
            "comment": signature.comment,
            "keywords": {one.name: one.comment for one in signature.keywords if one.comment},
        }
        for signature in signatures
    }
    lines = (f"{json.dumps(name)}: {json.dumps(comments[name])}" for name in sorted(comments))
    return "{\n" + ",\n".join(lines) + "\n}\n"
