//! The little linear algebra that the fit needs, over the `matrixmultiply` crate. A full library
//! would use the same crate for its products, and take many times as long to compile.

use std::ops::{Index, IndexMut, Range};

/// One entry of a sparse vector.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    pub index: usize,
    pub factor: f64,
}

/// A dense matrix, indexed by `(row, column)`.
pub struct Matrix {
    rows: usize,
    columns: usize,
    /// Column after column. There are always `rows * columns`.
    values: Vec<f64>,
}

impl Matrix {
    pub fn zeros(rows: usize, columns: usize) -> Self {
        Self { rows, columns, values: vec![0.0; rows * columns] }
    }

    /// `values` holds whole columns of `rows` numbers each.
    pub fn from_columns(rows: usize, values: Vec<f64>) -> Self {
        assert!(values.len().is_multiple_of(rows), "the last column is not whole");
        Self { rows, columns: values.len() / rows, values }
    }

    pub fn transposed(&self) -> Self {
        let mut transposed = Self::zeros(self.columns, self.rows);
        for column in 0..self.columns {
            for row in 0..self.rows {
                transposed[(column, row)] = self[(row, column)];
            }
        }
        transposed
    }

    pub fn times(&self, right: &Self) -> Self {
        let mut product = Self::zeros(self.rows, right.columns);
        product.add_product(1.0, self, right);
        product
    }

    pub fn times_vector(&self, vector: Vec<f64>) -> Vec<f64> {
        self.times(&Self::from_columns(self.columns, vector)).values
    }

    /// Adds `factor * left * right`. Panics unless the shapes fit.
    #[allow(unsafe_code, reason = "matrixmultiply takes raw pointers")]
    pub fn add_product(&mut self, factor: f64, left: &Self, right: &Self) {
        assert_eq!((left.rows, left.columns, right.columns), (self.rows, right.rows, self.columns));
        // SAFETY: each matrix holds `rows * columns` values, 1 apart down a column and `rows` apart
        // along a row, and the shapes were just checked. `self` is borrowed mutably, so it overlaps
        // neither operand.
        unsafe {
            matrixmultiply::dgemm(
                left.rows,
                left.columns,
                right.columns,
                factor,
                left.values.as_ptr(),
                1,
                left.rows as isize,
                right.values.as_ptr(),
                1,
                right.rows as isize,
                1.0,
                self.values.as_mut_ptr(),
                1,
                self.rows as isize,
            );
        }
    }

    /// Adds `weight * x * x'`, for the sparse vector `x`.
    pub fn add_outer_product(&mut self, weight: f64, x: &[Term]) {
        for column in x {
            for row in x {
                self[(row.index, column.index)] += weight * column.factor * row.factor;
            }
        }
    }

    /// `x' * self * x`, for the sparse vector `x`.
    pub fn quadratic_form(&self, x: &[Term]) -> f64 {
        let mut sum = 0.0;
        for column in x {
            let products = x.iter().map(|row| row.factor * self[(row.index, column.index)]);
            sum += column.factor * products.sum::<f64>();
        }
        sum
    }

    /// The inverse of a symmetric positive definite matrix.
    ///
    /// It inverts by halves, through the Schur complement, so that nearly all the work is in
    /// matrix products, which are many times faster than elimination row by row.
    pub fn inverse(mut self) -> Self {
        const SMALLEST_PIVOT: f64 = 1e-12;
        if self.rows == 1 {
            self.values[0] = 1.0 / self.values[0].max(SMALLEST_PIVOT);
            return self;
        }
        let size = self.rows;
        let half = size / 2;

        // The matrix is [A B; B' D].
        let a_inverse = self.block(0..half, 0..half).inverse();
        let a_inverse_b = a_inverse.times(&self.block(0..half, half..size));
        let mut schur_complement = self.block(half..size, half..size);
        schur_complement.add_product(-1.0, &self.block(half..size, 0..half), &a_inverse_b);

        let bottom_right = schur_complement.inverse();
        let mut top_right = Self::zeros(half, size - half);
        top_right.add_product(-1.0, &a_inverse_b, &bottom_right);
        let mut top_left = a_inverse;
        top_left.add_product(-1.0, &top_right, &a_inverse_b.transposed());

        self.set_block(0, 0, &top_left);
        self.set_block(0, half, &top_right);
        self.set_block(half, 0, &top_right.transposed());
        self.set_block(half, half, &bottom_right);
        self
    }

    /// A copy of a part of the matrix.
    fn block(&self, rows: Range<usize>, columns: Range<usize>) -> Self {
        let mut values = Vec::with_capacity(rows.len() * columns.len());
        for column in columns {
            values.extend_from_slice(&self.values[column * self.rows..][rows.clone()]);
        }
        Self::from_columns(rows.len(), values)
    }

    /// Overwrites the part of the matrix whose top left corner is at `(top, left)`.
    fn set_block(&mut self, top: usize, left: usize, block: &Self) {
        for (column, values) in block.values.chunks_exact(block.rows).enumerate() {
            let start = (left + column) * self.rows + top;
            self.values[start..start + block.rows].copy_from_slice(values);
        }
    }
}

impl Index<(usize, usize)> for Matrix {
    type Output = f64;

    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        &self.values[column * self.rows + row]
    }
}

impl IndexMut<(usize, usize)> for Matrix {
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut f64 {
        &mut self.values[column * self.rows + row]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_product_of_oblong_matrices_is_the_one_worked_by_hand() {
        let left = Matrix::from_columns(2, vec![1.0, 4.0, 2.0, 5.0, 3.0, 6.0]);
        assert_eq!(left.times(&left.transposed()).values, [14.0, 32.0, 32.0, 77.0]);
        assert_eq!(left.times_vector(vec![1.0, 0.0, -2.0]), [-5.0, -8.0]);
    }

    #[test]
    fn a_matrix_times_its_inverse_is_the_identity() {
        for size in [1, 2, 3, 7, 40] {
            // The covariance of a random walk, which is positive definite.
            let entry = |index: usize| 1.0 + (index / size).min(index % size) as f64;
            let matrix = || Matrix::from_columns(size, (0..size * size).map(entry).collect());
            let product = matrix().times(&matrix().inverse());
            for (index, value) in product.values.into_iter().enumerate() {
                assert!((value - f64::from(index / size == index % size)).abs() < 1e-9);
            }
        }
    }
}
