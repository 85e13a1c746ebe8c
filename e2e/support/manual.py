"""The manual's examples."""

import re

from harness.process import ROOT


def run_examples(page, variables):
    """Runs a page's Python blocks in order. A failure points at the page's own line."""
    path = ROOT / "docs" / page
    text = path.read_text()
    for block in re.finditer(r"(?ms)^```python\n(.*?)^```$", text):
        padding = "\n" * text.count("\n", 0, block.start(1))
        exec(compile(padding + block[1], path, "exec"), variables)
