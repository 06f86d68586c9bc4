//! The law by which one frame's speed follows from the last one's, among frames that walls,
//! landings and enemies have spoilt.

/// A line needs this many different speeds on it.
const LEAST_POINTS: usize = 4;
/// Lines through this many points, each with every other, are tried.
const TRIED: usize = 60;

/// The last speed, and this one.
pub(super) type Pair = [f64; 2];

/// A speed becomes `kept` times itself plus `push`, up to `most`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gain {
    pub kept: f64,
    pub push: f64,
    pub most: Option<f64>,
}

pub(super) fn median(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    seta_core::stats::quantile(values, 0.5)
}

/// The slope and the intercept of the line that most points are within `tolerance` of. A speed
/// that lasts counts once.
pub(super) fn line(pairs: &[Pair], tolerance: f64) -> Option<[f64; 2]> {
    let mut points = pairs.to_vec();
    let key = |pair: &Pair| pair.map(|speed| (speed / tolerance).round() as i64);
    points.sort_by_key(key);
    points.dedup_by_key(|pair| key(pair));
    let near = |[slope, base]: [f64; 2]| {
        points
            .iter()
            .filter(move |[a, b]| (slope * a + base - b).abs() < tolerance)
    };
    let tried: Vec<_> = points.iter().step_by(points.len() / TRIED + 1).collect();
    let through = |(first, second): (&Pair, &Pair)| {
        let slope = (second[1] - first[1]) / (second[0] - first[0]);
        (0.3..1.05)
            .contains(&slope)
            .then_some([slope, first[1] - slope * first[0]])
    };
    let lines = tried
        .iter()
        .flat_map(|&first| tried.iter().map(move |&second| (first, second)));
    let best = lines
        .filter_map(through)
        .max_by_key(|&line| near(line).count())?;

    // Least squares on those.
    let on: Vec<_> = near(best).collect();
    let mean = |axis: usize| on.iter().map(|pair| pair[axis]).sum::<f64>() / on.len() as f64;
    let means = [mean(0), mean(1)];
    let moment = |axis: usize| {
        on.iter()
            .map(|pair| (pair[0] - means[0]) * (pair[axis] - means[axis]))
            .sum::<f64>()
    };
    let slope = Some(moment(1) / moment(0))
        .filter(|&slope| slope < 0.998)
        .unwrap_or(1.0);
    (on.len() >= LEAST_POINTS).then_some([slope, means[1] - slope * means[0]])
}

impl Gain {
    /// `kept` stands in if the speed is at its top too soon for a line to show.
    pub fn of(pairs: &[Pair], kept: f64, tolerance: f64) -> Option<Self> {
        let steady = pairs.iter().filter(|[a, b]| (a - b).abs() < tolerance);
        let faster = |top: f64| {
            pairs
                .iter()
                .filter(|[_, b]| *b > top + 2.0 * tolerance)
                .count()
        };
        let top = steady
            .map(|pair| pair[1])
            .reduce(f64::max)
            .filter(|&top| 50 * faster(top) <= pairs.len());
        let is_free = |[a, b]: &Pair| {
            top.is_none_or(|top| *b < top - tolerance) && (b - a).abs() >= tolerance
        };
        let free: Vec<_> = pairs.iter().copied().filter(is_free).collect();
        let [kept, push] = line(&free, tolerance).or_else(|| {
            Some([
                kept,
                median(
                    free.iter()
                        .filter(|[a, b]| b > a)
                        .map(|[a, b]| b - kept * a),
                )
                .or(top)?,
            ])
        })?;
        // A speed at which drag balances the push is no limit.
        let most = top.filter(|top| kept * top + push > top + 3.0 * tolerance);
        (push > 0.0).then_some(Self { kept, push, most })
    }

    pub fn next(&self, speed: f64) -> f64 {
        (self.kept * speed + self.push).min(self.most.unwrap_or(f64::INFINITY))
    }

    pub fn top(&self) -> Option<f64> {
        self.most
            .or((self.kept < 1.0).then(|| self.push / (1.0 - self.kept)))
    }

    /// The share of the pairs that obey it.
    pub fn agreement(&self, pairs: &[Pair], tolerance: f64) -> f64 {
        let obeying = pairs
            .iter()
            .filter(|[a, b]| (self.next(*a) - b).abs() < 3.0 * tolerance);
        obeying.count() as f64 / pairs.len().max(1) as f64
    }
}
