"""The Review page's name in the navigation."""

from reflection.errors import StoreError
from reflection.service.review import review_queue


def review_title() -> str:
    try:
        waiting = review_queue.length()
    except StoreError:  # the page itself says what is wrong
        waiting = 0
    return f"Review ({waiting:,})" if waiting else "Review"
