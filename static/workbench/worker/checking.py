"""Check: the library's verdict on a user's file, as `pathcore check` would give it."""

from functools import partial

from pathcore.checking.courses import Lesson
from pathcore.checking.promise import Promise
from pathcore.checking.searches import checking_file
from pathcore.core.slices import Slices
from workbench.model.code.messages import OWN_FILE, Checked
from workbench.model.search.messages import Program
from workbench.worker.host import Host, each_slice_in
from workbench.worker.programs import BYTES, Output, contained


def check(host: Host, program: Program, exercise: Lesson | None) -> Slices[Checked]:
    """Unless it answers an exercise, the program's text records its promise."""
    promise = exercise.promise if exercise else Promise.read(program.text)
    work = checking_file(program.text, OWN_FILE, promise, tests=exercise.tests if exercise else ())
    reports = yield from each_slice_in(partial(contained, host, BYTES, Output()), work)
    report = next((report for report in reports if not report), reports[0])
    also = " It passed the exercise's own tests too." * (report.passed and len(reports) > 1)
    # A message's fields may be the user's own objects, which cannot be sent.
    said = report.message + also, report.hint, report.message.fields.get("line")
    return Checked(report.passed, *said, report.counterexample, tuple(report.best))
