//! Has short copies made inside the module. In V8, each `memory.copy` is a call out of it.

use walrus::ir::{
    BinaryOp, Call, ExtendedLoad, Instr, InstrLocId, LoadKind, MemArg, StoreKind, VisitorMut,
    dfs_pre_order_mut,
};
use walrus::{FunctionBuilder, FunctionId, InstrSeqBuilder, Module, ValType};

const SHORT_BYTES_MAX: i32 = 32;
const ZERO_EXTEND: ExtendedLoad = ExtendedLoad::ZeroExtend;

/// From the widest, which is half of the longest copy.
#[rustfmt::skip]
const WORDS: [(i32, LoadKind, StoreKind); 5] = [
    (16, LoadKind::V128, StoreKind::V128),
    (8, LoadKind::I64 { atomic: false }, StoreKind::I64 { atomic: false }),
    (4, LoadKind::I32 { atomic: false }, StoreKind::I32 { atomic: false }),
    (2, LoadKind::I32_16 { kind: ZERO_EXTEND }, StoreKind::I32_16 { atomic: false }),
    (1, LoadKind::I32_8 { kind: ZERO_EXTEND }, StoreKind::I32_8 { atomic: false }),
];

pub(crate) fn make_short_ones_inside(module: &mut Module) {
    let copy = add_copy_function(module);
    for (_, function) in module.funcs.iter_local_mut().filter(|(id, _)| *id != copy) {
        let entry = function.entry_block();
        dfs_pre_order_mut(&mut CallInstead(copy), function, entry);
    }
}

struct CallInstead(FunctionId);

impl VisitorMut for CallInstead {
    fn visit_instr_mut(&mut self, instruction: &mut Instr, _: &mut InstrLocId) {
        if instruction.is_memory_copy() {
            *instruction = Call { func: self.0 }.into();
        }
    }
}

/// A short copy is that of its first and its last word. Both are read before either is written, since the source and
/// the target may overlap.
fn add_copy_function(module: &mut Module) -> FunctionId {
    let memory = module.get_memory_id().expect("a module has one memory");
    let [target, source, length] = [(); 3].map(|()| module.locals.add(ValType::I32));
    let here = MemArg {
        align: 1,
        offset: 0,
    };
    let mut copy = FunctionBuilder::new(&mut module.types, &[ValType::I32; 3], &[]);
    let mut from_length = |least: i32, then: &dyn Fn(&mut InstrSeqBuilder<'_>)| {
        let mut code = copy.func_body();
        code.local_get(length)
            .i32_const(least)
            .binop(BinaryOp::I32GeU);
        code.if_else(
            None,
            |code| {
                then(code);
                code.return_();
            },
            |_| {},
        );
    };
    from_length(SHORT_BYTES_MAX + 1, &|code| {
        code.local_get(target)
            .local_get(source)
            .local_get(length)
            .memory_copy(memory, memory);
    });
    for (bytes, load, store) in WORDS {
        from_length(bytes, &|code| {
            code.local_get(target)
                .local_get(source)
                .load(memory, load, here);
            for start in [target, source] {
                code.local_get(start)
                    .local_get(length)
                    .binop(BinaryOp::I32Add);
                code.i32_const(bytes).binop(BinaryOp::I32Sub);
            }
            code.load(memory, load, here)
                .store(memory, store, here)
                .store(memory, store, here);
        });
    }
    copy.finish(vec![target, source, length], &mut module.funcs)
}
