//! Tables as people bring them: each is read as it says, or refused with the option that settles it.

use serde_json::{Value, json};

use crate::command::Scratch;

/// Asymmetric costs among five cities. The best tour is a-b-c-d-e, and without b to c, a-c-b-d-e.
const COSTS: [[f64; 5]; 5] = [
    [0.0, 1.5, 2.5, 9.0, 9.0],
    [9.0, 0.0, 1.0, 2.0, 9.0],
    [9.0, 2.0, 0.0, 1.0, 9.0],
    [9.0, 9.0, 9.0, 0.0, 1.0],
    [1.0, 9.0, 9.0, 9.0, 0.0],
];
const BEST: f64 = 5.5;
const DETOUR: f64 = 8.5;
const IDS: &str = "107,0,0\n12,10,0\n955,10,10\n31,0,10\n48,5,5";

fn solved(text: &str, options: &str) -> Value {
    let command = format!("solve t.csv --seed 1 --iterations 20 {options}");
    Scratch::with(&[("t.csv", text)]).json(command.trim_end(), 0)
}

#[track_caller]
fn assert_costs(text: &str, options: &str, expected: f64) {
    let cost = solved(text, options)["cost"].as_f64().unwrap();
    assert!((cost - expected).abs() < 1e-4, "{text}: {cost}");
}

fn refusal(text: &str) -> String {
    Scratch::with(&[("t.csv", text)]).refusal("solve t.csv")
}

/// The rows of [`COSTS`], with `hole` for the edge from b to c.
fn cost_rows(hole: &str) -> Vec<String> {
    let cell = |from: usize, to: usize| match (from, to) {
        (1, 2) => hole.into(),
        _ => COSTS[from][to].to_string(),
    };
    Vec::from_iter((0..5).map(|from| Vec::from_iter((0..5).map(|to| cell(from, to))).join(",")))
}

fn pairs(row: impl Fn(usize, usize, f64) -> String) -> String {
    let edges = (0..25).map(|cell| (cell / 5, cell % 5));
    let edges = edges.filter(|(from, to)| from != to);
    edges
        .map(|(from, to)| row(from, to, COSTS[from][to]) + "\n")
        .collect()
}

#[test]
fn a_missing_entry_forbids_its_edge() {
    for hole in ["", "NA", "null", "NaN", "#N/A", "-", "inf"] {
        assert_costs(&cost_rows(hole).join("\n"), "", DETOUR);
    }
    assert_eq!(solved(&cost_rows("").join("\n"), "")["table"]["missing"], 1);
    let listed = pairs(|from, to, cost| format!("{from},{to},{cost}")).replace("1,2,1\n", "");
    assert_costs(&format!("from,to,cost\n{listed}"), "", DETOUR);
}

#[test]
fn a_matrix_comes_from_json_and_from_r() {
    let matrix = |hole| format!("[[{}]]", cost_rows(hole).join("],["));
    assert_costs(&matrix("1"), "", BEST);
    let durations = format!(r#""code": "Ok", "durations": {}"#, matrix("null"));
    assert_costs(&format!("{{{durations}}}"), "", DETOUR);
    let both = format!(r#"{{{durations}, "distances": {}}}"#, matrix("1"));
    assert!(refusal(&both).contains("--columns distances, or --columns durations"));
    assert_costs(&both, "--columns distances", BEST);
    let apart = format!(r#"{{{durations}, "sources": [1], "destinations": [2]}}"#);
    assert!(refusal(&apart).contains("origins are not its destinations"));

    let mut numbered = Vec::from_iter(
        (1..)
            .zip(cost_rows("1"))
            .map(|(at, row)| format!("\"{at}\",{row}")),
    );
    for _ in 0..2 {
        let header = r#""","V1","V2","V3","V4","V5""#;
        assert_costs(&format!("{header}\n{}", numbered.join("\n")), "", BEST);
        numbered.reverse();
    }
}

#[test]
fn pairs_need_headings_names_or_an_option() {
    let named = pairs(|from, to, cost| format!("c{from},c{to},{cost}"));
    assert_costs(&format!("origin,destination,distance\n{named}"), "", BEST);
    assert_costs(&named, "", BEST);
    assert_costs("from,to,cost\né,b,1\nb,c,2\nc,e\u{301},3", "", 6.0);
    let bare = pairs(|from, to, cost| format!("{from} {to} {cost}"));
    assert!(refusal(&bare).contains("--as pairs"));
    assert_costs(&bare, "--as pairs", BEST);
    let two = pairs(|from, to, cost| format!("{from},{to},7,{cost}"));
    let two = format!("from_id,to_id,distance,time (s)\n{two}");
    assert!(refusal(&two).contains("--columns 'from_id,to_id,time (s)'"));
    assert_eq!(solved(&two, "--columns time")["table"]["unit"], "s");
    assert_costs(&two, "--columns 1,2,4", BEST);
}

#[test]
fn no_row_is_dropped_on_a_guess() {
    assert_costs("name,x,y\nA,1,1\nB,2,3\nC,4,2\nSummit,7,6", "", 16.2293);
    let open = "name,x,y\nA,0,0\n\"Big Hall,10,0\nC,10,10\nD,0,10\n\"E\",5,5\nF,7,7";
    assert!(refusal(open).contains("t.csv, line 3: a quote opens"));
    let station = "name,x,y\nA,0,0\nB,3,0\nTotal,3,4";
    assert!(refusal(station).contains("--as points"));
    assert_costs(station, "--as points", 12.0);
    let counted = solved("Stops\n3\n0 0\n3 0\n3 4\nEOF", "");
    assert_eq!(counted["table"]["skipped_lines"], json!([1, 2, 6]));
    assert_eq!(counted["cost"], 12.0);
    assert_eq!(solved("3 0\n0 0\n3 0\n3 4", "")["table"]["rows"], 4);
}

#[test]
fn no_column_is_used_on_a_guess_whatever_the_order_of_the_rows() {
    let mut rows = Vec::from_iter(IDS.lines());
    rows.sort_by_key(|row| row.split(',').next().unwrap().parse::<u32>().unwrap());
    for _ in 0..2 {
        assert!(refusal(&rows.join("\n")).contains("--columns 2,3"));
        assert_costs(&rows.join("\n"), "--columns 2,3", 44.1421);
        rows.reverse();
    }
    assert_costs("3 3 4\n1 0 0\n2 3 0", "", 12.0);
    let square = "stop,a,b,load\n7,0,0,3\n9,3,0,6\n11,3,4,9\n13,0,4,3";
    assert!(refusal(square).contains("--columns a,b, or --as matrix"));
    assert_costs(square, "--columns a,b", 14.0);
    assert_costs(&square.replace("a,b", "east,north"), "", 14.0);
    let matrix = cost_rows("1").join("\n");
    assert_costs(&format!("G,H,I,J,K\n{matrix}"), "", BEST);
    assert!(refusal(&format!("North,East,South,West,Mid\n{matrix}")).contains("--as matrix"));
    // As many numbers as QAPLIB has for a size of 4.
    assert_eq!(solved(&"4 1\n".repeat(17), "")["size"], 17);
}

#[test]
fn degrees_are_never_taken_for_a_plane() {
    let half_way = std::f64::consts::PI * 6371.0088;
    for headings in ["GPSLatitude,GPSLongitude", "stopLat,stopLon", "# lat,lon"] {
        assert_costs(&format!("{headings}\n0,0\n90,0"), "", half_way);
    }
    let german = "Breite;Länge\n60;0\n60;180";
    assert!(refusal(german).contains("--as points, or --as places"));
    assert_costs(german, "--as places", half_way * 2.0 / 3.0);
    assert_costs(
        "lon,lat\n0,60\n180,60",
        "--columns lon,lat",
        half_way * 2.0 / 3.0,
    );
}

#[test]
fn the_summary_says_how_a_table_was_read() {
    let scratch = Scratch::with(&[
        ("t.csv", "name,lon,lat\na,0,0\nb,1,1"),
        ("m.csv", "1 2 5\n1 3 4\n3 2 3\n1 2 5"),
    ]);
    for command in ["solve t.csv --iterations 1", "eval t.csv"] {
        let summary = String::from_utf8(scratch.run(command, 0).stdout).unwrap();
        assert!(summary.contains("2 places in columns lat, lon; great-circle costs in km"));
        let table = &scratch.json(command, 0)["table"];
        assert_eq!(
            ["as", "columns", "metric", "unit"].map(|key| table[key].clone()),
            [
                json!("places"),
                json!(["lat", "lon"]),
                json!("great-circle"),
                json!("km")
            ]
        );
    }
    let report = scratch.json("sim m.csv --as pairs --on reference --iterations 1", 0);
    assert_eq!(
        (&report["cost"], &report["table"]["mirrored"]),
        (&json!(12), &json!(true))
    );
    assert!(scratch.refusal("verilog m.csv -o v").contains("--as pairs"));
    assert!(scratch.refusal("sim --as pairs").contains("need a file"));
}

#[test]
fn windows_1252_keeps_its_names() {
    let scratch = Scratch::with(&[]);
    let text = b"name,x,y\nM\xfcnchen,0,0\nM\xf6nchen,10,0\nK\xf6ln,10,10\nZ\xfcrich,0,10\n";
    std::fs::write(scratch.path("t.csv"), text).unwrap();
    let names = scratch.json("solve t.csv --iterations 1", 0)["names"].to_string();
    assert!(
        names.contains("München") && names.contains("Mönchen"),
        "{names}"
    );
}

#[test]
fn a_route_follows_its_names_after_the_stops_are_sorted() {
    let scratch = Scratch::with(&[
        ("sorted.csv", "name,x,y\n=a,0,0\nb,3,4\nc,3,0\nd e,0,4"),
        ("twins.csv", "name,x,y\nb,3,4\n=a,0,0\nb,3,0\nd e,0,4"),
        (
            "route.csv",
            "city,name,distance\n1,'=a,0\n2,c,3\n3,b,7\n4,d e,10\n1,'=a,14",
        ),
        ("names.csv", "name\n=a\nc\nb\nd e"),
        ("twin-route.csv", "city,name\n1,=a\n2,b\n3,b\n4,d e"),
    ]);
    assert_eq!(scratch.json("eval sorted.csv route.csv", 0)["cost"], 14.0);
    assert_eq!(scratch.json("eval sorted.csv names.csv", 0)["cost"], 14.0);
    assert!(
        scratch
            .refusal("eval twins.csv route.csv")
            .contains("line 3: no city is called `c`")
    );
    assert!(
        scratch
            .refusal("eval twins.csv twin-route.csv")
            .contains("several cities")
    );
}

#[test]
fn a_front_has_its_objectives_by_their_headings() {
    let scratch = Scratch::with(&[
        ("cost-time.csv", "cost,time\n1,90\n5,50"),
        ("time-cost.csv", "Time,Cost\n90,1\n50,5"),
        ("other.csv", "time,price\n90,1\n50,5"),
        ("mine.csv", "id,cost,time\n11,1,9\n12,5,5\n13,9,1"),
        ("best.csv", "id,cost,time\n1,1,9\n2,5,5\n3,9,1"),
        (
            "runs.csv",
            "algorithm,run,f1,f2\nA,1,1,2\nA,2,0.5,0.5\nA,1,2,1",
        ),
        ("wide.csv", "x1,f1,f2\n7,1,2\n8,2,1"),
    ]);
    let measured = |command: &str| scratch.json(&format!("indicator {command}"), 0);
    let refusal = |command: &str| scratch.refusal(&format!("indicator {command}"));
    assert_eq!(
        measured("igd cost-time.csv --reference-set time-cost.csv")["value"],
        0.0
    );
    assert!(refusal("igd cost-time.csv --reference-set other.csv").contains("`time`"));
    assert_eq!(
        measured("epsilon mine.csv --reference-set best.csv")["value"],
        0.0
    );
    let runs = measured("hypervolume runs.csv --reference 3,3");
    assert_eq!(
        (&runs["value"], &runs["sets"]),
        (&json!([3.0, 6.25]), &json!(["A 1", "A 2"]))
    );
    assert_eq!(runs["objectives"], json!(["min:f1", "min:f2"]));
    assert!(refusal("hypervolume wide.csv --reference 3,3").contains("--columns f1,f2"));
    assert_eq!(
        measured("hypervolume wide.csv --reference 3,3 --columns f1,f2")["value"],
        3.0
    );
}

#[test]
fn a_plan_settles_its_tables() {
    let plan = |keys: &str| {
        format!(
            "seeds = 1\nbudget.iterations = 5\n[[problems]]\nfile = 't.csv'\n{keys}\n[[algorithms]]\nname = 'as'"
        )
    };
    let (bare, settled) = (plan(""), plan("as = 'points'\ncolumns = [2, '3']"));
    let scratch = Scratch::with(&[
        ("t.csv", IDS),
        ("bare.toml", &bare),
        ("settled.toml", &settled),
    ]);
    assert!(
        scratch
            .refusal("study bare.toml --check")
            .contains(r#"columns = ["2", "3"]"#)
    );
    scratch.run("study settled.toml -o out", 0);
    let results = std::fs::read_to_string(scratch.path("out/results.csv")).unwrap();
    assert!(results.contains("44.142"), "{results}");
}

#[test]
fn a_row_that_is_commented_out_is_listed_as_skipped() {
    let scratch = Scratch::with(&[("a.csv", "name,x,y\na,0,0\n# 2 Store,3,0\nb,0,4\n# end\n")]);
    let table = &scratch.json("eval a.csv", 0)["table"];
    assert_eq!(table["skipped_lines"], serde_json::json!([3]));
}
