//! Writes a seccomp filter, in the classic BPF that `seccomp(2)` describes.
//!
//! seccompiler's own compiler knows two verdicts to a filter, and we need more. It also tests the
//! calls one by one, and the kernel runs a new filter once for every call that exists: so this
//! one finds a call by halving.

use std::{collections::BTreeMap, mem::offset_of};

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_LD, BPF_RET, BPF_W, c_int, c_long,
    seccomp_data,
};
use seccompiler::{BpfProgram, sock_filter};

#[cfg(target_arch = "x86_64")]
const MACHINE: u16 = libc::EM_X86_64;
#[cfg(target_arch = "aarch64")]
const MACHINE: u16 = libc::EM_AARCH64;
#[cfg(target_arch = "riscv64")]
const MACHINE: u16 = libc::EM_RISCV;
/// `AUDIT_ARCH_*` of `linux/audit.h`: the machine, and a bit each for 64-bit and little-endian.
const ARCHITECTURE: u32 = MACHINE as u32 | 0xC000_0000;

/// On x86-64, the numbers from here on are the same calls again, under the x32 ABI.
const FIRST_FOREIGN_CALL: u32 = 0x4000_0000;

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Verdict {
    Allow,
    /// The call does nothing, and returns this `errno`.
    Fail(c_int),
    Kill,
    /// The first verdict if the test holds, and otherwise the second.
    If(Test, Box<[Verdict; 2]>),
}

/// Whether the low 32 bits of an argument, under a mask, have a value.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Test {
    pub(super) argument: usize,
    pub(super) mask: c_int,
    pub(super) value: c_int,
}

impl Test {
    pub(super) fn then(self, holds: Verdict, otherwise: Verdict) -> Verdict {
        Verdict::If(self, Box::new([holds, otherwise]))
    }
}

pub(super) fn compile(rules: &[(c_long, Verdict)], otherwise: &Verdict) -> BpfProgram {
    let number = |call| u32::try_from(call).expect("a system call's number is small");
    // Each verdict holds from its number up to the next one's.
    let mut from = BTreeMap::from([(0, otherwise), (FIRST_FOREIGN_CALL, &Verdict::Kill)]);
    from.extend(rules.iter().map(|(call, _)| (number(*call) + 1, otherwise)));
    from.extend(rules.iter().map(|(call, verdict)| (number(*call), verdict)));
    let mut ranges = Vec::from_iter(from);
    ranges.dedup_by_key(|&mut (_, verdict)| verdict);

    let mut program = vec![load(offset_of!(seccomp_data, arch))];
    branch(
        &mut program,
        (BPF_JEQ, ARCHITECTURE),
        |program| decide(program, &Verdict::Kill),
        |program| {
            program.push(load(offset_of!(seccomp_data, nr)));
            search(program, &ranges);
        },
    );
    program
}

fn search(program: &mut BpfProgram, ranges: &[(u32, &Verdict)]) {
    if let [(_, verdict)] = ranges {
        return decide(program, verdict);
    }
    let (low, high) = ranges.split_at(ranges.len() / 2);
    branch(
        program,
        (BPF_JGE, high[0].0),
        |program| search(program, low),
        |program| search(program, high),
    );
}

fn decide(program: &mut BpfProgram, verdict: &Verdict) {
    let action = match verdict {
        Verdict::Allow => libc::SECCOMP_RET_ALLOW,
        Verdict::Fail(errno) => libc::SECCOMP_RET_ERRNO | errno.cast_unsigned(),
        Verdict::Kill => libc::SECCOMP_RET_KILL_PROCESS,
        Verdict::If(test, verdicts) => {
            let offset = offset_of!(seccomp_data, args) + test.argument * size_of::<u64>();
            program.push(load(offset));
            program.push(instruction(BPF_ALU | BPF_AND, test.mask.cast_unsigned()));
            return branch(
                program,
                (BPF_JEQ, test.value.cast_unsigned()),
                |program| decide(program, &verdicts[1]),
                |program| decide(program, &verdicts[0]),
            );
        }
    };
    program.push(instruction(BPF_RET, action));
}

/// Every path through either arm ends in a verdict, so neither runs into what follows it.
fn branch(
    program: &mut BpfProgram,
    (comparison, operand): (u32, u32),
    if_false: impl FnOnce(&mut BpfProgram),
    if_true: impl FnOnce(&mut BpfProgram),
) {
    let jump = program.len();
    program.push(instruction(BPF_JMP | comparison, operand));
    if_false(program);
    program[jump].jt =
        u8::try_from(program.len() - jump - 1).expect("half of our rules fit in one jump");
    if_true(program);
}

fn load(offset: usize) -> sock_filter {
    let offset = offset.try_into().expect("`seccomp_data` is 64 bytes long");
    instruction(BPF_LD | BPF_W | BPF_ABS, offset)
}

fn instruction(code: u32, k: u32) -> sock_filter {
    sock_filter {
        code: code.try_into().expect("an opcode is one byte"),
        jt: 0,
        jf: 0,
        k,
    }
}
