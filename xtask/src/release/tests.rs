//! Whole releases against a stand-in for cargo and its registry. Nothing is uploaded.

use std::collections::BTreeMap;

use super::*;

/// Answers as cargo does, for a registry that takes five new crates and then one in ten minutes.
#[derive(Default)]
struct StandIn {
    states: BTreeMap<String, State>,
    /// Each upload's name and each wait.
    log: Vec<String>,
    burst_used: u64,
    waited: Duration,
    /// The command that fails, and what it says.
    failure: Option<(&'static str, &'static str)>,
}

const TOO_MANY: &str = "the remote server responded with an error (status 429 Too Many Requests)";

impl StandIn {
    fn with(states: &[(&str, State)]) -> Self {
        let states = states.iter().map(|&(name, state)| (name.into(), state)).collect();
        Self { states, ..Self::default() }
    }

    fn upload(&mut self, name: &str) -> Result<(), String> {
        if self.states.contains_key(name) {
            return Err(format!("crate version `{name}` is already uploaded"));
        }
        if self.burst_used == 5 + self.waited.as_secs() / 600 {
            return Err(TOO_MANY.into());
        }
        self.burst_used += 1;
        self.states.insert(name.into(), State::Published);
        self.log.push(name.into());
        Ok(())
    }

    fn resolve(&self, manifest: &str) -> Result<(), String> {
        let requirement = manifest.lines().last().unwrap();
        let name = requirement.split(' ').next().unwrap();
        Err(match self.states.get(name) {
            None => format!("error: no matching package named `{name}` found"),
            Some(_) => format!(
                "error: failed to select a version for the requirement `{requirement}`\n  \
                 version 0.2.0 is yanked"
            ),
        })
    }
}

impl Cargo for StandIn {
    fn run(&mut self, args: &[&str], _: bool) -> Result<Result<(), String>> {
        if let Some((_, stderr)) = self.failure.filter(|&(command, _)| command == args[0]) {
            return Ok(Err(stderr.into()));
        }
        Ok(match *args {
            ["info", spec, ..] => match self.states.get(spec.trim_end_matches("@0.2.0")) {
                Some(State::Published) => Ok(()),
                _ => Err(format!("error: could not find `{spec}` in registry")),
            },
            ["generate-lockfile", _, manifest] => self.resolve(&std::fs::read_to_string(manifest)?),
            ["publish", ..] if args.contains(&"--dry-run") => Ok(()),
            ["publish", ..] => {
                let mut names = args.windows(2).filter(|pair| pair[0] == "-p");
                names.try_for_each(|pair| self.upload(pair[1]))
            }
            _ => panic!("cargo {args:?}"),
        })
    }

    fn wait(&mut self, time: Duration) {
        self.waited += time;
        self.log.push("wait".into());
    }
}

const THREE: [(&str, &[&str]); 3] =
    [("game", &["bus", "core"]), ("bus", &["core", "serde"]), ("core", &[])];

fn execute(cargo: &mut StandIn, crates: &[(&str, &[&str])], wanted: &[&str]) -> Result<()> {
    let options = Options { crates: wanted.iter().map(|&it| it.into()).collect(), execute: true };
    release(cargo, &describe(crates), &options)
}

fn describe<'a>(crates: &[(&'a str, &[&'a str])]) -> Vec<Crate<'a>> {
    let describe = |&(name, needs): &(_, &[_])| Crate {
        name,
        version: "0.2.0".into(),
        dependencies: needs.to_vec(),
        has_repository: true,
    };
    crates.iter().map(describe).collect()
}

#[test]
fn dependencies_go_first() {
    let mut cargo = StandIn::default();
    execute(&mut cargo, &THREE, &[]).unwrap();
    assert_eq!(cargo.log, ["core", "bus", "game"]);
}

#[test]
fn a_dry_run_uploads_nothing() {
    let mut cargo = StandIn::default();
    release(&mut cargo, &describe(&THREE), &Options { crates: vec![], execute: false }).unwrap();
    assert!(cargo.log.is_empty());
}

#[test]
fn without_a_repository_only_a_dry_run_goes_ahead() {
    let (mut cargo, mut crates) = (StandIn::default(), describe(&THREE));
    crates[0].has_repository = false;
    let mut run = |execute| release(&mut cargo, &crates, &Options { crates: vec![], execute });
    run(false).unwrap();
    let error = run(true).unwrap_err();
    assert!(error.to_string().contains("`repository` in the manifest of game,"), "{error}");
    assert!(cargo.log.is_empty());
}

#[test]
fn a_partial_release_resumes_where_it_stopped() {
    let mut cargo = StandIn::with(&[("core", State::Published)]);
    for _ in 0..2 {
        execute(&mut cargo, &THREE, &[]).unwrap();
        assert_eq!(cargo.log, ["bus", "game"]);
    }
}

#[test]
fn one_crate_goes_alone_once_its_dependencies_are_out() {
    let mut cargo = StandIn::default();
    let error = execute(&mut cargo, &THREE, &["bus"]).unwrap_err();
    assert!(error.to_string().starts_with("bus needs core"));
    execute(&mut cargo, &THREE, &["core"]).unwrap();
    execute(&mut cargo, &THREE, &["bus"]).unwrap();
    assert_eq!(cargo.log, ["core", "bus"]);
}

#[test]
fn the_rate_limit_is_waited_out_and_each_crate_is_uploaded_once() {
    let crates = ["a", "b", "c", "d", "e", "f", "g", "h", "i", "j"].map(|name| (name, &[][..]));
    let mut cargo = StandIn::default();
    execute(&mut cargo, &crates, &[]).unwrap();
    assert_eq!(cargo.log.join(" "), "a b c d e wait f wait g wait h wait i wait j");
}

#[test]
fn a_limit_that_waiting_does_not_lift_ends_the_release() {
    let mut cargo = StandIn { failure: Some(("publish", TOO_MANY)), ..StandIn::default() };
    let error = execute(&mut cargo, &THREE, &[]).unwrap_err();
    assert!(error.to_string().contains("still refuses core, bus, game"), "{error}");
    assert_eq!(cargo.log, ["wait"; FRUITLESS_WAITS]);
}

#[test]
fn any_other_failure_is_not_retried() {
    let mut cargo = StandIn { failure: Some(("publish", "status 403")), ..StandIn::default() };
    execute(&mut cargo, &THREE, &[]).unwrap_err();
    assert!(cargo.log.is_empty());
}

#[test]
fn a_yanked_version_is_not_uploaded_again() {
    let mut cargo = StandIn::with(&[("core", State::Published), ("game", State::Yanked)]);
    assert_eq!(registry::state(&mut cargo, "game", "0.2.0").unwrap(), State::Yanked);
    execute(&mut cargo, &THREE, &[]).unwrap();
    assert_eq!(cargo.log, ["bus"]);
}

#[test]
fn a_new_version_of_a_known_crate_is_new() {
    let stderr = "error: failed to select a version for the requirement `bus = \"=0.2.0\"`\n\
                  candidate versions found which didn't match: 0.1.0";
    let mut cargo = StandIn { failure: Some(("generate-lockfile", stderr)), ..StandIn::default() };
    assert_eq!(registry::state(&mut cargo, "bus", "0.2.0").unwrap(), State::New);
}

#[test]
fn an_unreachable_registry_is_not_taken_for_an_unpublished_version() {
    for command in ["info", "generate-lockfile"] {
        let failure = Some((command, "error: download of config.json failed"));
        let mut cargo = StandIn { failure, ..StandIn::default() };
        let error = execute(&mut cargo, &THREE, &[]).unwrap_err();
        assert!(error.to_string().ends_with("config.json failed"), "{error}");
        assert!(cargo.log.is_empty());
    }
}
