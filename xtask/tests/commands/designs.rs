use serde_json::Value;

use crate::scratch::{ERRORS, Scratch};

/// The functions on the erfcx table.
const COARSE: [&str; 2] = ["compact::erfc", "erfcx"];

#[test]
fn designs_are_swept_and_one_that_breaks_a_promise_is_refused() {
    let scratch = Scratch::new("sweep");
    let before = scratch.tables();
    sweep(&scratch);
    let error =
        scratch.xtask("regen-coeffs erf_f64 --degree 2 --bits 1 --max-ulp 1e15").unwrap_err();
    assert!(error.contains("erf leaves [-1, 1]"), "{error}");
    assert!(scratch.tables() == before);
}

/// One test, so that its steps share one build of the harness's dependencies.
#[test]
#[ignore = "takes minutes; `cargo xtask adoptions` runs it"]
fn designs_are_proved_and_adopted() {
    let scratch = Scratch::new("designs");
    let before = scratch.tables();
    let error =
        scratch.xtask("regen-coeffs erfcx_f64 --degree 6 --per-octave 8 --max-ulp 1").unwrap_err();
    assert!(error.contains("ULP at") && error.contains("--max-ulp"), "{error}");
    assert!(scratch.tables() == before);

    scratch.edit("coeffs/erfcx_f64.toml", |text| {
        text.replacen("\npartition", " # beside\n# above\npartition", 1)
    });
    scratch.xtask("regen-coeffs erfcx_f64 --degree 14 --per-octave 3 --max-ulp 1.5").unwrap();
    // So many pieces that (x + 1)^K would overflow an f32.
    scratch.xtask("regen-coeffs erfcx_f32 --degree 3 --per-octave 40 --max-ulp 1").unwrap();
    assert!(
        scratch.read("coeffs/erfcx_f64.toml").contains("# beside\n# above\npartition = \"log:3\"")
    );
    for function in COARSE {
        let stated = stated(&scratch, function);
        assert!(worst_error(&scratch, &[function], "f64") < stated && stated < 1.5, "{function}");
    }
    assert!(worst_error(&scratch, &COARSE, "f32") < 1.0);
    scratch.xtask("regen-coeffs erfcx_f64 --check").unwrap();

    a_fine_table_goes_from_question_to_adoption_and_back(&scratch);

    let printed = scratch.xtask("sweep correct_tail --degree 5 --bits 7 --out found").unwrap();
    assert!(printed.contains("correct::erfc is not correctly rounded at"), "{printed}");
}

fn sweep(scratch: &Scratch) {
    let printed = scratch
        .xtask("sweep --degree 5,13 --per-octave 4 --max-ulp 2 --max-bytes 100 --out found")
        .unwrap();
    assert!(
        printed.contains("No design is within") && printed.contains("closest is degree 13"),
        "{printed}"
    );
    let rows: Vec<Value> = serde_json::from_str(&scratch.read("found/sweep.json")).unwrap();
    let column = |key| Vec::from_iter(rows.iter().map(|row| row[key].as_f64().unwrap()));
    assert_eq!(column("degree"), [5.0, 13.0]);
    assert_eq!(column("bytes"), [20.0 * 8.0 * 8.0, 20.0 * 16.0 * 8.0]);
    assert!(column("max_ulp")[0] > 1e6 && column("max_ulp")[1] < 1.0);
    assert_eq!(scratch.read("found/sweep.csv").lines().count(), 3);
    let page = scratch.read("found/sweep.html");
    assert_eq!(page.matches("<svg").count(), 5);
    assert!(page.contains("<td>shipped</td><td>degree 12, K = 4</td><td>2400</td>"));
    assert!(page.contains("<td>default erfc</td><td>erfc_f64</td><td>49216</td>"));
}

fn a_fine_table_goes_from_question_to_adoption_and_back(scratch: &Scratch) {
    const FUNCTIONS: [&str; 2] = ["normal_cdf", "normal_sf"];
    let before = scratch.tables();
    let printed =
        scratch.xtask("sweep normal_f64 --degree 6,8 --bits 4 --max-ulp 30 --out found").unwrap();
    let rows: Vec<Value> = serde_json::from_str(&scratch.read("found/sweep.json")).unwrap();
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row["function"])), [FUNCTIONS; 2].concat());
    assert!(rows[2]["bits"] == 4 && rows[2]["bytes"] == 137 * 9 * 8);
    let (command, page) = (
        "regen-coeffs normal_f64 --degree 8 --bits 4 --max-ulp 30",
        scratch.read("found/sweep.html"),
    );
    assert!(printed.contains(command) && page.contains(command), "{printed}");
    assert!(page.contains("under 30 ULP") && page.contains("Size against speed"));

    scratch.xtask(command).unwrap();
    for function in FUNCTIONS {
        let (found, stated) = (worst_error(scratch, &[function], "f64"), stated(scratch, function));
        assert!(found < stated && stated < 1.5 * found, "{function}: {found} and {stated}");
    }
    assert_eq!(stated(scratch, "erfc"), 1.0);
    scratch.xtask("regen-coeffs normal_f64 --degree 7 --bits 6").unwrap();
    assert!(scratch.tables() == before);
}

/// The error that the documentation and the tests take for the `f64` function.
fn stated(scratch: &Scratch, function: &str) -> f64 {
    let errors = scratch.read(ERRORS);
    let (module, name) = function.split_once("::").unwrap_or(("erfc_runtime", function));
    let marks = [&format!("{module} with"), &format!(" {name}, {name}_in_place"), ", f64 "];
    let rest = marks.iter().fold(&*errors, |rest, mark| rest.split_once(mark).unwrap().1);
    rest.split_once(',').unwrap().0.parse().unwrap()
}

/// Against MPFR, on each instruction set that this processor has.
fn worst_error(scratch: &Scratch, functions: &[&str], float: &str) -> f64 {
    let arguments = (-9000..9000).map(|step| format!("{}\n", f64::from(step) / 281.0));
    std::fs::write(scratch.0.join("arguments.txt"), String::from_iter(arguments)).unwrap();
    let mut errors = Vec::new();
    for function in functions {
        for bits in [128, 256, 512] {
            match scratch.xtask(&format!(
                "ulp {function} --type {float} --bits {bits} --inputs arguments.txt"
            )) {
                Ok(table) => {
                    let cell = table.lines().nth(2).and_then(|row| row.split('|').nth(4));
                    errors.push(cell.unwrap().trim().parse().unwrap());
                }
                Err(error) => assert!(bits > 128 && error.contains("--bits must be"), "{error}"),
            }
        }
    }
    errors.into_iter().fold(0.0, f64::max)
}
