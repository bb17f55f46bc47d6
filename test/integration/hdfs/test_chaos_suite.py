"""The chaos suite can fail."""

import re

import pytest

from chaos.trial import PAGE_ROWS, running_trial
from chaos.worker import WrongAnswerError

# In a page: the jar's version, and then the key at which to resume.
RESUME_KEY = re.compile(rb"(?s)(\x1a.\d+\.\d+\.\d+\x22.\x0a\x04)(....)")


def test_it_catches_a_doubled_page_and_a_dropped_one(cluster):
    """One reply is made to resume a page's worth of keys too early, or too late."""

    def resume_elsewhere(shift):
        shifts = [shift]

        def move(found):
            return found[1] + (int.from_bytes(found[2]) + (shifts.pop() if shifts else 0)).to_bytes(
                4
            )

        return lambda data: RESUME_KEY.sub(move, data)

    with running_trial(cluster, seed=1) as trial:
        trial.stop()
        page = len(trial.workers) * (PAGE_ROWS - 1)
        for worker in trial.workers:
            trial.wire.on_every_reply = resume_elsewhere(0)
            worker.check_all()
            for shift, complaint in [(-page, r"has 1\d\d rows too many"), (page, r"lacks 1\d\d,")]:
                trial.wire.on_every_reply = resume_elsewhere(shift)
                with pytest.raises(WrongAnswerError, match=complaint):
                    worker.check_all()
