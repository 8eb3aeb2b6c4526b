//! Calls to every op that are valid but for a few hostile arguments. Each is run or refused, and none panics.

use glass::dynamic::{Array, BlasRole, Given, HostCall, Request, blas_arguments};
use glass::registry::{self, Kind, Op};
use glass::{DType, Error, Gpu, Values};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed, TestRunner};
use serde_json::json;
use std::cell::Cell;

fn ones(shape: Vec<usize>) -> Given {
    // A shape too large to fill gets too few elements, which must be refused as well.
    let count = shape.iter().fold(1usize, |count, &len| count.saturating_mul(len)).min(4096);
    Given::Text(Array { shape, values: Values::F64(vec![1.0; count]) })
}

fn hostile() -> impl Strategy<Value = Given> {
    let magnitudes =
        [0.0, 0.5, 1.0, 2.0, 3.0, 65537.0, 1e300].into_iter().chain([31, 32, 47, 48, 63].map(|n| 2f64.powi(n)));
    let numbers: Vec<f64> = magnitudes.flat_map(|number| [number, -number]).collect();
    let deep = (0..100).fold(json!(1), |inner, _| json!([inner]));
    let odd = vec![json!(null), json!("NaN"), json!("é"), json!(true), json!({}), json!([[], [1]]), json!([[]]), deep];
    let lens = select(vec![0, 0, 1, 2, 3, 1 << 15, 1 << 31, 1 << 40, usize::MAX]);
    prop_oneof![
        3 => select(numbers).prop_map(|number| Given::Json(json!(number))),
        1 => select(odd).prop_map(Given::Json),
        2 => prop::collection::vec(lens, 0..5).prop_map(ones),
    ]
}

/// Arguments that fit together, with every named size equal to `size`.
fn plausible(op: &'static Op, size: usize, batch: &[usize], blas: bool, choice: Index) -> Vec<(String, Option<Given>)> {
    let params = op.params.iter().map(|param| {
        let core = param.shape.split_whitespace().map(|name| name.parse().unwrap_or(size));
        let given = match param.kind {
            Kind::Flag(choices) => Some(Given::Json(choice.get(choices)[0].into())),
            _ if !param.is_required() || param.name == "info" => None,
            Kind::Array if blas && param.rank() > 0 => Some(ones(vec![64])),
            Kind::Array => Some(ones(batch.iter().copied().chain(core).collect())),
            _ => Some(Given::Json(size.into())),
        };
        (param.name.to_string(), given)
    });
    let extras = blas_arguments(op).into_iter().filter(|_| blas).map(|argument| {
        let value = match argument.role {
            BlasRole::Size => Some(size),
            BlasRole::Batch => batch.first().copied(),
            _ => None,
        };
        (argument.name, value.map(|value| Given::Json(value.into())))
    });
    params.chain(extras).collect()
}

fn checked_calls() -> impl Strategy<Value = glass::Result<HostCall>> {
    let ops = select(registry::all().collect::<Vec<_>>());
    let sizes = select(vec![0usize, 0, 1, 2, 2, 1 << 15, 1 << 31, 1 << 48]);
    let batches = prop::collection::vec(select(vec![0usize, 1, 2, 2, 1 << 30]), 0..3);
    let changes = prop::collection::vec((any::<Index>(), hostile()), 0..3);
    (ops, sizes, batches, any::<(bool, Index)>(), changes).prop_map(|(op, size, batch, (blas, choice), changes)| {
        let mut arguments = plausible(op, size, &batch, blas && op.family.has_blas_form(), choice);
        for (index, given) in changes {
            index.get_mut(&mut arguments).1 = Some(given);
        }
        let mut request = Request::new(op.name)?;
        for (name, given) in arguments {
            given.map_or(Ok(()), |given| request.set(&name, given))?;
        }
        request.check(DType::F32)
    })
}

/// Returns how many calls `visit` counted.
fn for_calls(cases: u32, visit: impl Fn(glass::Result<HostCall>) -> bool) -> u32 {
    let config = Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    let counted = Cell::new(0);
    let test = |call| {
        counted.set(counted.get() + u32::from(visit(call)));
        Ok(())
    };
    TestRunner::new(config).run(&checked_calls(), test).unwrap();
    counted.get()
}

#[test]
fn an_accepted_call_stays_inside_its_buffers() {
    let accepted = for_calls(30_000, |call| {
        let Ok(host) = call else { return false };
        for (param, array) in host.call.arrays() {
            assert!(array.checked_span().unwrap().end <= host.buffers[array.storage].count(), "{}", param.name);
        }
        true
    });
    assert!(accepted > 1000, "only {accepted} calls passed the checks");
}

#[test]
fn an_accepted_call_never_upsets_the_device() {
    let gpu = Gpu::open().unwrap();
    let ran = for_calls(600, |call| {
        let Some(host) = call.ok().filter(|host| host.buffers.iter().all(|buffer| buffer.count() <= 4096)) else {
            return false;
        };
        let outcome = host.run(&gpu, |_| true);
        assert!(!matches!(outcome, Err(Error::Device(_))), "{outcome:?}");
        outcome.is_ok()
    });
    assert!(ran > 20, "only {ran} calls ran");
}
