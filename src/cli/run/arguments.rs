//! Turns the words of a command line into a call's arguments.

use crate::cli::arrays::{Contents, Decimal, Loader, Source, parse_json};
use crate::cli::exit::Failure;
use glass::Values;
use glass::dynamic::{Array, Given, Request};
use std::path::Path;

pub struct Argument<'a> {
    name: Option<&'a str>,
    value: &'a str,
}

impl<'a> Argument<'a> {
    pub fn new(text: &'a str) -> Self {
        let is_name = |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        // A file may be called n=8.npy.
        match text.split_once('=').filter(|(name, _)| is_name(name) && !Source::new(text).path.is_file()) {
            Some((name, value)) => Self { name: Some(name), value },
            None => Self { name: None, value: text },
        }
    }

    pub fn file_bytes(&self) -> u64 {
        Source::new(self.value).path.metadata().map_or(0, |metadata| metadata.len())
    }

    /// The value, unless it names a file.
    fn literal(&self) -> Result<Option<Given>, Failure> {
        let text = self.value;
        let is_word = self.name.is_some() && !text.contains(['.', '/', '\\']);
        Ok(match (parse_json(text), text.parse::<f64>()) {
            (Ok(json), _) => Some(Given::Json(json)),
            // JSON lacks spellings such as .5 and inf.
            (_, Ok(number)) => Some(Given::Narrow(Array { shape: Vec::new(), values: Values::F64(vec![number]) })),
            (Err(error), _) if text.starts_with(['[', '{', '"']) && !Path::new(text).exists() => {
                return Err(Failure::bad_input(format!("{} {error}", self.name.unwrap_or("an operand"))));
            }
            _ => is_word.then(|| Given::Json(text.into())),
        })
    }
}

pub fn fill(request: &mut Request, arguments: &[Argument], decimal: Option<Decimal>) -> Result<(), Failure> {
    let mut loader = Loader::new(decimal);
    for argument in arguments {
        let contents = match argument.literal()? {
            Some(given) => Contents::One(given),
            None => loader.load(&Source::new(argument.value))?,
        };
        let file = argument.value;
        match (argument.name, contents) {
            (Some(name), Contents::One(given)) => request.set(name, given)?,
            (None, Contents::One(given)) => request.push(given)?,
            (Some(name), Contents::Named(arrays)) => {
                let names = arrays.into_iter().map(|array| array.0).collect::<Vec<_>>().join(", ");
                return Err(Failure::bad_input(format!("{name} takes one array, but {file} holds {names}. {PICK}")));
            }
            (None, Contents::Named(arrays)) => {
                for (name, given) in arrays {
                    let filled = if name.starts_with("arr_") { request.push(given) } else { request.set(&name, given) };
                    filled.map_err(|error| Failure::bad_input(format!("in {file}, {error}\n{PICK}")))?;
                }
            }
        }
    }
    Ok(())
}

const PICK: &str = "FILE.npz:NAME picks one array of an archive";
