//! What a formula can compute. NaN passes through everything, so that its point counts as failed.

/// The excess of a strict inequality whose sides are equal.
const TIE: f64 = 1e-6;

pub(super) type Unary = fn(f64) -> f64;
pub(super) type Binary = fn(f64, f64) -> f64;

/// One step, with up to three operands.
#[derive(Clone, Copy, Debug)]
pub(super) enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    Root,
    Magnitude,
    /// `a * b + c`, rounded twice.
    MultiplyAdd,
    /// `(a - b)^2`.
    SquaredDifference,
    /// `b` if `a` is not 0, or else `c`.
    Choose,
    Unary(Unary),
    Binary(Binary),
}

impl Operation {
    /// Computes `N` points at once, of which the first `used` matter.
    #[inline(always)]
    pub fn apply<const N: usize>(self, [a, b, c]: [&[f64; N]; 3], used: usize) -> [f64; N] {
        use std::array::from_fn;
        match self {
            Self::Add => from_fn(|i| a[i] + b[i]),
            Self::Subtract => from_fn(|i| a[i] - b[i]),
            Self::Multiply => from_fn(|i| a[i] * b[i]),
            Self::Divide => from_fn(|i| a[i] / b[i]),
            Self::Root => a.map(f64::sqrt),
            Self::Magnitude => a.map(f64::abs),
            Self::MultiplyAdd => from_fn(|i| a[i] * b[i] + c[i]),
            Self::SquaredDifference => from_fn(|i| (a[i] - b[i]) * (a[i] - b[i])),
            Self::Choose => from_fn(|i| known(a[i], 0.0, if a[i] != 0.0 { b[i] } else { c[i] })),
            Self::Unary(call) => from_fn(|i| if i < used { call(a[i]) } else { 0.0 }),
            Self::Binary(call) => from_fn(|i| if i < used { call(a[i], b[i]) } else { 0.0 }),
        }
    }
}

fn known(a: f64, b: f64, result: impl Into<f64>) -> f64 {
    if a.is_nan() || b.is_nan() {
        f64::NAN
    } else {
        result.into()
    }
}

/// The remainder has the divisor's sign, as in Python and MATLAB.
pub(super) const MODULO: Operation = Operation::Binary(|a, b| match a % b {
    rest if rest != 0.0 && (rest < 0.0) != (b < 0.0) => rest + b,
    rest => rest,
});
pub(super) const POWER: Operation = Operation::Binary(|a, b| known(a, b, libm::pow(a, b)));

/// Each function with its least and greatest number of arguments.
pub(super) const FUNCTIONS: &[(&str, usize, usize, Operation)] = {
    const fn one(name: &'static str, call: Unary) -> (&'static str, usize, usize, Operation) {
        (name, 1, 1, Operation::Unary(call))
    }
    const ANY: usize = usize::MAX;
    use Operation::{Binary, Choose, Magnitude, Root};
    &[
        ("abs", 1, 1, Magnitude),
        ("sqrt", 1, 1, Root),
        one("cbrt", libm::cbrt),
        one("exp", libm::exp),
        one("ln", libm::log),
        one("log", libm::log),
        one("log2", libm::log2),
        one("log10", libm::log10),
        one("sin", libm::sin),
        one("cos", libm::cos),
        one("tan", libm::tan),
        one("asin", libm::asin),
        one("acos", libm::acos),
        one("atan", libm::atan),
        one("sinh", libm::sinh),
        one("cosh", libm::cosh),
        one("tanh", libm::tanh),
        one("erf", libm::erf),
        one("floor", f64::floor),
        one("ceil", f64::ceil),
        one("round", f64::round),
        one("sign", |x| if x == 0.0 { 0.0 } else { x.signum() }),
        ("atan2", 2, 2, Binary(libm::atan2)),
        ("pow", 2, 2, POWER),
        ("mod", 2, 2, MODULO),
        ("hypot", 2, ANY, Binary(libm::hypot)),
        ("min", 2, ANY, Binary(|a, b| known(a, b, a.min(b)))),
        ("max", 2, ANY, Binary(|a, b| known(a, b, a.max(b)))),
        ("if", 3, 3, Choose),
    ]
};

/// A comparison as 1 or 0, and as a constraint's excess, which is 0 or less where it holds.
/// An equality gives the difference of its sides instead, for [`super::equality`] to judge.
pub(super) fn comparison(sign: &str) -> Option<[Operation; 2]> {
    fn strictly(excess: f64) -> f64 {
        if excess == 0.0 { TIE } else { excess }
    }
    let with_difference = |truth: Binary| Some([Operation::Binary(truth), Operation::Subtract]);
    let pair: [Binary; 2] = match sign {
        ">=" => [|a, b| known(a, b, a >= b), |a, b| b - a],
        "<" => [|a, b| known(a, b, a < b), |a, b| strictly(a - b)],
        ">" => [|a, b| known(a, b, a > b), |a, b| strictly(b - a)],
        "!=" => [|a, b| known(a, b, a != b), |a, b| known(a, b, a == b)],
        "<=" => return with_difference(|a, b| known(a, b, a <= b)),
        "==" | "=" => return with_difference(|a, b| known(a, b, a == b)),
        _ => return None,
    };
    Some(pair.map(Operation::Binary))
}
