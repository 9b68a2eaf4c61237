use proptest::prelude::*;

use super::*;

fn formulas() -> Formulas {
    let mut variables = Variable::many(3, -9.0, 9.0);
    variables.extend(["x", "y"].map(|name| Variable::real(name, -9.0, 9.0)));
    Formulas::new(variables)
}

const POINT: [f64; 5] = [1.0, 2.0, 3.0, 2.0, -3.0];

fn value(text: &str) -> Result<f64, Error> {
    let mut formulas = formulas();
    formulas.objective(Sense::Minimize, text)?;
    Ok(formulas.function().unwrap().values(&POINT)[0])
}

#[test]
fn formulas_mean_what_mathematics_means() {
    for (text, expected) in [
        ("-2^2", -4.0),
        ("-x^2", -4.0),
        ("2^3^2", 512.0),
        ("x**3**x", 512.0),
        ("x^-1", 0.5),
        ("y^5 + y^0", -242.0),
        ("1 - x - y", 2.0),
        ("12 / x / y", -2.0),
        ("(x - y)^2 + x*y + --1", 20.0),
        ("y % x + mod(x, y)", 0.0),
        ("1e1 + .5 + 2.E-1*5", 11.5),
        ("min(x, y, 0) + max(x, y) + abs(y) + hypot(3, 2*x)", 7.0),
        ("if(y < 0 < x, sqrt(2*x), sqrt(y))", 2.0),
        ("sum(i, 1, 3, i * x[i]) + prod(i, 1, 2, x[i + 1])", 20.0),
        ("sum(i, 1, 3, sum(j, i, 3, x[j]))", 14.0),
        ("cos(π) × ln(e) − 1", -2.0),
        ("mass = x", 2.0),
    ] {
        assert_eq!(value(text), Ok(expected), "{text}");
    }
}

#[test]
fn nan_is_never_hidden() {
    for text in [
        "min(sqrt(y), 1)",
        "sqrt(y) < 1",
        "if(sqrt(y), 1, 2)",
        "sqrt(y)^0",
    ] {
        assert!(value(text).unwrap().is_nan(), "{text}");
    }
}

#[test]
fn a_mistake_is_marked() {
    let message = value("x + 2*zed").unwrap_err().to_string();
    let expected = "no variable is called `zed`, at character 7\n  x + 2*zed\n        ^^^";
    assert_eq!(message, expected);
    for (text, start, cause) in [
        ("", 0, "found the end"),
        ("x +", 3, "found the end"),
        ("2x", 1, "a product needs"),
        ("x(y + 1)", 0, "a product needs"),
        ("3*(x + (y)", 2, "never closed"),
        ("x)", 1, "found `)`"),
        ("sine(x)", 0, "no function"),
        ("1 + sin", 4, "needs brackets"),
        ("atan2(x)", 0, "takes 2"),
        ("1.2.3", 0, "not a number"),
        ("x²", 1, "means nothing"),
        ("x[4]", 0, "`x4`"),
        ("x[y]", 2, "whole number"),
        ("sum(x + y)", 0, "INDEX"),
        ("sum(i, 1, 1e18, x)", 16, "at most"),
        (&"(".repeat(9999), 100, "at most"),
    ] {
        let error = value(text).unwrap_err();
        assert!(error.cause.contains(cause), "{error}");
        assert_eq!(error.place.start, start, "{error}");
    }
}

#[test]
fn constraints_give_their_excess() {
    let mut formulas = formulas();
    formulas.definition("r = x - y").unwrap();
    formulas.objective(Sense::Maximize, "r").unwrap();
    for text in ["r <= 1", "0 >= x ≥ y", "x < 2", "x1 + 1 = x"] {
        formulas.constraint(text).unwrap();
    }
    assert!(formulas.constraint("x + y").is_err() && formulas.definition("x = 1").is_err());
    let values = formulas.function().unwrap().values(&POINT);
    assert_eq!(values[..], [5.0, 4.0, 2.0, -5.0, 1e-6, -1e-6, -1e-6]);
}

/// A formula in brackets, with its value at [`POINT`] by plain arithmetic.
fn trees() -> impl Strategy<Value = (String, f64)> {
    let leaves = [("x", 2.0), ("y", -3.0), ("0.1", 0.1), ("7", 7.0)];
    let leaves = leaves.map(|(text, value)| (text.to_owned(), value));
    prop::sample::select(leaves.to_vec()).prop_recursive(6, 40, 2, |inner| {
        (inner.clone(), inner, 0..6).prop_map(|((s, a), (t, b), kind)| match kind {
            0 => (format!("({s}+{t})"), a + b),
            1 => (format!("({s}-{t})"), a - b),
            2 => (format!("({s}*{t})"), a * b),
            3 => (format!("({s}/{t})"), a / b),
            4 => (format!("(({s}-x)^2)"), (a - 2.0) * (a - 2.0)),
            _ => (format!("sin(-{s})"), libm::sin(-a)),
        })
    })
}

proptest! {
    #[test]
    fn joined_steps_and_lanes_change_no_bit((text, expected) in trees()) {
        let mut formulas = formulas();
        formulas.objective(Sense::Minimize, &text).unwrap();
        let function = formulas.function().unwrap();
        let mut points = vec![vec![0.5; 5]; 7];
        points[6] = POINT.into();
        let rows = function.evaluator().unwrap().evaluate_all(&points).unwrap().unwrap();
        prop_assert!(rows[6][0] == expected || rows[6][0].is_nan() && expected.is_nan());
    }

    #[test]
    fn no_text_panics(text in "([-+*/^(),=<\\[\\]. 0-9xyeπ\n]|sum\\(i,|min|\\PC){0,12}") {
        if let Err(error) = value(&text) {
            prop_assert!(error.to_string().contains('^'));
        }
    }
}
