//! TSPLIB files as other programs write them: LKH's weight types, decimals, and cities from 0.

use serde_json::json;

use crate::command::Scratch;

fn cities(kind: &str, rows: &str) -> String {
    let size = rows.lines().count();
    format!("DIMENSION: {size}\nEDGE_WEIGHT_TYPE: {kind}\nNODE_COORD_SECTION\n{rows}\n")
}

/// The geographic lengths are from LKH's formulas, computed separately.
#[test]
fn each_of_lkhs_types_has_its_length() {
    let (plane, space) = ("1 0 0\n2 5 6", "1 0 0 0\n2 5 6 1");
    let globe = "1 48.5 2.2\n2 38.55 -77.04";
    for (kind, rows, length) in [
        ("EXACT_2D", plane, 7810),
        ("EXACT_3D", space, 7874),
        ("FLOOR_2D", plane, 7),
        ("FLOOR_3D", space, 7),
        ("CEIL_3D", space, 8),
        ("GEOM", globe, 6_200_980),
        ("GEO_MEEUS", globe, 6_182),
        ("GEOM_MEEUS", globe, 6_209_764),
        ("GEOM_MEEUS", "1 10 10\n2 10 10", 0),
    ] {
        let scratch = Scratch::with(&[("a.tsp", &cities(kind, rows))]);
        let report = scratch.json("solve a.tsp --iterations 1", 0);
        assert_eq!(report["cost"], 2 * length, "{kind}");
    }
    let scratch = Scratch::with(&[("a.tsp", &(cities("EUC_2D", plane) + "SCALE: 100"))]);
    assert!(
        scratch
            .refusal("eval a.tsp")
            .contains("line 6: this EDGE_WEIGHT_TYPE has a SCALE")
    );
}

#[test]
fn cities_may_count_from_zero() {
    let square = cities("EUC_2D", "2 3 4\n0 0 0\n1 3 0\n3 0 4");
    let fixed = format!("{square}FIXED_EDGES_SECTION\n0 2\n-1");
    let scratch = Scratch::with(&[("a.tsp", &square), ("b.tsp", &fixed)]);
    assert_eq!(scratch.json("eval a.tsp", 0)["cost"], 14);
    let report = scratch.json("solve b.tsp --from 0 --to 3 --iterations 9", 0);
    assert_eq!(report["names"], json!(["0", "2", "1", "3"]));
    assert_eq!(report["solution"], json!([1, 3, 2, 4]));
}

#[test]
fn weights_may_be_decimals_or_stand_ins() {
    let matrix = |weights| {
        format!(
            "TYPE: TSP\nDIMENSION: 4\nEDGE_WEIGHT_TYPE: EXPLICIT\nEDGE_WEIGHT_FORMAT: LOWER_ROW\n\
             EDGE_WEIGHT_SECTION\n{weights}"
        )
    };
    let scratch = Scratch::with(&[
        ("decimals.tsp", &matrix("0.1\ninf 0.2\n0.3 5 0.7")),
        ("large.tsp", &matrix("1\n9223372036854775807 2\n3 5 7")),
        ("forced.tsp", &matrix("1\n1e30 2\n1e30 5 7")),
    ]);
    for (file, cost) in [("decimals.tsp", 1.3), ("large.tsp", 13.0)] {
        let report = scratch.json(&format!("solve {file} --iterations 5"), 0);
        assert_eq!(report["cost"], cost);
    }
    let message = scratch.refusal("solve forced.tsp");
    assert!(message.contains("line 7") && message.contains("`inf`"));
}
