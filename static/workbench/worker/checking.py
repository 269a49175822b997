"""Check: the library's verdict on a user's file, as `pathcore check` would give it."""

from functools import partial

from pathcore.checking.promise import Promise
from pathcore.checking.searches import checking_file
from pathcore.core.slices import Slices
from workbench.model.code.messages import OWN_FILE, Checked
from workbench.model.search.messages import Program
from workbench.worker.host import Host, each_slice_in
from workbench.worker.programs import BYTES, Output, contained


def check(host: Host, program: Program) -> Slices[Checked]:
    """The program's text records its promise."""
    text = program.text
    work = checking_file(text, OWN_FILE, Promise.read(text))
    report = yield from each_slice_in(partial(contained, host, BYTES, Output()), work)
    # A message's fields may be the user's own objects, which cannot be sent.
    said = str(report.message), report.hint, report.message.fields.get("line")
    return Checked(report.passed, *said, report.counterexample, tuple(report.best))
