//! A seccomp filter that finds a system call by binary search.
//!
//! seccompiler tests the calls one by one. For every program that starts, the kernel compiles the
//! filter and tries each call on it, and that would take longer than the start itself.
//! `docs/benchmarks.md` has the cost of a start both ways.

use libc::{BPF_ABS, BPF_JA, BPF_JGE, BPF_JMP, BPF_K, BPF_LD, BPF_W, c_long};
use seccompiler::{BpfProgram, sock_filter};

/// A filter that runs `listed` for these calls, and `other` for the rest.
pub(super) fn branch(mut calls: Vec<c_long>, listed: BpfProgram, other: BpfProgram) -> BpfProgram {
    calls.sort_unstable();
    let runs = calls.chunk_by(|call, next| next - call <= 1);
    // A call is listed if an odd number of edges are at or below it.
    let edges: Vec<c_long> = runs.flat_map(|run| [run[0], run[run.len() - 1] + 1]).collect();
    // The call's number is the first word of what a filter is given.
    let mut filter = vec![step(BPF_LD | BPF_W | BPF_ABS, 0, [0, 0])];
    bisect(&edges, 0..edges.len(), &mut filter);
    filter.push(step(BPF_JMP | BPF_JA, listed.len() as c_long, [0, 0]));
    [filter, listed, other].concat()
}

/// Adds a step for each of the edges `within`. A search ends just after the last edge's step for
/// an unlisted call, and one further for a listed one.
fn bisect(edges: &[c_long], within: std::ops::Range<usize>, filter: &mut BpfProgram) {
    if within.is_empty() {
        return;
    }
    let middle = within.start.midpoint(within.end);
    let (below, above) = (within.start..middle, middle + 1..within.end);
    let to_end = |edges_passed: usize| edges.len() - filter.len() + edges_passed % 2;
    let if_above = if above.is_empty() { to_end(middle + 1) } else { below.len() };
    let if_below = if below.is_empty() { to_end(middle) } else { 0 };
    filter.push(step(BPF_JMP | BPF_JGE | BPF_K, edges[middle], [if_above, if_below]));
    bisect(edges, below, filter);
    bisect(edges, above, filter);
}

/// An instruction, with how many to skip if its test holds and if not.
fn step(code: u32, operand: c_long, skips: [usize; 2]) -> sock_filter {
    let [jt, jf] = skips.map(|steps| u8::try_from(steps).expect("there are few edges"));
    sock_filter { code: code as u16, jt, jf, k: operand as u32 }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn is_listed(filter: &BpfProgram, call: u32) -> bool {
        let mut at = 1;
        while let Some(step) = filter[..filter.len() - 1].get(at) {
            at += 1 + usize::from(if call >= step.k { step.jt } else { step.jf });
        }
        at == filter.len()
    }

    #[test]
    fn exactly_the_listed_calls_take_their_branch() {
        let scattered = (0..300).filter(|call| call * call % 11 > 4).collect();
        for calls in [vec![], vec![0], vec![9, 3, 4, 4, 5], scattered] {
            let filter = branch(calls.clone(), Vec::new(), Vec::new());
            for call in (0..400).chain([0x4000_0000, u32::MAX]) {
                assert_eq!(is_listed(&filter, call), calls.contains(&call.into()), "{call}");
            }
        }
    }
}
