//! Stores tables of rising numbers, such as Unicode's, as the differences between their rows.
//!
//! The module gains a start function that adds them up again, so it needs nothing from its host.

use std::collections::HashSet;

use walrus::ir::{BinaryOp, ExtendedLoad, LoadKind, MemArg, StoreKind, Value};
use walrus::{ConstExpr, DataKind, FunctionBuilder, Module, ValType};

const BLOCK_BYTES: usize = 512;
const ROW_BYTES: [usize; 6] = [2, 3, 4, 8, 12, 16];

/// Memory in which the byte one row before has been subtracted from each.
struct Table {
    start: usize,
    end: usize,
    row_bytes: usize,
}

pub(crate) fn store_as_differences(module: &mut Module) {
    let mut tables = Vec::new();
    let segments: Vec<_> = module.data.iter().map(walrus::Data::id).collect();
    for segment in segments {
        let segment = module.data.get_mut(segment);
        if let DataKind::Active {
            offset: ConstExpr::Value(Value::I32(address)),
            ..
        } = segment.kind
        {
            let address = address.cast_unsigned() as usize;
            segment.value = subtract(&segment.value, address, &mut tables);
        }
    }
    add_at_start(&tables, module);
}

/// Changes the blocks of `data` that gain by it, and lists them in `tables`. It is loaded at `address`.
fn subtract(data: &[u8], address: usize, tables: &mut Vec<Table>) -> Vec<u8> {
    let mut stored = data.to_vec();
    // The first block has no row before it.
    for (number, block) in stored.chunks_mut(BLOCK_BYTES).enumerate().skip(1) {
        let (start, end) = (number * BLOCK_BYTES, number * BLOCK_BYTES + block.len());
        let differences = |row_bytes| {
            (start..end)
                .map(|at| data[at].wrapping_sub(data[at - row_bytes]))
                .collect::<Vec<_>>()
        };
        let best = ROW_BYTES
            .into_iter()
            .min_by_key(|&row_bytes| variety(&differences(row_bytes)));
        let Some(row_bytes) =
            best.filter(|&best| variety(&differences(best)) < variety(block) * 9 / 10)
        else {
            continue;
        };
        block.copy_from_slice(&differences(row_bytes));
        let (start, end) = (address + start, address + end);
        match tables.last_mut() {
            Some(last) if (last.end, last.row_bytes) == (start, row_bytes) => last.end = end,
            _ => tables.push(Table {
                start,
                end,
                row_bytes,
            }),
        }
    }
    stored
}

/// A stand-in for how long `bytes` are once compressed.
fn variety(bytes: &[u8]) -> usize {
    bytes.windows(2).collect::<HashSet<_>>().len()
}

fn add_at_start(tables: &[Table], module: &mut Module) {
    let memory = module.get_memory_id().expect("a module has one memory");
    let [at, end, row_bytes] = [(); 3].map(|()| module.locals.add(ValType::I32));
    let (byte, here) = (
        LoadKind::I32_8 {
            kind: ExtendedLoad::ZeroExtend,
        },
        MemArg {
            align: 1,
            offset: 0,
        },
    );
    // do { memory[at] += memory[at - row_bytes] } while (++at != end)
    let mut add = FunctionBuilder::new(&mut module.types, &[ValType::I32; 3], &[]);
    add.func_body().loop_(None, |code| {
        let again = code.id();
        code.local_get(at).local_get(at).load(memory, byte, here);
        code.local_get(at)
            .local_get(row_bytes)
            .binop(BinaryOp::I32Sub)
            .load(memory, byte, here);
        code.binop(BinaryOp::I32Add)
            .store(memory, StoreKind::I32_8 { atomic: false }, here);
        code.local_get(at)
            .i32_const(1)
            .binop(BinaryOp::I32Add)
            .local_tee(at);
        code.local_get(end).binop(BinaryOp::I32Ne).br_if(again);
    });
    let add = add.finish(vec![at, end, row_bytes], &mut module.funcs);

    let mut start = FunctionBuilder::new(&mut module.types, &[], &[]);
    for table in tables {
        for argument in [table.start, table.end, table.row_bytes] {
            start
                .func_body()
                .i32_const(argument.try_into().expect("the data is within 2 GiB"));
        }
        start.func_body().call(add);
    }
    let earlier = module
        .start
        .replace(start.finish(Vec::new(), &mut module.funcs));
    assert_eq!(
        earlier, None,
        "wasm-bindgen has JavaScript call its start function"
    );
}
