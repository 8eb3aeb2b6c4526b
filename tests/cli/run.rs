//! One call: results, precision, exit codes and saved outputs.

use crate::Folder;
use serde_json::json;

const THREE_MATRICES: &str = "[[[4,2],[2,10]],[[1,2],[2,1]],[[1,0],[0,4]]]";

#[test]
fn a_matrix_that_is_not_positive_definite_gets_its_info_and_spares_its_neighbours() {
    let ran = Folder::new().glass(&format!("run posv {THREE_MATRICES} [8,22] dtype=f32"));
    let outputs = &ran.json(1)["outputs"];
    assert_eq!(outputs["info"], json!([0, 2, 0]));
    assert_eq!(outputs["x"], json!([[1.0, 2.0], [8.0, 22.0], [8.0, 5.5]]));
    assert_eq!(outputs["l"][0], json!([[2.0, 0.0], [1.0, 3.0]]));
    assert!(ran.stderr.contains("1 of 3 problems failed: info[1] = 2"), "{}", ran.stderr);
}

#[test]
fn outputs_are_saved_although_a_problem_failed() {
    let folder = Folder::new();
    folder.glass(&format!("run sposv {THREE_MATRICES} [8,22] --out x.csv")).ends(1, "info[1] = 2");
    assert_eq!(folder.read("x.csv"), b"1.0,2.0\n8.0,22.0\n8.0,5.5\n");
}

#[test]
fn only_the_matrices_of_active_problems_must_be_symmetric() {
    let call = |active| Folder::new().glass(&format!("run spotrf [[[4,2],[2,10]],[[1,2],[3,4]]] active={active}"));
    assert_eq!(call("[1,0]").output("l"), json!([[[2.0, 0.0], [1.0, 3.0]], [[1.0, 2.0], [3.0, 4.0]]]));
    call("[0,1]").ends(2, "A is not symmetric: in problem 1");
}

#[test]
fn bad_input_is_refused_as_such_even_with_no_adapter() {
    let folder = Folder::new();
    for (words, saying) in [
        ("posv [[4,2],[2,10]] [1,2,3]", "B has shape (3,), but its last axes must be (n,) with n = 2"),
        ("potrf f4.npy", "A has shape (2, 3, 4)"),
        ("potrf [[4,1],[2,10]]", "A is not symmetric"),
        ("trsv [[4,1],[0,2]] [1,2]", "A is upper triangular"),
        ("potrf [[1,2],[3]]", "A is ragged"),
        ("potrf [[1,2],[3", "is truncated"),
        ("posv [[1]]", "B is missing"),
        ("psov", "Did you mean posv?"),
        ("zgemm", "no complex"),
        ("dot [1] [2] gamma=1", "gamma is not an argument of dot"),
        ("dot absent.npy [2]", "absent.npy cannot be read"),
        ("dot [1e39] [1] dtype=f32", "f32 cannot hold"),
        ("sdot [1] [1] dtype=f64", "already asks for f32"),
        ("dot [1] [2] --out x.mat", "must end in .npz"),
        ("dot [1] [2] --out absent/x.npy", "absent/x.npy cannot be written: its folder does not exist"),
        ("dot x=[] y=[] n=0 batch=1e12", "limit is 2147483648 elements"),
    ] {
        folder.glass_without_adapter(&format!("run {words}")).ends(2, saying);
    }
}

#[test]
fn a_missing_adapter_exits_3_and_says_how_to_get_one() {
    let folder = Folder::new();
    for words in ["run dot [1] [2]", "devices"] {
        folder.glass_without_adapter(words).ends(3, "mesa-vulkan-drivers");
        folder.glass(&format!("{words} --adapter no-such-card")).ends(3, "no adapter matches \"no-such-card\"");
    }
}

#[test]
fn precision_follows_the_files_as_numpy_promotes_them() {
    let folder = Folder::new();
    let has_f64 = folder.glass("devices --json").json(0)[0]["features"].as_array().unwrap().contains(&json!("f64"));
    let best = if has_f64 { "f64" } else { "f32" };
    folder.write("row.csv", "1,2,3,4");
    for (operands, dtype) in [
        ("f4.npy f4.npy", "f32"),
        ("f4.npy [1,2,3,4]", "f32"),
        ("f4.npy i2-big-endian.npy", "f32"),
        ("f4.npy f8-big-endian-fortran.npy dtype=f32", "f32"),
        ("f4.npy i8.npy", best),
        ("f4.npy row.csv", best),
        ("u1-fortran.npy u1-fortran.npy", best),
        ("[1] [2]", best),
    ] {
        let ran = folder.glass(&format!("run dot {operands}"));
        assert_eq!(ran.json(0)["dtype"], dtype, "{operands}");
    }
    let mixed = folder.glass("run dot f4.npy f8-big-endian-fortran.npy");
    if has_f64 { assert_eq!(mixed.json(0)["dtype"], "f64") } else { mixed.ends(3, "dtype=f32") }
}

#[test]
fn a_saved_npy_file_holds_what_numpy_would_save() {
    let folder = Folder::new();
    folder.glass("run copy u1-fortran.npy dtype=f32 --out y.npy").ends(0, "");
    assert_eq!(folder.read("y.npy"), folder.read("f4.npy"));
}

#[test]
fn an_archive_holds_every_output() {
    let folder = Folder::new();
    folder.glass("run posv named.npz --out all.npz").ends(0, "");
    assert_eq!(folder.glass("run copy all.npz:x").output("y"), json!([1.0, 2.0]));
    assert_eq!(folder.glass("run copy all.npz:l").output("y"), json!([[2.0, 0.0], [1.0, 3.0]]));
    folder.glass("run copy all.npz:z").ends(2, "It holds l, x, info");
}

#[test]
fn a_refused_call_leaves_the_old_output_and_nothing_else() {
    let folder = Folder::new();
    let entries = || std::fs::read_dir(folder.path("")).unwrap().map(Result::unwrap);
    let count = || entries().filter(|entry| entry.path().is_file()).count();
    let (old, files) = (folder.read("f4.npy"), count());
    folder.glass("run dot [1] [1,2] --out f4.npy").ends(2, "has shape");
    assert_eq!((folder.read("f4.npy"), count()), (old, files));
}

#[test]
fn non_finite_numbers_are_strings_in_both_directions() {
    let values = json!(["NaN", "Infinity", "-Infinity", 0.1]);
    assert_eq!(Folder::new().glass(&format!("run scopy {values}")).output("y"), values);
}
