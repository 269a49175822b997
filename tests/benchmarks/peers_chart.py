"""Draws the query times of `peers.py`: a row a map, a mark a library, on a logarithmic scale."""

import math
from html import escape

# The chart brings its own background, and each mark has its own shape as well as colour.
MARKS = {
    "auto": ("pathcore auto", "#0b6bcb", "M-6 0a6 6 0 1 0 12 0a6 6 0 1 0-12 0"),
    "astar": ("pathcore astar", "#56b4e9", "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0"),
    "w9": ("w9 (C++)", "#e69f00", "M0-6L6 0L0 6L-6 0Z"),
    "tcod": ("tcod (C)", "#009e73", "M0-5L5 4H-5Z"),
    "scipy": ("scipy (C++)", "#8c8c8c", "M-1.5-6h3v12h-3Z"),
    "pathfinding": ("pathfinding", "#d55e00", "M-4-4h8v8h-8Z"),
}
STYLE = """
text { font: 12px system-ui, sans-serif; fill: #1f2328 }
.group { font-weight: 600 } .paper { fill: #fff } line { stroke: #d8dee4 }
@media (prefers-color-scheme: dark) {
  text { fill: #e6edf3 } .paper { fill: #0d1117 } line { stroke: #30363d }
}"""
WIDTH, LEFT, RIGHT, TOP, ROW = 780, 150, 750, 76, 19
DECADES = range(-2, 4)


def chart(rows):
    """The SVG for rows of (group, map, {library: ms})."""

    def x_of(ms):
        return LEFT + (math.log10(ms) - DECADES[0]) / (len(DECADES) - 1) * (RIGHT - LEFT)

    def text(x, y, words, attributes=""):
        return f'<text x="{x:.0f}" y="{y + 4}" {attributes}>{escape(words)}</text>'

    def mark(library, x, y):
        _, colour, outline = MARKS[library]
        return f'<path transform="translate({x:.1f} {y})" fill="{colour}" d="{outline}"/>'

    title = "Milliseconds a query (further left is faster)"
    parts, y, last_group = [text(12, 16, title, 'class="group"')], TOP - ROW, None
    for n, (library, (label, _, _)) in enumerate(MARKS.items()):
        parts += [mark(library, 20 + 125 * n, 38), text(32 + 125 * n, 38, label)]
    for group, name, times in rows:
        y += ROW
        if group != last_group:
            parts.append(text(12, y + 4, group, 'class="group"'))
            y, last_group = y + ROW + 4, group
        parts += [text(22, y, name), f'<line x1="{LEFT}" x2="{RIGHT}" y1="{y}" y2="{y}"/>']
        parts += [mark(library, x_of(times[library]), y) for library in reversed(MARKS)]

    scale = []
    for decade in DECADES:
        x = x_of(10**decade)
        scale.append(f'<line x1="{x:.0f}" x2="{x:.0f}" y1="{TOP + 14}" y2="{y + 10}"/>')
        scale += [
            text(x, at, f"{10**decade:g}", 'text-anchor="middle"') for at in (TOP - 12, y + 22)
        ]
    height = y + 40
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" role="img">',
            f"<title>{title}</title><style>{STYLE}</style>",
            f'<rect class="paper" width="{WIDTH}" height="{height}" rx="6"/>',
            *scale,
            *parts,
            "</svg>\n",
        ]
    )
