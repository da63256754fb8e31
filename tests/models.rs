//! Storm's and PRISM's files.

mod common;

use common::{Run, cyclic};

const RETRY: &str = include_str!("../fixtures/models/retry.drn");

fn solve(arguments: &str, input: &str) -> Run {
    cyclic(&["solve", "--exact"].into_iter().chain(arguments.split(' ')).collect::<Vec<_>>(), input)
}

#[test]
fn a_drn_file_gives_its_labels_actions_and_rewards() {
    // Sending fast, a round ends in delivery with chance 3/4 and in another round with chance 9/40.
    assert_eq!(
        solve("--to delivered --min --find chance", RETRY).answer(),
        "chance of delivered = 30/31\n"
    );
    let time = solve("--to done --min --find cost --reward time --policy", RETRY);
    assert_eq!(time.answer(), "expected time = 50/31\n0: fast\n");
    solve("--min --find cost", RETRY).assert_refused(&["time, energy"]);
    solve("--min --transpose", RETRY).assert_refused(&["--transpose"]);
}

#[test]
fn a_tra_file_is_read_with_the_files_beside_it() {
    // A round costs 1 + (2 + 8/4) / 2 hours, and is repeated with chance 1/8.
    let ask = |question| solve(&format!("fixtures/models/repair.tra {question}"), "").answer();
    assert_eq!(ask("--to up --find cost --reward hours"), "expected cost = 24/7\n");
    assert_eq!(ask("--from (1,false) --to (0,true) --find chance"), "chance of (0,true) = 1/7\n");
}

#[test]
fn the_files_beside_a_tra_file_may_be_named_in_capitals() {
    let folder = tempfile::tempdir().unwrap();
    for entry in std::fs::read_dir("fixtures/models").unwrap().map(Result::unwrap) {
        std::fs::copy(entry.path(), folder.path().join(entry.file_name().to_ascii_uppercase()))
            .unwrap();
    }
    let path = folder.path().join("REPAIR.TRA");
    let question =
        ["solve", path.to_str().unwrap(), "--to=up", "--find=cost", "--reward=hours", "--exact"];
    assert_eq!(cyclic(&question, "").answer(), "expected cost = 24/7\n");
}

#[test]
fn a_tra_file_may_have_choices() {
    let text = "3 2 3\n0 0 1 0.5 risk\n0 0 2 0.5 risk\n0 1 1 1 walk\n";
    let run = solve("--format tra --to 2 --max --find chance --policy", text);
    assert_eq!(run.answer(), "chance of 2 = 1/2\n0: risk\n");
}

#[test]
fn other_model_types_are_refused_by_name() {
    for (old, new, words) in [
        ("MDP", "CTMC", "continuous-time"),
        ("MDP", "Markov Automaton", "continuous-time"),
        ("MDP", "POMDP", "partially observable"),
        ("@parameters\n", "@parameters\np q", "parametric"),
        ("0.25", "[0.2, 0.3]", "interval"),
    ] {
        solve("--min", &RETRY.replace(old, new)).assert_refused(&[words]);
    }
    solve("--format tra", "# Transitions (CTMC)\n2 1\n0 1 1\n")
        .assert_refused(&["continuous-time"]);
    solve("--format tra", "2 1\n0 1 2.5\n").assert_refused(&["rates"]);
    solve("--format tra", "2 1 1 1\n").assert_refused(&["partially observable"]);
}

#[test]
fn a_model_that_is_cut_short_or_claims_too_much_is_refused() {
    solve("--min", &RETRY[..RETRY.find("state 3").unwrap()]).assert_refused(&["promises 4"]);
    solve("--min", &RETRY.replace("\n4\n", "\n1000000000000000000\n"))
        .assert_refused(&["--max-states"]);
    solve("--format tra", "2 2\n0 1 1\n").assert_refused(&["promises 2"]);
    solve("--format tra", "19999999 1\n0 1 1\n").assert_refused(&["19999999 states"]);
}
