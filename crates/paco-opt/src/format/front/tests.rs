use super::*;

fn read(name: &str, text: &str) -> Result<Sets, String> {
    Sets::from_source(&Source::new(name, text), false, &[]).map_err(|error| error.to_string())
}

#[test]
fn every_spelling_gives_the_same_front() {
    for text in [
        "1,2.5\n2,1\n",
        "a,b\r\n1,2.5\r\n\r\n2,1\r\n",
        "My front\nx;y\n1;2,5\n2;1\n",
        "first cost\tsecond cost\n1\t2.5\n2\t1\n",
        "# run 1\n1 2.5\n2e0\t1 # the end\n\n",
        "x,min:a,MAX:b,feasible\n7,1,-2.5,true\n7,0,0,false\n8,2,-1,TRUE\n",
        "feasible,min:a,max:b\ntrue,1,-2.5\nfalse,0,0\ntrue,2,-1",
        "min:a max:b feasible\n1 -2.5 1\n0 0 0\n2 -1 1",
        ",0,1\n0,1,2.5\n1,2,1",
        ",a,b\n7,1,2.5\n3,2,1",
        "name,a,b\nfirst,1,2.5\nsecond,2,1",
        "x,min:a,max:b,g1,seed\n7,1,-2.5,0,1\n7,0,0,0.1,1\n6,NaN,NaN,NaN,1\n8,2,-1,-3,1\n",
        "x min:a max:b\n7 1 -2.5\n8 2 -1",
        r#"{"objectives": ["min:a", "max:b"], "solutions": [{"costs": [1, -2.5]},
            {"costs": [null, null], "feasible": false}, {"costs": [2, -1]}]}"#,
    ] {
        let costs = read("front", text).map(|sets| sets.costs());
        assert_eq!(
            costs,
            Ok(vec![vec![vec![1.0, 2.5], vec![2.0, 1.0]]]),
            "{text}"
        );
    }
}

#[test]
fn objectives_of_another_file_go_by_their_names() {
    let file = tempfile::NamedTempFile::new().unwrap();
    for (text, point) in [
        ("b,a\n2,1", [1.0, 2.0]),
        ("b a\n2 1", [1.0, 2.0]),
        ("B,A\n2,1", [1.0, 2.0]),
        ("c,d\n2,1", [2.0, 1.0]),
    ] {
        std::fs::write(&file, text).unwrap();
        let mut sets = read("front", "min:a,max:b\n0,0").unwrap();
        assert_eq!(sets.read_alike(&file).unwrap(), [[point]], "{text}");
    }
}

#[test]
fn objectives_without_names_go_by_position() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "1,2").unwrap();
    let mut sets = read("front", "f2,f1\n0,0").unwrap();
    assert_eq!(sets.read_alike(&file).unwrap(), [[[1.0, 2.0]]]);
}

#[test]
fn blank_lines_remarks_and_a_column_separate_sets() {
    for text in [
        "1 2\n3 4\n\n\n5 6\n",
        "1\t2\r\n3\t4\r\n# next\r\n5\t6",
        "Set,a,b\n1,1,2\n2,5,6\n1,3,4",
        "a b set\n1 2 1\n3 4 1\n5 6 2",
        "min:a,min:b,set\n1,2,x\n5,6,y\n3,4,x",
    ] {
        let sets = read("runs.dat", text).unwrap().sets;
        assert_eq!(
            sets.iter().map(Vec::len).collect::<Vec<_>>(),
            [2, 1],
            "{text}"
        );
    }
}

#[test]
fn a_fault_names_its_line() {
    for (text, fault) in [
        ("1 2\n\n3\n", "line 3: this point has 1 values"),
        ("1 2\n3 nan\n", "line 2: column 2 holds `nan`"),
        ("a,b\n1,2\n3,\n", "line 3: column 2 is empty"),
        ("a,b\n1,inf\n", "line 2: column 2 holds `inf`"),
        ("min:a,min:b\n1,5,2", "line 2: the row has more cells"),
        ("a,b\n$1,2\n$3,4", "line 2: column 1 holds `$1`"),
        ("nan,nan\n1,2\n", "line 1: column 1 holds `nan`"),
        ("a,b\n", "no row holds a number"),
        ("", "empty"),
    ] {
        let message = read("front.csv", text).unwrap_err();
        assert!(message.contains(fault), "{message}");
    }
}
