//! Two factorisations by plane rotations, which are accurate also for nearly dependent columns.

/// Jacobi's method converges in about ten sweeps.
const MOST_SWEEPS: usize = 60;

pub(super) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

fn rotate(a: &mut [f64], b: &mut [f64], cosine: f64, sine: f64) {
    for (a, b) in a.iter_mut().zip(b) {
        (*a, *b) = (cosine * *a + sine * *b, cosine * *b - sine * *a);
    }
}

/// Adds a row to the matrix whose QR factorisation has this triangle.
pub(super) fn absorb(triangle: &mut [impl AsMut<[f64]>], row: &mut [f64]) {
    for (pivot, own) in triangle.iter_mut().map(AsMut::as_mut).enumerate() {
        if row[pivot] != 0.0 {
            let length = libm::hypot(own[pivot], row[pivot]);
            let (cosine, sine) = (own[pivot] / length, row[pivot] / length);
            rotate(&mut own[pivot..], &mut row[pivot..], cosine, sine);
        }
    }
}

/// Turns a matrix's columns until they are orthogonal, and gives the direction in which each then
/// lies: the right singular vectors. The columns' lengths are the singular values.
pub(super) fn orthogonalise(columns: &mut [Vec<f64>]) -> Vec<Vec<f64>> {
    let size = columns.len();
    let unit = |own: usize| (0..size).map(|at| f64::from(at == own)).collect();
    let mut directions: Vec<Vec<f64>> = (0..size).map(unit).collect();
    let mut squares: Vec<_> = columns.iter().map(|column| dot(column, column)).collect();
    // A column this short is only rounding, and would turn for ever.
    let nothing = squares.iter().sum::<f64>() * 1e-30;
    for _ in 0..MOST_SWEEPS {
        let mut is_settled = true;
        for (i, j) in (0..size).flat_map(|j| (0..j).map(move |i| (i, j))) {
            let overlap = dot(&columns[i], &columns[j]);
            if overlap.abs() <= 1e-14 * (squares[i] * squares[j]).sqrt()
                || squares[i].min(squares[j]) <= nothing
            {
                continue;
            }
            let ratio = (squares[i] - squares[j]) / (2.0 * overlap);
            let tangent = ratio.signum() / (ratio.abs() + libm::hypot(1.0, ratio));
            let cosine = 1.0 / libm::hypot(1.0, tangent);
            for matrix in [&mut *columns, &mut directions] {
                let (before, after) = matrix.split_at_mut(j);
                rotate(&mut before[i], &mut after[0], cosine, cosine * tangent);
            }
            [squares[i], squares[j]] = [i, j].map(|at| dot(&columns[at], &columns[at]));
            is_settled = false;
        }
        if is_settled {
            break;
        }
    }
    directions
}
