//! `cyclic verify`: the comparison of methods, and the marking of an output.

mod common;

use common::{cyclic, exact};
use cyclic_dp::problems::dice::Game;
use cyclic_dp::verify::{self, Settings, Verdict};
use cyclic_dp::{Options, Value};
use serde_json::Value as Json;

const LADDER: &str = "fixtures/recurrences/slippery-ladder.dp";

/// The exit status and the JSON of `cyclic verify ARGUMENTS`.
fn verified(arguments: &str, input: &str) -> (i32, Json) {
    let arguments: Vec<&str> =
        ["verify", "--json"].into_iter().chain(arguments.split(' ')).collect();
    let run = cyclic(&arguments, input);
    (run.status, serde_json::from_str(&run.out).expect(&run.errors))
}

fn method<'a>(report: &'a Json, name: &str) -> &'a Json {
    report["methods"].as_array().unwrap().iter().find(|row| row["method"] == name).unwrap()
}

fn with_verdict<'a>(report: &'a Json, verdict: &str) -> Vec<&'a str> {
    let rows = report["methods"].as_array().unwrap().iter().filter(|row| row["verdict"] == verdict);
    rows.map(|row| row["method"].as_str().unwrap()).collect()
}

#[test]
fn every_method_that_runs_agrees_on_each_kind_of_easy_input() {
    for (arguments, agreeing) in [
        ("fixtures/dice/sample.txt", 8),
        ("fixtures/maze/probe-and-return.txt", 9),
        ("fixtures/recurrences/bold-play.dp", 9),
        ("fixtures/recurrences/gridworld.dp", 8),
        ("fixtures/tables/drunkard.csv --from 2 --to bar --find steps --given-arrival", 6),
        ("fixtures/tables/coin-pattern.csv --within 4", 8),
        ("fixtures/linear/zero-pivot.mtx --find determinant", 4),
        ("fixtures/linear/singular.mtx --find rank --methods nalgebra,modular", 3),
        ("fixtures/linear/zero-pivot.mtx --find inverse --methods lu,nalgebra", 3),
    ] {
        let (status, report) = verified(arguments, "");
        assert_eq!(
            (status, with_verdict(&report, "ok").len()),
            (0, agreeing),
            "{arguments}: {report}"
        );
        assert_eq!(with_verdict(&report, "wrong"), [""; 0], "{arguments}");
        assert_eq!(with_verdict(&report, "referee"), ["exact"]);
    }
}

#[test]
fn a_default_method_that_is_slightly_wrong_or_silent_disagrees() {
    let compiled = Game::new(0, [2; 3], [1; 3]).unwrap().compile(&Options::default()).unwrap();
    for (answers, verdict) in [
        (&["1.142857143"][..], Verdict::Right),
        (&["1.142857145"], Verdict::Wrong),
        (&[], Verdict::Wrong),
    ] {
        let default =
            |_: &Options| Ok(answers.iter().map(|text| Value::Exact(exact(text))).collect());
        let comparison = verify::system(&compiled, default, &Settings::default()).unwrap();
        assert_eq!(comparison.findings[0].verdict, verdict);
        assert_eq!(comparison.disagrees(), verdict == Verdict::Wrong);
    }
}

#[test]
fn pivoted_lu_fails_with_a_reason_but_sets_the_status_only_when_named() {
    for file in [LADDER, "fixtures/verify/slow-leak.dp", "fixtures/verify/long-game.txt"] {
        let (status, report) = verified(&format!("{file} --methods lu,subtraction-free"), "");
        assert_eq!((status, with_verdict(&report, "wrong")), (1, vec!["lu"]), "{file}");
        assert!(method(&report, "lu")["reason"].as_str().unwrap().contains("pivot"));
    }
    let (status, report) = verified(LADDER, "");
    assert_eq!((status, with_verdict(&report, "wrong")), (0, vec!["lu", "nalgebra"]));
    assert_eq!(with_verdict(&report, "cut off"), ["jacobi", "gauss-seidel", "monte-carlo"]);
    assert!(report["condition"].as_f64().unwrap() > 1e19);
}

#[test]
fn the_tolerance_decides_the_verdict() {
    let status = |tolerance| {
        verified(&format!("fixtures/verify/slow-leak.dp --methods lu --tolerance {tolerance}"), "")
            .0
    };
    assert_eq!([status("1e-2"), status("1e-8")], [0, 1]);
}

#[test]
fn a_file_of_many_cases_shows_the_worst() {
    let (_, report) =
        verified("- --methods lu", "3\n5 2 2 2 1 1 1\n700 2 2 2 1 1 1\n9 6 6 6 1 1 1\n");
    assert_eq!(method(&report, "lu")["question"], "case 2 (700 2 2 2 1 1 1)");
    assert_eq!(method(&report, "lu")["cases"], 3);
}

#[test]
fn an_infinite_answer_defeats_every_method_in_doubles() {
    let (status, report) = verified("- --format dp", "a = 1 + b\nb = a\nsolve a\n");
    assert_eq!((status, with_verdict(&report, "ok")), (0, vec!["auto", "modular"]));
    assert_eq!(method(&report, "exact")["value"], "inf");
}

#[test]
fn an_answer_too_small_for_a_double_is_given_as_the_reason() {
    let (_, report) = verified("- --format dp", "x = 1e-400 + x / 2\nsolve x\n");
    for name in ["lu", "jacobi", "monte-carlo"] {
        assert_eq!(method(&report, name)["reason"], "the answer is past the range of a double");
    }
}

#[test]
fn wide_floats_stand_in_for_an_unaffordable_referee() {
    let (status, report) = verified("- --methods auto", "1\n30000 6 6 6 1 1 1\n");
    assert_eq!((status, &report["referee"]), (0, &"wide floats".into()));
    assert_eq!(with_verdict(&report, "skipped"), ["exact"]);
}

#[test]
fn a_chain_too_tangled_to_eliminate_is_still_checked_by_sweeps() {
    let text = "x[i] = i % 3 + 0.9 * avg(x[j % 100003] for j in [i + 1, i * i + 7, 3 * i + 1])\nsolve x[1]";
    let (status, report) = verified("- --format dp --methods gauss-seidel", text);
    assert_eq!((status, &report["referee"]), (0, &"auto".into()));
    assert_eq!(with_verdict(&report, "referee"), ["auto"]);
    assert_eq!(with_verdict(&report, "ok"), ["gauss-seidel"]);
}

#[test]
fn a_range_for_a_parameter_is_refused_where_there_is_no_sweep() {
    for command in ["verify", "explain"] {
        cyclic(&[command, "fixtures/recurrences/slippery-ladder.dp", "--set", "rungs=1..3"], "")
            .assert_refused(&["only `cyclic solve` sweeps"]);
    }
}

#[test]
fn the_simulation_depends_on_the_seed_alone() {
    let mean = |seed| {
        let (_, report) = verified(&format!("fixtures/maze/sample.txt --seed {seed}"), "");
        method(&report, "monte-carlo")["value"].clone()
    };
    assert_eq!(mean(1), mean(1));
    assert_ne!(mean(1), mean(2));
}

#[test]
fn fractions_and_residues_are_shown_when_asked_for() {
    let table =
        |option| cyclic(&["verify", "fixtures/dice/sample.txt", "--case=1", option], "").answer();
    assert!(table("--exact").ends_with("E[0] = 8/7\n"));
    assert!(table("--mod=13").contains(" 3 mod 13 "));
}

#[test]
fn an_output_is_marked_by_the_rule_of_its_judge() {
    let (dice, maze) = ("fixtures/dice/sample.txt", "fixtures/maze/memo-trap.txt");
    let table = "fixtures/tables/drunkard.csv --from 2 --find steps";
    for (problem, output, status) in [
        (dice, "1.14285715 1.00465116", 0),
        (dice, "1.14285716 1.00465116", 1),
        (dice, "1.14285715", 1),
        (dice, "1.14285715 nan", 1),
        (dice, "1.14285715 1.00465116 7", 1),
        (&format!("{dice} --tolerance 1e-3"), "1.143 1.005", 0),
        (&format!("{dice} --exact"), "8/7 216/215", 0),
        (&format!("{dice} --exact"), "8/7 1.0046511627906977", 1),
        (&format!("{dice} --mod 998244353"), "855638018 501443676", 0),
        (&format!("{dice} --mod 998244353"), "855638018 501443677", 1),
        (maze, "0.667", 0),
        (maze, "0.666", 1),
        (table, "expected steps = 3.6", 0),
        (table, "3.60000001", 1),
    ] {
        assert_eq!(
            verified(&format!("{problem} --answers -"), output).0,
            status,
            "{problem}: {output}"
        );
    }
}

#[test]
fn bad_requests_are_refused() {
    let refused = |arguments: &[&str], word| {
        cyclic(&[&["verify"], arguments].concat(), "").assert_refused(&[word])
    };
    refused(&[LADDER, "--methods", "guess"], "gauss-seidel");
    refused(&[LADDER, "--tolerance", "nan"], "from 0");
    refused(&[LADDER, "--answers", "absent.out"], "absent.out");
    refused(&["fixtures/linear/singular.mtx", "--rhs", "fixtures/linear/singular-rhs.mtx"], "rank");
    refused(&["fixtures/mistakes/free-loop.dp"], "free-loop.dp:");
}
