//! Ranks and ties.

use seta_core::{Harder, Reading, Record};

/// Sorts by a scalar reading, easiest first, and marks ranks and ties. Records without that
/// reading come last; equal ones keep their order.
pub fn order(records: &mut [Record], by: &str) {
    records.sort_by(|a, b| {
        let key = |record| hardness(record, by).map_or((1, 0.0), |[_, value, _]| (0, value));
        let ((a_last, a), (b_last, b)) = (key(a), key(b));
        a_last.cmp(&b_last).then(a.total_cmp(&b))
    });
    let ranked: Vec<_> = records
        .iter()
        .map_while(|record| hardness(record, by))
        .collect();
    for (index, (record, [low, _, high])) in records.iter_mut().zip(&ranked).enumerate() {
        let overlaps = |other: &[f64; 3]| other[0] <= *high && other[2] >= *low;
        let first = ranked.iter().position(overlaps).unwrap_or(index);
        let last = ranked.iter().rposition(overlaps).unwrap_or(index);
        record.rank = Some(index as u32 + 1);
        record.ties = (first != last).then_some([first as u32 + 1, last as u32 + 1]);
    }
}

/// The reading's low bound, value and high bound, on a scale that rises as levels get harder.
fn hardness(record: &Record, by: &str) -> Option<[f64; 3]> {
    let scalar = Reading::find(&record.readings, by)?.scalar()?;
    let estimate = scalar.estimate;
    let value = estimate.value.unwrap_or(f64::INFINITY);
    Some(match scalar.harder {
        Harder::Higher => [estimate.low, value, estimate.high],
        Harder::Lower => [-estimate.high, -value, -estimate.low],
    })
}
