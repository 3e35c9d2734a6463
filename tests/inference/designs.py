"""Random unbalanced designs. in_r.json has R's answers on them, so they must never change."""

import random


def unbalanced(seed, n=90):
    rng = random.Random(seed)

    def draw(levels):  # by `random` alone, which is the same in every Python
        return levels[int(len(levels) * rng.random() ** 1.4)]

    rows = []
    for i in range(n):
        a, b, c = draw("pqr"), draw("uv"), draw("jklm")
        if i < 48:  # two rows in every cell
            a, b, c = "pqr"[i % 3], "uv"[i // 3 % 2], "jklm"[i // 6 % 4]
        x, z, w = (round(0.5 + size * rng.random(), 3) for size in (9, 4, 2))
        signal = 9 + x / 3 + (a == "q") * (1 + z / 4) - (b == "v") * (c == "k")
        y = round(signal + (rng.random() + rng.random() - 1) * (1 + x / 3), 3)
        sub = a + "12"[i // 3 % 2 if i < 48 else rng.random() < 0.3]
        rows.append(
            {"y": y, "x": x, "z": z, "w": w, "a": a, "b": b, "c": c, "sub": sub, "id": i % 15}
        )
    return {name: [row[name] for row in rows] for name in rows[0]}
