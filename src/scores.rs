//! How well a forest predicts, for `seta pad` and `seta sickness`.

use crate::answer::section;
use seta_core::Scalar;
use seta_indicators::forest::{Evaluation, Score};
use seta_reports::{Section, Table, with_interval};

/// The forest beside its baselines, under each protocol that could be run.
pub fn scores(subject: &str, protocols: [(&str, &Option<Evaluation>); 2]) -> Table {
    let row = |protocol: &str, who: &str, score: &Score| {
        vec![
            protocol.to_owned(),
            who.to_owned(),
            with_interval(score.accuracy, score.accuracy_interval, Scalar::SHARE),
            with_interval(
                score.balanced_accuracy,
                score.balanced_accuracy_interval,
                Scalar::SHARE,
            ),
            format!("{:.3}", score.auc),
        ]
    };
    let mut rows = Vec::new();
    for (protocol, evaluation) in protocols {
        if let Some(evaluation) = evaluation {
            rows.push(row(protocol, "Forest", &evaluation.forest));
            rows.push(row("", "Elapsed time", &evaluation.elapsed_time));
            rows.push(row("", "Majority", &evaluation.majority));
        }
    }
    Table::new(&[subject, "Predictor", "Accuracy", "Balanced", "AUC"], rows)
}

/// Of the table of [`scores`].
pub fn explanation() -> Section {
    let sentences = [
        "Every case is predicted by a forest that has not seen it. Only where whole people are held out do the figures say what to expect of somebody new.",
        "Elapsed time is a forest that sees nothing but the clock. Majority always gives the commoner answer.",
        "Balanced accuracy is the mean of the accuracies on the two answers. AUC is the chance that a true case is rated above a false one. Guessing gets a half on both.",
        "In brackets are 95% intervals, from resampling what was held out.",
    ];
    section("How to read this", &sentences, Table::default())
}
