"""Jobs that run at once, as a draft's critics do."""

import asyncio
import inspect

import pytest

from reflection.critics.judging.case import together


@pytest.mark.parametrize("count", [0, 1, 4])
def test_all_are_in_flight_at_once_and_results_keep_their_order(count):
    async def main():
        all_began = asyncio.Barrier(count or 1)

        async def job(number):
            await all_began.wait()
            return number

        return await asyncio.wait_for(together(map(job, range(count))), 30)

    assert asyncio.run(main()) == list(range(count))


@pytest.mark.parametrize("failing", range(4))
def test_a_fault_leaves_no_job_running_or_unstarted(failing):
    async def job(number):
        if number == failing:
            raise ValueError(number)
        await asyncio.Future()

    async def main():
        jobs = [job(number) for number in range(4)]
        with pytest.raises(ValueError, match=str(failing)):
            await together(jobs)
        return {inspect.getcoroutinestate(one) for one in jobs}

    assert asyncio.run(main()) == {inspect.CORO_CLOSED}
