"""Where data enter the workbench from the browser. See `workbench_inbox.js`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import traitlets

from mdsteach.report.data import PASTED, Source

#: Enough for a full table of as many objects as the workbench takes.
MOST_BYTES = 200_000_000


class Inbox(anywidget.AnyWidget):
    """Passes on an upload or a paste, or None if the box was emptied, or a reason for refusing."""

    _esm = Path(__file__).with_suffix(".js").read_text(encoding="utf-8")
    _css = Path(__file__).with_name("workbench.css").read_text(encoding="utf-8")
    most_bytes = traitlets.Int(MOST_BYTES).tag(sync=True)

    def __init__(
        self, deliver: Callable[[Source | None], object], refuse: Callable[[str], object]
    ) -> None:
        super().__init__()
        self._deliver, self._refuse, self._received = deliver, refuse, bytearray()
        self.on_msg(self._receive)

    def _receive(self, _: Any, message: dict[str, Any], buffers: list[Any]) -> None:
        name, size = message["name"], message["size"]
        if size > self.most_bytes:
            self._refuse(
                f"That is {size / 1e6:,.0f} MB, and the workbench takes {self.most_bytes / 1e6:g} "
                "MB at most. Run `mdsteach report` on the file in a terminal."
            )
            return
        self._received[message["start"] :] = b"".join(buffers)
        if len(self._received) < size:
            return
        content, self._received = bytes(self._received), bytearray()
        if name is None:
            self._deliver(Source(PASTED, content.decode()) if content.strip() else None)
        else:
            self._deliver(Source(name, content))
