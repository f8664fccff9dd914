"""The pace of one process, on a clock that moves only while the pacer sleeps or a request is under way."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tieout.domain.errors import SourceUnavailable
from tieout.sources.pacing import Pacer
from tieout.sources.sec.client import new_pacer


class Time:
    now = 100.0

    def monotonic(self):
        return self.now

    time = monotonic

    def sleep(self, seconds):
        self.now += seconds


@pytest.fixture
def time(monkeypatch):
    monkeypatch.setattr("tieout.sources.pacing.time", clock := Time())
    return clock


def test_a_burst_starts_at_once_and_then_the_sustained_rate_holds(time):
    pacer = Pacer(interval=0.25, burst=3)
    assert [pacer.call(time.monotonic) for _ in range(5)] == [100, 100, 100, 100.25, 100.5]
    time.now = 200
    assert [pacer.call(time.monotonic) for _ in range(4)] == [200, 200, 200, 200.25]


@given(st.lists(st.sampled_from([0, 0, 0, 0, 0.01, 0.3, 2]), min_size=30, max_size=60))
def test_the_sec_never_receives_ten_requests_in_a_second_however_they_are_delayed(delays):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tieout.sources.pacing.time", time := Time())
        pacer = new_pacer()
        arrivals = [pacer.call(lambda delay=delay: time.sleep(delay) or time.now) for delay in delays]
    assert all(tenth - first >= 1 - 1e-9 for first, tenth in zip(arrivals, arrivals[9:], strict=False))


def test_retries_back_off(time):
    starts = []

    def request():
        starts.append(time.now)
        if len(starts) < 3:
            raise SourceUnavailable("bad_reply", "no")

    Pacer(back_off=(1, 4)).call(request)
    assert 1 <= starts[1] - starts[0] <= 1.25 and 4 <= starts[2] - starts[1] <= 5


def test_after_a_refusal_the_pacer_rests_instead_of_asking_again():
    calls, pacer = [], Pacer(interval=0, back_off=(0, 0))

    def refused():
        calls.append(1)
        raise SourceUnavailable("rate_limited", "no")

    for _ in range(5):
        with pytest.raises(SourceUnavailable):
            pacer.call(refused)
    assert len(calls) == 3


@pytest.mark.parametrize(("others_are_answered", "outcomes"), [(True, ["late", "next"]), (False, ["none", "none"])])
def test_one_stalled_request_rests_the_service_only_if_no_later_one_was_answered(time, others_are_answered, outcomes):
    pacer, tries = Pacer(), []

    def stalls_once():
        if tries:
            return "late"
        tries.append(time.sleep(1))
        if others_are_answered:
            pacer.call(time.monotonic)
        time.sleep(8)
        raise SourceUnavailable("network", "none")

    def outcome(request):
        try:
            return pacer.call(request)
        except SourceUnavailable as error:
            return error.message

    assert [outcome(stalls_once), outcome(lambda: "next")] == outcomes
