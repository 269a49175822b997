"""How the page responds, in headless Chromium: `python -m tests.benchmarks.page`.

It takes about five minutes. `--only long_tasks endurance` runs the two slower parts, and
`--only city` reads the Chicago network from a folder `roads` beside the maps' folder.
"""

import math
import statistics
import subprocess
import sys
import time
from dataclasses import replace

from playwright.sync_api import sync_playwright

from pathcore import ALGORITHMS, Scene, Unit, generate, load
from pathcore.cli.runtime import fetch_runtime
from pathcore.cli.site import site_files
from tests.benchmarks.common import markdown_table, parser_with_maps
from tests.benchmarks.page_start import start_up
from tests.browser.driver import BOOT_MS, DESKTOP, Workbench, launch, serving

WATCH = """() => {
  window.longest = 0;
  new PerformanceObserver(list => list.getEntries().forEach(task => {
    longest = Math.max(longest, task.duration);
  })).observe({ type: "longtask" });

  // From the pointer's move to the end of the frame that shows its cost.
  window.delays = [];
  addEventListener("pointermove", event => { window.movedAt = event.timeStamp; }, true);
  new MutationObserver(() => requestAnimationFrame(() => {
    const channel = new MessageChannel();
    channel.port1.onmessage = () => delays.push(performance.now() - window.movedAt);
    channel.port2.postMessage(0);
  })).observe(document.getElementById("cost"), { childList: true });
}"""
# Playwright's mouse is too slow to pan on every frame, so the page is sent the moves directly.
FRAME_RATE = """async ([seconds, pans]) => {
  const map = document.getElementById("map"), began = performance.now();
  let frames = 0;
  for (; performance.now() - began < seconds * 1000; frames++) {
    const turn = frames / 25;
    const at = { clientX: 560 + 150 * Math.sin(turn), clientY: 250 + 150 * Math.cos(turn) };
    if (pans) map.dispatchEvent(new PointerEvent("pointermove", { pointerId: 1, ...at }));
    await new Promise(requestAnimationFrame);
  }
  return frames * 1000 / (performance.now() - began);
}"""


def opened(browser, url):
    bench = Workbench(browser.new_context(**DESKTOP), url)
    bench.page.set_default_timeout(BOOT_MS)
    bench.page.evaluate(WATCH)
    return bench


def dragging(browser, url, maps):
    bench = opened(browser, url)
    bench.click("#last")
    bench.point(bench.scene.goal)
    bench.page.mouse.down()
    for spot in [
        bench.spot((x, y))
        for y in (4, 7, 8, 9, 12, 13, 15, 19)
        for x in (*range(27, 30), *range(34, 37), 38, 39)
    ]:
        bench.page.mouse.move(*spot)
        bench.page.wait_for_timeout(150)
    delays = sorted(bench.page.evaluate("delays"))
    yield (
        "Dragging the goal, to the route redrawn",
        f"median {statistics.median(delays):.0f} ms, worst {delays[-1]:.0f} ms; "
        f"{sum(delay <= 50 for delay in delays)} of {len(delays)} within 50 ms",
    )


def playing_and_panning(page):
    page.click("#first")
    page.click("#play")
    playing = page.evaluate(FRAME_RATE, [3, False])
    page.click("#last")
    page.mouse.move(560, 400)
    page.mouse.down(button="middle")
    panning = page.evaluate(FRAME_RATE, [3, True])
    page.mouse.up(button="middle")
    return f"playback {playing:.0f}, panning {panning:.0f} frames/s"


def frame_rates(browser, url, maps):
    bench = opened(browser, url)
    page = bench.page
    bench.click("[value=tactics]")
    bench.click("#crowd")
    yield (
        "A crowd of 200, on the opening map",
        f"{page.evaluate(FRAME_RATE, [3, False]):.0f} frames/s",
    )
    bench.click("[value=explore]")
    bench.choose("#algorithm", "dijkstra")
    bench.open(maps / "Aftershock.map")
    for view, zooms in (("whole map", 0), ("zoomed in 12×", 7)):
        for _ in range(zooms):
            page.click("#zoom-in")
        yield f"Dijkstra on 512 × 512, {view}", playing_and_panning(page)


def task_length(ms):
    return f"{ms:.0f} ms" if ms else "under 50 ms"  # the browser reports none shorter


def longest_task(bench, act, *arguments):
    bench.page.evaluate("longest = 0")
    act(*arguments)
    bench.page.wait_for_timeout(300)
    return task_length(bench.page.evaluate("longest"))


def city(browser, url, maps):
    bench = opened(browser, url)
    tables = sorted(maps.parent.glob("roads/chicago-*.csv"))
    yield "Longest task, opening a city of 13,000 nodes", longest_task(bench, bench.open, *tables)
    yield "A* on the city, whole", playing_and_panning(bench.page)
    bench.click("#fit")
    bench.drag("500")
    yield "Longest task, moving the city's start", longest_task(bench, bench.click, "#make-start")
    yield "Longest task, undoing that", longest_task(bench, bench.click, "#undo")
    yield "Longest task, moving one of its nodes", longest_task(bench, bench.drag, "700", "900")
    for _ in range(9):
        bench.page.click("#zoom-in")
    yield "A* on the city, zoomed in 25×, with labels", playing_and_panning(bench.page)


def squad(browser, url, maps):
    bench, scene = opened(browser, url), load(maps / "Aftershock.map")
    route = scene.solve().cells
    bench.show(replace(scene, mode="tactics", units=list(map(Unit, route[1:9]))))
    bench.ask(f"workbench.session.tactics.squad.extend({route[1:9]})")

    def send():
        bench.drag(route[-40])
        while bench.ask("workbench.session.tactics.planning is not None"):
            bench.page.wait_for_timeout(200)
        assert bench.ask("workbench.session.tactics.march is not None"), bench.message

    yield "Longest task, sending a squad of 8 across 512 × 512", longest_task(bench, send)


def long_tasks(browser, url, maps):
    bench = opened(browser, url)
    opening = longest_task(bench, bench.open, maps / "Aftershock.map")
    yield "Longest task, opening 512 × 512", opening
    longest, route = {}, bench.scene.solve().cells
    x, y = route[len(route) // 2]
    for name in ALGORITHMS:
        bench.page.evaluate("longest = 0")
        bench.choose("#algorithm", name)
        bench.page.wait_for_timeout(700)
        bench.click("#last")
        bench.drag((x - 5, y), (x + 5, y))
        bench.page.wait_for_timeout(200)
        longest[name] = bench.page.evaluate("longest")
        bench.click("#undo")
    worst = max(longest, key=longest.get)
    figure = task_length(longest[worst]) + f" ({worst})" * bool(longest[worst])
    yield "Longest task, choosing each algorithm on 512 × 512 and painting", figure


def largest(browser, url, maps):
    bench = opened(browser, url)
    began = time.perf_counter()
    bench.show(Scene(generate("rooms", 2048, 2048), (0, 0), (2046, 2046), "astar"))
    seconds, is_cut = time.perf_counter() - began, "is cut" in bench.text("sentence")
    bench.page.evaluate("longest = 0")
    bench.drag((900, 900), (1000, 1000), wait=False)
    bench.page.wait_for_timeout(1500)
    stroke = bench.page.evaluate("longest")
    began = time.perf_counter()
    bench.click("#stop")
    yield (
        "2048 × 2048 rooms, A* from corner to corner",
        (
            f"{seconds:.0f} s, replay {'cut' if is_cut else 'whole'}; "
            f"a stroke's longest task {task_length(stroke)}; "
            f"Stop takes {time.perf_counter() - began:.1f} s"
        ),
    )


def endurance(browser, url, maps):
    bench = opened(browser, url)
    page, system = bench.page, browser.new_browser_cdp_session()
    spots = [bench.spot((x, y)) for x in range(2, 38, 3) for y in range(2, 32, 5)]

    def megabytes():
        page.request_gc()
        processes = system.send("SystemInfo.getProcessInfo")["processInfo"]
        ids = ",".join(str(p["id"]) for p in processes if p["type"] == "renderer")
        return (
            max(map(int, subprocess.check_output(["ps", "-o", "rss=", "-p", ids]).split())) / 1024
        )

    readings = []
    for stroke in range(2000):
        if stroke % 20 == 0:
            page.select_option(
                "#algorithm", ["astar", "auto", "hpa", "dstar-lite", "theta"][stroke // 20 % 5]
            )
            page.click(f"#brush-{[1, 6, 2, 6, 3, 6][stroke // 20 % 6]}")
        x, y = spots[stroke * 7 % len(spots)]
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(x + 40 * math.cos(stroke), y + 40 * math.sin(stroke))
        page.mouse.up()
        page.wait_for_function("document.body.dataset.state === 'ready'")
        if stroke % 500 == 499:
            readings.append(f"{megabytes():.0f}")
    assert not bench.errors, bench.errors
    yield "The tab's memory after 500, 1,000, 1,500 and 2,000 strokes", ", ".join(readings) + " MB"


PARTS = {
    part.__name__: part
    for part in (dragging, frame_rates, largest, squad, city, long_tasks, endurance)
}
USUAL = ("start_up", "dragging", "frame_rates", "largest", "squad")


def measured(name, playwright, maps):
    if name == "start_up":
        return list(start_up(playwright))
    with serving(site_files(fetch_runtime())) as url, launch(playwright) as browser:
        return list(PARTS[name](browser, url, maps))


def main():
    parser = parser_with_maps(__doc__)
    parser.add_argument("--only", nargs="+", choices=("start_up", *PARTS), default=USUAL)
    args, rows = parser.parse_args(), []
    with sync_playwright() as playwright:
        for name in args.only:
            rows += (found := measured(name, playwright, args.maps))
            print(*(": ".join(row) for row in found), sep="\n", file=sys.stderr)
    print(markdown_table(["Work", "Measured"], rows))


if __name__ == "__main__":
    main()
