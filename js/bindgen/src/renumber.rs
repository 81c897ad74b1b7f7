//! Gives a module's functions and locals other numbers. No instruction is added, removed or moved.

use std::cmp::Reverse;
use std::convert::Infallible;
use std::iter::repeat_n;

use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, Function, FunctionSection, Module};
use wasmparser::{
    CodeSectionReader, FunctionBody, FunctionSectionReader, Operator, Parser, Payload, Validator,
};

use crate::order;

type Result<T> = std::result::Result<T, Error>;

/// The same program, with functions that are alike side by side.
pub(crate) fn for_gzip(module: &[u8]) -> Result<Vec<u8>> {
    let types = Validator::new().validate_all(module)?;
    let mut bodies = Vec::new();
    for payload in Parser::new(0).parse_all(module) {
        if let Payload::CodeSectionEntry(body) = payload? {
            bodies.push(body);
        }
    }
    // Imported functions have the first numbers, and keep them.
    let numbers: Vec<_> = (0..types.as_ref().function_count()).collect();
    let imports = numbers.len() - bodies.len();
    let functions = bodies
        .into_iter()
        .zip(&numbers[imports..])
        .map(|(body, &number)| {
            let signature = &types[types.as_ref().core_function_at(number)];
            (body, signature.unwrap_func().params().len())
        });
    let mut renumbering = Renumbering {
        functions: functions.collect(),
        order: (0..numbers.len() - imports).collect(),
        numbers,
    };

    let bodies = renumbering.encode_bodies()?;
    renumbering.order = order::by_likeness(&bodies);
    let free = renumbering.numbers[imports..].to_vec();
    for (&body, number) in renumbering.order.iter().zip(free) {
        renumbering.numbers[imports + body] = number;
    }
    let mut renumbered = Module::new();
    renumbering.parse_core_module(&mut renumbered, Parser::new(0), module)?;
    Validator::new().validate_all(renumbered.as_slice())?;
    Ok(renumbered.finish())
}

struct Renumbering<'m> {
    /// Each body, with the count of its parameters.
    functions: Vec<(FunctionBody<'m>, usize)>,
    /// Indices of those.
    order: Vec<usize>,
    /// The new number of each function, by its old one.
    numbers: Vec<u32>,
}

impl Renumbering<'_> {
    fn encode_bodies(&mut self) -> Result<Vec<Vec<u8>>> {
        let functions: Vec<_> = self
            .order
            .iter()
            .map(|&at| self.functions[at].clone())
            .collect();
        (functions.iter())
            .map(|(body, parameters)| self.encode(body, *parameters))
            .collect()
    }

    /// Within a type, the locals that are used most come first, and so have the same numbers in every body.
    fn encode(&mut self, body: &FunctionBody<'_>, parameters: usize) -> Result<Vec<u8>> {
        let mut operators =
            (body.get_operators_reader()?.into_iter()).collect::<wasmparser::Result<Vec<_>>>()?;
        let mut types = Vec::new();
        for group in body.get_locals_reader()? {
            let (count, kind) = group?;
            types.extend(repeat_n(self.val_type(kind)?, count as usize));
        }
        let mut uses = vec![0; parameters + types.len()];
        let mut first = vec![usize::MAX; parameters + types.len()];
        for (at, local) in operators.iter_mut().filter_map(local_of).enumerate() {
            uses[*local as usize] += 1;
            first[*local as usize] = first[*local as usize].min(at);
        }
        let mut locals: Vec<_> = (0..uses.len()).collect();
        locals[parameters..].sort_by_key(|&local| {
            (
                types[local - parameters],
                Reverse(uses[local]),
                first[local],
            )
        });
        let mut numbers = vec![0; locals.len()];
        for (&local, number) in locals.iter().zip(0..) {
            numbers[local] = number;
        }
        types.sort();

        let mut function = Function::new_with_locals_types(types);
        for mut operator in operators {
            if let Some(local) = local_of(&mut operator) {
                *local = numbers[*local as usize];
            }
            function.instruction(&self.instruction(operator)?);
        }
        Ok(function.into_raw_body())
    }
}

fn local_of<'o>(operator: &'o mut Operator<'_>) -> Option<&'o mut u32> {
    match operator {
        Operator::LocalGet { local_index }
        | Operator::LocalSet { local_index }
        | Operator::LocalTee { local_index } => Some(local_index),
        _ => None,
    }
}

impl Reencode for Renumbering<'_> {
    type Error = Infallible;

    fn function_index(&mut self, function: u32) -> Result<u32> {
        Ok(self.numbers[function as usize])
    }

    fn parse_function_section(
        &mut self,
        functions: &mut FunctionSection,
        section: FunctionSectionReader<'_>,
    ) -> Result<()> {
        let signatures = section
            .into_iter()
            .collect::<wasmparser::Result<Vec<_>>>()?;
        for &body in &self.order {
            functions.function(signatures[body]);
        }
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        code: &mut CodeSection,
        _: CodeSectionReader<'_>,
    ) -> Result<()> {
        for body in self.encode_bodies()? {
            code.raw(&body);
        }
        Ok(())
    }
}
