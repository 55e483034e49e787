"""Size, rate and concurrency limits for each secret."""

import time
from collections.abc import Callable

from wreckoner.service.file_repository import MAX_UPLOAD_BYTES

MAX_SEAT_REQUEST_BYTES = 16 * 2**10  # in a request or a socket's message
MAX_API_REQUEST_BYTES = 8 * 2**20
MAX_UPLOAD_REQUEST_BYTES = MAX_UPLOAD_BYTES
SEAT_RATE = (5, 60)  # requests per second, and the burst size
GM_RATE = (200, 2000)
LIGHT_REQUEST_COST = 0.1  # the tokens for a static file or a socket message
MAX_SEAT_PAGE_COUNT = 20  # concurrent pages; a spectator's link may be shared
MAX_SEAT_STREAM_COUNT = 20
RATE_LIMIT_MESSAGE = "Too many requests. Wait a second, then send them less often."


class TokenBucket:
    """A rate limiter. `rate` is both the refill rate in tokens per second and the bucket capacity."""

    def __init__(self, rate: tuple[int, int], clock: Callable[[], float] = time.monotonic) -> None:
        self._refill_rate, self._capacity = rate
        self._clock = clock
        self._tokens, self._last_refill_time = float(self._capacity), clock()

    def consume_tokens(self, cost: float = 1) -> bool:
        now = self._clock()
        self._tokens = min(self._capacity, self._tokens + (now - self._last_refill_time) * self._refill_rate)
        self._last_refill_time = now
        if self._tokens < cost:
            return False
        self._tokens -= cost
        return True


def format_byte_size(size: int) -> str:
    return f"{size >> 20} MB" if size >> 20 else f"{size >> 10} KB"
