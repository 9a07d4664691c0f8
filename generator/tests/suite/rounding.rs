//! The machine coefficients are good, and have the form that was asked for.

use crate::support::*;

#[test]
fn erfcx_about_left_ends_is_as_good_as_sollyas() {
    // log2 of the errors that Sollya 8 gets from remez and from fpminimax, from the fifth piece on.
    let minimax = [
        -60.686, -59.511, -58.571, -57.854, -57.342, -57.005, -56.812, -56.729, -56.725, -56.773,
        -56.852, -56.948, -57.049, -57.148, -57.242, -57.328,
    ];
    let fpminimax = [
        -56.181, -55.228, -54.795, -53.811, -54.873, -55.231, -56.428, -54.803, -54.665, -54.164,
        -54.105, -53.974, -53.299, -55.879, -54.398, -54.871,
    ];
    // Those runs rounded 2^(n/4) before subtracting 1, and the constant term depends on the last bit.
    let cut = |n: u8| hexfloat2::format(real(f64::from(n) / 4.0).exp2().to_f64() - 1.0);
    for ((n, minimax), fpminimax) in (4..).zip(minimax).zip(fpminimax) {
        let domain = format!("{},{}", cut(n), cut(n + 1));
        let piece = &fit("exp(x^2)*erfc(x)", &domain, "degree = 12; center = 'left'").pieces[0];
        assert!((piece.minimax_error.log2() - minimax).abs() < 0.001, "{piece:?}");
        assert!(piece.error.log2() < fpminimax + 0.1, "{piece:?}");
    }
}

#[test]
fn ill_conditioned_fits_are_as_good_as_sollyas() {
    // log2 of the error that Sollya 8 gets from fpminimax.
    for (expression, domain, keys, fpminimax) in [
        ("1/(1+x)", "1,1.125", "degree = 7; type = 'f32'", -43.83),
        ("cos(x/2)", "1,2", "degree = 8; type = 'f32'", -43.08),
        ("log2(x)", "2,3", "degree = 16", -59.00),
        ("exp(x)", "0,1", "degree = 14", -68.44),
    ] {
        let table = fit(expression, domain, &format!("center = 'zero'; {keys}"));
        assert!(table.worst_error().log2() < fpminimax + 0.1, "{expression}");
    }
}

#[test]
fn erfcx_comes_near_its_minimax_error_by_default_and_when_factored() {
    for keys in ["", "center = 'middle'; constant_term = 'factored'"] {
        let table =
            fit("exp(x^2)*erfc(x)", "0,31", &format!("degree = 12; partition = 'log:4'; {keys}"));
        assert!(table.worst_error().log2() < -56.5);
        for piece in &table.pieces {
            assert!(piece.proved && piece.error <= 1.001 * piece.nearest_error);
            // No term is large enough to cancel another.
            let reach = (piece.hi - piece.center).max(piece.center - piece.lo);
            let rest =
                piece.coefficients[1..].iter().rev().fold(0.0, |sum, c| (sum + c.abs()) * reach);
            let value = erfcx(real(piece.center)).to_f64();
            assert!(rest * piece.scale.unwrap_or(1.0) < 0.3 * value);
            assert!(
                (piece.scale.unwrap_or(piece.coefficients[0]) / value - 1.0).abs()
                    < 2_f64.powi(-25)
            );
        }
        // MPFR is slow to take erfc this far out at high precision.
        assert_tight(&table, |x| erfcx(rug::Float::with_val(100, x)));
    }
}

#[test]
fn the_automatic_centre_subtracts_exactly() {
    let mut random = fastrand::Rng::with_seed(1);
    for (domain, partition) in
        [("0,31", "log:1"), ("-9,-0.3", "uniform:4"), ("0.1,0.7", "single"), ("-1,5", "uniform:5")]
    {
        for piece in
            fit("exp(x/8)", domain, &format!("degree = 9; type = 'f32'; partition = '{partition}'"))
                .pieces
        {
            for _ in 0..200 {
                let x = (piece.lo + (piece.hi - piece.lo) * random.f64()) as f32;
                assert_eq!(real((x - piece.center as f32).into()), real(x.into()) - piece.center);
            }
        }
    }
}

#[test]
fn a_packed_low_part_is_the_low_half_of_the_top_coefficient() {
    let keys = "partition = 'grid:7'; constant_term = 'packed'";
    let table = fit("erfc(x)", "0,0.5", &format!("degree = 7; {keys}"));
    assert!(table.worst_error().log2() < -60.0);
    for piece in table.pieces {
        assert_eq!(
            piece.constant_low.map(f64::to_bits),
            Some(piece.coefficients[7].to_bits() << 32)
        );
    }
    let table = fit("erfc(x)", "0,0.5", &format!("degree = 3; type = 'f32'; {keys}"));
    assert!(table.worst_error().log2() < -30.0);
    for piece in table.pieces {
        let low = piece.constant_low.map(|low| (low as f32).to_bits());
        assert_eq!(low, Some((piece.coefficients[3] as f32).to_bits() << 16));
    }
}

#[test]
fn a_scale_has_half_the_significant_bits() {
    for (float_type, bits) in [("f64", 26), ("f32", 12)] {
        let keys = format!(
            "degree = 4; partition = 'uniform:9'; constant_term = 'factored'; type = '{float_type}'"
        );
        for piece in fit("exp(x)", "0,1", &keys).pieces {
            assert!(piece.scale.unwrap().to_bits().trailing_zeros() >= 53 - bits);
        }
    }
}

#[test]
fn the_automatic_centre_is_the_middle_where_powers_of_x_would_cancel() {
    let table = fit("sqrt(x)", "0,1", "degree = 24; error = 'absolute'");
    let piece = &table.pieces[0];
    for x in points(piece, 100) {
        let value =
            piece.coefficients.iter().rev().fold(0.0, |sum, c| sum * (x - piece.center) + c);
        assert!((value - x.sqrt()).abs() < 1.001 * piece.minimax_error);
    }
}

#[test]
fn a_degree_too_high_for_the_type_is_no_worse_than_half_of_it() {
    for form in ["plain", "packed"] {
        let keys = format!("error = 'absolute'; type = 'f32'; constant_term = '{form}'; degree");
        let [low, high] =
            [24, 48].map(|degree| fit("sqrt(x)", "0,1", &format!("{keys} = {degree}")));
        assert!(high.degree == 48 && high.worst_error() <= 1.001 * low.worst_error(), "{form}");
        assert_tight(&high, rug::Float::sqrt);
    }
}
