//! Quantised networks, against the floats that they come from.

use proptest::prelude::*;
use seta_agents::network::kernel::{MOST, ONE, think};
use seta_agents::network::{Activation, Batch, Layer, Network, Quantised};
use seta_core::Stream;

/// Evenly from -1 to 1.
fn numbers(stream: Stream, count: usize) -> impl Iterator<Item = f32> {
    (0..count as u64).map(move |n| stream.number(n).word() as f32 / 2f32.powi(31) - 1.0)
}

fn network(widths: &[usize], gain: f32, stream: Stream) -> Network {
    let layer = |(depth, pair): (u64, &[usize])| Layer {
        weights: numbers(stream.number(depth), pair[0] * pair[1])
            .map(|weight| weight * gain / (pair[0] as f32).sqrt())
            .collect(),
        biases: numbers(stream.purpose("biases"), pair[1]).collect(),
    };
    Network {
        layers: (0..).zip(widths.windows(2)).map(layer).collect(),
        activation: Activation::Relu,
    }
}

fn singly(net: &Quantised, inputs: &[i32]) -> Vec<i32> {
    let mut values = inputs.to_vec();
    values.resize(net.widest(), 0);
    think(net.words(), &mut values, &mut vec![0; net.widest()]);
    values
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: prop::test_runner::RngSeed::Fixed(1),
        cases: 64,
        ..ProptestConfig::default()
    })]

    #[test]
    fn integers_follow_floats_and_a_batch_is_its_rows(
        widths in prop::collection::vec(1..90usize, 2..5),
        rows in 1..11usize,
        seed: u64,
    ) {
        let network = network(&widths, 2.0, Stream::new(seed));
        let net = Quantised::new(&network).unwrap();
        let (inputs, outputs, leading) = (widths[0], network.outputs(), widths[0] / 4 * 2);
        let row = |row: usize| {
            let values = numbers(Stream::new(seed).purpose("row").number(row as u64), inputs);
            values.map(|value| (value * 3.0 * ONE as f32) as i32).collect::<Vec<_>>()
        };

        let [mut batch, mut single] = [rows, 1].map(|rows| Batch::new(net.words(), net.widest(), rows));
        for number in 0..rows {
            single.values(0)[..inputs].copy_from_slice(&row(number));
            batch.start(number, &single.head_start(leading));
            batch.values(number)[leading..inputs].copy_from_slice(&row(number)[leading..]);
        }
        batch.think(rows, leading);
        for number in 0..rows {
            let got = singly(&net, &row(number));
            prop_assert_eq!(&batch.values(number)[..outputs], &got[..outputs]);
            let floats: Vec<_> = row(number).iter().map(|&x| x as f32 / ONE as f32).collect();
            for (exact, got) in network.forward(&floats).into_iter().zip(got) {
                prop_assert!((exact - got as f32 / ONE as f32).abs() < 0.03, "{exact} {got}");
            }
        }
    }
}

#[test]
fn the_largest_inputs_saturate_and_do_not_wrap() {
    for weight in [0.01, 1.0, 9.0] {
        let layer = Layer {
            weights: vec![weight; 256],
            biases: vec![100.0],
        };
        let network = Network {
            layers: vec![layer],
            activation: Activation::Relu,
        };
        let net = Quantised::new(&network).unwrap();
        assert_eq!(singly(&net, &[MOST; 256])[0], MOST);
        assert_eq!(singly(&net, &[-MOST; 256])[0], -MOST);
    }
}

#[test]
fn what_integers_cannot_hold_is_refused() {
    let refused = |network: &Network| Quantised::new(network).unwrap_err().0;
    let mut network = network(&[8, 8, 2], 1e6, Stream::new(0));
    assert!(refused(&network).contains("too large"));
    network.layers[0].weights.fill(f32::NAN);
    assert!(refused(&network).contains("NaN"));
    network.activation = Activation::Tanh;
    assert!(refused(&network).contains("relu"));
}
