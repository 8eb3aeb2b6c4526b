use super::*;
use glass::{DType, Strided, Values};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use std::io::Cursor;

#[test]
fn tables_as_programs_save_them_give_the_clean_one() {
    let clean = Array { shape: vec![2, 3], values: Values::F64(vec![1.5, -2.0, 3.0, 4.0, 0.25, 1234.5]) };
    for text in [
        "1.5,-2,3\n4,0.25,1234.5",
        "1.5, -2, 3,\r\n\r\n4, .25, 1.2345e+03,\r\n,,,\r\n",
        "1.5\t−2\t3\r4\t0.25\t1234.5\r",
        "   1.5000000e+00  -2.0000000e+00   3\n   4   2.5e-01   1234.5\n",
        "# 2 3\n1.5 -2 3\n% note\n4 0.25 1234.5\n# end, really; yes\n",
        "sep=;\n1,5;-2;3\n4;0,25;1.234,5\n",
        "1.5;-2;3\n4;0.25;1'234.5\n",
        "1,5\t-2\t3\n4\t0,25\t1\u{a0}234,5\n",
        "\"1,5\",-2,3\n4,\"0,25\",\"1234,5\"\n",
        "1.5,-2,3\n4,0.25,\"1,234.5\"\n",
        "Stiffness; run 3,,\nExported,2024\n,,\nx1,x2,x3\n1.5,-2,3\n4,0.25,1234.5\n",
        "Run 3 results\nx y z\n1.5 -2 3\n4 0.25 1234.5\n",
        ",,,\n,x,y,z\n,1.5,-2,3\n,4,0.25,1234.5\n",
        ",0,1,2\n0,1.5,-2.0,3.0\n1,4.0,0.25,1234.5\n",
        "\"\",\"V1\",\"V2\",\"V3\"\n\"a\",1.5,-2,3\n\"b\",4,0.25,1234.5\n",
    ] {
        assert_eq!(csv::read(text, None).map(|table| table.array), Ok(clean.clone()), "{text:?}");
    }
}

#[test]
fn doubtful_tables_are_refused_with_the_cause() {
    for (text, saying) in [
        ("x,y\n", "holds no numbers"),
        ("1,2,3\r\n\r\n4,5\r\n", "line 3 has 2, and line 1 has 3"),
        ("1,2\n3", "\"1,2\" on line 1"),
        ("1,,3\n4,5,6", "empty cell on line 1, column 2"),
        (",2,3\n4,5,6", "line 2 has 3"),
        ("x,2,3\n4,5,6", "\"x\" on line 1"),
        ("1O\n2\n3", "\"1O\" on line 1"),
        ("NA\n2\n3", "\"NA\" on line 1"),
        ("1\n#N/A\n3", "\"#N/A\" on line 2"),
        ("1,2\n#DIV/0!,3\n4,5", "\"#DIV/0!\" on line 2"),
        ("1,2\n3,4\nTotal,6", "\"Total\" on line 3"),
        ("about 1.5\n2\n3", "a number among words on line 1"),
        ("1\n\"\"\n3", "empty cell on line 2"),
        ("x,y\n1,\n2,", "names column 2"),
        ("1e999", "not a number"),
        ("1.234;2\n3;4", "decimals or thousands"),
        ("1,234\t2\n3\t4", "decimals or thousands"),
        ("1,5;2.5", "decimal mark"),
        ("1,05\n2,5", "one number or two"),
        ("0,1\n1.5,2.0\n3.0,4.0", "pandas"),
    ] {
        let error = csv::read(text, None).err().unwrap_or_default();
        assert!(error.contains(saying), "{text:?}: {error}");
    }
}

#[test]
fn a_stated_decimal_mark_settles_the_doubt() {
    let first = |text, decimal| csv::read(text, Some(decimal)).unwrap().array.values.get(0);
    assert_eq!([Decimal::Point, Decimal::Comma].map(|decimal| first("1.234;2", decimal)), [1.234, 1234.0]);
    assert_eq!([Decimal::Point, Decimal::Comma].map(|decimal| first("1,05", decimal)), [1.0, 1.05]);
}

fn arrays(shapes: impl Strategy<Value = Vec<usize>>) -> impl Strategy<Value = Array> {
    (shapes, select(DType::REALS.to_vec()), prop::collection::vec(any::<f64>(), 1..50)).prop_map(
        |(shape, dtype, pool)| Array {
            values: Values::rounded(dtype, pool.into_iter().cycle().take(shape.iter().product())),
            shape,
        },
    )
}

fn small_arrays() -> impl Strategy<Value = Array> {
    arrays(prop::collection::vec(0..4usize, 0..4))
}

fn npy_bytes(array: &Array) -> Vec<u8> {
    let mut bytes = Vec::new();
    npy::write(&mut bytes, array).unwrap();
    bytes
}

fn read_npy(bytes: &[u8]) -> Result<Given, String> {
    npy::read(bytes, Some(bytes.len() as u64))
}

fn is_whole(given: &Given) -> bool {
    given.array().is_none_or(|array| array.values.len() == array.shape.iter().product::<usize>())
}

fn damaged(mut bytes: Vec<u8>, edits: &[(Index, u8)]) -> Vec<u8> {
    edits.iter().for_each(|(index, byte)| *index.get_mut(&mut bytes) = *byte);
    bytes
}

fn edits() -> impl Strategy<Value = Vec<(Index, u8)>> {
    prop::collection::vec((any::<Index>(), prop_oneof![any::<u8>(), select(b"0199(),'-\\\xff".to_vec())]), 1..4)
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn npy_round_trips_and_no_prefix_of_it_is_read(array in small_arrays(), cut in any::<Index>()) {
        let bytes = npy_bytes(&array);
        let given = read_npy(&bytes).unwrap();
        prop_assert_eq!(given.array(), Some(&array));
        prop_assert!(read_npy(&bytes[..cut.index(bytes.len())]).unwrap_err().contains("truncated"));
    }

    #[test]
    fn fortran_order_reverses_the_axes(array in arrays((0..150usize, 1..4usize, 1..4usize).prop_map(|(a, b, c)| vec![a, b, c]))) {
        let mut reversed = Strided::packed((), &array.shape);
        reversed.axes.reverse();
        let values = Values::rounded(array.values.dtype(), reversed.positions().map(|at| array.values.get(at)));
        let mut bytes = npy_bytes(&Array { shape: array.shape.clone(), values });
        let flag = bytes.windows(5).position(|word| word == b"False").unwrap();
        bytes[flag..flag + 5].copy_from_slice(b"True ");
        let given = read_npy(&bytes).unwrap();
        prop_assert_eq!(given.array(), Some(&array));
    }

    #[test]
    fn damaged_npy_is_refused_or_whole(array in small_arrays(), edits in edits()) {
        prop_assert!(read_npy(&damaged(npy_bytes(&array), &edits)).iter().all(is_whole));
    }

    #[test]
    fn damaged_npz_is_refused_or_unchanged(array in small_arrays(), edits in edits()) {
        let mut archive = Cursor::new(Vec::new());
        npz::write(&mut archive, &[("x", array.clone())]).unwrap();
        if let Ok(Contents::One(given)) = npz::read(Cursor::new(damaged(archive.into_inner(), &edits)), None) {
            prop_assert_eq!(given.array(), Some(&array));
        }
    }

    #[test]
    fn csv_round_trips(array in arrays(prop::collection::vec(1..5usize, 2)), delimiter in select(vec![",", "\t", " "])) {
        let mut text = Vec::new();
        csv::write(&mut text, &array, delimiter).unwrap();
        let Array { shape, values } = csv::read(&decode(&text), None).unwrap().array;
        prop_assert_eq!(Array { shape, values: Values::rounded(array.values.dtype(), values.iter()) }, array);
    }

    #[test]
    fn any_table_is_refused_or_whole(text in "([0-9]{1,4}|[,;.\t \n\r\"#xé−e\u{feff}-]|NaN){0,20}") {
        prop_assert!(csv::read(&text, None).into_iter().all(|table| is_whole(&Given::Table(table.array))));
    }

    #[test]
    fn damaged_json_is_refused_or_whole(array in small_arrays(), edits in edits()) {
        if let Ok(Contents::One(given)) = read_json(&decode(&damaged(serde_json::to_vec(&array).unwrap(), &edits))) {
            prop_assert!(is_whole(&given));
        }
    }
}
