from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import numpy as np  # noqa: F401 (It brings the library whose threads are counted.)
from threadpoolctl import threadpool_info

from tagripple_core.machine import thread_per_core


def numeric_threads():
    return {
        library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"
    }


def test_numerics_have_one_thread_until_the_last_pool_closes_whoever_opened_it():
    before = numeric_threads()
    with ThreadPoolExecutor(1) as other_thread, ExitStack() as theirs:
        with thread_per_core():
            other_thread.submit(theirs.enter_context, thread_per_core()).result()
        assert numeric_threads() == {1}
        other_thread.submit(theirs.close).result()
    assert numeric_threads() == before
