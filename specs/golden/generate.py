"""Writes the golden vectors: specs/cases/golden-FAMILY.jsonl from the `cases()` of each families/FAMILY.py.

pip install -r specs/golden/requirements.txt
python specs/golden/generate.py [FAMILY...]
"""

import importlib
import json
import sys
from pathlib import Path

HERE = Path(__file__).parent
# A cache under specs/ would make the receipt stale.
sys.dont_write_bytecode = True


def write(family: str) -> None:
    """A case is a call with `label` and `expect`, and may hold NumPy values. With no `dtype`, it is written in both."""
    lines = [
        json.dumps(
            case | {"dtype": dtype}, default=lambda array: array.tolist(), separators=(",", ":"), allow_nan=False
        )
        for case in importlib.import_module(f"families.{family}").cases()
        for dtype in ([case["dtype"]] if "dtype" in case else ["f32", "f64"])
    ]
    (HERE.parent / f"cases/golden-{family}.jsonl").write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    for name in sys.argv[1:] or sorted(path.stem for path in HERE.glob("families/[a-z]*.py")):
        write(name)
