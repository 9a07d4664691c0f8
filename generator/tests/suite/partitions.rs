//! Pieces lie where the manual says.

use rug::Float;

use crate::support::*;

/// The low end, centre and high end of each piece.
fn layout(domain: &str, partition: &str) -> Vec<[f64; 3]> {
    let table =
        fit("exp(x)", domain, &format!("degree = 1; center = 'middle'; partition = '{partition}'"));
    table.pieces.iter().map(|piece| [piece.lo, piece.center, piece.hi]).collect()
}

#[test]
fn log_cuts_are_correctly_rounded() {
    for k in [1, 3, 4, 64] {
        let pieces = layout("0,7", &format!("log:{k}"));
        assert_eq!(pieces.len(), 3 * k);
        for (n, [lo, ..]) in pieces.into_iter().enumerate() {
            assert_eq!(lo, ((real(n as f64) / k as f64).exp2() - 1_u32).to_f64());
        }
    }
}

#[test]
fn binade_pieces_follow_the_bits_of_x() {
    assert_eq!(
        layout("0.75,2.5", "binade:1"),
        [[0.75, 0.875, 1.0], [1.0, 1.25, 1.5], [1.5, 1.75, 2.0], [2.0, 2.25, 2.5]]
    );
    assert_eq!(
        layout("-3,-0.5", "binade:0"),
        [[-3.0, -2.5, -2.0], [-2.0, -1.5, -1.0], [-1.0, -0.75, -0.5]]
    );
}

#[test]
fn grid_pieces_keep_their_centres_when_clipped() {
    assert_eq!(
        layout("-0.5,0.5", "grid:1"),
        [[-0.5, -0.5, -0.25], [-0.25, 0.0, 0.25], [0.25, 0.5, 0.5]]
    );
    assert_eq!(layout("0.875,1.625", "grid:0"), [[0.875, 1.0, 1.5], [1.5, 2.0, 1.625]]);
}

#[test]
fn uniform_pieces_are_equal() {
    assert_eq!(layout("-1,2", "uniform:3"), [[-1.0, -0.5, 0.0], [0.0, 0.5, 1.0], [1.0, 1.5, 2.0]]);
}

#[test]
fn adaptive_pieces_tile_the_domain_and_shrink_only_where_needed() {
    let table = fit(
        "sqrt(x)",
        "0,1",
        "degree = 4; target_error = 1e-5; partition = 'adaptive'; error = 'absolute'",
    );
    let (first, last) = (&table.pieces[0], &table.pieces[table.pieces.len() - 1]);
    assert!(
        table.worst_error() <= 1e-5 && table.pieces.windows(2).all(|pair| pair[0].hi == pair[1].lo)
    );
    assert!(first.lo == 0.0 && first.hi < 1e-6 && last.lo <= 0.75 && last.hi == 1.0);
    assert_tight(&table, Float::sqrt);
}

#[test]
fn an_end_rounds_inwards_if_the_function_needs_it() {
    // The nearest f64 is below 0.3.
    let table = fit("sqrt(x-0.3)", "0.3,0.7", "degree = 2; error = 'absolute'");
    assert_eq!([table.pieces[0].lo, table.pieces[0].hi], [0.3_f64.next_up(), 0.7]);
}
