//! The native half of `fumehood.bleach`.

mod addresses;
mod cleaner;
mod linker;

pub(crate) use addresses::AddressFinder;
pub(crate) use cleaner::BleachPolicy;
pub(crate) use linker::BleachLinker;
