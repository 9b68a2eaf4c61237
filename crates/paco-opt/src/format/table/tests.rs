//! Tables as spreadsheets and scripts save them.

use super::super::{problem_from, schedule, solution};
use super::*;
use crate::problem::Problem;
use crate::run::Cost;

fn read(text: &str) -> Result<Tsp, String> {
    let read = problem_from(&Source::new("own.csv", text), &TableOptions::default());
    match read.map_err(|error| error.to_string())?.0 {
        Problem::Tsp(tsp) => Ok(tsp),
        Problem::Qap(_) => Err("an assignment".into()),
    }
}

fn length(tsp: &Tsp) -> f64 {
    Cost::scaled(
        tsp.unchecked_cost(&(0..tsp.size() as u32).collect::<Vec<_>>()),
        tsp.scale(),
    )
    .real()
}

#[test]
fn every_spelling_of_a_triangle_has_its_length() {
    for (text, names) in [
        ("x,y\n0,0\n0.3,0\n0.3,0.4\n", ""),
        ("0,0\r\n0.3,0\r\n\r\n.3,4e-1", ""),
        ("0.5,0,0\n0.5,0.3,0\n0.5,0.3,0.4", ""),
        ("1,0,0\n2,0.3,0\n3,0.3,0.4", "1|2|3"),
        ("a,0,0\n#b,0.3,0\nc,0.3,0.4", "a|#b|c"),
        (
            "# a remark\nY (km), Name ,note,X (km),\n0,\"a, b\",,0,\n0,Köln,7,0.3,\n0.4,c,,0.3,\n,,,,",
            "a, b|Köln|c",
        ),
        (
            "Stops, June\n\nname;x;y\na;0;0\nb;0,3;0\nc;0,3;0,4",
            "a|b|c",
        ),
        (
            "Miles\n,a,b,c\na,0,0.3,0.5\nb,0.3,0,0.4\nc,0.5,0.4,0",
            "a|b|c",
        ),
        (",a,b,c\nA,0,0.3,0.5\nB,0.3,0,0.4\nC,0.5,0.4,0", "a|b|c"),
        ("0,0\n\u{2212}0.3,0\n-0.3,0.4", ""),
        ("sep=;\nname;x;y\na;0;0\nb;0,3;0\nc;0,3;0,4", "a|b|c"),
        (
            "town\teast\tnorth\na\t0\t0\nb\t0.3\t0\nc\t0.3\t0.4",
            "a|b|c",
        ),
        ("0,0.3,0.5\n0.3,0,0.4\n0.5,0.4,0", ""),
        (",0.3,9\n9,,0.4\n0.5,9,", ""),
        (",x,y,z\nx,0,0.3,0.5\ny,0.3,0,0.4\nz,0.5,0.4,0", "x|y|z"),
        (",1,2,3\n1,0,0.3,0.5\n2,0.3,0,0.4\n3,0.5,0.4,0", "1|2|3"),
        ("a,b,c\n0,0.3,inf\n7,0,0.4\n0.5,7,0", "a|b|c"),
        ("a,-,0.3,0.5\nb,0.3,-,0.4\nc,0.5,0.4,-", "a|b|c"),
        ("from,a,b,c\na,0\nb,0.3,0\nc,0.5,0.4,0", "a|b|c"),
        ("from,a,b,c\na,,0.3,0.5\nb,,,0.4\nc,,,", "a|b|c"),
        ("c,b,a,from\n9,0.3,0,a\n0.4,0,9,b\n0,9,0.5,c", "a|b|c"),
        (
            ",a,b,c,note\na,0,0.3,9,ok\nb,9,0,0.4,\nc,0.5,9,0,ok",
            "a|b|c",
        ),
        (
            "name,x,y\na,0,0\nb,0.3,0\nc,0.3,0.4\nTotal,0.6,0.4",
            "a|b|c",
        ),
        (
            "name,x,y\na,0,0\nTotal,0.6,0.4\nb,0.3,0\nc,0.3,0.4",
            "a|b|c",
        ),
        (
            "name,x,y\na,0,0\nb,0.3,0\nTotal Oil,0.3,0.4",
            "a|b|Total Oil",
        ),
        ("3\n0 0\n0.3 0\n0.3 0.4", ""),
        ("3\n0 0.3 0.5\n0.3 0 0.4\n0.5 0.4 0", ""),
        ("0\n0.3 0\n0.5 0.4 0", ""),
        ("3 0 0\n1 0.3 0\n2 0.3 0.4\nEOF", "3|1|2"),
        ("0,0,a\n0.3,0,b\n0.3,0.4,c", "a|b|c"),
        ("#,x,y\n7,0,0\n8,0.3,0\n9,0.3,0.4", ""),
        ("# id y x\n7 0 0\n4 0 0.3\n9 0.4 0.3", "7|4|9"),
        (
            "\"\",\"V1\",\"V2\"\n\"1\",0,0\n\"2\",0.3,0\n\"3\",0.3,0.4",
            "1|2|3",
        ),
        (
            "\"x\" \"y\"\n\"a b\" 0 0\n\"c\" 0.3 0\n\"d\" 0.3 0.4",
            "a b|c|d",
        ),
        (
            "\"V1\" \"V2\" \"V3\"\n\"1\" 0 0.3 9\n\"2\" 9 0 0.4\n\"3\" 0.5 9 0",
            "1|2|3",
        ),
        (
            "\"\",\"a.b\",\"c\",\"d\"\n\"a b\",0,0.3,NA\n\"c\",9,0,0.4\n\"d\",0.5,9,0",
            "a b|c|d",
        ),
        ("0,1,2\n0,0.3,9\n9,0,0.4\n0.5,9,0", ""),
        (",0,1,2\n0,,0.3,9\n1,9,,0.4\n2,0.5,9,", "0|1|2"),
        (",a,b,c\nb,9,0,0.4\nc,0.5,9,0\na,0,0.3,9", "b|c|a"),
        (
            "name,x,y\n\"a\n1 High St, Ely\",0,0\nb,0.3,0\nc,0.3,0.4",
            "a\n1 High St, Ely|b|c",
        ),
        ("from,to,distance\n3,1,0.5\n1,2,0.3\n2,3,0.4", "1|2|3"),
        ("a,b,0.3\nb,c,0.4\nc,a,0.5\nb,a,9", "a|b|c"),
        ("[[0, 0], [0.3, 0], [0.3, 0.4]]", ""),
        ("[[0, 0.3, NaN], [Infinity, 0, 0.4], [0.5, null, 0]]", ""),
        (
            r#"[{"name": "a", "x": 0, "y": 0}, {"name": "b", "x": 0.3, "y": 0}, {"name": "c", "x": 0.3, "y": 0.4}]"#,
            "a|b|c",
        ),
        (
            r#"{"columns": ["x", "y"], "index": [4, 5, 6], "data": [[0, 0], [0.3, 0], [0.3, 0.4]]}"#,
            "4|5|6",
        ),
        (
            r#"{"sources_to_targets": [[{"time": 0}, {"time": 0.7}], [{"time": 0.5}, {"time": 0}]]}"#,
            "",
        ),
        (
            r#"{"origin_addresses": ["a", "b"], "rows": [{"elements": [{"status": "OK"}, {"duration": {"value": 0.7}}]},
            {"elements": [{"duration": {"value": 0.5}}, {"status": "OK"}]}]}"#,
            "a|b",
        ),
        (
            r#"[{"originIndex": 1, "destinationIndex": 0, "duration": "0.5s", "status": {}},
            {"originIndex": 0, "destinationIndex": 1, "duration": "0.7s", "status": {}}]"#,
            "0|1",
        ),
        ("depot,0,0\n1,0.3,0\n2,0.3,0.4", "depot|1|2"),
        ("x\ty\n0\t0\n0,3\t0\n0,3\t0,4", ""),
        (",0,1\n0,0,0\n4,0.3,0\n2,0.3,0.4", "0|4|2"),
        (
            "x,y,depot_lat,depot_lon\n0,0,1,1\n0.3,0,1,1\n0.3,0.4,1,1",
            "",
        ),
        (
            "Da Lat,Ha Long,Hue\n0,0.3,0.5\n0.3,0,0.4\n0.5,0.4,0",
            "Da Lat|Ha Long|Hue",
        ),
        (
            "Depots (pos x, pos y)\nname,x,y\na,0,0\nb,0.3,0\nc,0.3,0.4",
            "a|b|c",
        ),
        ("#,1,2,3\n1,0,0.3,0.5\n2,0.3,0,0.4\n3,0.5,0.4,0", "1|2|3"),
        ("0 0\n# 9 9\n0.3 0\n0.3 0.4", ""),
        ("demand,x_coord,y_coord\n9,0,0\n1,0.3,0\n5,0.3,0.4", ""),
        ("name,x,y\na,0,0\nb,0.3,0\n# d,500,500\nc,0.3,0.4", "a|b|c"),
        ("0 0\n  0.3  0 # east\n0.3 0.4", ""),
        ("name x y\na 0 0\nb 0.3 0\nc 0.3 0.4", "a|b|c"),
    ] {
        let tsp = read(text).unwrap_or_else(|error| panic!("{text}: {error}"));
        assert!((length(&tsp) - 1.2).abs() < 1e-12, "{text}");
        assert_eq!(tsp.names().unwrap_or_default().join("|"), names, "{text}");
    }
}

#[test]
fn other_cells_settle_a_mark_that_may_stand_between_thousands() {
    for (text, expected) in [
        ("x,y\n0,0.5\n\"1,200\",0.5", 1200.0),
        ("x,y\n0,0\n\"-1,200,000.5\",0", 1_200_000.5),
        ("x,y\n0,0\n1.200,0", 1.2),
        ("x;y\n0;0,5\n1.200;0,5", 1200.0),
        ("x;y\n0;0.5\n1.200;0.5", 1.2),
        ("x;y\n0;0\n1,200;0", 1.2),
        ("x;y\n0;0\n1.200,5;0", 1200.5),
        ("x;y\n0;0\n1\u{a0}200,5;0", 1200.5),
        ("x;y\n0;0\n1'200.5;0", 1200.5),
    ] {
        assert_eq!(length(&read(text).unwrap()), 2.0 * expected, "{text}");
    }
}

#[test]
fn a_route_is_found_by_its_heading() {
    let problem = read("0,0\n1,0\n1,1").unwrap().into();
    for text in [
        "sep=;\nMonday\nname;City\nb;2\na;1,0\nc;3",
        "COMMENT: a city tour\nTOUR_SECTION\n2 1 3",
    ] {
        let file = solution::read(&Source::new("route", text), &problem).unwrap();
        assert_eq!(file.permutation, [1, 0, 2], "{text}");
    }
    let twice = solution::read(&Source::new("route", "Monday\ncity\n1\n\n2\n2"), &problem);
    assert_eq!(
        twice.unwrap_err().to_string(),
        "route, line 6: 2 appears twice"
    );
}

#[test]
fn points_to_start_from_are_read_like_any_table() {
    use crate::problem::function::{Function, Goal, Variable};
    let function = Function::new(Variable::many(2, -9e3, 9e3), vec![Goal::minimize("f")]).unwrap();
    let read = |text| start::read(&Source::new("s", text), &function).map_err(|at| at.to_string());
    for text in [
        "1200.5 -2",
        "x1 x2\n1200.5 -2",
        "Starts\nX2;note;X1\n\u{2212}2;a b;1200,5",
        "x1,x2,min:f\n\"1,200.5\",-2,7",
    ] {
        assert_eq!(read(text), Ok(vec![vec![1200.5, -2.0]]), "{text}");
    }
    for (text, fault) in [
        ("x1,x2\n#DIV/0!,1\n2,3", "line 2: column 1 holds `#DIV/0!`"),
        ("x1,x2\n1,5,2", "line 2: the row has more cells"),
        ("x1,x2\nm,m\n1,2", "line 2: column 1 holds `m`"),
        ("x1,y\n1,2", "line 1: no column is called `x2`"),
    ] {
        assert!(read(text).unwrap_err().contains(fault), "{text}");
    }
}

#[test]
fn best_known_costs_come_from_lists_and_tables() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let read = |text| {
        std::fs::write(&file, text).unwrap();
        best_known::read_best_known(&file).map_err(|error| error.to_string())
    };
    for text in [
        "a1,7542",
        "Optima\na1 : 7542 (EUC_2D)",
        "a1:7542",
        "size;Optimum;Name\n52;7542,0;a1",
    ] {
        assert_eq!(read(text), Ok(vec![("a1".into(), 7542.0)]), "{text}");
    }
    assert!(read("a1;7.542").unwrap_err().contains("may mean"));
    assert!(
        read("name,optimum\na1,n/a\nb2,5")
            .unwrap_err()
            .contains("line 2")
    );
    assert!(read(",7542").unwrap_err().contains("needs a name"));
    assert!(read("a1,52,7542").unwrap_err().contains("one cost"));
}

#[test]
fn latitudes_and_longitudes_give_kilometres() {
    for headings in [
        "lng,lat,city",
        "stop_lon,stop_lat,stop",
        "Long.,latitude_deg,",
        "stopLon,stopLat,stop",
        "GPSLongitude,GPSLatitude,stop",
        "# lon,lat,name",
    ] {
        let tsp = read(&format!("{headings}\n0,0,Null Island\n0,90,Pole")).unwrap();
        assert!((length(&tsp) - std::f64::consts::PI * 6371.0088).abs() < 1e-6);
    }
}

#[test]
fn a_mistake_is_named_with_its_line() {
    for (text, expected) in [
        ("x,y\r\n0,0\r\n\r\n1,nan", "line 4: column 2 holds `nan`"),
        ("x,y\n0,0\n1", "line 3: column 2 is empty"),
        ("x,y\n0,5,1,5", "line 2: the row has more cells"),
        ("lat,lon\n0,0\n100,0", "line 3: city 2 is not on the globe"),
        (
            ",a,b\na,0,1\nb,1,0\nc,2,2",
            "line 1: the headings `a` and `b`",
        ),
        (
            "from,to,cost\na,b,5\na,b,6",
            "line 3: the edge from `a` to `b` costs 6",
        ),
        (
            "name,x,y\na,0,0\nb,1,0\nTotal,3,4",
            "line 4: the row is called a total",
        ),
        ("a,1,1\nname,x,y\nb,1,0", "line 1: the row holds data"),
        ("name,x,y\n\"a,0,0\nb,1,0\nc\",3,4", "line 2: a quote opens"),
        ("x,y,name\n0,0,\"a\n1,0,b\n3,4,c", "line 2: a quote opens"),
        ("x,y,lat,lon\n0,0,1,1", "several sets of coordinates"),
        (
            "lat (rad),lon (rad)\n0,0\n1,1",
            "may mean x and y, or latitude",
        ),
        ("1,5 2,5\n3,5 4,5", "which of three columns"),
        ("0,0,0,0\n1,0,0,0\n2,3,0,0\n4,5,6,0", "is all zeros"),
        ("10,1,1\n20,5,2\n35,3,8\n40,7,7", "which of three columns"),
        (
            "no,a,b,load\n1,5,5,1\n2,7,1,2\n3,4,4,9\n4,0,8,3",
            "which of three columns",
        ),
        (
            "0,1\n0.5,1.5\n2.0,3.0\n4.5,1.0",
            "line 1: the first row may be",
        ),
        ("4\n0 0\n1 0\n1 1", "line 1: the line gives a count of 4"),
        ("x,y\n", "at least one city"),
        (
            "x;y\n0;0\n1.200;5",
            "line 3: column 1 holds `1.200`, which may mean 1.2 or 1200",
        ),
        (
            "x;y\n0.5;0\n1,200;5",
            "line 3: column 1 holds `1,200`, which may mean",
        ),
        (
            "x\ty\n0\t0\n1,200\t5",
            "line 3: column 1 holds `1,200`, which may mean",
        ),
        ("n/a,1.5\n2.5,3\n4,5", "line 1: column 1 holds `n/a`"),
        ("n/a,1,1.5\n2.5,3,3\n4,5,5", "line 1: column 1 holds `n/a`"),
        (",1.5\n2.5,3\n4,5", "line 1: column 1 is empty"),
        (
            ",a,b,c\nd,0,1,1\nb,1,0,1\nc,1,1,0",
            "line 2: row 1 of the matrix is `d`",
        ),
        (
            "0,1,2,3\n1,0,3\n1,2,0,3\n1,2,3,0",
            "line 2: the row is shorter",
        ),
        ("0,1,2,3,4\n1,0,2,3,4", "is not clearly a matrix"),
    ] {
        let message = read(text).unwrap_err();
        assert!(message.contains(expected), "{text}: {message}");
    }
}

#[test]
fn a_route_keeps_names_as_text_and_reads_back() {
    let tsp = read("name,x,y\n=1+1,0,0\n\"b, c\",0.3,0\nd,0.3,0.4").unwrap();
    let text = route::text(&tsp, &[1, 0, 2], &[1, 2, 3]);
    assert_eq!(
        text,
        "city,name,distance\n2,\"b, c\",0\n1,'=1+1,0.3\n3,d,0.8\n2,\"b, c\",1.2\n"
    );
    let file = solution::read(&Source::new("route.csv", text), &tsp.into()).unwrap();
    assert_eq!(file.permutation, [1, 0, 2]);
}

#[test]
fn a_schedule_is_in_the_table_s_units() {
    let problem = read("name,x,y\na,0,0\nb,0.3,0\nc,9,9").unwrap().into();
    let text = "[[change]]\niteration = 0\nremove = [3]\nadd = [{ at = [0.3, 0.4] }]\ncost = [{ from = 1, to = 2, value = 0.35 }]";
    let schedule = schedule::read(&Source::new("plan.toml", text), &problem).unwrap();
    let Problem::Tsp(tsp) = schedule.state_at(&problem, 0).unwrap().problem().clone() else {
        unreachable!("it was a tour");
    };
    assert_eq!(
        (length(&tsp), tsp.names().unwrap().join("|")),
        (1.25, "a|b|4".into())
    );
}
