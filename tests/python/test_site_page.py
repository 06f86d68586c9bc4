"""The report.html of patrols in Chromium, and the plots beside it."""

import csv
import json
from itertools import pairwise
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

ROWS = "#ranking tbody tr"
MAP = ".viewport canvas[width]"
GUARD, INTRUDER, GROUND = (29, 88, 216), (31, 37, 48), (247, 248, 250)
# The yard in metres, and the pixels that are left around it.
SIZE, MARGIN = (80, 48), 14
PIXELS = """(canvas, [x, y, side]) =>
    [...canvas.getContext("2d").getImageData(x, y, side, side).data]"""
ON_EARTH = """
map = "plan.geojson"
entries = [[5.0002, 52.0002]]
target = [5.001, 52.0005]

[[patrol]]
name = "sentry"
[[patrol.guard]]
route = [[5.0015, 52.0005]]
"""


def choose(page, name):
    page.locator(ROWS).get_by_role("button", name=name, exact=True).click()
    expect(page.locator("#record h2")).to_have_text(name)
    expect(page.locator(MAP)).to_be_visible()


def on_map(page, x, y):
    """The pixel of a place, while the whole yard shows."""
    box = page.locator(MAP).bounding_box()
    room = box["width"], box["height"]
    scale = min((pixels - 2 * MARGIN) / metres for pixels, metres in zip(room, SIZE))
    return {
        "x": room[0] / 2 + (x - SIZE[0] / 2) * scale,
        "y": room[1] / 2 + (y - SIZE[1] / 2) * scale,
    }


def colours(page, x, y, radius=0):
    pixel = on_map(page, x, y)
    square = [pixel["x"] - radius, pixel["y"] - radius, 2 * radius + 1]
    data = page.locator(MAP).evaluate(PIXELS, square)
    return {tuple(data[at : at + 3]) for at in range(0, len(data), 4)}


def picked(page, pixel, **options):
    page.locator(MAP).click(position=pixel, **options)
    return json.loads(page.get_by_label("Site file").input_value())


def seek(page, seconds):
    """Moves the slider to that long after its start."""
    page.get_by_role("slider").fill(str(round(seconds * 20)))


def features(run, **wanted):
    routes = json.loads((run.folder / "routes.geojson").read_text(encoding="utf-8"))
    return [
        feature
        for feature in routes["features"]
        if wanted.items() <= feature["properties"].items()
    ]


def test_the_first_screen_says_which_patrol_is_best(visit, yard):
    page = visit(yard)
    expect(page.locator("#headline")).to_contain_text("“sentry” is the best of 2")
    expect(page.locator(f"{ROWS} .name")).to_have_text(["sentry", "one loop"])
    expect(page.locator(f"{ROWS} .status")).to_have_text(["closed", "open"])
    expect(page.locator(MAP)).to_be_in_viewport(ratio=0.99)
    for patrol in yard.document["patrols"]:
        choose(page, patrol["name"])
        expect(page.locator(".note")).to_have_text(patrol["notes"])
        expect(page.locator(".chart")).to_have_count(2)


def test_each_weak_route_is_told_and_animated(visit, yard):
    page = visit(yard)
    choose(page, "one loop")
    routes = yard.document["patrols"][1]["weak"]
    assert routes
    for index, route in enumerate(routes):
        button = page.locator(".route").nth(index)
        expect(button).to_contain_text(route["words"])
        button.click()
        expect(button).to_have_attribute("aria-pressed", "true")
        start, end = route["points"][0], route["points"][-1]
        minutes, seconds = divmod(int(start["time"] + 0.5), 60)
        expect(page.locator("output")).to_contain_text(f"{minutes}:{seconds:02} /")
        assert colours(page, end["x"], end["y"], 2) != {INTRUDER}
        page.get_by_role("slider").press("End")
        assert colours(page, end["x"], end["y"], 2) == {INTRUDER}


def test_the_slider_and_play_move_the_guard(visit, yard):
    page = visit(yard)
    choose(page, "one loop")
    page.get_by_role("button", name="Guards alone").click()
    for seconds, here, there in [(0, 21, 41), (10, 41, 21)]:
        seek(page, seconds)
        assert colours(page, here, 11, 2) == {GUARD}
        assert colours(page, there, 11, 2) != {GUARD}
    page.get_by_label("Speed").select_option("100")
    page.get_by_role("button", name="Play").click()
    slider = page.get_by_role("slider")
    expect(slider).to_have_value(slider.get_attribute("max"), timeout=30_000)
    assert colours(page, 21, 11, 2) == {GUARD}


def test_walls_cut_a_cone(visit, yard):
    page = visit(yard)
    page.get_by_label("Plain").check()
    # Both are within the sentry's range, and the second is behind the shed.
    assert colours(page, 31, 40) != {GROUND}
    assert colours(page, 30.5, 21) == {GROUND}
    page.get_by_label("Cones").uncheck()
    assert colours(page, 31, 40) == {GROUND}


def test_layers_show_what_is_covered(visit, yard):
    page = visit(yard)
    page.get_by_label("Cones").uncheck()
    _, coverage, idleness, *_ = page.get_by_role("radio").all()
    coverage.check()
    [seen], [unseen] = colours(page, 51, 41), colours(page, 9, 21)
    assert sum(seen) < sum(unseen) - 100
    idleness.check()
    expect(page.locator(".map-key")).to_contain_text("never seen")
    assert len(colours(page, 9, 21, 4)) == 2, "hatched"


def test_a_click_gives_coordinates_at_any_zoom(visit, yard):
    page = visit(yard)
    pixel = on_map(page, 60, 14)
    place = picked(page, pixel)
    assert place == pytest.approx([60, 14], abs=0.2)
    route = picked(page, on_map(page, 10, 30), modifiers=["Shift"])
    assert route == [place, pytest.approx([10, 30], abs=0.2)]

    page.get_by_role("button", name="Zoom in").click()
    assert picked(page, pixel) == pytest.approx([50, 19], abs=0.2)
    # Dragging carries that place along, and the wheel zooms around it.
    box = page.locator(MAP).bounding_box()
    moved = {"x": pixel["x"] - 90, "y": pixel["y"] + 40}
    page.mouse.down()
    page.mouse.move(box["x"] + moved["x"], box["y"] + moved["y"], steps=3)
    page.mouse.up()
    page.mouse.wheel(0, -300)
    assert picked(page, moved) == pytest.approx([50, 19], abs=0.2)


def test_a_place_in_a_note_is_shown_on_the_map(visit, yard):
    page = visit(yard)
    choose(page, "one loop")
    link = page.locator(".note button").first
    link.click()
    expect(page.get_by_label("Site file")).to_have_value(link.inner_text())
    assert (255, 255, 255) in colours(page, *json.loads(link.inner_text()), 3)


def test_colours_follow_stress(visit, yard):
    page = visit(yard)
    page.evaluate("""() => {
        const stroke = CanvasRenderingContext2D.prototype.stroke;
        window.strokes = [];
        CanvasRenderingContext2D.prototype.stroke = function () {
            strokes.push(this.strokeStyle);
            stroke.call(this);
        };
    }""")
    choose(page, "one loop")
    page.get_by_label("Intruders").uncheck()
    page.evaluate("strokes = []")
    page.get_by_label("Intruders").check()
    stresses = [one["stress"] for one in yard.document["patrols"][1]["population"]]
    # The population is the first that is stroked in "rgba(red, green, blue, alpha)".
    strokes = [one for one in page.evaluate("strokes") if one.startswith("rgba")]
    drawn = [json.loads(f"[{one[5:-1]}]") for one in strokes]
    greenness = [green - red for _, (red, green, *_) in sorted(zip(stresses, drawn))]
    assert greenness[0] < -100 and greenness[-1] > 100
    assert all(later >= earlier - 1 for earlier, later in pairwise(greenness))


def test_routes_run_from_the_entry_to_the_target(yard):
    intruders = features(yard, reading="population")
    assert len(intruders) == yard.document["patrols"][1]["intruders"] > 0
    for intruder in intruders:
        line = intruder["geometry"]["coordinates"]
        assert line[0] == pytest.approx([3, 3], abs=2)
        assert line[-1] == pytest.approx([71, 41], abs=4)
        assert len(intruder["properties"]["times"]) == len(line)


def test_a_preview_has_the_map_and_no_verdict(visit, patrol):
    run = patrol("--preview")
    files = sorted(path.name for path in run.folder.iterdir())
    assert files == ["readings.csv", "report.html", "results.json", "routes.geojson"]
    page = visit(run)
    choose(page, "one loop")
    for word in ["unknown", "Verdict", "Rank"]:
        expect(page.locator("main")).not_to_contain_text(word)
    seek(page, 10)
    assert colours(page, 41, 11, 2) == {GUARD}
    assert picked(page, on_map(page, 20, 30)) == pytest.approx([20, 30], abs=0.2)


def test_a_site_on_the_earth_gives_latitude_and_longitude(visit, patrol):
    corners = [[5, 52], [5.002, 52], [5.002, 52.001], [5, 52.001], [5, 52]]
    fence = {
        "type": "Feature",
        "properties": {"kind": "fence"},
        "geometry": {"type": "Polygon", "coordinates": [corners]},
    }
    plan = json.dumps({"type": "FeatureCollection", "features": [fence]})
    run = patrol("--preview", site=ON_EARTH, files={"plan.geojson": plan})
    [target] = features(run, role="target")
    middle = pytest.approx([5.001, 52.0005], abs=1e-5)
    assert target["geometry"]["coordinates"] == middle

    page = visit(run)
    box = page.locator(MAP).bounding_box()
    assert picked(page, {"x": box["width"] / 2, "y": box["height"] / 2}) == middle
    longitude, latitude = picked(page, {"x": box["width"] / 2 + 90, "y": 90})
    assert longitude > 5.0011 and latitude > 52.0006, "north is up"
    expected = f"{latitude:.6f}, {longitude:.6f}"
    expect(page.get_by_label("Latitude, longitude")).to_have_value(expected)


def test_hostile_names_stay_text(visit, patrol):
    names = ["=<img src=x onerror=alert(1)>", "</script><!--&amp;../"]
    run = patrol(names={"one loop": names[0], "sentry": names[1]})
    page = visit(run)
    expect(page.locator("#headline")).to_contain_text(names[1])
    for name in names:
        choose(page, name)
    expect(page.locator("img")).to_have_count(0)

    plots = sorted(run.folder.glob("*.svg"))
    assert len(plots) == 5
    for plot in plots:
        text = "".join(ElementTree.parse(plot).getroot().itertext())
        assert names[0] in text or names[1] in text
    with open(run.folder / "intruders.csv", encoding="utf-8", newline="") as sheet:
        assert next(csv.DictReader(sheet))["name"] == f"'{names[0]}"
