"""Time the diff of two 20,000-word drafts, beside difflib on the same words: python benchmarks/diff.py"""

import difflib
import multiprocessing
import random
import time
from collections.abc import Iterator
from multiprocessing.connection import Connection

from reflection.render.diff import diff
from reflection.text.words import segments

WORDS = 20_000
PEER_SECONDS = 10  # difflib can take minutes, so it is stopped here
THAI = "ภาษา ไทย ง่าย คืน เงิน สินค้า ภายใน วัน ลูกค้า บริการ ร้าน ราคา น้ำ บ้าน เรียน ทำงาน"
CHINESE = "我们 提供 退款 服务 商品 可以 需要 时间 问题 客户 价格 已经 因为 所以 的 在"


def cases() -> Iterator[tuple[str, str, str]]:
    rng = random.Random(0)
    latin = ["".join(rng.choices("abcdefghijklmnop", k=rng.randint(2, 9))) for _ in range(8000)]

    def draw(vocabulary: list[str]) -> list[str]:
        return rng.choices(vocabulary, [1 / rank for rank in range(1, len(vocabulary) + 1)], k=WORDS)

    for name, vocabulary, space in (
        ("Latin", latin, " "),
        ("two-word", ["yes", "no"], " "),
        ("Thai", THAI.split(), ""),
        ("Chinese", CHINESE.split(), ""),
    ):
        old = draw(vocabulary)
        edited = [rng.choice(vocabulary) if rng.random() < 0.05 else word for word in old]
        yield f"{name}, 5% edited", space.join(old), space.join(edited)
        yield f"{name}, unrelated", space.join(old), space.join(draw(vocabulary))
    yield "a list, unrelated", "\n- ".join(draw(latin)), "\n- ".join(draw(latin))


def time_difflib(old: str, new: str, result: Connection) -> None:
    result.send(None)
    started = time.perf_counter()
    difflib.SequenceMatcher(None, segments(old), segments(new)).get_opcodes()
    result.send(time.perf_counter() - started)


def peer_seconds(old: str, new: str) -> float | None:
    receiver, sender = multiprocessing.Pipe(duplex=False)
    process = multiprocessing.Process(target=time_difflib, args=(old, new, sender))
    process.start()
    receiver.recv()
    seconds = float(receiver.recv()) if receiver.poll(PEER_SECONDS) else None
    process.terminate()
    process.join()
    return seconds


def main() -> None:
    print(f"{'case':22}{'seconds':>9}{'difflib':>9}{'ratio':>9}")
    for name, old, new in cases():
        started = time.perf_counter()
        diff(old, new)
        ours = time.perf_counter() - started
        peer = peer_seconds(old, new)
        theirs = f"{peer:.3f}" if peer else f">{PEER_SECONDS}"
        ratio = f"{ours / peer:.2f}" if peer else f"<{ours / PEER_SECONDS:.2f}"
        print(f"{name:22}{ours:9.3f}{theirs:>9}{ratio:>9}")


if __name__ == "__main__":
    main()
