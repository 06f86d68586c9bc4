"""The report.html of levels in Chromium."""

import csv
from xml.etree import ElementTree

from playwright.sync_api import expect

ROWS = "#ranking tbody tr:not([hidden])"
TINY = "------\n-M--F-\nXXXXXX\n"
COLOURS = """canvas => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return new Set(new Uint32Array(data.buffer)).size;
}"""
# The bottom row of a level six cells high and 16 wide: X where it is darker than the sky.
FLOOR = """canvas => Array.from({ length: 16 }, (_, x) => {
    const cell = canvas.height / 6;
    const pixel = canvas.getContext("2d").getImageData((x + 0.5) * cell, 5.5 * cell, 1, 1);
    return pixel.data[0] < 200 ? "X" : "-";
}).join("")"""


def choose(page, name):
    page.get_by_role("button", name=name, exact=True).click()
    expect(page.locator("#record h2")).to_have_text(name)


def expect_drawn(page):
    canvas = page.locator(".close-up canvas[width]")
    expect(canvas).to_be_visible()
    assert canvas.evaluate(COLOURS) > 3


def test_the_first_screen_has_the_ranking_and_the_first_level(visit, mixed):
    page = visit(mixed)
    names = [level["name"] for level in mixed.document["levels"]]
    expect(page.locator(f"{ROWS} .name")).to_have_text(names)
    expect(page.locator("#record h2")).to_have_text(names[0])
    expect_drawn(page)
    expect(page.locator(".close-up")).to_be_in_viewport(ratio=1)
    expect(page.locator("footer")).to_contain_text(f"Seed {mixed.document['seed']}")


def test_choosing_a_level_shows_all_about_it(visit, mixed):
    page = visit(mixed)
    for level in mixed.document["levels"]:
        choose(page, level["name"])
        expect(page.locator(".note")).to_have_count(len(level["notes"]))
        expect(page.locator(".chart")).to_have_count(len(level.get("curves", [])))
        places = [[spot["x"], spot["y"]] for spot in level["hotspots"]]
        if level["furthest"]:
            places.insert(0, level["furthest"])
        expected = [f"at x {x}, y {y}" for x, y in places]
        expect(page.locator(".spot span")).to_have_text(expected)
        if level["status"] != "invalid":
            expect_drawn(page)


def test_cells_are_drawn_in_their_places(visit, mixed):
    page = visit(mixed)
    choose(page, "gap.txt")
    floor = page.locator(".player > canvas[width]").first.evaluate(FLOOR)
    assert floor == "XXXXXX----XXXXXX"


def test_a_replay_plays_pauses_and_scrubs(visit, mixed):
    page = visit(mixed)
    choose(page, "gap.txt")
    player = page.locator(".player").first
    canvas, slider = player.locator("> canvas[width]"), player.get_by_role("slider")
    start = canvas.evaluate("canvas => canvas.toDataURL()")
    player.get_by_role("button", name="Play").click()
    expect(slider).to_have_value(slider.get_attribute("max"), timeout=30_000)
    expect(player.locator(".event")).to_contain_text("clear")
    assert canvas.evaluate("canvas => canvas.toDataURL()") != start

    slider.fill("0")
    assert canvas.evaluate("canvas => canvas.toDataURL()") == start
    toggle = "button => { button.click(); return button.textContent; }"
    assert player.locator(".play").evaluate(toggle) == "Pause"
    slider.fill("1")
    expect(player.locator(".play")).to_have_text("Play")


def test_sorting_and_arrow_keys(visit, mixed):
    page = visit(mixed)
    names = sorted(level["name"] for level in mixed.document["levels"])
    for expected in [names, names[::-1]]:
        page.locator("th", has_text="Level").click()
        expect(page.locator(f"{ROWS} .name")).to_have_text(expected)
    choose(page, names[-1])
    page.keyboard.press("ArrowDown")
    expect(page.locator("#record h2")).to_have_text(names[-2])


def test_hostile_names_stay_text(visit, rank):
    names = ["<img src=x onerror=alert(1)>.txt", "<!--<script>&amp;.txt", "=1+1.txt"]
    # A slash can come only from a folder.
    run = rank(dict.fromkeys([*names, "a</script>\x1b.txt"], TINY))
    page = visit(run)
    expect(page.locator(ROWS)).to_have_count(4)
    for name in names:
        choose(page, name)
    page.locator(ROWS, has_text="script>\ufffd").click()
    expect(page.locator("#record code")).to_contain_text("a</script>\ufffd.txt")
    expect(page.locator("img")).to_have_count(0)

    plot = ElementTree.parse(run.folder / "ranking.svg").getroot()
    assert names[1] in "".join(plot.itertext())
    with open(run.folder / "ranking.csv", encoding="utf-8", newline="") as sheet:
        assert "'=1+1.txt" in [row["name"] for row in csv.DictReader(sheet)]


def test_a_thousand_levels(visit, rank):
    page = visit(rank({f"level-{number}.txt": TINY for number in range(1000)}))
    expect(page.locator(ROWS)).to_have_count(1000)
    page.get_by_role("searchbox").fill("LEVEL-99")
    expect(page.locator(ROWS)).to_have_count(11)
    choose(page, "level-999.txt")
    expect_drawn(page)


def test_the_longest_level_scrolls_to_its_end(visit, rank):
    rows = ["-" * 4096, "-M" + "-" * 4092 + "F-", "X" * 4096]
    page = visit(rank({"long.txt": "\n".join(rows)}))
    expect_drawn(page)
    strip = page.locator(".strip")
    strip.click(position={"x": strip.bounding_box()["width"] - 3, "y": 20})
    scrolled = "view => view.scrollLeft / view.scrollWidth"
    assert page.locator(".close-up").evaluate(scrolled) > 0.95
    expect_drawn(page)
