use crate::problem::Algorithm;

/// pyribs 0.12.2 after 100 iterations: the mean QD score and coverage that `benches/sphere/peer.py`
/// gives for seeds 0 to 19, and the standard deviation of one run as a share of the mean.
const PYRIBS: [(Algorithm, f64, f64, f64); 3] = [
    (Algorithm::MapElites, 133_287.0, 0.1550, 0.025),
    (Algorithm::Line, 218_215.0, 0.2600, 0.032),
    (Algorithm::CmaMae, 206_743.0, 0.2310, 0.055),
];

#[test]
fn a_short_run_agrees_with_pyribs() {
    for (algorithm, qd_score, coverage, deviation) in PYRIBS {
        let (mut score_share, mut coverage_share) = (0.0, 0.0);
        for seed in 0..8 {
            let stats = algorithm.run(seed, 100).unwrap();
            score_share += stats.qd_score / qd_score / 8.0;
            coverage_share += stats.coverage.unwrap() / coverage / 8.0;
        }
        // Three standard errors of the difference between the two means.
        let tolerance = 3.0 * deviation * f64::sqrt(1.0 / 8.0 + 1.0 / 20.0);
        for share in [score_share, coverage_share] {
            assert!((share - 1.0).abs() < tolerance, "{algorithm:?}: {share}");
        }
    }
}
