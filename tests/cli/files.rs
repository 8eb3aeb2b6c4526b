//! Array files as they are saved, cut short and forged.

use crate::Folder;
use npyz::zip::{ZipWriter, write::FileOptions};
use serde_json::json;
use std::io::{Cursor, Write};

fn npy_header(shape: &str) -> Vec<u8> {
    let text = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(text.len() as u16).to_le_bytes()[..], text.as_bytes()].concat()
}

#[test]
fn every_order_and_type_gives_the_same_array() {
    let folder = Folder::new();
    let counting: Vec<f64> = (0..24).map(f64::from).collect();
    let expected = json!(counting.chunks(4).collect::<Vec<_>>().chunks(3).collect::<Vec<_>>());
    folder.write("X.JSON", format!("\u{feff}{expected}"));
    for file in ["f4.npy", "f8-big-endian-fortran.npy", "i8.npy", "i2-big-endian.npy", "u1-fortran.npy", "X.JSON"] {
        assert_eq!(folder.glass(&format!("run scopy {file}")).output("y"), expected, "{file}");
    }
    assert_eq!(folder.glass("run scopy bool.npy").output("y"), json!([1.0, 0.0, 1.0]));
}

#[test]
fn operands_come_from_archives_objects_and_tables() {
    let folder = Folder::new();
    let utf16: Vec<u8> = "\u{feff}4\t2\r\n2\t10\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    folder.write("a.txt", utf16).write("column.csv", "8\n22\n").write("n=2.csv", "8,22\n");
    folder.write("both.json", r#"{"b": [8, 22], "a": [[4, 2], [2, 10]], "uplo": "upper"}"#);
    for operands in [
        "named.npz",
        "unnamed.npz",
        "b=named.npz:b A=unnamed.npz:arr_0",
        "both.json",
        "a.txt column.csv",
        "a.txt n=2.csv",
    ] {
        assert_eq!(folder.glass(&format!("run sposv {operands}")).output("x"), json!([1.0, 2.0]), "{operands}");
    }
    assert_eq!(folder.glass("run sposv a.txt column.csv rhs=matrix").output("x"), json!([[1.0], [2.0]]));
    assert_eq!(folder.glass("run sgemm n=2.csv column.csv").output("c"), json!([[548.0]]));
}

#[test]
fn one_column_with_decimal_commas_is_not_taken_for_two() {
    let folder = Folder::new();
    folder.write("a.csv", "0,25;0\n0;1\n").write("b.csv", "1,5\n2,5\n");
    folder.glass("run sposv a.csv b.csv").ends(2, "--decimal comma");
    assert_eq!(folder.glass("run sposv a.csv b.csv --decimal comma").output("x"), json!([6.0, 2.5]));
}

#[test]
fn a_truncated_file_is_called_so() {
    let folder = Folder::new();
    for (file, kept) in [("f4.npy", 0), ("f4.npy", 4), ("f4.npy", 50), ("f4.npy", 200), ("named.npz", 200)] {
        folder.write(&format!("cut-{file}"), &folder.read(file)[..kept]);
        folder.glass(&format!("run copy cut-{file}")).ends(2, &format!("cut-{file} is truncated"));
    }
}

#[test]
fn unusable_files_are_refused_with_the_cause() {
    let folder = Folder::new();
    folder.write("terabytes.npy", npy_header("(1000000, 1000000)"));
    folder.write("gigabytes.npy", npy_header("(1000000, 1000)"));
    folder.write("empty-but-vast.npy", npy_header("(4611686018427387904, 4, 0)"));
    folder.write("axes.npy", npy_header(&format!("({})", "1,".repeat(33))));
    folder.write("nested.npy", npy_header(&"(".repeat(5000)));
    folder.write("header.npy", b"\x93NUMPY\x02\x00\xff\xff\xff\xff");
    folder.write("twice.npy", folder.read("f4.npy").repeat(2)).write("text.npy", "1,2,3").write("a.mat", "");
    std::fs::File::create(folder.path("vast.json")).unwrap().set_len(129 << 20).unwrap();
    for (file, saying) in [
        ("terabytes.npy", "limit is 2147483648 elements"),
        ("gigabytes.npy", "needs 4000000000 bytes of data, and it has 0"),
        ("empty-but-vast.npy", "limit is 2147483648 elements"),
        ("axes.npy", "33 axes"),
        ("nested.npy", "structured"),
        ("header.npy", "header of 4294967295 bytes"),
        ("twice.npy", "more data than its header"),
        ("text.npy", "not in NumPy's .npy format"),
        ("complex.npy", "complex numbers"),
        ("structured.npy", "structured"),
        ("a.mat", "must end in .npy"),
        ("vast.json", "limit of 128 MiB"),
        (".", "is a folder"),
    ] {
        folder.glass_without_adapter(&format!("run copy {file}")).ends(2, saying);
    }
}

#[test]
fn an_archive_is_checked_against_its_size_and_checksum() {
    let folder = Folder::new();
    let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
    writer.start_file("x.npy", FileOptions::default()).unwrap();
    writer.write_all(&npy_header("(1000000000,)")).unwrap();
    let mut bomb = writer.finish().unwrap().into_inner();
    // The unpacked size lies 24 bytes into an entry of the central directory.
    let size = bomb.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap() + 24;
    bomb[size..size + 4].copy_from_slice(&4_000_000_128u32.to_le_bytes());
    folder.write("bomb.npz", bomb).glass("run copy bomb.npz").ends(2, "would unpack to 4000000128 bytes");

    let mut flipped = folder.read("unnamed.npz");
    let value = flipped.windows(4).position(|bytes| bytes == 22f32.to_le_bytes()).unwrap();
    flipped[value] ^= 1;
    folder.write("flipped.npz", flipped).glass("run posv flipped.npz").ends(2, "checksum");
}

#[test]
fn a_file_that_is_read_and_uploaded_in_many_pieces_keeps_its_order() {
    const COUNT: usize = 9_000_001;
    let values: Vec<f32> = (0..COUNT).map(|at| at as f32).collect();
    let payload: &[u8] = bytemuck::cast_slice(&values);
    let folder = Folder::new();
    folder.write("x.npy", [&npy_header(&format!("({COUNT},)")), payload].concat());
    folder.glass("run copy x.npy --out y.npy").ends(0, "");
    assert!(folder.read("y.npy").ends_with(payload));
}
