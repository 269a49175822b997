"""Moving smoothly along a path, a frame at a time."""

import math
from collections import deque
from collections.abc import Iterable, Sequence

from pathcore.errors import InputError
from pathcore.world.cells import Point
from pathcore.world.grid import Portal
from pathcore.world.rules import centre, checked_tiling
from pathcore.world.terrain import checked_amount


class Walk:
    """A position that moves along points at one `speed`, in cells a second.

    It never overshoots, and distance left over at a corner is carried round it. With a hex
    `tiling`, the path is cells and the position is on the plane, where neighbours are 1 apart.
    Given a grid's `portals`, it passes through them at a stroke.

    >>> walk = Walk([(0, 0), (1, 0), (1, 1)], speed=3)
    >>> walk.advance(0.5)
    (1.0, 0.5)
    >>> walk.advance(9), walk.done
    ((1.0, 1.0), True)
    """

    def __init__(
        self,
        path: Iterable[Point],
        speed: float = 4.0,
        tiling: str = "square",
        portals: Sequence[Portal] = (),
    ) -> None:
        checked = checked_tiling(tiling)
        try:
            points = [centre(checked, x, y) for x, y in path]
            self.ahead: deque[Point] = deque((float(x), float(y)) for x, y in points)
        except (TypeError, ValueError) as error:
            raise InputError(
                "not-a-path", "A path is a list of points (x, y): {why}", why=str(error)
            ) from None
        if not self.ahead:
            raise InputError(
                "empty-path", "The path is empty. Check result.found before walking it."
            )
        self.position, self.speed = self.ahead.popleft(), checked_amount(speed, "The speed")
        ways = [(a, b) for a, b, _, _ in portals]
        ways += [(b, a) for a, b, _, one_way in portals if not one_way]
        self._jumps = {(centre(tiling, *a), centre(tiling, *b)) for a, b in ways}

    @property
    def done(self) -> bool:
        return not self.ahead

    def advance(self, seconds: float) -> Point:
        left = self.speed * checked_amount(seconds, "The time")
        while self.ahead and left > 0:
            (x, y), (to_x, to_y) = self.position, self.ahead[0]
            is_jump = (self.position, self.ahead[0]) in self._jumps
            distance = 0 if is_jump else math.hypot(to_x - x, to_y - y)
            if distance > left:
                self.position = x + (to_x - x) * left / distance, y + (to_y - y) * left / distance
            else:
                self.position = self.ahead.popleft()
            left -= distance
        return self.position
