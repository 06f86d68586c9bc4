//! Dense optical flow by Lucas and Kanade's method, from coarse to fine. Each pixel solves for the
//! whole motion of its window, which keeps the rounds stable (Le Besnerais and Champagnat, 2005).

pub const WIDTH: usize = 128;
pub const HEIGHT: usize = 72;
/// The coarsest is 16 × 9.
const LEVELS: usize = 4;
const ROUNDS: usize = 3;
/// A window reaches so many pixels each way.
const REACH: usize = 3;
/// In grey levels squared. A window with less detail keeps the motion of the coarser level.
const INERTIA: f32 = 50.0;

/// A frame at each size, finest first.
pub struct Pyramid(Vec<Plane>);

struct Plane {
    width: usize,
    height: usize,
    grey: Vec<f32>,
}

impl Pyramid {
    /// `grey` has [`WIDTH`] × [`HEIGHT`] values from 0 to 255, row by row.
    pub fn of(grey: &[f32]) -> Self {
        let whole = Plane {
            width: WIDTH,
            height: HEIGHT,
            grey: grey.to_vec(),
        };
        let mut planes = vec![whole.blurred()];
        for level in 1..LEVELS {
            planes.push(planes[level - 1].halved().blurred());
        }
        Self(planes)
    }

    /// How far each pixel has moved right and down by the next frame.
    pub fn flow(&self, next: &Self) -> Vec<[f32; 2]> {
        let mut flow = Vec::new();
        for (plane, next) in self.0.iter().zip(&next.0).rev() {
            let inherited = |(x, y): (usize, usize)| {
                let coarse: Option<&[f32; 2]> = flow.get(y / 2 * (plane.width / 2) + x / 2);
                coarse.map_or([0.0; 2], |motion| motion.map(|part| 2.0 * part))
            };
            flow = plane.pixels().map(inherited).collect();
            let slopes: Vec<_> = plane.pixels().map(|(x, y)| plane.slope(x, y)).collect();
            for _ in 0..ROUNDS {
                plane.refine(next, &slopes, &mut flow);
            }
        }
        flow
    }
}

impl Plane {
    fn pixels(&self) -> impl Iterator<Item = (usize, usize)> {
        (0..self.height).flat_map(|y| (0..self.width).map(move |x| (x, y)))
    }

    fn at(&self, x: usize, y: usize) -> f32 {
        self.grey[y.min(self.height - 1) * self.width + x.min(self.width - 1)]
    }

    fn blurred(&self) -> Self {
        let mut sums: Vec<_> = self.grey.iter().map(|&grey| [grey, 1.0]).collect();
        sum_windows(&mut sums, self.width, 1);
        Self {
            grey: sums.into_iter().map(|[sum, count]| sum / count).collect(),
            ..*self
        }
    }

    fn halved(&self) -> Self {
        let mut half = Self {
            width: self.width / 2,
            height: self.height / 2,
            grey: Vec::new(),
        };
        let mean = |(x, y)| self.between(2.0 * x as f32 + 0.5, 2.0 * y as f32 + 0.5);
        half.grey = half.pixels().map(mean).collect();
        half
    }

    fn slope(&self, x: usize, y: usize) -> [f32; 2] {
        [
            (self.at(x + 1, y) - self.at(x.saturating_sub(1), y)) / 2.0,
            (self.at(x, y + 1) - self.at(x, y.saturating_sub(1))) / 2.0,
        ]
    }

    fn between(&self, x: f32, y: f32) -> f32 {
        let (left, top) = (x as usize, y as usize);
        let mix = |a: f32, b: f32, share: f32| a + share * (b - a);
        let along = |row| mix(self.at(left, row), self.at(left + 1, row), x - left as f32);
        mix(along(top), along(top + 1), y - top as f32)
    }

    fn refine(&self, next: &Self, slopes: &[[f32; 2]], flow: &mut [[f32; 2]]) {
        let inside = |place: f32, size: usize| (0.0..=(size - 1) as f32).contains(&place);
        let mut sums = vec![[0.0; 5]; flow.len()];
        for (pixel, (x, y)) in self.pixels().enumerate() {
            let ([dx, dy], [u, v]) = (slopes[pixel], flow[pixel]);
            let (x, y) = (x as f32 + u, y as f32 + v);
            // A pixel that has left the frame has no say.
            if inside(x, self.width) && inside(y, self.height) {
                let change = dx * u + dy * v + self.grey[pixel] - next.between(x, y);
                sums[pixel] = [dx * dx, dx * dy, dy * dy, dx * change, dy * change];
            }
        }
        sum_windows(&mut sums, self.width, REACH);
        for ([u, v], [xx, xy, yy, xc, yc]) in flow.iter_mut().zip(sums) {
            let (xx, yy) = (xx + INERTIA, yy + INERTIA);
            let (xc, yc) = (xc + INERTIA * *u, yc + INERTIA * *v);
            let determinant = xx * yy - xy * xy;
            *u = (yy * xc - xy * yc) / determinant;
            *v = (xx * yc - xy * xc) / determinant;
        }
    }
}

/// Replaces each value by the sum of those within `reach` of it.
fn sum_windows<const N: usize>(values: &mut [[f32; N]], width: usize, reach: usize) {
    let add = |sums: &mut [f32], more: &[f32]| {
        for (sum, more) in sums.iter_mut().zip(more) {
            *sum += more;
        }
    };
    // Whole lines are shifted and added, which the compiler turns into vector instructions.
    let spread = |line: &mut [f32], stride: usize| {
        let own = line.to_vec();
        for shift in (1..=reach).map(|step| step * stride) {
            add(line, &own[shift..]);
            add(&mut line[shift..], &own);
        }
    };
    let values = values.as_flattened_mut();
    for row in values.chunks_mut(N * width) {
        spread(row, N);
    }
    spread(values, N * width);
}
