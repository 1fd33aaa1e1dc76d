//! Exchanges the lines and columns of a matrix of bytes, sixteen by sixteen.

pub(super) const TILE: usize = 16;
/// Tiles are taken in squares of this size, so that both sides use whole cache lines.
const SQUARE: usize = 128;
const WHOLE_TILE: &str = "a tile lies inside its matrix";

type Tile = [[u8; TILE]; TILE];

/// Writes `from`, whose lines are `width` long, into `to`.
pub(super) fn matrix(from: &[u8], width: usize, to: &mut [u8]) {
    let height = from.len() / width;
    lines(height, width, |y| &from[y * width..], to, |x| x * height);
}

/// Takes `height` lines of `width` bytes from `line`, and writes column `x` at `to[start(x)..]`.
#[inline(always)]
pub(super) fn lines<'a>(
    height: usize,
    width: usize,
    line: impl Fn(usize) -> &'a [u8],
    to: &mut [u8],
    start: impl Fn(usize) -> usize,
) {
    if width < TILE || height < TILE {
        for y in 0..height {
            for (x, &byte) in line(y)[..width].iter().enumerate() {
                to[start(x) + y] = byte;
            }
        }
        return;
    }
    for top in (0..height).step_by(SQUARE) {
        for left in (0..width).step_by(SQUARE) {
            for y in (top..height.min(top + SQUARE)).step_by(TILE) {
                for x in (left..width.min(left + SQUARE)).step_by(TILE) {
                    // The tiles at the far edges overlap their neighbours.
                    let y = y.min(height - TILE);
                    let x = x.min(width - TILE);
                    let mut tile = [[0; TILE]; TILE];
                    for (k, part) in tile.iter_mut().enumerate() {
                        *part = *line(y + k)[x..x + TILE].first_chunk().expect(WHOLE_TILE);
                    }
                    for (k, column) in turn(tile).iter().enumerate() {
                        *to[start(x + k) + y..][..TILE].first_chunk_mut().expect(WHOLE_TILE) =
                            *column;
                    }
                }
            }
        }
    }
}

/// Four perfect shuffles of the lines.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code, reason = "SIMD has no safe form")]
#[inline(always)]
fn turn(tile: Tile) -> Tile {
    use std::arch::x86_64::{__m128i, _mm_unpackhi_epi8, _mm_unpacklo_epi8};
    // SAFETY: every x86-64 has SSE2, and any 16 bytes are a valid vector.
    unsafe {
        let mut lines: [__m128i; TILE] = std::mem::transmute(tile);
        for _ in 0..4 {
            let before = lines;
            for k in 0..TILE / 2 {
                lines[2 * k] = _mm_unpacklo_epi8(before[k], before[k + TILE / 2]);
                lines[2 * k + 1] = _mm_unpackhi_epi8(before[k], before[k + TILE / 2]);
            }
        }
        std::mem::transmute(lines)
    }
}

#[cfg(not(target_arch = "x86_64"))]
use turn_portably as turn;

#[cfg(any(test, not(target_arch = "x86_64")))]
fn turn_portably(tile: Tile) -> Tile {
    std::array::from_fn(|x| std::array::from_fn(|y| tile[y][x]))
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_portable_turn_moves_every_byte_to_its_mirror_place() {
        let tile = |byte: fn(usize, usize) -> usize| {
            std::array::from_fn(|y| std::array::from_fn(|x| byte(x, y) as u8))
        };
        assert_eq!(super::turn_portably(tile(|x, y| 16 * y + x)), tile(|x, y| 16 * x + y));
    }

    #[test]
    fn matrices_of_every_shape_are_transposed() {
        for (width, height) in [(1, 5), (16, 16), (21, 6), (17, 300), (131, 143)] {
            let from: Vec<u8> = (0..width * height).map(|at| (at * 7 % 251) as u8).collect();
            let mut to = vec![0; from.len()];
            super::matrix(&from, width, &mut to);
            assert!((0..from.len()).all(|at| to[at % width * height + at / width] == from[at]));
        }
    }
}
