//! Each mistake in a description gives an error that names it.

use std::sync::Arc;

use super::{Builder, Module, Shape, verilog};

/// A module whose output is the complement of its input.
fn inverter(name: &str) -> Arc<Module> {
    let m = Builder::new(name, "Inverts.");
    m.output("out", !m.input("in", 1));
    m.finish().unwrap()
}

#[track_caller]
fn refused(expected: &str, describe: impl FnOnce(&Builder)) {
    let m = Builder::new("top", "Has a mistake.");
    describe(&m);
    let error = m.finish().expect_err(expected).to_string();
    assert!(error.starts_with("module top: "), "{error}");
    assert!(error.contains(expected), "{error}");
}

#[test]
fn the_first_mistake_is_reported_with_its_line() {
    let place = format!("{}:{}:", file!(), line!() + 2);
    refused(&place, |m| {
        let sum = m.input("a", 8) + m.input("b", 9);
        m.output("bit", sum.bit(8));
    });
}

#[test]
fn shapes_must_agree() {
    let vector = |len| Shape::vector(len, 4);
    refused("expected", |m| m.register("r", 4).set(m.input("a", 5)));
    refused("expected", |m| {
        _ = m.input("a", vector(2)) ^ m.input("b", vector(3));
    });
    refused("input a_i has two shapes", |m| {
        _ = [4, 5].map(|width| m.input("a", width));
    });
    refused("differ in width", |m| {
        m.join([m.input("a", 4), m.input("b", 5)]);
    });
    refused("one bit", |m| m.when(m.input("a", 2), || {}));
    refused("one bit", |m| {
        _ = m.input("a", 2).select(m.input("b", 2), 0)
    });
    refused("single bits", |m| _ = m.input("a", vector(2)).first());
    refused("scalar words", |m| {
        m.ram("r", vector(2), 16).read(m.input("a", vector(2)));
    });
}

#[test]
fn sizes_and_values_must_be_in_range() {
    for shape in [
        0.into(),
        65.into(),
        Shape::vector(0, 1),
        Shape::vector(usize::MAX, 1),
    ] {
        refused("1 to 64 bits", |m| _ = m.constant(shape, 0));
        refused("1 to 64 bits", |m| m.register("r", shape).set(0));
    }
    refused("1 to 64 bits", |m| {
        _ = m.input("a", 33).times(m.input("b", 32))
    });
    refused("needs more than 4 bits", |m| _ = m.input("a", 4) + 16);
    refused("reset value of r", |m| _ = m.control("r", 4, 16));
    refused("no 2 bits from bit 3", |m| _ = m.input("a", 4).bits(3, 2));
    refused("no elements", |m| _ = m.input("a", 4).at(1));
    for width in [0, 3] {
        refused("cannot cut", |m| _ = m.input("a", 4).unpack(width));
    }
    refused("2^28 words", |m| _ = m.ram("r", 4, 0));
}

#[test]
fn everything_has_one_driver() {
    refused("r_q is not driven", |m| m.output("r", m.register("r", 1)));
    refused("a register is needed", |m| m.input("a", 1).set(0));
    for ports in [0, 2] {
        refused(&format!("RAM r has {ports} write ports"), |m| {
            let ram = m.ram("r", 4, 2);
            (0..ports).for_each(|_| ram.write(m.input("a", 1), 0));
        });
    }
    let inverter = &inverter("inverter");
    refused("one.in_i is not driven", |m| {
        _ = m.instance("one", inverter)
    });
    refused("in is driven twice", |m| {
        let child = m.instance("one", inverter);
        (0..2).for_each(|value| child.connect("in", value));
    });
    refused("inverter has no port in_o", |m| {
        m.instance("one", inverter).output("in");
    });
    let other = Builder::new("other", "");
    refused("another module", |m| m.output("a", other.input("a", 1)));
}

#[test]
fn cases_are_distinct_constants() {
    refused("needs a constant", |m| {
        m.case(m.input("a", 2), m.input("b", 2), || {});
    });
    refused("two cases have one value", |m| {
        for name in ["idle", "busy"] {
            m.case(m.input("a", 2), m.label(name, 2, 1), || {});
        }
    });
}

#[test]
fn a_loop_through_instances_is_named_unless_a_register_cuts_it() {
    let ring = |m: &Builder, cut: bool| {
        let inverter = inverter("inverter");
        let [one, two] = ["one", "two"].map(|name| m.instance(name, &inverter));
        let back = two.output("out");
        one.connect("in", if cut { m.delay("back", back) } else { back });
        two.connect("in", one.output("out"));
    };
    refused("loop through two.out_o, one.out_o", |m| ring(m, false));
    let m = Builder::new("top", "A ring.");
    ring(&m, true);
    assert!(m.finish().is_ok());
}

#[test]
fn names_are_legal_and_distinct() {
    for name in ["wire", "two words", "1st", "a__b", "", "größe"] {
        refused("not a legal name", |m| {
            m.output("out", (!m.input("a", 1)).named(name));
        });
    }
    for name in ["clk", "a_i", "pair_1_q"] {
        refused(&format!("{name} is used twice"), |m| {
            m.output("pair", m.delay("pair", m.input("a", 4).unpack(2)));
            m.output("out", (!m.input("a", 4)).named(name));
        });
    }
    refused("two different modules are called same", |m| {
        m.instance("one", &inverter("same")).connect("in", 0);
        m.instance(
            "two",
            &Builder::new("same", "Does nothing.").finish().unwrap(),
        );
    });
    for prefix in ["", "9", "a-b", "a_", &"a".repeat(65)] {
        assert!(
            verilog::print(&inverter("top"), prefix).is_err(),
            "{prefix}"
        );
    }
}

#[test]
fn remarks_stay_comments_in_the_verilog() {
    let remark = "One\nendmodule\r*/ `define";
    let m = Builder::new("top", remark);
    m.comment(remark);
    m.output("late", m.delay("late", m.input("a", 1)));
    let text = verilog::print(&m.finish().unwrap(), "paco")
        .unwrap()
        .remove(0)
        .text;
    let code = text
        .split(['\n', '\r'])
        .filter(|line| !line.trim_start().starts_with("//"));
    let code: String = code.collect();
    assert_eq!(code.matches("endmodule").count(), 1, "{text}");
    assert!(!code.contains("`define"), "{text}");
}
