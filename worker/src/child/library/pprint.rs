//! `pprint`, in Python's layout: what does not fit on its line is broken into its parts.

use minijinja::{State, Value};

use super::{text::lines, unicode::is_space};
use crate::child::{
    render::{Result, pay_for},
    value::{Args, Data, collect, data, print},
};

const WIDTH: usize = 80;

pub(super) fn pprint(state: &mut State, args: &Args) -> Result<Value> {
    let mut out = String::new();
    write(state, &mut out, args.only()?, 0, 0)?;
    Ok(out.into())
}

/// `value` starts in the column `indent`, and `trailing` characters will follow it.
fn write(
    state: &State,
    out: &mut String,
    value: &Value,
    indent: usize,
    trailing: usize,
) -> Result<()> {
    let mut flat = String::new();
    print::write_repr(state, &mut flat, value, true)?;
    pay_for(state, flat.len() + indent, 1)?;
    let unlabelled = |items: Vec<Value>| {
        items
            .into_iter()
            .map(|item| (String::new(), item))
            .collect()
    };
    let (open, members, close): (_, Vec<_>, _) = match data(value) {
        _ if indent + flat.chars().count() + trailing <= WIDTH => ("", Vec::new(), ""),
        Data::Text(text) if !value.is_safe() && !text.is_empty() => {
            flat = wrapped(text, indent, trailing);
            ("", Vec::new(), "")
        }
        Data::List | Data::OnePass(_) => ("[", unlabelled(collect(state, value)?), "]"),
        Data::Tuple([only]) => ("(", unlabelled(vec![only.clone()]), ",)"),
        Data::Tuple(items) if value.is_tuple() => ("(", unlabelled(items.to_vec()), ")"),
        Data::Map => {
            let label = |(key, value)| Ok((print::repr(state, &key)? + ": ", value));
            let members = print::sorted_entries(state, value)?.into_iter().map(label);
            ("{", members.collect::<Result<_>>()?, "}")
        }
        _ => ("", Vec::new(), ""),
    };
    if members.is_empty() {
        *out += &flat;
        return Ok(());
    }
    let separator = format!(",\n{}", " ".repeat(indent + 1));
    for (index, (label, member)) in members.iter().enumerate() {
        out.extend([if index == 0 { open } else { &separator }, label]);
        let trailing = if index + 1 == members.len() {
            trailing + close.len()
        } else {
            1
        };
        write(
            state,
            out,
            member,
            indent + 1 + label.chars().count(),
            trailing,
        )?;
    }
    *out += close;
    Ok(())
}

/// Long text as several literals, broken after line ends and then after spaces.
fn wrapped(text: &str, indent: usize, trailing: usize) -> String {
    let brackets = usize::from(indent == 0);
    let (indent, trailing) = (indent + brackets, trailing + brackets);
    let (mut chunks, mut done) = (Vec::new(), 0);
    for (line, end) in lines(text) {
        let (mut start, line_end) = (done, done + line.len() + end.len());
        let fits = |from: usize, to: usize| {
            let trailing = if to == text.len() { trailing } else { 0 };
            to - from <= 4 * WIDTH
                && indent + print::quoted(&text[from..to]).chars().count() + trailing <= WIDTH
        };
        while done < line_end && !fits(start, line_end) {
            let after_word = text[done..line_end].trim_start_matches(|c| !is_space(c));
            let next = line_end - after_word.trim_start_matches(is_space).len();
            if !fits(start, next) && start < done {
                chunks.push(print::quoted(&text[start..done]));
                start = done;
            }
            done = next;
        }
        done = line_end;
        chunks.push(print::quoted(&text[start..done]));
    }
    let joined = chunks.join(&format!("\n{}", " ".repeat(indent)));
    if brackets == 1 && chunks.len() > 1 {
        format!("({joined})")
    } else {
        joined
    }
}
