//! Floor plans and ROS maps.

use crate::*;
use image::codecs::jpeg::JpegEncoder;
use image::imageops::{FilterType, resize, rotate270};
use image::{
    DynamicImage, GrayImage, ImageEncoder, ImageFormat, Luma, Rgb, RgbImage, Rgba, RgbaImage,
};

const PLAN: &str = "map = 'plan.png'\nwidth = 20\nentries = [1, 9]\ntarget = [19, 1]\n";
const WHITE: [u8; 3] = [255; 3];

fn encoded(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

/// 20 by 10 m in pixels of 0.1 m, smoothed as a drawing program would.
fn drawn(colour: impl Fn(f64, f64) -> [u8; 3]) -> RgbImage {
    let fine = RgbImage::from_fn(800, 400, |x, y| {
        Rgb(colour(f64::from(x) / 40.0, f64::from(y) / 40.0))
    });
    resize(&fine, 200, 100, FilterType::Triangle)
}

fn plan(image: impl Into<DynamicImage>) -> Folder {
    Folder::new().with("plan.png", encoded(image, ImageFormat::Png))
}

#[test]
fn a_smoothed_wall_one_pixel_thin_has_no_holes() {
    for slope in [0.0, 0.13, 0.5, 1.0] {
        let across = |x: f64, y: f64| (x - 10.0 - slope * (y - 5.0)) / slope.hypot(1.0);
        let image = drawn(|x, y| {
            if across(x, y).abs() < 0.05 {
                [40; 3]
            } else {
                WHITE
            }
        });
        for resolution in ["", "resolution = 0.35"] {
            plan(image.clone()).refuses(&format!("{PLAN}{resolution}"), "cut off");
        }
    }
}

#[test]
fn colours_mark_doors_fences_and_labels_in_png_and_jpeg() {
    let image = drawn(|x, y| match () {
        _ if (x - 10.0 - 0.3 * y).abs() < 0.2 && (4.0..5.5).contains(&y) => [200, 30, 30],
        _ if (x - 10.0 - 0.3 * y).abs() < 0.2 => [0; 3],
        _ if (y - 3.0).abs() < 0.08 && x < 6.0 || (x - 6.0).abs() < 0.08 && y < 3.0 => [0, 150, 0],
        _ if (3.0..8.0).contains(&x) && (6.0..7.0).contains(&y) && x % 0.5 < 0.15 => [20, 40, 180],
        _ => WHITE,
    });
    let inks = "door.colour = '#c81e1e'\nfence.color = 'rgb(0 150 0)'\nignore.colour = ['#1428b4']";
    for (name, format) in [
        ("plan.png", ImageFormat::Png),
        ("plan.jpg", ImageFormat::Jpeg),
    ] {
        let folder = Folder::new().with(name, encoded(image.clone(), format));
        let site = folder
            .read(&format!("{}{inks}", PLAN.replace("plan.png", name)))
            .site;
        assert!(is_walkable(&site) && !leaks(&site), "{name}");
        assert_eq!(
            site.ground
                .walk(site.entries[0].at, cells(&site, [1.0, 1.0])),
            None
        );
        let left = (0..site.ground.cells.len()).filter(|&cell| site.ground.middle(cell)[0] < 95.0);
        assert!(
            left.into_iter().all(|cell| site.ground.cells[cell] != 1),
            "{name}"
        );
    }
    plan(image.clone()).refuses(
        &format!("{PLAN}door.colour = 'cyan'"),
        "no pixel of the map",
    );
    plan(image).refuses(&format!("{PLAN}door.colour = 'rde'"), "not a colour");
}

#[test]
fn a_door_painted_thinner_than_its_wall_opens_it() {
    let image = drawn(|x, y| match (x - 10.0).abs() {
        aside if aside < 0.1 && (4.0..5.0).contains(&y) => [255, 0, 0],
        aside if aside < 0.5 => [0; 3],
        _ => WHITE,
    });
    let site = plan(image).read(&format!("{PLAN}door.colour = 'red'")).site;
    assert!(is_walkable(&site) && !leaks(&site));
}

#[test]
fn a_shape_erases_a_black_label() {
    let image = drawn(|x, y| {
        if distance([x, y], [5.0, 5.0]) < 1.0 {
            [0; 3]
        } else {
            WHITE
        }
    });
    let site = plan(image)
        .read(&format!("{PLAN}ignore.rectangle = [[3, 3], [7, 7]]"))
        .site;
    assert!(site.ground.cells.iter().all(|&cell| cell == 0));
}

#[test]
fn transparent_is_open() {
    let image = RgbaImage::from_fn(200, 100, |x, y| {
        Rgba([0, 0, 0, if x == 50 && y < 50 { 255 } else { 0 }])
    });
    let site = plan(image).read(PLAN).site;
    assert_eq!(
        site.ground.cells.iter().filter(|&&cell| cell == 1).count(),
        50
    );
}

#[test]
fn a_jpeg_is_turned_as_its_camera_says() {
    let image = drawn(|x, y| if x < 4.0 && y < 2.0 { [0; 3] } else { WHITE });
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new(&mut bytes);
    // One TIFF field: orientation 6, a quarter turn clockwise.
    let exif = b"MM\0\x2a\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0";
    encoder.set_exif_metadata(exif.to_vec()).unwrap();
    encoder.encode_image(&rotate270(&image)).unwrap();
    let site = Folder::new()
        .with("plan.jpg", bytes)
        .read(&PLAN.replace("png", "jpg"))
        .site;
    assert_eq!(
        (site.ground.width, terrain_at(&site, [1.0, 1.0])),
        (200, "wall")
    );
}

#[test]
fn fine_pixels_merge_unless_that_closes_a_passage() {
    let metres = |gap: std::ops::Range<u32>, more: &str| {
        let is_wall = |x, y| x == 200 && !gap.contains(&y);
        let image =
            GrayImage::from_fn(400, 200, |x, y| Luma([if is_wall(x, y) { 0 } else { 255 }]));
        let text = PLAN.replace("[19, 1]", "[5, 1]");
        let file = plan(image).read(&format!("{text}{more}"));
        (file.site.ground.metres, says(&file, "close a passage"))
    };
    assert_eq!(metres(101..121, ""), (0.2, false));
    assert_eq!(metres(0..0, ""), (0.2, false));
    assert_eq!(metres(101..104, ""), (0.1, true));
    assert_eq!(metres(101..104, "resolution = 0.2"), (0.2, true));
}

#[test]
fn control_points_give_a_scale_and_a_turn() {
    let folder = plan(drawn(|_, _| WHITE));
    let text = PLAN.replace("width = 20\n", "");
    folder.refuses(&text, "needs a scale");
    // The picture's x runs north: 200 pixels are 0.00018 degrees, or 20.02 m at this latitude.
    let controls = "control = [
        { pixel = [0, 0], lat = 50.0, lon = 14.0 },
        { pixel = [200, 0], lat = 50.00018, lon = 14.0 },
    ]";
    let site = folder.read(&format!("{text}{controls}")).site;
    assert!((site.ground.metres - 0.100_106).abs() < 1e-5);
    let [lon, lat] = site
        .frame
        .earth
        .unwrap()
        .apply(cells(&site, [0.0, 7.169_6]));
    assert!(
        (lon - 14.0001).abs() < 1e-7 && (lat - 50.0).abs() < 1e-7,
        "{lon} {lat}"
    );

    let swapped = "control = [
        { at = [0, 0], lat = 14.0, lon = 50.0 },
        { at = [20, 0], lat = 14.00028, lon = 50.0 },
    ]";
    folder.refuses(&format!("{PLAN}{swapped}"), "seem to be swapped");
    folder.refuses(
        &format!("{PLAN}{}", controls.replace("18", "36")),
        "20.0 m apart on the map",
    );
}

const YAML: &str = "image: room.png\nresolution: 0.5\norigin: [-10.0, 4.0, 0.0]\nnegate: 0
occupied_thresh: 0.65\nfree_thresh: 0.25\n";
const ROOM: &str =
    "map = 'room.yaml'\nresolution = 0.5\nentries = [-9.8, 4.2]\ntarget = [-8.2, 4.2]";

/// Free space, with a wall at the top left and unknown space at the top right.
fn occupancy() -> GrayImage {
    GrayImage::from_vec(4, 2, vec![0, 254, 254, 205, 254, 254, 254, 254]).unwrap()
}

fn ros(yaml: &str, image: Vec<u8>) -> Folder {
    Folder::new()
        .with("room.yaml", yaml)
        .with("room.png", image)
}

#[test]
fn a_ros_map_is_the_same_in_any_encoding_and_unknown_is_not_walkable() {
    let grey = DynamicImage::from(occupancy());
    let site = ros(YAML, encoded(grey.clone(), ImageFormat::Png))
        .read(ROOM)
        .site;
    assert_eq!(site.ground.cells, [1, 0, 0, 1, 0, 0, 0, 0]);
    assert_eq!(site.entries[0].at, [0.4, 1.6]);

    let mut palette = Vec::new();
    let mut encoder = png::Encoder::new(&mut palette, 4, 2);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette([[254; 3], [0; 3], [205; 3]].concat());
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&[1, 0, 0, 2, 0, 0, 0, 0])
        .unwrap();
    let mut negative = grey.clone();
    negative.invert();
    let mut clear = grey.to_rgba8();
    clear.put_pixel(3, 0, Rgba([255, 255, 255, 0]));
    let raw = GrayImage::from_vec(4, 2, vec![100, 0, 0, 255, 0, 0, 10, 0]).unwrap();
    for (yaml, image) in [
        (YAML.to_owned(), palette),
        (YAML.to_owned(), encoded(grey.to_rgba8(), ImageFormat::Png)),
        (
            YAML.to_owned(),
            encoded(grey.to_luma_alpha16(), ImageFormat::Png),
        ),
        (YAML.to_owned(), encoded(grey, ImageFormat::Pnm)),
        (
            YAML.replace("negate: 0", "negate: 1"),
            encoded(negative.clone(), ImageFormat::Png),
        ),
        (
            YAML.replace("negate: 0", "negate: true"),
            encoded(negative, ImageFormat::Png),
        ),
        (
            format!("{YAML}mode: scale"),
            encoded(clear, ImageFormat::Png),
        ),
        (format!("{YAML}mode: raw"), encoded(raw, ImageFormat::Png)),
    ] {
        assert_eq!(ros(&yaml, image).read(ROOM).site, site, "{yaml}");
    }
}

#[test]
fn a_ros_map_may_be_turned() {
    let yaml = YAML.replace("[-10.0, 4.0, 0.0]", "[0, 0, 1.5707963268]");
    let text = "map = 'room.yaml'\nresolution = 0.5\nentries = [-0.2, 0.2]\ntarget = [-0.2, 1.8]";
    let site = ros(&yaml, encoded(occupancy(), ImageFormat::Png))
        .read(text)
        .site;
    assert_eq!(
        (site.entries[0].at, site.targets[0].at),
        ([0.4, 1.6], [3.6, 1.6])
    );
}

#[test]
fn a_faulty_ros_map_is_explained() {
    let image = || encoded(occupancy(), ImageFormat::Png);
    let error = ros(&YAML.replace("0.5", "half"), image()).refuses(ROOM, "not a ROS map");
    assert_eq!(error.place, Some((2, 13)));
    ros(&YAML.replace("0.5", "0"), image()).refuses(ROOM, "`resolution` must be");
    ros(&YAML.replace("room", "gone"), image()).refuses(ROOM, "gone.png: no such file");
    ros(YAML, image()[..40].to_vec()).refuses(ROOM, "not a readable image");
}

#[test]
fn writing_is_noted_until_it_is_ignored_even_in_a_poor_jpeg() {
    let plan = image::open(example("museum.png")).unwrap().into_rgb8();
    let mut bytes = Vec::new();
    JpegEncoder::new_with_quality(&mut bytes, 50)
        .encode_image(&plan)
        .unwrap();
    let folder = Folder::new().with("plan.jpg", bytes);
    let text = "map = 'plan.jpg'\nwidth = 72\nentries = [36, 46]\ntarget = [53, 12]
        door.colour = '#d62d20'\n";
    assert!(says(&folder.read(text), "small dark marks"));
    let file = folder.read(&format!("{text}ignore.colour = '#1f5fbf'"));
    assert!(file.notes.is_empty() && is_walkable(&file.site) && !leaks(&file.site));
    let [from, to] = [[45.0, 23.0], [60.0, 23.0]].map(|at| cells(&file.site, at));
    assert_eq!(file.site.ground.walk(from, to), Some(vec![]));
}
