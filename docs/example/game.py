"""Two hundred units march to and fro while gates open and shut. Drag to build walls.

Run `pip install pygame-ce`, then `python docs/example/game.py`. Add a number to quit after that
many frames.
"""

import itertools
import random
import sys
import time
from pathlib import Path

import numpy as np
import pygame

import pathcore

UNITS, TILE, FRAME = 200, 16, 1 / 60
GROUND_COLOURS = np.array(  # by kind: ground, road, mountain, swamp, water, wall
    [
        (236, 233, 222),
        (200, 190, 160),
        (150, 130, 110),
        (150, 175, 120),
        (130, 175, 215),
        (60, 64, 76),
    ]
)
TEAM_COLOURS = "royalblue", "orangered"


class Game:
    def __init__(self, level: Path) -> None:
        self.grid = grid = pathcore.load(level).grid
        self.random, self.arrivals = random.Random(0), 0
        cells = [(x, y) for y, x in np.argwhere(grid.costs < np.inf).tolist()]
        self.gates = [(x, y) for x, y in cells if x % 16 == 15 and x < grid.width - 1]
        # One field for each edge of the map serves every unit that is heading there.
        self.edges = 0, grid.width - 1
        self.fields = [
            pathcore.distance_field(grid, [(x, y) for y in range(grid.height)]) for x in self.edges
        ]
        self.crowd = pathcore.Crowd(self.random.sample(cells, UNITS), speed=8, avoid=True)
        self.teams = np.arange(UNITS) % 2

    def set_wall(self, cell: tuple[int, int], is_wall: bool) -> None:
        if not (self.crowd.heading_for == cell).all(axis=1).any():  # never on top of a unit
            self.grid.paint(cell, "wall" if is_wall else "ground")

    def update(self, frame: int) -> None:
        if frame % 20 == 0:
            self.set_wall(self.random.choice(self.gates), self.random.random() < 0.3)
        # After an edit, each field gets half a millisecond a frame, and units wait for it.
        if all([field.advance(seconds=0.0005) for field in self.fields]):  # noqa: C419
            self.crowd.advance(FRAME, [self.fields[team] for team in self.teams.tolist()])
        are_there = self.crowd.heading_for[:, 0] == np.take(self.edges, self.teams)
        self.teams[are_there] ^= 1
        self.arrivals += int(are_there.sum())

    def draw(self, screen: pygame.Surface) -> None:
        ground = pygame.surfarray.make_surface(GROUND_COLOURS[self.grid.kinds.T])
        screen.blit(pygame.transform.scale_by(ground, TILE))
        for (x, y), team in zip((self.crowd.positions + 0.5) * TILE, self.teams, strict=True):
            pygame.draw.circle(screen, TEAM_COLOURS[team], (x, y), 0.38 * TILE)


def play(frames: int | None = None) -> Game:
    game = Game(Path(__file__).with_name("level.txt"))
    screen = pygame.display.set_mode((game.grid.width * TILE, game.grid.height * TILE))
    clock, spent = pygame.time.Clock(), [0.0]
    for frame in itertools.islice(itertools.count(), frames):
        if pygame.event.get(pygame.QUIT, pump=True):
            break
        pygame.event.clear()
        x, y = pygame.mouse.get_pos()
        began = time.perf_counter()
        if any(pressed := pygame.mouse.get_pressed()) and screen.get_rect().collidepoint(x, y):
            game.set_wall((x // TILE, y // TILE), is_wall=pressed[0])
        game.update(frame)
        spent.append(1000 * (time.perf_counter() - began))
        game.draw(screen)
        pygame.display.flip()
        clock.tick(0 if frames else 1 / FRAME)
    print(f"{game.arrivals} arrivals. Pathfinding took {np.mean(spent):.2f} ms a frame,", end=" ")
    print(f"and {max(spent):.2f} ms at most.")
    pygame.quit()
    return game


if __name__ == "__main__":
    play(int(sys.argv[1]) if sys.argv[1:] else None)
