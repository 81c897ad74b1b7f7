//! `wasm-bindgen --target no-modules`, without the web server and test runner that make that command
//! slow to build. It also speeds up the module's [`copies`], and has it compress better by its [`tables`] and [`renumber`].

mod copies;
mod order;
mod renumber;
mod tables;

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, folder] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: fumehood-js-bindgen MODULE FOLDER".into());
    };
    let mut output = Bindgen::new()
        .input_path(module)
        .out_name("module")
        .no_modules(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate_output()?;
    copies::make_short_ones_inside(output.wasm_mut());
    tables::store_as_differences(output.wasm_mut());
    output.emit(folder)?;
    let path = Path::new(folder).join("module_bg.wasm");
    Ok(fs::write(&path, renumber::for_gzip(&fs::read(&path)?)?)?)
}
