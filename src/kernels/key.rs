//! The key of a pipeline. It is made on every call, so it costs no serialisation.

use minijinja::{Value, value::Serde};
use serde::{Serialize, Serializer};
use std::any::TypeId;
use std::hash::{Hash, Hasher};

/// Enough for most kernels.
const USUAL_BYTES: usize = 1024;

/// Keeps all that a value feeds to a hasher, so that different values never share a key.
pub(super) struct Key(Vec<u8>);

impl Key {
    pub fn of(value: &impl Hash) -> Vec<u8> {
        let mut key = Self(Vec::with_capacity(USUAL_BYTES));
        value.hash(&mut key);
        key.0
    }
}

impl Hasher for Key {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn finish(&self) -> u64 {
        unreachable!("a key is its bytes")
    }
}

/// A template variable, which becomes the template engine's kind of value only when a shader is rendered.
pub(crate) trait Constant {
    fn feed(&self, hasher: &mut dyn Hasher);
    fn value(&self) -> Value;
}

impl<T: Hash + Serialize + 'static> Constant for T {
    fn feed(&self, mut hasher: &mut dyn Hasher) {
        (TypeId::of::<T>(), self).hash(&mut hasher);
    }

    fn value(&self) -> Value {
        Serde(self).into()
    }
}

/// A constant that kernels and their clones share.
#[derive(Clone)]
pub(super) struct Shared(pub std::rc::Rc<dyn Constant>);

impl Hash for Shared {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.as_ref().feed(hasher);
    }
}

impl Serialize for Shared {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.as_ref().value().serialize(serializer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constants_that_render_differently_have_different_keys() {
        fn key(constant: impl Constant + 'static) -> Vec<u8> {
            Key::of(&Shared(std::rc::Rc::new(constant)))
        }
        let (one, two) = (vec![1usize], vec![2usize]);
        let nested = [key(vec![one.clone(), two]), key(vec![vec![1usize, 2]]), key(vec![one])];
        let keys = [key(true), key(1u8), key(vec!["ab", "c"]), key(vec!["a", "bc"])].into_iter().chain(nested);
        assert_eq!(keys.collect::<std::collections::HashSet<_>>().len(), 7);
        assert_eq!(key("n"), key("n"));
    }
}
